import {cross, dot, type Point} from './vectors.js';

const GOLDEN = (1 + Math.sqrt(5)) / 2;

const CORNERS = [0, 1, 2].flatMap(turn =>
  [-1, 1].flatMap(a =>
    [-GOLDEN, GOLDEN].map(b => [0, 1, 2].map(axis => [0, a, b][(axis + turn) % 3]))
  )
);

/** The icosahedron's faces, outward: three mutual neighbours, each turning order taken once. */
const FACES = CORNERS.flatMap((a, i) =>
  CORNERS.slice(i + 1).flatMap(b => CORNERS.slice(i + 1).map(c => [a, b, c]))
).filter(([a, b, c]) => Math.min(dot(a, b), dot(b, c), dot(c, a)) > 0 && dot(cross(a, b), c) > 0);

/** Numbers unit vectors so that 2k is along axis k and 2k + 1 is against it. */
function numberDirection(axes: Point[], face: Point[], weights: number[]): number {
  const sum = [0, 1, 2].map(axis =>
    dot(
      weights,
      face.map(corner => corner[axis])
    )
  );
  const direction = sum.map(value => value / Math.hypot(...sum));
  const known = axes.findIndex(axis => Math.abs(dot(axis, direction)) > 1 - 1e-9);
  if (known < 0) return 2 * (axes.push(direction) - 1);
  return 2 * known + Number(dot(axes[known], direction) < 0);
}

function createIcosphere(frequency: number): {axes: Float32Array; triangles: Uint32Array} {
  const axes: Point[] = [];
  const triangles: number[] = [];
  for (const face of FACES) {
    const at = (u: number, v: number): number =>
      numberDirection(axes, face, [frequency - u - v, u, v]);
    for (let u = 0; u < frequency; u++) {
      for (let v = 0; u + v < frequency; v++) {
        triangles.push(at(u, v), at(u + 1, v), at(u, v + 1));
        if (u + v + 1 < frequency) triangles.push(at(u + 1, v), at(u + 1, v + 1), at(u, v + 1));
      }
    }
  }
  return {axes: new Float32Array(axes.flat()), triangles: new Uint32Array(triangles)};
}

function createSymmetryAxes(): Float32Array {
  const axes: Point[] = [];
  for (const face of FACES) {
    for (let corners = 1; corners < 8; corners++) {
      numberDirection(axes, face, [corners & 1, (corners >> 1) & 1, corners >> 2]);
    }
  }
  return new Float32Array(axes.flat());
}

/** 81 axes, and 320 triangles over their 162 directions. */
export const SUPPORT_SPHERE = createIcosphere(4);

/** The 31 axes through an icosahedron's corners, edges and faces. */
export const EXTENT_AXES = createSymmetryAxes();
