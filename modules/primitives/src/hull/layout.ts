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

/** A finished hull, waiting in scratch to be packed. */
export const Built = defineStruct('Built', {
  cloudStart: 'u32',
  pointBase: 'u32',
  faceBase: 'u32',
  vertexCount: 'u32',
  triangleCount: 'u32',
  exponent: 'i32',
  volume: 'f32',
  area: 'f32',
  status: 'u32'
});

/** Per hull vertex: its least half-edge, its edges that are not flat, and its faces' angles. */
export const Mark = defineStruct('Mark', {edge: 'u32', creases: 'u32', angles: 'u32'});
