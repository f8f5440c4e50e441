import {availableParallelism} from 'node:os';
import type {Compiler} from '../../kernel/src/compile.js';
import type {Pipeline} from '../../kernel/src/native.js';
import {
  DAWN_THREADS,
  dispatchNothing,
  type Helper,
  SHADERS_IN_FLIGHT,
  takeShare
} from './shader-queue.js';

/** With more helpers, the longest shader sets the time. A GPU's compiles on its own thread too. */
const HELPERS = {lavapipe: {most: 7, threads: 1}, gpu: {most: 4, threads: DAWN_THREADS + 1}};
/** A shader that takes longer is not in the driver's cache. */
const PATIENCE_MILLISECONDS = 100;
/** Long enough to hear of a shader that is already done. */
const POLL_MILLISECONDS = 10;
/** Enough cached shaders to keep the device's thread busy while the calling thread takes one. */
const MOST_HANDED = 3;
/** A shader with so much text is sure to try the patience, unless it is cached. */
const LONG_CODE = 20_000;

/**
 * A device compiles on two cores, or on lavapipe one. Once a shader proves slow, helpers take a
 * share of the rest, and this device finds their work in the driver's cache.
 */
export function createParallelCompiler(
  native: GPUDevice,
  isLavapipe: boolean,
  getHelper: (index: number) => Helper
): Compiler {
  const {most, threads} = isLavapipe ? HELPERS.lavapipe : HELPERS.gpu;
  const mostHelpers = Math.min(most, Math.ceil(availableParallelism() / threads) - 1);

  /** When each began, of the shaders that start while their graph is still being recorded. */
  const early = new Map<Pipeline, number>();
  const notice = (pipeline: Pipeline): void => {
    if (isLavapipe || pipeline.isCompiled || early.has(pipeline)) return;
    if (early.size >= SHADERS_IN_FLIGHT) return;
    // The last only wakes the second thread.
    if (early.size < DAWN_THREADS && pipeline.getSource().code.length < LONG_CODE) return;
    early.set(pipeline, Date.now());
    void pipeline.compileAsync().then(() => early.delete(pipeline));
  };

  const compile = async (given: Pipeline[]): Promise<void> => {
    const sorted = given
      .filter(pipeline => !early.has(pipeline))
      .map(pipeline => ({pipeline, source: pipeline.getSource()}))
      .sort((a, b) => b.source.code.length - a.source.code.length);
    const taken = new Int32Array(new SharedArrayBuffer(4 * sorted.length));
    const queue = {sources: sorted.map(({source}) => source), taken, isLavapipe};

    // Even a cached shader takes a while, so this thread helps once the device's own fall behind.
    let handed = 0;
    let collected = Promise.resolve();
    const collect = (index: number): void => {
      collected = collected.then(async () => {
        // A turn of the event loop tells what the device has finished.
        await new Promise(resolve => setImmediate(resolve));
        const {pipeline} = sorted[index];
        if (handed >= MOST_HANDED) return void pipeline.compile();
        handed++;
        void pipeline.compileAsync().then(() => handed--);
      });
    };

    const callHelpers = (): Promise<unknown> => {
      const left = taken.filter(isTaken => !isTaken).length;
      const length = Math.min(mostHelpers, Math.ceil(left / threads));
      return Promise.allSettled(Array.from({length}, (_, at) => getHelper(at)(queue, collect)));
    };

    let helped: Promise<unknown> | undefined;
    const watch = async (task: Promise<void>, start: number = Date.now()): Promise<void> => {
      const left = Math.max(POLL_MILLISECONDS, start + PATIENCE_MILLISECONDS - Date.now());
      const timer = setTimeout(() => {
        helped ??= callHelpers();
      }, left);
      await task.finally(() => clearTimeout(timer));
    };
    const begun = [...early].map(([pipeline, start]) => watch(pipeline.compileAsync(), start));
    // Short shaders leave threads free for what the helpers have finished.
    await takeShare(queue, begun.length ? 0 : 1, async (source, index) => {
      const {pipeline} = sorted[index];
      if (!isLavapipe) return watch(pipeline.compileAsync());
      await pipeline.compileAsync();
      if (pipeline.isCompiled) await watch(dispatchNothing(native, source, pipeline.compile()));
    });
    await Promise.all(begun);
    await helped;
    await collected;
    await Promise.all(given.map(pipeline => pipeline.compileAsync()));
  };
  return Object.assign(compile, {notice});
}
