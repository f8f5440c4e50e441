import {describe, expect, test, vi} from 'vitest';
import {describeOnDevices, useDevice} from '../../../test/support/devices.js';
import {Harness} from '../../../test/support/harness.js';
import {createRandom} from '../../../test/support/random.js';
import {Access} from '../src/accessors.js';
import {compilers} from '../src/compile.js';
import {
  addPass,
  compileShaders,
  createViews,
  defineProgram,
  defineStruct,
  getProfile,
  validateViews,
  WIDE_INTEGERS
} from '../src/index.js';
import {getKernel} from '../src/shader.js';

const Summary = defineStruct('Summary', {sum: 'u32', least: 'f32', best: 'u32', pair: 'vec2f'});

const program = defineProgram({
  name: 'test',
  boundsLoops: true,
  views: {
    values: 'sint32',
    first: 'uint32',
    second: 'uint32',
    wides: 'uint32x2',
    summaries: Summary
  },
  params: {factor: 'f32'},
  source: `${WIDE_INTEGERS}
fn cooperate(group: u32) {
  let value = u32(values_get(lane));
  var total: u32;
  first_set(lane, groupScan(value, &total));
  let summary = Summary(groupSum(value), groupMinF32(f32(value)), groupArgMax(f32(value), lane),
    vec2f(f32(total), groupSumF32(params.factor)));
  if (lane == 0u) { summaries_set(0u, summary); }
}
fn multiply(group: u32) {
  for (var i = gridStart(group); i < wides_length(); i += gridStride()) {
    let product = wideProduct(values_get(3u * i), values_get(3u * i + 1u));
    wides_set(i, wideScale(product, values_get(3u * i + 2u)));
  }
}
fn restart(group: u32) {
  for (var i = 0u; i < first_length(); i++) {
    var sum: u32;
    for (var k = 0; k < values_get(0u); k++) { sum += 1u; }
    first_set(i, sum);
  }
}
fn stride(group: u32) {
  if (lane > 0u) { return; }
  var sums = vec4u();
  for (var i = 3u; i < 20u; i += first_length()) {
    if (i == 7u) { continue; }
    for (var k = 0u; k < i && k < 5u; k++) { sums.x += i; }
  }
  for (var i = -3; i <= 3; i += 2) { sums.y += u32(i * i); }
  for (var i = 0u; i < 10u; i += 2u) { sums.z += i; i++; }
  for (var i = NONE; i < NONE - first_length(); i++) { sums.w++; }
  for (var k = 0u; k < 4u; k++) { first_set(k, sums[k]); }
}
fn fill(group: u32) { first_set(lane, lane); second_set(0u, 0u); }
fn tally(group: u32) { second_add(0u, first_get(lane)); }
fn publish(group: u32) { summaries_sum_set(0u, second_get(0u) + u32(wides_present())); }`
});

