import {drain} from '../../kernel/src/compile.js';
import {describePipeline, type PipelineSource} from '../../kernel/src/native.js';

/** Shaders from the longest to the shortest, in a form that another thread can be sent. */
export type ShaderQueue = {
  sources: PipelineSource[];
  /** In shared memory: whether each has been taken. */
  taken: Int32Array;
  isLavapipe: boolean;
};

/** Compiles a share of a queue on a device of its own, and names each shader that is now cached. */
export type Helper = (queue: ShaderQueue, onCached: (index: number) => void) => Promise<unknown>;

/** Dawn compiles on this many threads for each device. */
export const DAWN_THREADS = 2;
/** It starts its second thread only once two shaders are waiting behind a third. */
export const SHADERS_IN_FLIGHT = 3;
/** More than any shader's parameters. */
const SPARE_BYTES = 4096;

/** Takes the longest shader that is left, or the shortest. */
function take(
  {sources, taken}: ShaderQueue,
  isLong: boolean
): [number, PipelineSource] | undefined {
  const entries = [...sources.entries()];
  return (isLong ? entries : entries.reverse()).find(([at]) => !Atomics.exchange(taken, at, 1));
}

/**
 * Runs a task on shaders until all are taken. So many at a time are the longest left. The rest are
 * the shortest, so that no long shader waits for a thread.
 */
export function takeShare(
  queue: ShaderQueue,
  long: number,
  task: (source: PipelineSource, index: number) => Promise<void>
): Promise<unknown> {
  return Promise.all(
    Array.from({length: SHADERS_IN_FLIGHT}, (_, turn) =>
      drain(
        () => take(queue, turn < long),
        ([index, source]) => task(source, index)
      )
    )
  );
}

/** Lavapipe leaves most of its compiling to the first dispatch, so this makes an empty one. */
export async function dispatchNothing(
  native: GPUDevice,
  {entries}: PipelineSource,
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

/** A helper's work on its device. */
export function cacheShare(
  native: GPUDevice,
  queue: ShaderQueue,
  onCached: (index: number) => void
): Promise<unknown> {
  // One instance of lavapipe compiles one shader at a time.
  return takeShare(queue, queue.isLavapipe ? 1 : DAWN_THREADS, async (source, index) => {
    // The device that needs a shader reports its faults.
    const handle = await native
      .createComputePipelineAsync(describePipeline(native, source))
      .catch(() => undefined);
    if (!handle) return;
    if (queue.isLavapipe) await dispatchNothing(native, source, handle);
    onCached(index);
  });
}

/** More of it, for a helper whose thread has nothing else to do. */
export function cacheShareBlocking(
  native: GPUDevice,
  queue: ShaderQueue,
  onCached: (index: number) => void
): Promise<void> {
  return drain(
    () => take(queue, true),
    async ([index, source]) => {
      native.pushErrorScope('validation');
      native.createComputePipeline(describePipeline(native, source));
      if (!(await native.popErrorScope())) onCached(index);
      // The device's own threads get their next shaders.
      await new Promise(resolve => setImmediate(resolve));
    }
  );
}
