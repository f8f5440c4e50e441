import {defineStruct} from '../../../kernel/src/index.js';

/** Points in a full leaf of the tree. */
export const LEAF_POINTS = 8;

/** The index that stands for no point or no anchor. */
export const NO_POINT = 0xffffffff;

/** Bits of a cloud's status. */
export const PointCloudStatus = {
  ok: 0,
  /** The offsets descend, pass the end of the view, or reach back into an earlier cloud. */
  invalidRange: 1,
  /** Some rows have a NaN or infinite coordinate, and were left out. */
  nonFinite: 2,
  /** Sampling: the seed is not a finite point of the cloud, so the centre was used. */
  invalidSeed: 4,
  /** Sampling: the cloud has fewer finite points than were asked for. */
  tooFewPoints: 8
} as const;

/** What an operation reports about each cloud. */
export const PointCloudResult = defineStruct('PointCloudResult', {
  status: 'u32',
  nonFiniteCount: 'u32'
});

/** A checked row of an offset table. Offsets ascend, and an invalid cloud is empty. */
export const PointCloud = defineStruct('PointCloud', {
  offset: 'u32',
  size: 'u32',
  nodeOffset: 'u32',
  tileOffset: 'u32',
  status: 'u32'
});

/** The live clouds, the row at which they end, and their tiles. */
export const PointTotals = defineStruct('PointTotals', {clouds: 'u32', rows: 'u32', tiles: 'u32'});

/** A point and its index in its cloud. Bit 31 of the index marks a non-finite point. */
export const SortedPoint = defineStruct('SortedPoint', {position: 'vec3f', index: 'u32'});

/** What the sort moves in place of the point in `row`. */
export const SortKey = defineStruct('SortKey', {code: 'vec3u', row: 'u32'});

export const PointBox = defineStruct('PointBox', {low: 'vec3f', high: 'vec3f'});
