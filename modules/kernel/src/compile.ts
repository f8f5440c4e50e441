import type {Device} from '@luma.gl/core';
import type {GPUCommandGraph} from '@luma.gl/gpgpu/gpu-core';
import type {Pipeline} from './native.js';

/** Compiles pipelines, and may empty the list. It never rejects. */
export type Compiler = (waiting: Pipeline[]) => Promise<unknown>;

const graphPipelines = new WeakMap<object, Set<Pipeline>>();

/** For a device whose host knows a quicker way than the default. */
export const compilers = new WeakMap<Device, Compiler>();

export function getGraphPipelines(graph: object): Set<Pipeline> {
  const pipelines = graphPipelines.get(graph) ?? new Set();
  graphPipelines.set(graph, pipelines);
  return pipelines;
}

/** Runs a task on each item that it takes from a list, which others may be taking from too. */
export function drain<Item>(
  waiting: Item[],
  atOnce: number,
  task: (item: Item) => Promise<void>
): Promise<unknown> {
  return Promise.all(
    waiting.splice(0, atOnce).map(async first => {
      for (let next: Item | undefined = first; next; next = waiting.shift()) await task(next);
    })
  );
}

/**
 * Compiles the shaders of the operations in a graph on the driver's own threads, so that
 * `graph.compile()` and the first submission need not wait for them. Optional.
 */
export async function compileShaders<Parameters>(
  graph: GPUCommandGraph<Parameters>
): Promise<void> {
  const waiting = [...getGraphPipelines(graph)].filter(pipeline => !pipeline.isCompiled);
  // A browser paints on the threads that compile, so it keeps half of them. Node takes all.
  const atOnce = globalThis.isSecureContext
    ? Math.ceil(navigator.hardwareConcurrency / 2)
    : Infinity;
  await (compilers.get(graph.device)?.(waiting) ??
    drain(waiting, atOnce, pipeline => pipeline.compileAsync()));
}
