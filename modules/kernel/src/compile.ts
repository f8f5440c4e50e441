import type {Device} from '@luma.gl/core';
import type {GPUCommandGraph} from '@luma.gl/gpgpu/gpu-core';
import type {Pipeline} from './native.js';

/** Compiles pipelines, and may empty the list. It never rejects. */
export type Compiler = {
  (waiting: Pipeline[]): Promise<unknown>;
  /** Hears of a pipeline whenever a graph records it. */
  notice?(pipeline: Pipeline): void;
};

const graphPipelines = new WeakMap<object, Set<Pipeline>>();

/** For a device whose host knows a quicker way than the default. */
export const compilers = new WeakMap<Device, Compiler>();

/** Those that `graph.compile()` waits for. */
export function getGraphPipelines(graph: object): Set<Pipeline> {
  const pipelines = graphPipelines.get(graph) ?? new Set();
  graphPipelines.set(graph, pipelines);
  return pipelines;
}

/** Runs a task on one item after another, for as long as there is one to take. */
export async function drain<Item>(
  take: () => Item | undefined,
  task: (item: Item) => Promise<void>
): Promise<void> {
  for (let item = take(); item; item = take()) await task(item);
}

/** A browser paints on the threads that compile, so it keeps half of them. Node takes all. */
const compileInTurn: Compiler = waiting => {
  const length = globalThis.isSecureContext
    ? Math.ceil(navigator.hardwareConcurrency / 2)
    : waiting.length;
  const take = (): Pipeline | undefined => waiting.shift();
  return Promise.all(Array.from({length}, () => drain(take, next => next.compileAsync())));
};

/**
 * Compiles the shaders of the operations in a graph on the driver's own threads, so that
 * `graph.compile()` and the first submission need not wait for them. Optional.
 */
export async function compileShaders<Parameters>(
  graph: GPUCommandGraph<Parameters>
): Promise<void> {
  const waiting = [...getGraphPipelines(graph)].filter(pipeline => !pipeline.isCompiled);
  await (compilers.get(graph.device) ?? compileInTurn)(waiting);
}
