import {expect, test, vi} from 'vitest';
import {createObjects} from '../../../test/bench/meshes.js';
import {expectCover} from '../../../test/oracles/decomposition.js';
import {useDevice} from '../../../test/support/devices.js';
import {join, torus} from '../../../test/support/shapes.js';
import {createBatch} from './batch.js';

// So that a scene of 3,000 triangles passes for a large one.
vi.mock('../src/state.js', async original => {
  const state = await original();
  return {...state, Sizes: {...state.Sizes, largeMesh: 2000}};
});

const context = useDevice();

test('a large scene is refined a share at a time, alike in any batch', async () => {
  const scene = join(...createObjects(2).slice(0, 3));
  const batch = createBatch(context.device, {threshold: 0.025});
  const {summary, results} = await batch.run([scene]);
  const [{status, concavity, hulls}] = results;
  expect(status).toBe(0);
  expect(concavity).toBeLessThanOrEqual(Math.fround(0.025));
  expectCover(scene, hulls);
  // With every winning move tried it needs over 7 for each triangle, and with none 56 hulls.
  expect(summary.neededWork).toBeLessThan(6.3 * 3100);
  expect(hulls.length).toBeLessThan(53);
  expect((await batch.run([torus(), scene])).results[1]).toEqual(results[0]);
  batch.harness.destroy();
});
