import {setImmediate} from 'node:timers/promises';
import {afterEach, expect, test, vi} from 'vitest';
import {napWhileBusy} from '../src/nap.js';

afterEach(() => vi.restoreAllMocks());

function createQueue(isSoftware) {
  const pending = [];
  const wait = () => new Promise((resolve, reject) => pending.push({resolve, reject}));
  const device = {queue: {onSubmittedWorkDone: wait}, createComputePipelineAsync: wait};
  napWhileBusy(device, isSoftware);
  return {device, queue: device.queue, pending};
}

async function countCalls(spy, turns) {
  spy.mockClear();
  for (let turn = 0; turn < turns; turn++) await setImmediate();
  return spy.mock.calls.length;
}

test('the event loop sleeps once a turn, until all work has ended or failed', async () => {
  const wait = vi.spyOn(Atomics, 'wait');
  const {queue, pending} = createQueue(true);
  expect(await countCalls(wait, 3)).toBe(0);

  for (const _round of [1, 2]) {
    const waits = Promise.allSettled([queue.onSubmittedWorkDone(), queue.onSubmittedWorkDone()]);
    expect(await countCalls(wait, 3)).toBe(3);
    pending.shift().resolve();
    expect(await countCalls(wait, 3)).toBe(3);
    pending.shift().reject(new Error('lost'));
    expect(await countCalls(wait, 3)).toBe(0);
    expect((await waits).map(({status}) => status)).toEqual(['fulfilled', 'rejected']);
  }
});

test("a GPU's compiler is awaited asleep, unless the GPU is awaited too", async () => {
  const wait = vi.spyOn(Atomics, 'wait');
  const {device, queue, pending} = createQueue(false);
  const compiled = device.createComputePipelineAsync({});
  expect(await countCalls(wait, 3)).toBe(3);
  const done = queue.onSubmittedWorkDone();
  expect(await countCalls(wait, 3)).toBe(0);
  pending.pop().resolve();
  await done;
  expect(await countCalls(wait, 3)).toBe(3);
  pending.pop().resolve('pipeline');
  expect([await compiled, await countCalls(wait, 3)]).toEqual(['pipeline', 0]);
});

test('for a GPU it never sleeps, and spins only in a long wait', async () => {
  const wait = vi.spyOn(Atomics, 'wait');
  let time = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => (time += 1 / 64));
  const {queue, pending} = createQueue(false);
  const done = queue.onSubmittedWorkDone();
  expect(await countCalls(clock, 3)).toBe(3);
  time += 1;
  // Each turn reads the clock once, and then until 0.05 ms have passed.
  expect(await countCalls(clock, 3)).toBe(3 * 5);
  pending.shift().resolve();
  await done;
  expect([await countCalls(clock, 3), wait.mock.calls.length]).toEqual([0, 0]);
});
