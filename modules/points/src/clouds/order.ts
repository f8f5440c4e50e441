import type {GPUCommandGraph, GraphDataView} from '@luma.gl/gpgpu/gpu-core';
import {addPass, defineProgram, getProfile, type Step} from '../../../kernel/src/index.js';
import type {Batch} from './batch.js';
import {CLOUDS_SOURCE, defineVectorAccess, POINTS_SOURCE} from './common.wgsl.js';
import {PointCloud, PointCloudResult, PointTotals, SortedPoint} from './layout.js';
import {MORTON_SOURCE} from './morton.wgsl.js';
import {SORT_SOURCE, TILE_RUN} from './sort.wgsl.js';
import {TABLE_SOURCE} from './table.wgsl.js';

/** The views that `CLOUDS_SOURCE` needs. */
export const CLOUD_VIEWS = {
  clouds: PointCloud,
  totals: PointTotals,
  results: PointCloudResult
} as const;

const PROGRAM = defineProgram({
  name: 'point-order',
  views: {
    ...CLOUD_VIEWS,
    points: 'float32',
    offsets: 'uint32',
    count: 'uint32',
    pointClouds: PointCloud,
    sorting: SortedPoint
  },
  params: {
    dimension: 'u32',
    rows: 'u32',
    cloudSize: 'u32',
    levels: 'u32',
    level: 'u32'
  },
  source:
    POINTS_SOURCE +
    CLOUDS_SOURCE +
    defineVectorAccess('points') +
    TABLE_SOURCE +
    MORTON_SOURCE +
    SORT_SOURCE
});

export type OrderViews = {
  clouds: GraphDataView;
  totals: GraphDataView;
  results?: GraphDataView;
  /** For a batch of queries: the clouds that they search, whose statuses carry over. */
  pointClouds?: GraphDataView;
  /** Two rows a point. If given, its first half receives each cloud in Morton order. */
  sorting?: GraphDataView;
};

/** Adds a node that checks a batch's offsets, resets its results, and sorts it if asked. */
export function addOrderPass<Parameters>(
  graph: GPUCommandGraph<Parameters>,
  id: string,
  operation: string,
  {points, offsets, count, cloudCount, dimension}: Batch,
  views: OrderViews
): void {
  const {lanes} = getProfile(graph.device);
  const rows = points.length;
  const levels = Math.ceil(Math.log2(Math.max(1, rows)));
  const tiles = {groups: rows / (TILE_RUN * lanes), crowded: true};
  const steps: Step<typeof PROGRAM.params>[] = [{entry: 'checkClouds', groups: 1}];
  if (views.sorting) {
    steps.push({entry: 'sortTiles', ...tiles});
    for (let level = Math.log2(TILE_RUN * lanes); level < levels; level++) {
      steps.push({entry: 'mergeLevel', ...tiles, params: {level}});
    }
  }
  addPass(graph, {
    id,
    operation,
    program: PROGRAM,
    views: {points, offsets, count, ...views},
    params: {dimension, rows, cloudSize: offsets ? 0 : rows / cloudCount, levels, level: 0},
    steps
  });
}
