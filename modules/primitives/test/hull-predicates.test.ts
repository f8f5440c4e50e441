import {expect, test} from 'vitest';
import {useDevice} from '../../../test/support/devices.js';
import {Harness} from '../../../test/support/harness.js';
import {createRandom} from '../../../test/support/random.js';
import {addPass, defineProgram} from '../../kernel/src/index.js';
import {HULL_PREDICATES} from '../src/hull/predicates.wgsl.js';

const context = useDevice();
const MOST = 2 ** 23;

const program = defineProgram({
  name: 'heights',
  views: {positions: 'float32x3', heights: 'float32'},
  source: `${HULL_PREDICATES}
fn find(group: u32) {
  gridScale = 1.0;
  cloudSize = NONE;
  for (var i = gridStart(group); i < heights_length(); i += gridStride()) {
    heights_set(i, sureHeight(0.0, 4u * i + vec3u(0u, 1u, 2u), gridPoint(4u * i + 3u)));
  }
}`
});

function getExactHeight([a, ...others]) {
  const [u, v, w] = others.map(point => point.map((value, axis) => BigInt(value - a[axis])));
  const normal = [1, 2, 0].map(i => u[i] * v[(i + 1) % 3] - u[(i + 1) % 3] * v[i]);
  const determinant = normal.reduce((sum, value, axis) => sum + value * w[axis], 0n);
  return Number(determinant) / Math.hypot(...normal.map(Number));
}

test('heights near a plane have their exact sign, out to the corners of the grid', async () => {
  const random = createRandom(5);
  const within = reach => Math.round(reach * (2 * random() - 1));
  const extreme = () => Math.sign(random() - 0.5) * (MOST - 64 - Math.abs(within(1000)));
  const cases = Array.from({length: 20000}, (_, i) => {
    const coordinate = i % 2 ? extreme : () => 2 * within(2 ** (2 + (i % 20)));
    const [a, b, c] = [0, 1, 2].map(() => [0, 1, 2].map(coordinate));
    const [s, t] = i % 3 ? [random() / 2, random() / 2] : [0.5, 0];
    const noise = [0, 0, 1, 25][(i >> 1) % 4];
    const between = k => Math.round(a[k] + s * (b[k] - a[k]) + t * (c[k] - a[k])) + within(noise);
    return [a, b, c, [0, 1, 2].map(between)];
  }).filter(points => !Number.isNaN(getExactHeight(points)));
  const harness = new Harness(context.device);
  const views = {
    positions: harness.input('float32x3', cases.flat(2)),
    heights: harness.output('float32', cases.length)
  };
  addPass(harness.graph, {id: 'find', operation: 'test', program, views, steps: ['find']});
  harness.run(1);
  const heights = await harness.read(views.heights);
  const exact = cases.map(getExactHeight);
  expect(exact.filter(height => height === 0).length).toBeGreaterThan(500);
  expect(
    exact.filter((height, i) => !(Math.abs(heights[i] - height) <= 1e-5 * Math.abs(height)))
  ).toEqual([]);
});
