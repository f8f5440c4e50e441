import {defineStruct} from '../../../kernel/src/index.js';

/** What became of one cloud. From `overflow` up, the cloud's output mesh is empty. */
export const HullStatus = {
  /** A hull with volume. */
  solid: 0,
  /** The points lie in a plane. The output is their polygon, once from each side. */
  coplanar: 1,
  /** The points lie on a line. The output is its two ends, and no triangle. */
  collinear: 2,
  /** The points are all the same. The output is one vertex. */
  coincident: 3,
  /** The cloud has no points. */
  empty: 4,
  /** An output, `pointCapacity` or `vertexCapacity` is too small. */
  overflow: 5,
  /** A coordinate is NaN or infinite. */
  nonFinite: 6,
  /** The cloud reaches past `positions`, or has too many points. */
  invalidRange: 7
} as const;

/** One row of `GPUHull`'s `results`. */
export const HullResult = defineStruct('HullResult', {volume: 'f32', area: 'f32', status: 'u32'});

/** A cloud has four face slots a point, and a slot's number must fit the 24 bits of a rank. */
export const MOST_CLOUD_POINTS = 4_000_000;

/** A cloud's state from one dispatch to the next. */
export const Built = defineStruct('Built', {
  /** Its first point, its points, and its first rows of points and of faces in scratch. */
  place: 'vec4u',
  exponent: 'i32',
  virtualApex: 'vec3f',
  status: 'u32',
  /** 1 to build from the picks, or with none from all points. 2 for both in turn, 0 if done. */
  passes: 'u32',
  picked: 'u32',
  /** Its first three points face away from the fourth. */
  simplex: 'vec4u',
  /** In grid steps. */
  tolerance: 'f32',
  mayClean: 'u32',
  faceRoom: 'u32',
  faceEnd: 'u32',
  /** The hull's vertices and triangles. */
  size: 'vec2u'
});

/** Per hull vertex: its least half-edge, its edges that are not flat, and its faces' angles. */
export const Mark = defineStruct('Mark', {edge: 'u32', creases: 'u32', angles: 'u32'});
