// The generated meshes, with y up.
import {Vector3} from '@math.gl/core';
import {createClay, followCurve, type Mesh, type Point} from '../../examples/shared/clay.js';

const {PI, cos, sin} = Math;

/** Joins rings of equally many points into a tube. Its `ends` meet, get lids, or stay open. */
function loft(rings: Point[][], ends: 'joined' | 'capped' | 'open'): Mesh {
  const sides = rings[0].length;
  const at = (ring: number, side: number): number => (ring % rings.length) * sides + (side % sides);
  const indices: number[] = [];
  for (let ring = 0; ring < rings.length - Number(ends !== 'joined'); ring++) {
    for (let side = 0; side < sides; side++) {
      const [a, b] = [at(ring, side), at(ring + 1, side + 1)];
      indices.push(a, at(ring, side + 1), b, a, b, at(ring + 1, side));
    }
  }
  const last = rings.length - 1;
  for (let side = 1; ends === 'capped' && side < sides - 1; side++) {
    indices.push(0, side + 1, side, at(last, 0), at(last, side), at(last, side + 1));
  }
  return {positions: Float32Array.from(rings.flat(2)), indices: Uint32Array.from(indices)};
}

const around = <Item>(count: number, map: (angle: number) => Item): Item[] =>
  Array.from({length: count}, (_, step) => map((2 * PI * step) / count));

const circle = ([radius, y]: number[]): Point[] =>
  around(40, angle => [radius * cos(angle), y, -radius * sin(angle)]);

function join(meshes: Mesh[]): Mesh {
  const [positions, indices]: number[][] = [[], []];
  for (const mesh of meshes) {
    indices.push(...mesh.indices.map(index => index + positions.length / 3));
    positions.push(...mesh.positions);
  }
  return {positions: Float32Array.from(positions), indices: Uint32Array.from(indices)};
}

function createMug(): Mesh {
  // biome-ignore format: the radius and height of each ring, up the outside and down the inside
  const profile = [
    [0.5, 0], [0.6, 0.04], [0.66, 0.16], [0.7, 1.36], [0.68, 1.4],
    [0.6, 1.4], [0.58, 1.36], [0.54, 0.24], [0.46, 0.14]
  ];
  const handle = Array.from({length: 17}, (_, step) => {
    const turn = PI * (step / 16 - 0.5);
    return around<Point>(12, angle => [
      0.64 + (0.48 + 0.07 * cos(angle)) * cos(turn),
      0.76 + (0.38 + 0.07 * cos(angle)) * sin(turn),
      -0.11 * sin(angle)
    ]);
  });
  return join([loft(profile.map(circle), 'capped'), loft(handle, 'capped')]);
}

function createChair(): Mesh {
  const square = ([x, y, z, width, depth = width]: number[]): Point[] => [
    [x + width, y, z + depth],
    [x + width, y, z - depth],
    [x - width, y, z - depth],
    [x - width, y, z + depth]
  ];
  const beam = (...levels: number[][]): Mesh => loft(levels.map(square), 'capped');
  const legs = [-1, 1].flatMap(x =>
    [-1, 1].map(z => beam([0.46 * x, 0, 0.46 * z, 0.035], [0.39 * x, 0.86, 0.39 * z, 0.055]))
  );
  const slats = [-0.4, -0.135, 0.135, 0.4].map(x =>
    beam([x, 0.94, -0.42, 0.045, 0.03], [x, 1.66, -0.53, 0.045, 0.03])
  );
  const seat = beam([0, 0.85, 0, 0.5], [0, 0.95, 0, 0.5]);
  const rail = beam([0, 1.65, -0.53, 0.5, 0.04], [0, 1.9, -0.57, 0.5, 0.04]);
  return join([...legs, seat, ...slats, rail]);
}

function createKnot(): Mesh {
  const locate = (t: number): Point => {
    const radius = 2 + cos(3 * t);
    return [radius * sin(2 * t), radius * cos(2 * t), 1.1 * sin(3 * t)];
  };
  const rings = around(144, t => {
    const center = new Vector3(locate(t));
    const along = new Vector3(locate(t + 1e-3)).subtract(center).normalize();
    const across = along.clone().cross([0, 0, 1]).normalize();
    const third = along.clone().cross(across);
    return around(16, angle => {
      const point = locate(t).map(
        (c, k) => c + 0.52 * (across[k] * cos(angle) + third[k] * sin(angle))
      );
      return point as Point;
    });
  });
  return loft(rings, 'joined');
}

function createOctopus(): Mesh {
  const arms = around(8, angle =>
    followCurve(5, 0.085, t => {
      const [reach, turn] = [0.2 + 0.95 * t, angle + 0.45 * t * t];
      return [
        reach * cos(turn),
        0.5 - 1.5 * t + (1.3 + 0.2 * cos(3 * angle)) * t * t,
        reach * sin(turn)
      ];
    })
  );
  return createClay(
    [{from: [0, 0.7, 0], to: [0, 0.95, -0.1], radius: 0.36}, ...arms.flat()],
    20,
    0.03
  );
}

/** A surface with no inside, which repair gives a thickness. */
function createFunnel(): Mesh {
  const profile = Array.from({length: 9}, (_, ring) => [0.24 + 0.76 * (ring / 8) ** 2.5, ring / 6]);
  return loft(profile.map(circle), 'open');
}

export const SAMPLES = {
  Mug: createMug,
  Chair: createChair,
  Knot: createKnot,
  Octopus: createOctopus,
  Funnel: createFunnel
};

export type Sample = keyof typeof SAMPLES;
