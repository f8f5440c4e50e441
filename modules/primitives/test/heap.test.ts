import {Buffer} from '@luma.gl/core';
import {Computation} from '@luma.gl/engine';
import {GPUCommandGraph} from '@luma.gl/gpgpu/gpu-core';
import {expect, test} from 'vitest';
import {describeOnWideDevices} from '../../../test/support/devices.js';
import {Harness, SENTINEL} from '../../../test/support/harness.js';
import {createRandom} from '../../../test/support/random.js';
import {addPass, defineProgram} from '../../kernel/src/index.js';
import {HEAP_SOURCE} from '../src/heap/heap.wgsl.js';
import {GPUHeap, HeapStatus} from '../src/heap/index.js';
import {HeapModel} from './oracles/heap.js';

const {FAILED} = GPUHeap;
const repeat = (length, getItem) => Array.from({length}, (_, index) => getItem(index));
const countFailures = blocks => blocks.filter(({offset}) => offset === FAILED).length;

/** Runs each operation on the GPU as a graph of its own, and on the model. */
class TestHeap {
  constructor(device, capacity, rows = 20_000) {
    this.capacity = capacity;
    this.harness = new Harness(device);
    this.views = {
      state: this.harness.output('uint32', GPUHeap.getStateLength(capacity)),
      sizes: this.harness.output('uint32', rows),
      offsets: this.harness.output('uint32', rows),
      count: this.harness.output('uint32', 1)
    };
    this.reset();
  }

  run(operation, blocks, capacity = this.capacity) {
    const {device} = this.harness;
    const graph = new GPUCommandGraph(device, {id: operation});
    const props = {operation, capacity};
    for (const name of blocks ? Object.keys(this.views) : ['state']) {
      const {buffer, format, length, byteOffset} = this.views[name];
      const {byteLength, usage, defaultBuffer} = buffer;
      const handle = graph.importBuffer({id: name, byteLength, usage}, defaultBuffer);
      props[name] = graph.createDataView(handle, {format, length, byteOffset});
    }
    if (blocks) {
      const column = name => blocks.map(block => block[name] ?? SENTINEL);
      this.harness.write(this.views.sizes, column('size'));
      this.harness.write(this.views.offsets, column('offset'));
      this.harness.write(this.views.count, [blocks.length]);
    }
    new GPUHeap(props).addToGraph(graph);
    const compiled = graph.compile();
    const encoder = device.createCommandEncoder();
    compiled.encode(encoder, {parameters: undefined});
    device.submit(encoder.finish());
    compiled.destroy();
  }

  reset() {
    this.run('reset');
    this.model = new HeapModel(this.capacity);
  }

  collect() {
    this.run('collect');
    this.model.collect();
  }

  async allocate(sizes) {
    const requests = sizes.map(size => ({size}));
    this.run('allocate', requests);
    const offsets = await this.harness.read(this.views.offsets);
    const blocks = sizes.map((size, index) => ({size, offset: offsets[index]}));
    this.model.allocate(blocks);
    return blocks;
  }

  free(blocks) {
    this.run('free', blocks);
    this.model.free(blocks);
  }

  async expectHeader(expected) {
    const {used, peak, demand} = this.model;
    const header = GPUHeap.decodeHeader(await this.harness.read(this.views.state));
    expect(header).toEqual({used, peak, demand, capacity: this.capacity, status: 0, ...expected});
  }
}

