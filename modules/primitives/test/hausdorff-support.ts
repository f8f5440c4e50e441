import {beforeAll, describe, expect} from 'vitest';
import {describeOnDevices, useDevice} from '../../../test/support/devices.js';
import {Harness} from '../../../test/support/harness.js';
import {pack} from '../../../test/support/shapes.js';
import {setProfile} from '../../kernel/src/index.js';
import {GPUHausdorff, HausdorffResult} from '../src/hausdorff/index.js';
import {getDistance, getSurface, getSurfaceDistance} from './oracles/hausdorff.js';

export const NONE = 0xffffffff;
export const FLOAT_MAX = 3.4028234663852886e38;
export const EMPTY = {positions: [], indices: []};

/** Also runs a suite on a GPU's grid, where several workgroups share a pair. */
export function describeOnGrids(title, suite) {
  describeOnDevices(title, suite);
  describe(`${title} (512 workgroups)`, () => {
    const context = useDevice();
    beforeAll(() => setProfile(context.device, {groups: 512}));
    suite(context);
  });
}

/** `groups` lists each group's meshes. */
export function createSide(harness, meshes, groups) {
  const {positions, indices, rows} = pack(meshes);
  const side = {
    positions: harness.input('float32x3', positions),
    triangles: harness.input('uint32x3', indices),
    meshes: harness.input('uint32x4', rows)
  };
  if (!groups) return side;
  const ranges = groups.flatMap((group, i) => [groups.slice(0, i).flat().length, group.length]);
  const members = harness.input('uint32', groups.flat());
  return {...side, groups: harness.input('uint32x2', ranges), members};
}

export async function measure(harness, first, second, pairs, options) {
  const results = harness.output(HausdorffResult, pairs.length);
  const props = {first, second, pairs: harness.input('uint32x2', pairs.flat()), results};
  new GPUHausdorff({...props, ...options}).addToGraph(harness.graph);
  harness.run(1);
  const once = await harness.read(results);
  harness.run(1);
  expect(await harness.read(results)).toEqual(once);
  return once;
}

/** Measures each [first, second] of meshes. */
export function measureMeshes(device, cases, {teams, ...options} = {}) {
  const harness = new Harness(device);
  const side = createSide(harness, cases.flat());
  const pairs = cases.map((_, i) => [2 * i, 2 * i + 1]);
  if (teams) options.teams = harness.input('uint32', teams);
  return measure(harness, side, side, pairs, options);
}

/** Checks that the distance is attained, and that the bounds hold a distance known to be there. */
export function checkBounds(result, meshes, known, rounding = 3e-6) {
  const {distance, upperBound, point, nearest, side} = result;
  const [own, other] = [meshes[side], meshes[1 - side]].map(getSurface);
  expect(getSurfaceDistance(point, own)).toBeLessThan(rounding);
  expect(getSurfaceDistance(nearest, other)).toBeLessThan(rounding);
  expect(Math.abs(getDistance(point, nearest) - distance)).toBeLessThan(rounding);
  expect(Math.abs(getSurfaceDistance(point, other) - distance)).toBeLessThan(rounding);
  expect(upperBound).toBeGreaterThanOrEqual(Math.max(distance, known));
}
