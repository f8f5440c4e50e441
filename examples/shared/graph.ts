// Shorthand for a graph's buffers, and for compute nodes of an example's own.
import {Buffer} from '@luma.gl/core';
import {Computation} from '@luma.gl/engine';
import type {GPUCommandGraph, GraphDataView} from '@luma.gl/gpgpu/gpu-core';
import {type BufferView, createBufferView, shareBufferView} from 'luma-convex';

export type Graph = GPUCommandGraph<void>;
export type Buffers = Record<string, {buffer: Buffer; view: GraphDataView}>;

type Arguments = Parameters<typeof createBufferView>;
type Layout = Record<string, readonly [type: Arguments[2], contents: Arguments[3]]>;

/** What `encode` needs for a graph with no parameters. */
export const NO_PARAMETERS = {parameters: undefined};

function mapValues<Value>(
  record: Record<string, Value>,
  map: (value: Value, name: string) => unknown
): unknown {
  return Object.fromEntries(
    Object.entries(record).map(([name, value]) => [name, map(value, name)])
  );
}

/** A buffer for each entry: its row type, and its contents or row count. */
export function createBuffers<const L extends Layout>(graph: Graph, layout: L, prefix = '') {
  return mapValues(layout, (entry, name) => createBufferView(graph, prefix + name, ...entry)) as {
    [Name in keyof L]: BufferView<L[Name][0]>;
  };
}

/** The same buffers, for use in another graph. */
export function shareBuffers<B extends Buffers>(graph: Graph, buffers: B): B {
  return mapValues(buffers, entry => shareBufferView(graph, entry)) as B;
}

export function getViews<B extends Buffers>(buffers: B) {
  return mapValues(buffers, ({view}) => view) as {[Name in keyof B]: B[Name]['view']};
}

/** Each buffer is bound to the WGSL variable of the same name. */
export function getBindings(buffers: Buffers): Record<string, Buffer> {
  return mapValues(buffers, ({buffer}) => buffer) as Record<string, Buffer>;
}

export function listReads(buffers: Buffers) {
  return Object.values(buffers).map(({buffer, view}) => ({
    buffer: view,
    usage: buffer.usage & Buffer.UNIFORM ? ('uniform' as const) : ('storage-read' as const)
  }));
}

/** The views of one hierarchy over `size` boxes, and its segment. */
export function createTree(graph: Graph, size: number) {
  const offsets = {sourceOffset: 0, nodeOffset: 0, leafOffset: 0, metadataOffset: 0};
  const tree = createBuffers(graph, {
    minima: ['float32x3', size],
    maxima: ['float32x3', size],
    nodeMinima: ['float32x3', 2 * size - 1],
    nodeMaxima: ['float32x3', 2 * size - 1],
    leafIds: ['uint32', size]
  });
  return {tree, segments: [{...offsets, sourceCount: size, leafCapacity: size}]};
}

export type Kernel = {
  id: string;
  /** WGSL with one entry point, of workgroup size 64. */
  source: string;
  invocations: number;
  reads: Buffers;
  writes: Buffers;
};

export function addKernel(graph: Graph, {id, source, invocations, reads, writes}: Kernel): void {
  const written = Object.values(writes).map(({view}) => view);
  graph.addComputePass({
    id,
    resources: [
      ...listReads(reads),
      ...written.map(buffer => ({buffer, usage: 'storage-read-write' as const}))
    ],
    compile: () => {
      const kernel = new Computation(graph.device, {id, source});
      kernel.setBindings(getBindings({...reads, ...writes}));
      return {
        encode: ({computePass}) => kernel.dispatch(computePass, Math.ceil(invocations / 64)),
        destroy: () => kernel.destroy()
      };
    }
  });
}

export async function readFloats({buffer}: {buffer: Buffer}): Promise<Float32Array> {
  return new Float32Array((await buffer.readAsync()).slice().buffer);
}
