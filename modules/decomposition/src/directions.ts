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

/** The weights of a face's corners at those of its four quarters. */
const QUARTERS = [
  [2, 0, 0, 1, 1, 0, 1, 0, 1],
  [1, 1, 0, 0, 2, 0, 0, 1, 1],
  [1, 0, 1, 0, 1, 1, 0, 0, 2],
  [1, 1, 0, 0, 1, 1, 1, 0, 1]
];

function createIcosphere(): {axes: Float32Array; patches: Uint32Array} {
  const axes: Point[] = [];
  const patches = FACES.flatMap(face =>
    QUARTERS.flatMap(quarter =>
      [0, 1].flatMap(step =>
        [0, 1, 2].map(k => {
          const weights = [0, 1, 2].map(
            i => quarter[3 * k + i] + quarter[3 * ((k + step) % 3) + i]
          );
          return numberDirection(axes, face, weights);
        })
      )
    )
  );
  return {axes: new Float32Array(axes.flat()), patches: new Uint32Array(patches)};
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

/**
 * 81 axes, and 80 patches of four triangles over their 162 directions. A patch is its three
 * corners, and then the middle of the edge from each to the next.
 */
export const SUPPORT_SPHERE = createIcosphere();

/** The 31 axes through an icosahedron's corners, edges and faces. */
export const EXTENT_AXES = createSymmetryAxes();
