import {SHARE_ENV, Worker} from 'node:worker_threads';
import {type DeviceRequest, requestDevice} from './request-device.js';
import {cacheShare, type Helper, type ShaderQueue} from './shader-queue.js';
import {getWorkerScript} from './worker-script.js';

/** What a thread is given. `phase` is one word of shared memory. */
export type Assignment = {request: DeviceRequest; queue: ShaderQueue; phase: Int32Array};

/** Dawn aborts the process if a thread is ended while it is `working`. */
export const Phase = {starting: 0, working: 1, over: 2} as const;

const MOST_EXIT_MILLISECONDS = 30_000;

/** On this thread, with an instance of Dawn to itself. */
export function createLocalHelper(request: DeviceRequest, copy: number): Helper {
  return async (queue, onCached) => {
    const {handle} = await requestDevice(request, copy);
    await cacheShare(handle, queue, onCached).finally(() => handle.destroy());
  };
}

const running = new Set<Assignment>();

/** Holds up the process's exit until each thread has finished the shaders that it has in hand. */
function stopThreads(): void {
  for (const {queue, phase} of running) {
    queue.taken.fill(1);
    Atomics.compareExchange(phase, 0, Phase.starting, Phase.over);
  }
  for (const {phase} of running) Atomics.wait(phase, 0, Phase.working, MOST_EXIT_MILLISECONDS);
}

/**
 * On a thread of its own. Opening a GPU device and parsing a shader both block their thread, and
 * one thread cannot keep many devices busy.
 */
export function createThreadHelper(request: DeviceRequest): Helper {
  return async (queue, onCached) => {
    const {script, isCode} = getWorkerScript(import.meta.url, 'compile-worker');
    const workerData = {request, queue, phase: new Int32Array(new SharedArrayBuffer(4))};
    // Some of the process's own arguments, such as --input-type, would stop a worker.
    const worker = new Worker(script, {eval: isCode, env: SHARE_ENV, execArgv: [], workerData});
    if (running.size === 0) process.on('exit', stopThreads);
    running.add(workerData);
    worker.on('exit', () => {
      running.delete(workerData);
      if (running.size === 0) process.off('exit', stopThreads);
    });
    await new Promise((resolve, reject) => {
      worker.on('message', (index?: number) =>
        index === undefined ? resolve(undefined) : onCached(index)
      );
      worker.on('error', reject).on('exit', resolve);
    });
  };
}
