import {expect, test, vi} from 'vitest';
import {createObjects} from '../../../test/bench/meshes.js';
import {expectCover} from '../../../test/oracles/decomposition.js';
import {useDevice} from '../../../test/support/devices.js';
import {join, torus} from '../../../test/support/shapes.js';
import {createBatch} from './batch.js';

// So that a scene of 8,000 triangles passes for a large one.
vi.mock('../src/state.js', async original => {
  const state = await original();
  return {...state, Sizes: {...state.Sizes, largeMesh: 4000}};
});

const context = useDevice();

test('a large scene is refined a share at a time, alike in any batch', async () => {
  const scene = join(...createObjects(2));
  const props = {threshold: 0.025, hullRows: 512, partCapacity: 2048};
  const batch = createBatch(context.device, props);
  const {summary, results} = await batch.run([scene]);
  expect(results[0].status).toBe(0);
  expect(results[0].concavity).toBeLessThanOrEqual(Math.fround(0.025));
  expectCover(scene, results[0].hulls);
  // With every winning move tried, it needs over 7 for each triangle.
  expect(summary.neededWork).toBeLessThan(6 * 8000);
  expect((await batch.run([torus(), scene])).results[1]).toEqual(results[0]);
  batch.harness.destroy();

  const unrefined = createBatch(context.device, {...props, refineRounds: 0});
  const merged = await unrefined.run([scene]);
  expect(summary.hullCount).toBeLessThan(0.95 * merged.summary.hullCount);
  unrefined.harness.destroy();
});
