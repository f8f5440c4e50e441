import {defineStruct} from '../../../kernel/src/index.js';

/** Coordinates must be smaller than this, so that no difference overflows. */
export const COORDINATE_LIMIT = 2 ** 125;

/** Bits of a cloud's status. */
export const DelaunayStatus = {
  ok: 0,
  /** The offsets descend, pass the end of `points`, or reach back into an earlier cloud. */
  invalidRange: 1,
  /** Some points have a NaN or infinite coordinate, and were left out. */
  nonFinite: 2,
  /** Some points repeat an earlier one, and were left out. */
  duplicates: 4,
  /** The points lie on one line, or are fewer than three: there is a hull and no triangle. */
  degenerate: 8,
  /** A coordinate's magnitude is 2^125 or more. The cloud has no triangles and no hull. */
  outOfRange: 16,
  /** A search passed `searchLimit`. The cloud has no triangles and no hull. */
  unfinished: 32
} as const;

/** What `GPUDelaunay` reports about each cloud. */
export const DelaunayResult = defineStruct('DelaunayResult', {
  status: 'u32',
  triangleCount: 'u32',
  hullPointCount: 'u32',
  duplicateCount: 'u32',
  nonFiniteCount: 'u32'
});

/** What the stages learn about a cloud. */
export const CloudSurvey = defineStruct('CloudSurvey', {
  flags: 'u32',
  hullPointCount: 'u32',
  duplicateCount: 'u32'
});