describeOnDevices('kernel', context => {
  function run(harness, views, steps) {
    const params = {factor: 0.5};
    addPass(harness.graph, {id: 'test', operation: 'test', program, views, params, steps});
    harness.run();
  }

  test('lanes scan and reduce', async () => {
    const {lanes} = getProfile(context.device);
    const random = createRandom(1);
    const data = Array.from({length: lanes}, () => 3 + Math.floor(random() * 20));
    const harness = new Harness(context.device);
    const views = {
      values: harness.input('sint32', data),
      first: harness.output('uint32', lanes),
      summaries: harness.output(Summary, 1)
    };
    run(harness, views, [{entry: 'cooperate', groups: 1}]);
    const sum = values => values.reduce((a, b) => a + b, 0);
    expect([...(await harness.read(views.first))]).toEqual(
      data.map((_, index) => sum(data.slice(0, index)))
    );
    expect(await harness.read(views.summaries)).toEqual([
      {
        sum: sum(data),
        least: Math.min(...data),
        best: data.indexOf(Math.max(...data)),
        pair: [sum(data), lanes / 2]
      }
    ]);
  });

  test('wide products match BigInt', async () => {
    const random = createRandom(2);
    const data = Array.from({length: 3000}, () => (random() * 2 ** 32) >> (random() * 32));
    const harness = new Harness(context.device);
    const views = {values: harness.input('sint32', data), wides: harness.output('uint32x2', 1000)};
    run(harness, views, ['multiply']);
    const products = new BigInt64Array((await harness.read(views.wides)).buffer);
    const expected = products.map((_, i) =>
      data.slice(3 * i, 3 * i + 3).reduce((product, value) => product * BigInt(value), 1n)
    );
    expect(products).toEqual(expected);
  });

  test('views in one buffer can be read and written together', async () => {
    const {lanes} = getProfile(context.device);
    const harness = new Harness(context.device);
    const views = {
      ...createViews(harness.graph, 'packed', {first: ['uint32', lanes], second: ['uint32', 1]}),
      summaries: harness.output(Summary, 1)
    };
    const steps = ['fill', 'tally', 'publish'].map(entry => ({entry, groups: 1}));
    run(harness, views, steps);
    expect((await harness.read(views.summaries))[0].sum).toBe((lanes * (lanes - 1)) / 2);
  });

  test('a variable in a loop starts from zero every time', async () => {
    const harness = new Harness(context.device);
    const views = {values: harness.input('sint32', [2]), first: harness.output('uint32', 3)};
    run(harness, views, [{entry: 'restart', groups: 1}]);
    expect([...(await harness.read(views.first))]).toEqual([2, 2, 2]);
  });

  test('loops take the turns that their source says', async () => {
    const harness = new Harness(context.device);
    const views = {first: harness.output('uint32', 4)};
    run(harness, views, [{entry: 'stride', groups: 1}]);
    expect([...(await harness.read(views.first))]).toEqual([9 + 5 * (11 + 15 + 19), 20, 18, 0]);
  });

  test('a shader holds only what its entry point reaches', () => {
    const source = `const USED = 2u * FACTOR; const FACTOR = 3u; const UNUSED = 1u;
      var<workgroup> idle: u32;
      fn tally(group: u32) { second_add(0u, UNUSED + idle); }
      fn fill(group: u32) { let tally = vec2u(USED); first_set(lane, tally.x); }`;
    const kernel = getKernel({...program, source}, 'fill', getProfile(context.device));
    expect([...kernel.accesses.keys()]).toEqual(['first']);
    const names = ['USED', 'FACTOR', 'UNUSED', 'idle', 'fn tally', 'Summary', 'lanePartials'];
    const code = kernel.getSource(new Map([['first', 1]]), [Access.write]);
    expect(names.filter(name => code.includes(name))).toEqual(['USED', 'FACTOR']);
  });

  test('bad views are refused by name', () => {
    const view = new Harness(context.device).output('uint32', 7);
    expect(() => validateViews('op', {a: [view, 'float32']}, {})).toThrow(/op a must be packed/);
    expect(() => validateViews('op', {a: [view, 'uint32', 8]}, {})).toThrow(/8 rows, but has 7/);
    expect(() => validateViews('op', {a: [view, Summary]}, {})).toThrow(/whole rows of 5 words/);
    expect(() => validateViews('op', {a: [view, 'uint32']}, {b: [view, 'uint32']})).toThrow(
      /b must not overlap a/
    );
  });
});

describe('compileShaders', () => {
  const context = useDevice();

  test('leaves the graph nothing to compile', async () => {
    const harness = new Harness(context.device);
    const views = {first: harness.output('uint32', 256), second: harness.output('uint32', 1)};
    addPass(harness.graph, {id: 'fill', operation: 'Test', program, views, steps: ['fill']});
    await compileShaders(harness.graph);
    const blocking = vi.spyOn(GPUDevice.prototype, 'createComputePipeline');
    harness.run();
    expect(blocking).not.toHaveBeenCalled();
    blocking.mockRestore();
    expect((await harness.read(views.first))[7]).toBe(7);
  });

  test.each([
    ['a browser', true, 2],
    ['Node', undefined, 5]
  ])(
    'on four cores, %s has a secure context of %s and runs %i at once',
    async (_, isSecure, most) => {
      const harness = new Harness(context.device);
      const views = {first: harness.output('uint32', 256), second: harness.output('uint32', 1)};
      for (const id of 'abcde') {
        addPass(harness.graph, {
          id,
          operation: 'Test',
          program: {...program},
          views,
          steps: ['fill']
        });
      }
      // As on a driver for which Node knows no quicker way.
      compilers.delete(context.device);
      const loads = [];
      let running = 0;
      const compile = context.device.handle.createComputePipelineAsync;
      const spy = vi.spyOn(context.device.handle, 'createComputePipelineAsync');
      spy.mockImplementation(function (descriptor) {
        loads.push(++running);
        return compile.call(this, descriptor).finally(() => running--);
      });
      vi.stubGlobal('isSecureContext', isSecure);
      vi.stubGlobal('navigator', {gpu: navigator.gpu, hardwareConcurrency: 4});
      await compileShaders(harness.graph);
      vi.unstubAllGlobals();
      spy.mockRestore();
      expect([loads.length, Math.max(...loads), running]).toEqual([5, most, 0]);
    }
  );
});
