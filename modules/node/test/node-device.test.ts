import {Buffer} from '@luma.gl/core';
import {expect, test, vi} from 'vitest';
import {Harness} from '../../../test/support/harness.js';
import {compilers} from '../../kernel/src/compile.js';
import {GPUHull, HullResult} from '../../primitives/src/index.js';
import {createNodeDevice, describeAdapter} from '../src/index.js';
import {createParallelCompiler} from '../src/parallel-compiler.js';

const SUBGROUP_SHADER = `enable subgroups;
@compute @workgroup_size(1) fn main() { _ = subgroupAdd(1u); }`;

async function compiles({handle}, code) {
  handle.pushErrorScope('validation');
  handle.createShaderModule({code});
  return (await handle.popErrorScope()) === null;
}

async function computeSquares(device) {
  const {handle} = device;
  const buffer = device.createBuffer({byteLength: 16, usage: Buffer.STORAGE | Buffer.COPY_SRC});
  const code = `@group(0) @binding(0) var<storage, read_write> squares: array<u32>;
    @compute @workgroup_size(4)
    fn main(@builtin(local_invocation_index) lane: u32) { squares[lane] = lane * lane; }`;
  const compute = {module: handle.createShaderModule({code})};
  const pipeline = handle.createComputePipeline({layout: 'auto', compute});
  const entries = [{binding: 0, resource: {buffer: buffer.handle}}];
  const encoder = handle.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, handle.createBindGroup({layout: pipeline.getBindGroupLayout(0), entries}));
  pass.dispatchWorkgroups(1);
  pass.end();
  handle.queue.submit([encoder.finish()]);
  return [...new Uint32Array((await buffer.readAsync()).slice().buffer)];
}

test('several devices work at once, and outlive one another', async () => {
  const [first, second] = await Promise.all([createNodeDevice(), createNodeDevice()]);
  expect(await computeSquares(first)).toEqual([0, 1, 4, 9]);
  first.destroy();
  expect(await computeSquares(second)).toEqual([0, 1, 4, 9]);
  second.destroy();
});

test.each(['core', 'max'])('subgroups can be withheld at %s limits', async limits => {
  const without = await createNodeDevice({limits, subgroups: false});
  expect(without.features.has('subgroups')).toBe(false);
  expect(await compiles(without, SUBGROUP_SHADER)).toBe(false);
  expect(describeAdapter(without)).toMatch(/^\w.* \((software|GPU), no subgroups\)$/);
  without.destroy();

  const device = await createNodeDevice({limits});
  for (const feature of ['subgroups', 'timestamp-query']) {
    expect(device.features.has(feature)).toBe(device.adapter.features.has(feature));
  }
  expect(await compiles(device, SUBGROUP_SHADER)).toBe(device.features.has('subgroups'));
  device.destroy();
});

test("core limits are WebGPU's defaults, and max limits the adapter's", async () => {
  const core = await createNodeDevice({limits: 'core'});
  const max = await createNodeDevice();
  const defaults = {
    maxStorageBuffersPerShaderStage: 8,
    maxComputeWorkgroupStorageSize: 16384,
    maxStorageBufferBindingSize: 128 * 2 ** 20
  };
  for (const [name, value] of Object.entries(defaults)) {
    expect(core.limits[name]).toBe(value);
    expect(max.limits[name]).toBe(max.adapter.limits[name]);
  }
  core.destroy();
  max.destroy();
  await expect(createNodeDevice({limits: 'huge'})).rejects.toThrow('got "huge"');
});

test('an adapter is picked by name, and a wrong name lists the right ones', async () => {
  const {message} = await createNodeDevice({adapter: 'no such card'}).catch(error => error);
  const [, name] = message.match(/^No adapter has "no such card" in its name. There are: '(\w+)/);
  const device = await createNodeDevice({adapter: name});
  expect(describeAdapter(device).toLowerCase()).toContain(name.toLowerCase());
  expect(await computeSquares(device)).toEqual([0, 1, 4, 9]);
  device.destroy();
});

test('onError receives validation errors', async () => {
  const onError = vi.fn(() => true);
  const device = await createNodeDevice({onError});
  device.handle.createBuffer({size: 4, usage: 0});
  await vi.waitFor(() => expect(onError).toHaveBeenCalled());
  expect(onError.mock.calls[0][0].message).toMatch(/usage/i);
  device.destroy();
});

test("a hull's long shaders start to compile once they are recorded, even if the device then goes", async () => {
  const device = await createNodeDevice();
  compilers.set(device, createParallelCompiler(device.handle, false, vi.fn()));
  const compile = vi.spyOn(device.handle, 'createComputePipelineAsync');
  const harness = new Harness(device);
  new GPUHull({
    positions: harness.output('float32x3', 4),
    clouds: harness.input('uint32x2', [0, 4]),
    outputPositions: harness.output('float32x3', 4),
    outputTriangles: harness.output('uint32x3', 4),
    outputMeshes: harness.output('uint32x4', 1),
    results: harness.output(HullResult, 1)
  }).addToGraph(harness.graph);
  const labels = compile.mock.calls.map(([{label}]) => label);
  expect(labels).toEqual(['hull-seed', 'hull-build', 'hull-emit']);
  device.destroy();
  // They must settle, or the process could not end.
  await Promise.allSettled(compile.mock.results.map(({value}) => value));
});