describeOnWideDevices('GPUHeap', context => {
  const {outOfMemory, invalidFree, notReset} = HeapStatus;

  test('20,000 requests fill one run exactly, and coalesce back into it', async () => {
    const random = createRandom(1);
    const sizes = repeat(20_000, () => 1 + Math.floor(random() * 40));
    const capacity = sizes.reduce((sum, size) => sum + size);
    const heap = new TestHeap(context.device, capacity);
    const blocks = await heap.allocate(sizes);
    await heap.expectHeader({used: capacity, peak: capacity});
    for (const parity of [0, 1]) {
      heap.free(blocks.filter((_, index) => index % 2 === parity));
      heap.collect();
    }
    await heap.expectHeader({used: 0, peak: capacity});
    expect(await heap.allocate([capacity])).toEqual([{offset: 0, size: capacity}]);
  });

  test.each([1, 31, 32, 33, 8191, 8192])('a heap of %i units holds just that', async capacity => {
    const heap = new TestHeap(context.device, capacity, 3);
    const blocks = await heap.allocate([capacity + 1, capacity, 0]);
    expect(blocks.map(({offset}) => offset)).toEqual([FAILED, 0, 0]);
    heap.free(blocks);
    await heap.expectHeader({used: 0, demand: 2 * capacity + 1, status: outOfMemory});
  });

  test('a freed block is reused only after a collect; reset forgets everything', async () => {
    const heap = new TestHeap(context.device, 100);
    const [first] = await heap.allocate([60, 30]);
    heap.free([first]);
    expect(countFailures(await heap.allocate([60]))).toBe(1);
    heap.collect();
    expect(await heap.allocate([60])).toEqual([first]);
    await heap.expectHeader({used: 90, peak: 90, demand: 150, status: outOfMemory});
    heap.reset();
    await heap.expectHeader({used: 0, peak: 0, demand: 0});
  });

  test('small requests take small gaps, and leave a large one whole', async () => {
    const heap = new TestHeap(context.device, 200_000);
    const blocks = await heap.allocate(repeat(10_000, () => 10));
    const freed = blocks.filter(({offset}) => offset % 20 === 0);
    heap.free(freed);
    heap.collect();
    await heap.allocate(freed.map(() => 10));
    expect(await heap.allocate([100_000])).toEqual([{offset: 100_000, size: 100_000}]);
  });

  test('large requests that fail take no room from small ones', async () => {
    const heap = new TestHeap(context.device, 300_000);
    const blocks = await heap.allocate(repeat(10_000, index => (index % 100 ? 10 : 200_000)));
    expect(countFailures(blocks)).toBe(99);
    await heap.expectHeader({used: 299_000, demand: 20_099_000, status: outOfMemory});
  });

  test('requests that sum past 2^32 neither overlap nor wrap the demand', async () => {
    const heap = new TestHeap(context.device, 2 ** 21);
    const sizes = [2 ** 32 - 1, 2 ** 31, ...repeat(19_000, () => 2 ** 20)];
    expect(countFailures(await heap.allocate(sizes))).toBe(sizes.length - 2);
    await heap.expectHeader({demand: 2 ** 32 - 1, status: outOfMemory});
  });

  test('with more gaps than the run table has rows, only the smallest wait', async () => {
    const heap = new TestHeap(context.device, 16_000);
    const blocks = await heap.allocate(repeat(16_000, () => 1));
    const isFreed = ({offset}) => (offset < 800 ? offset % 8 < 7 : offset % 2 === 0);
    heap.free(blocks.filter(isFreed));
    heap.collect();
    const listedGaps = 16_000 / 8 + 1024;
    expect(countFailures(await heap.allocate(repeat(100, () => 7)))).toBe(0);
    for (const requests of [listedGaps - 100, listedGaps]) {
      expect(countFailures(await heap.allocate(repeat(requests, () => 1)))).toBe(0);
      heap.collect();
    }
  });

  test.each([1, 2])('seeded churn %i, in and out of memory', async seed => {
    const random = createRandom(seed);
    const heap = new TestHeap(context.device, 400_000);
    let live = [];
    let failures = 0;
    for (let round = 0; round < 30; round++) {
      const largest = [30, 3000, 50_000][round % 3];
      const getSize = () => Math.floor(4 * largest ** (random() ** 3));
      const blocks = await heap.allocate(repeat(Math.ceil(random() * 600), getSize));
      failures += countFailures(blocks);
      const kept = new Set([...live, ...blocks].filter(() => random() < 0.5));
      heap.free([...live, ...blocks].filter(block => !kept.has(block)));
      live = [...kept];
      if (random() < 0.8) heap.collect();
      await heap.expectHeader({status: failures ? outOfMemory : 0});
    }
    expect(failures).toBeGreaterThan(0);
    heap.free(live);
    heap.collect();
    expect(countFailures(await heap.allocate([400_000]))).toBe(0);
  });

  test.each([
    ['twice', [0, 10, 0, 10], 20],
    ['with a wrong size', [0, 9], 30],
    ['from its middle', [1, 9], 30],
    ['past the end', [20, 81, 20, 2 ** 32 - 10, 5000, 1], 30]
  ])('freeing a block %s is reported and ignored', async (_, words, used) => {
    const heap = new TestHeap(context.device, 100);
    await heap.allocate([10, 10, 10]);
    const frees = repeat(words.length / 2, i => ({offset: words[2 * i], size: words[2 * i + 1]}));
    heap.run('free', frees);
    await heap.expectHeader({used, status: invalidFree});
    heap.collect();
    expect(countFailures(await heap.allocate([71]))).toBe(1);
  });

  test.each(['collect', 'allocate', 'free'])('%s reports another capacity', async operation => {
    const heap = new TestHeap(context.device, 100);
    const blocks = await heap.allocate([10]);
    heap.run(operation, operation === 'collect' ? undefined : blocks, 50);
    await heap.expectHeader({status: notReset});
  });

  test('a program allocates between a reset and a collect in one graph', async () => {
    const harness = new Harness(context.device);
    const heap = {state: harness.output('uint32', GPUHeap.getStateLength(64)), capacity: 64};
    const views = {heap: heap.state, results: harness.output('uint32', 3)};
    const program = defineProgram({
      name: 'user',
      views: {heap: 'uint32', results: 'uint32'},
      source: `${HEAP_SOURCE}
        fn take(group: u32) {
          if (lane > 0u) { return; }
          let offset = heapAllocate(60u);
          heapFree(offset, 60u);
          results_set(0u, offset);
          results_set(1u, heapAllocate(5u));
          results_set(2u, heapPeak() * 100u + heapDemand());
        }`
    });
    for (const operation of ['reset', 'collect']) {
      new GPUHeap({...heap, operation}).addToGraph(harness.graph);
      const steps = [{entry: 'take', groups: 1}];
      addPass(harness.graph, {id: `after-${operation}`, operation: 'test', program, views, steps});
    }
    harness.run();
    expect([...(await harness.read(views.results))]).toEqual([0, FAILED, 6065]);
  });

  test("a user's own luma.gl kernel allocates and frees", async () => {
    const {device} = context;
    const heap = new TestHeap(device, 10_000);
    const {state} = heap.views;
    const usage = Buffer.STORAGE | Buffer.COPY_SRC;
    const offsets = device.createBuffer({usage, byteLength: 4 * 128});
    const computation = new Computation(device, {
      source: `${GPUHeap.getShaderSource({group: 0, binding: 1, wordOffset: state.byteOffset / 4})}
        @group(0) @binding(0) var<storage, read_write> offsets: array<u32>;
        @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
          offsets[id.x] = heapAllocate(id.x + 1u);
          if (id.x % 2u == 0u) { heapFree(offsets[id.x], id.x + 1u); }
        }`,
      bindings: {offsets, heapState: state.buffer.defaultBuffer}
    });
    const pass = device.beginComputePass({});
    computation.dispatch(pass, 2);
    pass.end();
    device.submit();
    const words = new Uint32Array((await offsets.readAsync()).slice().buffer);
    const blocks = repeat(128, index => ({offset: words[index], size: index + 1}));
    heap.model.allocate(blocks);
    await heap.expectHeader({used: 64 * 65, peak: 64 * 129});
  });

  test('bad props are refused by name', () => {
    const harness = new Harness(context.device);
    const words = length => harness.output('uint32', length);
    const state = words(GPUHeap.getStateLength(64));
    const good = {state, capacity: 64, operation: 'allocate', sizes: words(4), offsets: words(4)};
    for (const [props, message] of [
      [{operation: 'grow'}, /operation must be one of .*not grow/],
      [{capacity: 0}, /capacity must be an integer from 1 to 67108864, not 0/],
      [{capacity: 1000}, /state needs at least \d+ rows/],
      [{offsets: undefined}, /needs offsets/],
      [{offsets: words(3)}, /offsets needs at least 4 rows/],
      [{offsets: good.sizes}, /offsets must not overlap sizes/],
      [{operation: 'collect'}, /only to allocate or free/]
    ]) {
      expect(() => new GPUHeap({...good, ...props})).toThrow(message);
    }
    expect(() => GPUHeap.getShaderSource({group: 0})).toThrow(/binding must be an integer/);
    expect(() => GPUHeap.decodeHeader(new Uint32Array(4))).toThrow(/20 bytes, not 16/);
  });
});
