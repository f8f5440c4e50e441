import type {Device} from '@luma.gl/core';
import type {GPUCommandGraph} from '@luma.gl/gpgpu/gpu-core';
import {
  createViews,
  type Layout,
  type LayoutViews,
  Runner,
  RunnerCache,
  readRows,
  roundCapacity,
  validateInteger
} from '../../../kernel/src/index.js';
import {MAX_POINTS} from '../clouds/batch.js';
import {PointCloudResult} from '../clouds/layout.js';
import {GPUPointBVH} from './gpu-point-bvh.js';

/** The points that a promise helper works on. */
export type PointCloudInput = {
  /** The coordinates of every cloud, point by point. */
  points: Float32Array;
  /** Coordinates a point. Default 3. */
  dimension?: 2 | 3;
  /** A ragged batch: cloud i is points `offsets[i]` to `offsets[i + 1]`, from 0 to all of them. */
  offsets?: ArrayLike<number>;
  /** A fixed-size batch: how many equal clouds there are. Default 1. */
  batchSize?: number;
};

/**
 * Checked positions. `capacity` is the rows of their buffer, which inputs of similar sizes share.
 */
export type HostBatch = {
  positions: Float32Array;
  dimension: 2 | 3;
  rows: number;
  capacity: number;
  offsets: Uint32Array;
  cloudCount: number;
};

export function requireFloats(name: string, value: Float32Array): void {
  if (!(value instanceof Float32Array)) {
    const given = (value as object | undefined)?.constructor?.name ?? value;
    throw new TypeError(`${name} must be a Float32Array, not ${given}`);
  }
}

function checkOffsets(name: string, offsets: ArrayLike<number>, rows: number): Uint32Array {
  if (offsets[0] !== 0) throw new RangeError(`${name}[0] must be 0, not ${offsets[0]}`);
  for (let index = 1; index < offsets.length; index++) {
    validateInteger(`${name}[${index}]`, offsets[index], offsets[index - 1], rows);
  }
  const end = offsets[offsets.length - 1];
  if (end !== rows) throw new RangeError(`${name} must end at ${rows}, not ${end}`);
  return Uint32Array.from(offsets);
}

/** `names` are what the caller calls the positions and the offsets. */
export function checkHostBatch(
  {points: positions, dimension = 3, offsets, batchSize}: PointCloudInput,
  [name, offsetsName]: readonly [string, string] = ['points', 'offsets']
): HostBatch {
  requireFloats(name, positions);
  validateInteger('dimension', dimension, 2, 3);
  const rows = positions.length / dimension;
  if (!Number.isInteger(rows)) {
    throw new RangeError(
      `${name} must hold ${dimension} floats a point, but has ${positions.length} floats`
    );
  }
  validateInteger(`The number of ${name}`, rows, 0, MAX_POINTS);
  const cloudCount = batchSize ?? (offsets ? offsets.length - 1 : 1);
  let table: Uint32Array;
  if (offsets) {
    table = checkOffsets(offsetsName, offsets, rows);
    if (table.length !== cloudCount + 1) {
      throw new RangeError(
        `${offsetsName} must have ${cloudCount + 1} entries for ${cloudCount} clouds, not ${table.length}`
      );
    }
  } else {
    validateInteger('batchSize', cloudCount, 1, MAX_POINTS);
    if (rows % cloudCount !== 0) {
      throw new RangeError(`${rows} ${name} do not divide into ${cloudCount} equal clouds`);
    }
    table = Uint32Array.from({length: cloudCount + 1}, (_, index) => (index * rows) / cloudCount);
  }
  const capacity = roundCapacity(Math.max(1, rows));
  return {positions, dimension, rows, capacity, offsets: table, cloudCount};
}

export type CloudJob<L extends Layout, Name extends keyof L> = {
  id: string;
  /** Every option that `record` bakes into the graph. */
  settings: readonly unknown[];
  layout: L;
  record: (graph: GPUCommandGraph<void>, bvh: GPUPointBVH, views: LayoutViews<L>) => void;
  uploads: {[Key in keyof L]?: ArrayBufferView};
  /** Rows to read of each output. */
  reads: Record<Name, number>;
};

type Kept = {key: string; runner: Runner; destroy(): void};

const caches = new Map<string, RunnerCache<Kept>>();

/** Builds the tree and runs a job on it, in a graph that is kept for the next call like it. */
export function runOnClouds<const L extends Layout, Name extends keyof L & string>(
  device: Device,
  {positions, dimension, capacity, offsets, cloudCount}: HostBatch,
  job: CloudJob<L, Name>
): Promise<Record<Name, ArrayBuffer> & {nonFinitePoints: number}> {
  const own = {
    points: [`float32x${dimension}`, capacity],
    offsets: ['uint32', cloudCount + 1],
    treeResults: [PointCloudResult, cloudCount]
  } as const;
  const layout: Layout = {...job.layout, ...own};
  const key = `${Object.entries(layout)} ${job.settings}`;
  const cache = caches.get(job.id) ?? new RunnerCache<Kept>();
  caches.set(job.id, cache);

  async function create(): Promise<Kept> {
    const runner = await Runner.create(device, job.id, layout, (graph, all) => {
      const views = all as LayoutViews<typeof own>;
      const words = GPUPointBVH.getTreeLength(capacity, cloudCount);
      const bvh = new GPUPointBVH({
        points: views.points as GPUPointBVH['props']['points'],
        offsets: views.offsets,
        results: views.treeResults,
        ...createViews(graph, `${job.id}-tree`, {tree: ['uint32', words]})
      });
      bvh.addToGraph(graph);
      job.record(graph, bvh, all as LayoutViews<L>);
    });
    return {key, runner, destroy: () => runner.destroy()};
  }

  return cache.use(
    device,
    kept => kept.key === key,
    create,
    async ({runner}) => {
      await runner.submit({...job.uploads, points: positions, offsets});
      const arrays = await readRows<Layout, Name | 'treeResults'>(runner, {
        ...job.reads,
        treeResults: cloudCount
      });
      return {...arrays, nonFinitePoints: sumNonFinite(arrays.treeResults)};
    }
  );
}

export function sumNonFinite(results: ArrayBuffer): number {
  const rows = PointCloudResult.decode(new Uint32Array(results));
  return rows.reduce((sum, {nonFiniteCount}) => sum + nonFiniteCount, 0);
}
