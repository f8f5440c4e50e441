import type {GraphDataView} from '@luma.gl/gpgpu/gpu-core';
import {requireProps, validateInteger, validateNumber} from '../../../kernel/src/index.js';
import {type Batch, createBatch, type GPUPointsView, getBatch} from '../clouds/batch.js';
import {type GPUPointBVH, getTreeInputs, type ViewRules} from '../point-bvh/gpu-point-bvh.js';
import {MAX_NEIGHBORS} from './slots.js';

/** What the operations that search for neighbours have in common. */
export type GPUPointQueryProps = {
  /** Name of the graph node, and prefix of error messages. */
  id?: string;
  /** The clouds to search. It must be built, in this graph or an earlier one. */
  bvh: GPUPointBVH;
  /** Positions, of the points' dimension. Default: the points themselves. */
  queries?: GPUPointsView;
  /**
   * Cloud i's queries are rows `queryOffsets[i]` to `queryOffsets[i + 1]`. Default: equal shares.
   */
  queryOffsets?: GraphDataView<'uint32'>;
  /** Neighbours a query, from 1 to 64. */
  k: number;
  /** Points farther than this are not neighbours. Default: no limit. */
  maxRadius?: number;
  /** Searches nearby queries together, for speed alone. Default: from 16,384 queries. */
  sortQueries?: boolean;
  /** Receives a `PointCloudResult` for each cloud's queries. */
  results?: GraphDataView<'uint32'>;
};

/** Checks the common props, and returns the batch of queries. */
export function checkQueries(id: string, props: GPUPointQueryProps): Batch {
  requireProps(id, props, ['bvh', 'k']);
  const {bvh, queries, queryOffsets, k, maxRadius = Infinity} = props;
  const clouds = getBatch(bvh);
  const {points, offsets, count, cloudCount} = clouds;
  validateInteger(`${id} k`, k, 1, MAX_NEIGHBORS);
  validateNumber(`${id} maxRadius`, maxRadius, 0, Infinity);
  if (!queries) {
    if (queryOffsets) throw new Error(`${id} was given queryOffsets but no queries`);
    return clouds;
  }
  if (queries.format !== points.format) {
    throw new Error(
      `${id} queries must be ${points.format} like the points, not ${queries.format}`
    );
  }
  if (offsets && cloudCount !== 1 && !queryOffsets) {
    throw new Error(`${id} needs queryOffsets, because the points are a ragged batch`);
  }
  const views = {points: queries, offsets: queryOffsets, count};
  return createBatch(id, ['queries', 'queryOffsets'], views, cloudCount);
}

/** The views that a search reads, which its outputs must not overlap. */
export function getQueryInputs({bvh, queries, queryOffsets}: GPUPointQueryProps): ViewRules {
  return {
    ...getTreeInputs(bvh),
    queries: [queries, bvh.props.points.format],
    queryOffsets: [queryOffsets, 'uint32']
  };
}
