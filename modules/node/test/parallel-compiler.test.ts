import {afterEach, beforeEach, expect, test, vi} from 'vitest';
import {createParallelCompiler} from '../src/parallel-compiler.js';

vi.mock('node:os', () => ({availableParallelism: () => 6}));
beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

const wait = milliseconds => new Promise(resolve => setTimeout(resolve, milliseconds));

/** Compiles 12 shaders with a driver that takes so long for each that is not in its cache. */
async function compileAll(milliseconds, {fails = ''} = {}) {
  const cache = new Set();
  const compile = async size => {
    if (!cache.has(size)) await wait(milliseconds);
    cache.add(size);
  };
  const pipelines = Array.from({length: 12}, (_, size) => ({
    getCode: () => ' '.repeat(size),
    describe: () => size,
    async compileAsync() {
      await compile(size);
      this.isCompiled = true;
    }
  }));
  const helpers = [];
  const createHelper = async () => {
    if (fails === 'device') throw new Error('No more devices');
    const helper = {
      createComputePipelineAsync: size =>
        fails === 'shader' ? Promise.reject(new Error('A bad shader')) : compile(size),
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
  return {helpers: helpers.length, elapsed: (await ended) - start};
}

test('quick shaders need no helper', async () => {
  expect(await compileAll(20)).toEqual({helpers: 0, elapsed: 120});
});

test('slow shaders are shared among as many devices as the cores can run', async () => {
  expect(await compileAll(1000)).toEqual({helpers: 2, elapsed: 2150});
});

test.each(['device', 'shader'])("a helper's failed %s leaves nothing uncompiled", async fails => {
  expect((await compileAll(1000, {fails})).helpers).toBe(fails === 'device' ? 0 : 2);
});
