import type {CopyStore} from './copy-store.js';
import {LEAST_TOLERANCE} from './options.js';
import {MOST_TRIANGLES} from './repair/layout.js';
import type {Decomposition, Mesh} from './types.js';

/** A checked copy of a mesh, near the origin. */
export type LocalMesh = Pick<Decomposition, 'origin'> & {
  positions: Float32Array;
  indices: Uint32Array;
  longestSide: number;
};

function validateArrays({positions, indices}: Mesh): void {
  if (!(positions instanceof Float32Array || positions instanceof Float64Array)) {
    throw new TypeError('positions must be a Float32Array or a Float64Array');
  }
  if (indices && !(indices instanceof Uint32Array || indices instanceof Uint16Array)) {
    throw new TypeError('indices must be a Uint32Array or a Uint16Array');
  }
  if (positions.length % 3) {
    throw new RangeError(`positions has ${positions.length} numbers, not a multiple of 3`);
  }
  const corners = indices?.length ?? positions.length / 3;
  if (corners % 3) throw new RangeError(`The mesh has ${corners} corners, not a multiple of 3`);
  if (corners === 0) throw new RangeError('The mesh has no triangles');
  if (corners / 3 > MOST_TRIANGLES || positions.length / 9 > MOST_TRIANGLES) {
    throw new RangeError(
      `The mesh has ${corners / 3} triangles and ${positions.length / 3} vertices; the limit is ` +
        `${MOST_TRIANGLES} triangles and three vertices for each. Simplify or split it`
    );
  }
}

/** Names a triangle that uses a missing vertex. */
function markUsed(indices: Uint32Array, isUsed: Uint8Array): Uint8Array {
  for (let corner = 0; corner < indices.length; corner++) {
    const vertex = indices[corner];
    if (vertex >= isUsed.length) {
      throw new RangeError(
        `Triangle ${Math.floor(corner / 3)} uses vertex ${vertex}, ` +
          `but the mesh has ${isUsed.length} vertices`
      );
    }
    isUsed[vertex] = 1;
  }
  return isUsed;
}

/** The least and the greatest coordinate of the used vertices. Names one that is bad. */
function getRange({positions}: Mesh, isUsed: Uint8Array, axis: number): number[] {
  const range = [Infinity, -Infinity];
  for (let vertex = 0; vertex < isUsed.length; vertex++) {
    if (!isUsed[vertex]) continue;
    const value = positions[3 * vertex + axis];
    if (!Number.isFinite(value)) throw new RangeError(`Vertex ${vertex} is not finite: ${value}`);
    if (value < range[0]) range[0] = value;
    if (value > range[1]) range[1] = value;
  }
  return range;
}

/** Checks a mesh, and moves it to where single precision resolves it. */
export function localize(mesh: Mesh, tolerance?: number, store?: CopyStore): LocalMesh {
  validateArrays(mesh);
  // Copied, because the caller may change the arrays while this mesh waits its turn.
  const corners = mesh.indices?.length ?? mesh.positions.length / 3;
  const length = corners + mesh.positions.length;
  const words = store?.take(length) ?? new Uint32Array(length);
  const indices = words.subarray(0, corners);
  if (mesh.indices) indices.set(mesh.indices);
  else for (let corner = 0; corner < corners; corner++) indices[corner] = corner;
  const isUsed = markUsed(indices, new Uint8Array(mesh.positions.length / 3));
  const ranges = [0, 1, 2].map(axis => getRange(mesh, isUsed, axis));
  const side = Math.max(...ranges.map(([low, high]) => high - low));
  if (side === 0) throw new RangeError('The mesh is empty: all its corners are one point');
  // Outside this range, volumes do not fit a float.
  if (side < 1e-10 || side > 1e12) {
    throw new RangeError(`The mesh's longest side is ${side}; scale it to between 1e-10 and 1e12`);
  }
  if (tolerance && tolerance < LEAST_TOLERANCE * side) {
    throw new RangeError(
      `tolerance is ${tolerance}; for a mesh whose longest side is ${side} it must be at least ` +
        `${LEAST_TOLERANCE * side}`
    );
  }
  const center = ranges.map(([low, high]) => low / 2 + high / 2);
  const isFar = center.some(value => Math.abs(value) > 4 * side);
  const [x, y, z] = isFar ? center : [0, 0, 0];
  const origin: Decomposition['origin'] = [x, y, z];
  const positions = new Float32Array(
    words.buffer,
    words.byteOffset + 4 * corners,
    length - corners
  );
  positions.set(mesh.positions);
  for (let index = 0; isFar && index < positions.length; index++) {
    positions[index] = mesh.positions[index] - origin[index % 3];
  }
  return {positions, indices, longestSide: side, origin};
}
