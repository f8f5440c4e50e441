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

// The GPU waits for these two loops, so they only detect a fault. `getRanges` finds and names it.

/** Returns false at an index that is out of range. */
function markUsed(indices: Uint32Array, isUsed: Uint8Array): boolean {
  const [corners, vertices] = [indices.length, isUsed.length];
  for (let corner = 0; corner < corners; corner += 3) {
    const a = indices[corner];
    const b = indices[corner + 1];
    const c = indices[corner + 2];
    if (a >= vertices || b >= vertices || c >= vertices) return false;
    isUsed[a] = isUsed[b] = isUsed[c] = 1;
  }
  return true;
}

/** The least and the greatest coordinate of the used vertices. A NaN among them is both. */
function getRange(positions: Mesh['positions'], isUsed: Uint8Array, axis: number): number[] {
  let low = Infinity;
  let high = -Infinity;
  for (let vertex = isUsed.length - 1; vertex >= 0; vertex--) {
    const value = positions[3 * vertex + axis];
    if ((value >= low && value <= high) || !isUsed[vertex]) continue;
    low = Math.min(low, value);
    high = Math.max(high, value);
  }
  return [low, high];
}

/** The used vertices' range along each axis. Names a missing vertex, or one that is not finite. */
function getRanges({positions}: Mesh, indices: Uint32Array): number[][] {
  const isUsed = new Uint8Array(positions.length / 3);
  if (!markUsed(indices, isUsed)) {
    const corner = indices.findIndex(vertex => vertex >= isUsed.length);
    throw new RangeError(
      `Triangle ${Math.floor(corner / 3)} uses vertex ${indices[corner]}, ` +
        `but the mesh has ${isUsed.length} vertices`
    );
  }
  const ranges = [0, 1, 2].map(axis => getRange(positions, isUsed, axis));
  if (ranges.flat().every(Number.isFinite)) return ranges;
  const at = positions.findIndex(
    (value, at) => isUsed[Math.floor(at / 3)] > 0 && !Number.isFinite(value)
  );
  throw new RangeError(`Vertex ${Math.floor(at / 3)} is not finite: ${positions[at]}`);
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
  const ranges = getRanges(mesh, indices);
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
