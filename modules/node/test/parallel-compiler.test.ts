import {afterEach, beforeEach, expect, test, vi} from 'vitest';
import {createParallelCompiler} from '../src/parallel-compiler.js';

vi.mock('node:os', () => ({availableParallelism: () => 6}));
beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

const wait = milliseconds => new Promise(resolve => setTimeout(resolve, milliseconds));

/** As in Dawn: tasks run in order, on a second thread too once two of them have had to wait. */
function createThreads() {
  const queue = [];
  let [threads, busy] = [1, 0];
  const next = () => {
    for (; busy < threads && queue.length; busy++) {
      queue
        .shift()()
        .then(() => next(busy--));
    }
  };
  return task =>
    new Promise(resolve => {
      if (queue.push(() => task().then(resolve)) > 1) threads = 2;
      next();
    });
}

/** Compiles 12 shaders with a driver that takes so long for each that is not in its cache. */
async function compileAll(getMilliseconds, {fails = ''} = {}) {
  const cache = new Set();
  const createDriver = () => {
    const post = createThreads();
    return size =>
      post(async () => {
        if (!cache.has(size)) await wait(getMilliseconds(size));
        cache.add(size);
      });
  };
  const own = createDriver();
  const blocking = [];
  const pipelines = Array.from({length: 12}, (_, size) => ({
    getCode: () => ' '.repeat(size),
    describe: () => size,
    compile() {
      blocking.push({isCached: cache.has(size)});
      this.isCompiled = true;
    },
    async compileAsync() {
      if (this.isCompiled) return;
      await own(size);
      this.isCompiled = true;
    }
  }));
  const helpers = [];
  const createHelper = async () => {
    if (fails === 'device') throw new Error('No more devices');
    const refuse = () => Promise.reject(new Error('A bad shader'));
    const compile = createDriver();
    const accept = size => compile(size).then(() => ({}));
    const helper = {
      createComputePipelineAsync: fails === 'shader' ? refuse : accept,
      destroy: vi.fn()
    };
    helpers.push(helper);
    return helper;
  };
  const start = Date.now();
  const ended = createParallelCompiler({}, false, createHelper)([...pipelines]).then(Date.now);
  await vi.runAllTimersAsync();
  expect(pipelines.filter(({isCompiled}) => !isCompiled)).toEqual([]);
  for (const {destroy} of helpers) expect(destroy).toHaveBeenCalledOnce();
  return {helpers: helpers.length, elapsed: (await ended) - start, blocking};
}

test('quick shaders need no helper', async () => {
  expect(await compileAll(() => 20)).toEqual({helpers: 0, elapsed: 120, blocking: []});
});

test('slow shaders are shared among as many devices as the cores can run', async () => {
  expect(await compileAll(() => 1000)).toMatchObject({helpers: 2, elapsed: 3000});
});

test('the calling thread takes some shaders, but only from the cache', async () => {
  const {blocking} = await compileAll(() => 1000);
  expect(blocking.length).toBeGreaterThan(0);
  expect(blocking.filter(({isCached}) => !isCached)).toEqual([]);
  expect((await compileAll(() => 1000, {fails: 'shader'})).blocking).toEqual([]);
});

test('the longest shaders each have a thread from the start', async () => {
  const {elapsed} = await compileAll(size => (size < 7 ? 200 : 2000));
  expect(elapsed).toBeLessThan(2500);
});

test.each(['device', 'shader'])("a helper's failed %s leaves nothing uncompiled", async fails => {
  expect((await compileAll(() => 1000, {fails})).helpers).toBe(fails === 'device' ? 0 : 2);
});
