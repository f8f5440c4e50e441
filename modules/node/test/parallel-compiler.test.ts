import {afterEach, beforeEach, expect, test, vi} from 'vitest';
import {createParallelCompiler} from '../src/parallel-compiler.js';
import {cacheShare} from '../src/shader-queue.js';

vi.mock('node:os', () => ({availableParallelism: () => 9}));
beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

/** Of text. Only the shaders of 10 and 11 units count as long. */
const UNIT = 2000;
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
async function compileAll(getMilliseconds, {fails = '', recording = 0} = {}) {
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
    getSource: () => ({code: ' '.repeat(size * UNIT)}),
    compile() {
      blocking.push({isCached: cache.has(size)});
      this.isCompiled = true;
    },
    async compileAsync() {
      if (this.isCompiled) return;
      this.pending ??= own(size);
      await this.pending;
      this.isCompiled = true;
    }
  }));
  let helpers = 0;
  const helper = async (queue, onCached) => {
    if (fails === 'device') throw new Error('No more devices');
    helpers++;
    const compile = createDriver();
    const device = {
      createBindGroupLayout: () => {},
      createPipelineLayout: () => {},
      createShaderModule: ({code}) => code.length / UNIT,
      async createComputePipelineAsync({compute}) {
        if (fails === 'shader') throw new Error('A bad shader');
        await compile(compute.module);
        return {};
      }
    };
    await cacheShare(device, queue, onCached);
  };
  const compiler = createParallelCompiler({}, false, () => helper);
  const start = Date.now();
  for (const pipeline of recording ? pipelines.toReversed() : []) compiler.notice(pipeline);
  const ended = (recording ? wait(recording) : Promise.resolve())
    .then(() => compiler([...pipelines]))
    .then(Date.now);
  await vi.runAllTimersAsync();
  expect(pipelines.filter(({isCompiled}) => !isCompiled)).toEqual([]);
  return {helpers, elapsed: (await ended) - start, blocking};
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

test('long shaders start while the graph is recorded', async () => {
  const slow = await compileAll(size => (size < 10 ? 50 : 2000), {recording: 200});
  // Two turns of short shaders wait behind the long ones, which began at 0.
  expect(slow).toMatchObject({helpers: 2, elapsed: 2100});
  expect((await compileAll(() => 20, {recording: 200})).helpers).toBe(0);
});

test.each(['device', 'shader'])("a helper's failed %s leaves nothing uncompiled", async fails => {
  expect((await compileAll(() => 1000, {fails})).helpers).toBe(fails === 'device' ? 0 : 2);
});
