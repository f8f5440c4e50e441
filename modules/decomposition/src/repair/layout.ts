import {defineStruct} from '../../../kernel/src/index.js';

export const RepairStatus = {
  ok: 0,
  /** No triangle has area. */
  empty: 1,
  /** A triangle uses a coordinate that is NaN or infinite. */
  nonFinite: 2,
  /** The row or an index points outside its view, or there are too many triangles. */
  invalidRange: 3,
  /** The outputs have no room for this mesh. */
  overflow: 4
} as const;

/** What was done to one mesh. The counts are zero unless the status is `ok` or `overflow`. */
export const RepairResult = defineStruct('RepairResult', {
  status: 'u32',
  isSheet: 'u32',
  weldedVertices: 'u32',
  droppedTriangles: 'u32',
  flippedTriangles: 'u32',
  separatedJoints: 'u32',
  closedHoles: 'u32',
  sheets: 'u32',
  filledCavities: 'u32'
});

export const INTERIORS = {auto: 0, solid: 1, sheet: 2} as const;
export type Interior = keyof typeof INTERIORS;

/** A triangle's index in its mesh must fit 22 bits. */
export const MOST_TRIANGLES = 4_000_000;

/** The hash tables: what makes two corners, edges or triangles the same. */
export const Table = {vertexIndex: 0, vertexPlace: 1, edgeIndex: 2, edgePlace: 3, face: 4} as const;

/** Per triangle, and for each table: a triangle adds at most three keys. */
export const SLOTS = 4;

/** Per corner: a vector of three 64-bit sums, and a spare word. */
export const VECTOR_WORDS = 7;

/** Steps that visit each triangle once. They share two kernels, to keep the cold start short. */
export const Visit = {
  linkSides: 0,
  linkFans: 1,
  linkLoops: 2,
  linkOpenings: 3,
  collectBids: 4,
  traceOpenings: 5,
  measureOpenings: 6,
  clearLoops: 7,
  traceLoops: 8,
  measureLoops: 9,
  judgeShell: 10,
  prepareShell: 11,
  aimRays: 12
} as const;

/** The state of one mesh. */
export const Tally = defineStruct('Tally', {
  // Its triangles among those of all live meshes.
  start: 'u32',
  size: 'u32',
  status: 'u32',
  indices: 'u32',
  places: 'u32',
  fans: 'u32',
  dropped: 'u32',
  flipped: 'u32',
  holes: 'u32',
  sheets: 'u32',
  solids: 'u32',
  filled: 'u32',
  // Shells that face inward, and the most of their rays in one cell.
  inwardCount: 'u32',
  mostRays: 'u32',
  // Output vertices and triangles of all meshes before this one, and through it.
  before: 'vec2u',
  through: 'vec2u',
  placed: 'vec2u'
});

/** A shell's state is in the row of its first triangle. */
export const Shell = defineStruct('Shell', {
  flags: 'u32',
  size: 'u32',
  turned: 'u32',
  holes: 'u32',
  // The bits of the largest area, in the mesh's frame, of an opening that it touches.
  widestOpening: 'u32',
  // The range of the winning bids for its faces.
  leastBid: 'u32',
  mostBid: 'u32',
  // Its row of the hems, if it has a loop that may be one.
  hem: 'u32',
  // Six winding numbers of five bits each, one for each probe.
  windings: 'u32',
  // Not of the shell, but of the face that this triangle stands for.
  faceBid: 'u32'
});

/** The fewest triangles in a shell with a hem. It bounds the number of hems. */
export const HEM_SHELL = 16;

/** Per hem: the words of four 64-bit sums, and the rim vertices that its funnel is checked at. */
export const HEM_SUMS = 8;
export const SPOKES = 16;

/** A loop that may get a funnel. `area` is twice its area vector, in its shell's frame. */
export const Hem = defineStruct('Hem', {rim: 'u32', flags: 'u32', area: 'vec3f'});

/** The rows in use of `hems` and of `largeTriangles`. No result depends on their order. */
export const ListSizes = defineStruct('ListSizes', {hems: 'u32', large: 'u32'});

/** Two nodes to join, and later a vertex's neighbours on the rim of a hole. */
export const Link = defineStruct('Link', {previous: 'u32', next: 'u32'});
