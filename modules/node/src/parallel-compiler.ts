import {availableParallelism} from 'node:os';
import {type Compiler, drain} from '../../kernel/src/compile.js';
import type {Pipeline} from '../../kernel/src/native.js';

/** Dawn compiles on this many threads for each device. */
const DAWN_THREADS = 2;
/** It starts its second thread only once two shaders are waiting behind a third. */
const SHADERS_IN_FLIGHT = 3;
/** With more, the longest shader sets the time. */
const MOST_HELPERS = 7;
/** A shader that takes longer is not in the driver's cache. */
const PATIENCE_MILLISECONDS = 100;
/** More than any shader's parameters. */
const SPARE_BYTES = 4096;

/** Lavapipe leaves most of its compiling to the first dispatch, so this makes an empty one. */
async function dispatchNothing(
  native: GPUDevice,
  {entries}: Pipeline,
  handle: GPUComputePipeline
): Promise<void> {
  const {UNIFORM, STORAGE, INDIRECT} = GPUBufferUsage;
  const usage = UNIFORM | STORAGE | INDIRECT;
  const buffers = entries.map(() => native.createBuffer({size: SPARE_BYTES, usage}));
  const bindGroup = native.createBindGroup({
    layout: native.createBindGroupLayout({entries}),
    entries: buffers.map((buffer, binding) => ({binding, resource: {buffer}}))
  });
  const encoder = native.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(handle);
  pass.setBindGroup(0, bindGroup);
  // Dawn warns of a direct dispatch with no workgroups.
  pass.dispatchWorkgroupsIndirect(buffers[0], 0);
  pass.end();
  native.queue.submit([encoder.finish()]);
  await native.queue.onSubmittedWorkDone();
  for (const buffer of buffers) buffer.destroy();
}

/**
 * A device compiles on two cores, or on lavapipe one. Once a shader proves slow, helper devices
 * take a share of the rest, and this device finds their work in the driver's cache.
 */
export function createParallelCompiler(
  native: GPUDevice,
  isLavapipe: boolean,
  createHelper: (index: number) => Promise<GPUDevice>
): Compiler {
  const threads = isLavapipe ? 1 : DAWN_THREADS;
  const helperCount = Math.min(MOST_HELPERS, Math.floor(availableParallelism() / threads) - 1);

  return async pipelines => {
    const sizes = new Map(pipelines.map(pipeline => [pipeline, pipeline.getCode().length]));
    const waiting = pipelines.toSorted((a, b) => (sizes.get(b) ?? 0) - (sizes.get(a) ?? 0));

    // The rest come from the short end, so that no long shader waits for a thread.
    const share = (long: number, task: (pipeline: Pipeline) => Promise<void>): Promise<unknown> =>
      Promise.all(
        Array.from({length: SHADERS_IN_FLIGHT}, (_, turn) =>
          drain(() => (turn < long ? waiting.shift() : waiting.pop()), task)
        )
      );

    // Even a cached shader takes a while, so this thread helps once the device's own fall behind.
    let collecting = 0;
    const collect = (pipeline: Pipeline): void => {
      if (collecting >= DAWN_THREADS) return void pipeline.compile();
      collecting++;
      void pipeline.compileAsync().then(() => collecting--);
    };

    const help = (helper: GPUDevice): Promise<unknown> =>
      share(threads, async pipeline => {
        // This device reports a shader's faults when its own turn comes.
        const handle = await helper
          .createComputePipelineAsync(pipeline.describe(helper))
          .catch(() => undefined);
        if (handle && isLavapipe) await dispatchNothing(helper, pipeline, handle);
        if (handle) collect(pipeline);
      }).finally(() => helper.destroy());

    const callHelpers = async (): Promise<unknown> => {
      const helping: Promise<unknown>[] = [];
      while (helping.length < helperCount && waiting.length > 0) {
        const helper = await createHelper(helping.length).catch(() => undefined);
        if (!helper) break;
        helping.push(help(helper));
      }
      return Promise.allSettled(helping);
    };

    let helped: Promise<unknown> | undefined;
    const watch = async (task: Promise<void>): Promise<void> => {
      const timer = setTimeout(() => {
        helped ??= callHelpers();
      }, PATIENCE_MILLISECONDS);
      await task.finally(() => clearTimeout(timer));
    };
    // One thread stays free for what the helpers have finished.
    await share(1, async pipeline => {
      if (!isLavapipe) return watch(pipeline.compileAsync());
      await pipeline.compileAsync();
      if (pipeline.isCompiled) await watch(dispatchNothing(native, pipeline, pipeline.compile()));
    });
    await helped;
    await Promise.all(pipelines.map(pipeline => pipeline.compileAsync()));
  };
}
