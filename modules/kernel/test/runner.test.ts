import {expect, onTestFinished, test, vi} from 'vitest';
import {useDevice} from '../../../test/support/devices.js';
import {compilers} from '../src/compile.js';
import {addPass, defineProgram, Runner, readRows} from '../src/index.js';

const context = useDevice();

test('a read that throws does not spoil the next', async () => {
  const runner = await Runner.create(context.device, 'test', {words: ['uint32', 2]}, () => {});
  await runner.submit({words: Uint32Array.of(3, 4)});
  const failing = runner.peek({words: 2}, () => {
    throw new Error('No memory');
  });
  await expect(failing).rejects.toThrow('No memory');
  expect([...new Uint32Array((await readRows(runner, {words: 2})).words)]).toEqual([3, 4]);
  runner.destroy();
});

test('a graph is built during a long wait for its shaders, with no staging buffers', async () => {
  const {device} = context;
  const program = defineProgram({
    name: 'test',
    views: {words: 'uint32'},
    source: 'fn fill(group: u32) { if (lane < 2u) { words_set(lane, 7u + lane); } }'
  });
  const buffers = vi.spyOn(GPUDevice.prototype, 'createBuffer');
  const blocking = vi.spyOn(GPUDevice.prototype, 'createComputePipeline');
  const usual = compilers.get(device);
  onTestFinished(() => {
    vi.restoreAllMocks();
    compilers.set(device, usual);
  });
  const getParams = () => buffers.mock.calls.find(([{usage}]) => usage & GPUBufferUsage.UNIFORM);
  compilers.set(device, async ([pipeline]) => {
    await vi.waitUntil(getParams, {timeout: 20_000});
    await pipeline.compileAsync();
  });
  const runner = await Runner.create(device, 'test', {words: ['uint32', 2]}, (graph, views) =>
    addPass(graph, {
      id: 'fill',
      operation: 'Test',
      program,
      views,
      steps: [{entry: 'fill', groups: 1}]
    })
  );
  await runner.submit({});
  expect([...new Uint32Array((await readRows(runner, {words: 2})).words)]).toEqual([7, 8]);
  expect(getParams()[0].mappedAtCreation).toBeFalsy();
  expect(blocking).not.toHaveBeenCalled();
  runner.destroy();
});
