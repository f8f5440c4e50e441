import type {GPUCommandGraph, GraphDataView} from '@luma.gl/gpgpu/gpu-core';
import {addPass, defineProgram} from '../../../kernel/src/index.js';
import type {Batch} from './batch.js';
import {POINTS_SOURCE} from './common.wgsl.js';
import {PointCloud, PointCloudResult, PointTotals} from './layout.js';
import {TABLE_SOURCE} from './table.wgsl.js';

/** The views that `CLOUDS_SOURCE` needs. */
export const CLOUD_VIEWS = {
  clouds: PointCloud,
  totals: PointTotals,
  results: PointCloudResult
} as const;

/** The views that `TABLE_SOURCE` needs. A table of queries takes on the status of `pointClouds`. */
export const TABLE_VIEWS = {
  ...CLOUD_VIEWS,
  offsets: 'uint32',
  count: 'uint32',
  pointClouds: PointCloud
} as const;

export const TABLE_PARAMS = {dimension: 'u32', rows: 'u32', cloudSize: 'u32'} as const;

export function getTableParams({
  points,
  offsets,
  cloudCount,
  dimension
}: Batch): Record<keyof typeof TABLE_PARAMS, number> {
  return {dimension, rows: points.length, cloudSize: offsets ? 0 : points.length / cloudCount};
}

const PROGRAM = defineProgram({
  name: 'point-table',
  views: TABLE_VIEWS,
  params: TABLE_PARAMS,
  source: POINTS_SOURCE + TABLE_SOURCE
});

/** Adds a node that checks a batch's offsets. */
export function addTablePass<Parameters>(
  graph: GPUCommandGraph<Parameters>,
  id: string,
  operation: string,
  batch: Batch,
  views: {clouds: GraphDataView; totals: GraphDataView}
): void {
  addPass(graph, {
    id,
    operation,
    program: PROGRAM,
    views: {offsets: batch.offsets, count: batch.count, ...views},
    params: getTableParams(batch),
    steps: [{entry: 'checkClouds', groups: 1}]
  });
}
