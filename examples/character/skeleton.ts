import {Matrix4} from '@math.gl/core';
import {type Capsule, getDistance, type Point} from '../shared/clay.js';

/** A bone turns about `from`, by the angles round x, y and z that `swing` gives for a beat. */
type Bone = Capsule & {parent: number; swing: (beat: number) => Point};

const {sin, cos} = Math;

/** An arm and a leg, whose first bone is number `first`. Bent joints get a hull on each side. */
function createLimbs(side: number, first: number): Bone[] {
  const at = (x: number, y: number, z: number): Point => [side * x, y, z];
  const [shoulder, elbow, hand] = [at(0.17, 1.4, 0), at(0.55, 1.3, 0), at(0.76, 1.62, 0.08)];
  const [hip, knee, foot] = [at(0.1, 0.88, 0), at(0.28, 0.52, 0.18), at(0.28, 0.1, -0.04)];
  const lift = (beat: number): number => Math.max(0, side * sin(beat)) ** 2;
  const limbs: [number, Point, Point, number, Bone['swing']][] = [
    [1, shoulder, elbow, 0.085, beat => [0, 0.3 * cos(beat), 0.5 * sin(beat)]],
    [first, elbow, hand, 0.075, beat => [0.5, 0, 0.5 * sin(beat - 1) - 0.4 * side]],
    [-1, hip, knee, 0.11, beat => [-0.8 * lift(beat), 0, 0.2 * side * lift(beat)]],
    [first + 2, knee, foot, 0.09, beat => [0.6 * lift(beat), 0, 0]]
  ];
  return limbs.map(([parent, from, to, radius, swing]) => ({parent, from, to, radius, swing}));
}

/** Belly, chest, head and limbs. A parent comes before its children. */
export const BONES: Bone[] = [
  {parent: -1, from: [0, 0.95, 0], to: [0, 1.1, 0], radius: 0.17, swing: () => [0, 0, 0]},
  {
    parent: 0,
    from: [0, 1.15, 0],
    to: [0, 1.33, 0],
    radius: 0.18,
    swing: beat => [0, 0.4 * sin(beat), 0.15 * cos(beat)]
  },
  {
    parent: 1,
    from: [0, 1.68, 0],
    to: [0, 1.73, 0.02],
    radius: 0.17,
    swing: beat => [0.2 * sin(2 * beat), 0, 0]
  },
  ...createLimbs(1, 3),
  ...createLimbs(-1, 7)
];

/** For each vertex, a weight for each bone. */
export function getWeights(positions: Float32Array): Float32Array {
  const rows = Array.from({length: positions.length / 3}, (_, vertex) => {
    const point = positions.subarray(3 * vertex);
    const pulls = BONES.map(bone => Math.exp(-getDistance(bone, point) / 0.025));
    const total = pulls.reduce((sum, pull) => sum + pull);
    return pulls.map(pull => pull / total);
  });
  return Float32Array.from(rows.flat());
}

/** Each bone's matrix from the rest pose to the dance. */
export function getPose(time: number): Float32Array {
  const matrices: Matrix4[] = [];
  for (const {parent, from, swing} of BONES) {
    const matrix = matrices[parent]?.clone() ?? new Matrix4();
    matrix.translate(from).rotateXYZ(swing(2.2 * time));
    matrices.push(matrix.translate(from.map(value => -value)));
  }
  return Float32Array.from(matrices.flatMap(matrix => [...matrix]));
}
