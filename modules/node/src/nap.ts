import {setImmediate} from 'node:timers/promises';

/** Long enough to free the core, and short enough that the event loop stays responsive. */
const SLEEP_MILLISECONDS = 1;
/** A GPU's shorter waits are left alone, and longer ones end at most one spin late. */
const PATIENCE_MILLISECONDS = 1;
const SPIN_MILLISECONDS = 0.05;

/**
 * Dawn waits for a queue by polling on every turn of the event loop. That takes a whole core from a
 * software driver, and leaves so much garbage that collecting it stalls a GPU. This makes each turn
 * longer for as long as the queue is awaited. For a GPU it spins, as no sleep is short enough.
 */
export function napWhileBusy(queue: GPUQueue, isSoftware: boolean): void {
  const never = new Int32Array(new SharedArrayBuffer(4));
  let pending = 0;
  let lastAsked = 0;
  let isNapping = false;

  const nap = async (): Promise<void> => {
    isNapping = true;
    for (await setImmediate(); pending > 0; await setImmediate()) {
      const start = performance.now();
      if (isSoftware) {
        Atomics.wait(never, 0, 0, SLEEP_MILLISECONDS);
      } else if (start > lastAsked + PATIENCE_MILLISECONDS) {
        while (performance.now() < start + SPIN_MILLISECONDS);
      }
    }
    isNapping = false;
  };
  const ask = queue.onSubmittedWorkDone.bind(queue);
  queue.onSubmittedWorkDone = () => {
    pending++;
    lastAsked = performance.now();
    if (!isNapping) void nap();
    return ask().finally(() => pending--);
  };
}
