// The playground draws, measures and simulates in unit space, where the mesh is centred and its
// longest side is 2. Distances there are in the threshold's units.
import type {Decomposition, Hull} from 'luma-convex';
import type {MeshFile} from 'luma-convex/io';

export type Bounds = {center: number[]; halfSides: number[]};

export type LoadedMesh = MeshFile & {
  fileName: string;
  /** Unit space is (position − `center`) × `scale`. */
  center: number[];
  scale: number;
  unitPositions: Float32Array;
  /** Of the bounds, in unit space. */
  halfSides: number[];
  /** How far the farthest vertex is from the centre, in unit space. */
  radius: number;
};

/** Of the vertices that triangles use. */
export function getBounds(positions: ArrayLike<number>, indices: Uint32Array): Bounds {
  const [low, high] = [Infinity, -Infinity].map(value => [value, value, value]);
  for (const vertex of indices) {
    for (let axis = 0; axis < 3; axis++) {
      low[axis] = Math.min(low[axis], positions[3 * vertex + axis]);
      high[axis] = Math.max(high[axis], positions[3 * vertex + axis]);
    }
  }
  return {
    center: low.map((value, axis) => value / 2 + high[axis] / 2),
    halfSides: low.map((value, axis) => high[axis] / 2 - value / 2)
  };
}

export function placeMesh(mesh: MeshFile, fileName: string): LoadedMesh {
  const {center, halfSides} = getBounds(mesh.positions, mesh.indices);
  const scale = 1 / (Math.max(...halfSides) || 1);
  const unitPositions = new Float32Array(mesh.positions.length).map(
    (_, at) => (mesh.positions[at] - center[at % 3]) * scale
  );
  const unitSides = halfSides.map(side => side * scale);
  const radius = mesh.indices.reduce(
    (most, vertex) =>
      Math.max(
        most,
        Math.hypot(
          unitPositions[3 * vertex],
          unitPositions[3 * vertex + 1],
          unitPositions[3 * vertex + 2]
        )
      ),
    1
  );
  return {...mesh, fileName, center, scale, unitPositions, radius, halfSides: unitSides};
}

/** Moves positions and planes. Masses stay as they were. */
export function placeHulls({hulls, origin}: Decomposition, {center, scale}: LoadedMesh): Hull[] {
  const [x, y, z] = origin.map((value, axis) => value - center[axis]);
  const shift = [x, y, z];
  return hulls.map(hull => ({
    ...hull,
    positions: hull.positions.map((value, at) => (value + shift[at % 3]) * scale),
    planes: hull.planes.map((value, at, all) =>
      at % 4 < 3 ? value : (value + all[at - 3] * x + all[at - 2] * y + all[at - 1] * z) * scale
    )
  }));
}

/** Turns a point from axes where y is up to the mesh's own, by a rotation. */
export const fromUpright = ([x, y, z]: number[], isZUp: boolean): number[] =>
  isZUp ? [z, x, y] : [x, y, z];
