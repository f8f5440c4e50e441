import {Buffer} from '@luma.gl/core';
import type {GPUCommandGraph, GraphBufferHandle, GraphDataView} from '@luma.gl/gpgpu/gpu-core';
import {getRowWords, type RowFormat, type RowType} from './program.js';

/** Row type and row count of each view in one buffer. */
export type Layout = Record<string, readonly [RowType, number]>;

/** Struct rows travel as `uint32` views. */
export type LayoutViews<L extends Layout> = {
  [Name in keyof L]: GraphDataView<L[Name][0] extends RowFormat ? L[Name][0] : 'uint32'>;
};

function getByteLength([type, rows]: Layout[string]): number {
  return 4 * getRowWords(type) * Math.max(1, rows);
}

export function getLayoutByteLength(layout: Layout): number {
  return Object.values(layout).reduce((sum, entry) => sum + getByteLength(entry), 0);
}

/** Lays views end to end in a buffer. */
export function carveViews<Parameters, const L extends Layout>(
  graph: GPUCommandGraph<Parameters>,
  buffer: GraphBufferHandle,
  layout: L,
  start: number = 0
): LayoutViews<L> {
  let end = start;
  const entries = Object.entries(layout).map(([name, [type, rows]]) => {
    const byteOffset = end;
    end += getByteLength([type, rows]);
    const shape =
      typeof type === 'string'
        ? {format: type, length: rows}
        : {format: 'uint32' as const, length: rows * type.words};
    return [name, graph.createDataView(buffer, {...shape, byteOffset})];
  });
  return Object.fromEntries(entries);
}

function createBuffer<Parameters>(
  graph: GPUCommandGraph<Parameters>,
  id: string,
  byteLength: number
): GraphBufferHandle {
  const limit = graph.device.limits.maxBufferSize;
  if (byteLength > limit) {
    throw new RangeError(`${id} needs ${byteLength} bytes; the device's buffers end at ${limit}`);
  }
  return graph.createTransientBuffer({id, byteLength, usage: Buffer.STORAGE});
}

/** Graph-owned views in one new buffer, and so one binding. They start with arbitrary contents. */
export function createViews<Parameters, const L extends Layout>(
  graph: GPUCommandGraph<Parameters>,
  id: string,
  layout: L
): LayoutViews<L> {
  return carveViews(graph, createBuffer(graph, id, getLayoutByteLength(layout)), layout);
}

const pools = new WeakMap<object, Map<string, GraphBufferHandle>>();

/**
 * Views in a buffer that every borrower of `pool` in this graph shares, so unrolled rounds cost the
 * memory of one. The contents are arbitrary, and last until another borrower's node is added, so an
 * operation must keep nothing where one that it calls will write. `work` is for bulk data,
 * `counters` for atomics, and `outer` for what must outlast calls that borrow those two.
 */
export function borrowScratch<Parameters, const L extends Layout>(
  graph: GPUCommandGraph<Parameters>,
  pool: string,
  layout: L
): LayoutViews<L> {
  const buffers = pools.get(graph) ?? new Map<string, GraphBufferHandle>();
  pools.set(graph, buffers);
  const byteLength = getLayoutByteLength(layout);
  let buffer = buffers.get(pool);
  if (!buffer || buffer.byteLength < byteLength) {
    buffer = createBuffer(graph, `luma-convex-${pool}-${byteLength}`, byteLength);
    buffers.set(pool, buffer);
  }
  return carveViews(graph, buffer, layout);
}
