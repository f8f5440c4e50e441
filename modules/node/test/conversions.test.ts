import {expect, test} from 'vitest';
import {useDevice} from '../../../test/support/devices.js';
import {Harness} from '../../../test/support/harness.js';
import {createRandom} from '../../../test/support/random.js';
import {addPass, defineProgram, setProfile} from '../../kernel/src/index.js';
import {convertByShifting} from '../src/conversions.wgsl.js';

const context = useDevice();

const source = `
fn convert(group: u32) {
  for (var i = gridStart(group); i < values_length(); i += gridStride()) {
    let value = values_get(i);
    signed_set(2u * i, i32(trunc(value)));
    signed_set(2u * i + 1u, vec3i(floor(vec3f(0.0, value, 1.0))).y);
    unsigned_set(i, vec2u(u32(ceil(value)), vec2u(trunc(vec2f(value, -1.0))).x));
  }
}`;

test('only conversions of rounded floats are replaced', () => {
  const calls = 'i32(round(x)) + vec2u(trunc(v)).x + u32(rounded(x)) + i32(n) + toi32(floor(x))';
  expect(convertByShifting(calls).split('\n')[0]).toBe(
    'to_i32(round(x)) + to_vec2u(trunc(v)).x + u32(rounded(x)) + i32(n) + toi32(floor(x))'
  );
});

test('shifting converts and saturates as WGSL does', async () => {
  const random = createRandom(1);
  const edges = [0, 0.5, 1, 2 ** 23 + 1, 2 ** 31 - 128, 2 ** 31, 2 ** 32 - 256, 2 ** 32, 3e38];
  const sizes = [...edges, ...Array.from({length: 500}, () => 2 ** (40 * random() - 4))];
  const values = sizes.flatMap(size => [size, -size]).map(Math.fround);
  setProfile(context.device, {rewrite: convertByShifting});
  const harness = new Harness(context.device);
  const views = {
    values: harness.input('float32', values),
    signed: harness.output('sint32', 2 * values.length),
    unsigned: harness.output('uint32x2', values.length)
  };
  const types = {values: 'float32', signed: 'sint32', unsigned: 'uint32x2'};
  const program = defineProgram({name: 'test', views: types, source});
  addPass(harness.graph, {id: 'test', operation: 'test', program, views, steps: ['convert']});
  harness.run();

  const toSigned = whole => Math.max(-(2 ** 31), Math.min(2 ** 31 - 128, whole)) | 0;
  const toUnsigned = whole => Math.max(0, Math.min(2 ** 32 - 256, whole)) >>> 0;
  expect([...(await harness.read(views.signed))]).toEqual(
    values.flatMap(value => [Math.trunc(value), Math.floor(value)].map(toSigned))
  );
  expect([...(await harness.read(views.unsigned))]).toEqual(
    values.flatMap(value => [Math.ceil(value), Math.trunc(value)].map(toUnsigned))
  );
});
