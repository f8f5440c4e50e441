import {setImmediate} from 'node:timers/promises';

/** Long enough to free the core, and short enough that the event loop stays responsive. */
const NAP_MILLISECONDS = 1;

/**
 * Dawn waits for a queue by polling on every turn of the event loop, which takes a whole core from
 * a software driver. This makes each turn sleep for as long as the queue has work.
 */
export function napWhileBusy(queue: GPUQueue): void {
  const never = new Int32Array(new SharedArrayBuffer(4));
  let pending = 0;
  let isNapping = false;

  const nap = async (): Promise<void> => {
    isNapping = true;
    for (await setImmediate(); pending > 0; await setImmediate()) {
      Atomics.wait(never, 0, 0, NAP_MILLISECONDS);
    }
    isNapping = false;
  };
  const settle = (): void => {
    pending--;
  };
  queue.submit = commands => {
    // Looked up on each call, as profilers wrap the prototype's.
    Object.getPrototypeOf(queue).submit.call(queue, commands);
    pending++;
    queue.onSubmittedWorkDone().then(settle, settle);
    if (!isNapping) void nap();
  };
}
