import type {GPUCommandGraph, GraphDataView} from '@luma.gl/gpgpu/gpu-core';
import {addPass, defineProgram, getProfile, type Step} from '../../../kernel/src/index.js';
import type {Batch} from './batch.js';
import {CLOUDS_SOURCE, defineVectorAccess, POINTS_SOURCE} from './common.wgsl.js';
import {KEYS_SOURCE} from './keys.wgsl.js';
import {PointCloud, PointCloudResult, PointTotals, SortedPoint, SortKey} from './layout.js';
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
    sorting: SortKey,
    // Declares the struct.
    treePoints: SortedPoint
  },
  params: {
    dimension: 'u32',
    rows: 'u32',
    cloudSize: 'u32',
    levels: 'u32',
    level: 'u32',
    half: 'u32'
  },
  source:
    POINTS_SOURCE +
    CLOUDS_SOURCE +
    defineVectorAccess('points') +
    TABLE_SOURCE +
    MORTON_SOURCE +
    KEYS_SOURCE +
    SORT_SOURCE
});

export type OrderViews = {
  clouds: GraphDataView;
  totals: GraphDataView;
  results?: GraphDataView;
  /** Two rows a point. If given, its first half receives each cloud's keys in Morton order. */
  sorting?: GraphDataView;
};

/** Levels that a merging dispatch runs: more, the less the device has to do. */
function getLevelsPerMerge(tiles: number): number {
  return tiles <= 16 ? 4 : tiles <= 128 ? 2 : 1;
}

function getSortSteps(rows: number, lanes: number): Step<typeof PROGRAM.params>[] {
  const tiles = rows / (TILE_RUN * lanes);
  const height = Math.ceil(Math.log2(Math.max(1, rows)));
  const tileLevels = Math.min(height, Math.log2(TILE_RUN * lanes));
  const passes = [{entry: 'sortTiles', groups: tiles, level: 0, levels: tileLevels}];
  for (let level = tileLevels; level < height; level += getLevelsPerMerge(tiles)) {
    const levels = Math.min(getLevelsPerMerge(tiles), height - level);
    passes.push(
      getLevelsPerMerge(tiles) > 1
        ? {entry: 'mergeByRank', groups: (rows * 2 ** levels) / lanes, level, levels}
        : {entry: 'mergeLevel', groups: tiles, level, levels}
    );
  }
  return passes.map(({entry, groups, ...params}, index) => ({
    entry,
    groups,
    crowded: true,
    params: {...params, half: ((passes.length - 1 - index) % 2) * rows}
  }));
}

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
  const sortSteps = views.sorting ? getSortSteps(rows, lanes) : [];
  addPass(graph, {
    id,
    operation,
    program: PROGRAM,
    views: {points, offsets, count, ...views},
    params: {
      dimension,
      rows,
      cloudSize: offsets ? 0 : rows / cloudCount,
      levels: 0,
      level: 0,
      half: 0
    },
    // The sort lists equal clouds itself.
    steps: offsets || !views.sorting ? [{entry: 'checkClouds', groups: 1}, ...sortSteps] : sortSteps
  });
}
