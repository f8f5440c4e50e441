import {setImmediate} from 'node:timers/promises';

/** Long enough to free the core, and short enough that the event loop stays responsive. */
const SLEEP_MILLISECONDS = 1;
/** A GPU's shorter waits are left alone, and longer ones end at most one spin late. */
const PATIENCE_MILLISECONDS = 1;
const SPIN_MILLISECONDS = 0.05;

const never = new Int32Array(new SharedArrayBuffer(4));
/** What all devices are waiting for, as they share one event loop. */
const pending = {cpu: 0, gpu: 0};
let lastAsked = 0;
let isNapping = false;

async function nap(): Promise<void> {
  isNapping = true;
  for (await setImmediate(); pending.cpu + pending.gpu > 0; await setImmediate()) {
    const start = performance.now();
    if (pending.gpu === 0) {
      Atomics.wait(never, 0, 0, SLEEP_MILLISECONDS);
    } else if (start > lastAsked + PATIENCE_MILLISECONDS) {
      while (performance.now() < start + SPIN_MILLISECONDS);
    }
  }
  isNapping = false;
}

function napUntil<Result>(done: Promise<Result>, worker: keyof typeof pending): Promise<Result> {
  pending[worker]++;
  lastAsked = performance.now();
  if (!isNapping) void nap();
  return done.finally(() => pending[worker]--);
}

/**
 * Dawn waits by polling on every turn of the event loop. That takes a whole core from a software
 * driver or a compiler, and leaves so much garbage that collecting it stalls a GPU. This makes each
 * turn longer while a queue or a pipeline is awaited. For a GPU it spins: no sleep is short enough.
 */
export function napWhileBusy(device: GPUDevice, isSoftware: boolean): void {
  const {queue} = device;
  const ask = queue.onSubmittedWorkDone.bind(queue);
  queue.onSubmittedWorkDone = () => napUntil(ask(), isSoftware ? 'cpu' : 'gpu');
  const compile = device.createComputePipelineAsync.bind(device);
  device.createComputePipelineAsync = descriptor => napUntil(compile(descriptor), 'cpu');
}
