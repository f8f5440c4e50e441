import {setImmediate} from 'node:timers/promises';
import {expect, onTestFinished, test, vi} from 'vitest';
import {napWhileBusy} from '../src/nap.js';

test('the event loop sleeps once a turn, until all work has ended or failed', async () => {
  const wait = vi.spyOn(Atomics, 'wait');
  onTestFinished(() => wait.mockRestore());
  const countNaps = async turns => {
    wait.mockClear();
    for (let turn = 0; turn < turns; turn++) await setImmediate();
    return wait.mock.calls.length;
  };
  const submit = vi.fn();
  const pending = [];
  const queue = Object.create({
    submit,
    onSubmittedWorkDone: () => new Promise((resolve, reject) => pending.push({resolve, reject}))
  });
  napWhileBusy(queue);
  expect(await countNaps(3)).toBe(0);

  for (const round of [1, 2]) {
    queue.submit(['first']);
    queue.submit(['second']);
    expect(submit).toHaveBeenNthCalledWith(2 * round, ['second']);
    expect(await countNaps(3)).toBe(3);
    pending.shift().resolve();
    expect(await countNaps(3)).toBe(3);
    pending.shift().reject(new Error('lost'));
    expect(await countNaps(3)).toBe(0);
  }
});
