import {parentPort, workerData} from 'node:worker_threads';
import {type Assignment, Phase} from './helpers.js';
import {requestDevice} from './request-device.js';
import {cacheShare, cacheShareBlocking} from './shader-queue.js';

const {request, queue, phase} = workerData as Assignment;
if (Atomics.compareExchange(phase, 0, Phase.starting, Phase.working) === Phase.starting) {
  process.on('exit', () => {
    Atomics.store(phase, 0, Phase.over);
    Atomics.notify(phase, 0);
  });
  const {handle} = await requestDevice(request);
  const onCached = (index: number): void => parentPort?.postMessage(index);
  await Promise.all([cacheShare, cacheShareBlocking].map(cache => cache(handle, queue, onCached)));
  // The caller need not wait for the device to close.
  parentPort?.postMessage(undefined);
  handle.destroy();
}
