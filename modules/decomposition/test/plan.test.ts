import {expect, test} from 'vitest';
import {box, sphere, toTypedMesh} from '../../../test/support/shapes.js';
import {GPUConvexDecomposition} from '../src/index.js';
import {localize} from '../src/localize.js';
import {getFirstPlan, getNextPlan} from '../src/plan.js';

const plan = getFirstPlan([localize(toTypedMesh(box()))], {});
const needs = neededWork => ({neededWork, neededParts: 1, neededRounds: 1});

test('a retry grows only what ran out, up to what the device binds', () => {
  const {workCapacity} = plan;
  expect(getNextPlan(plan, needs(workCapacity), 1e7)).toBeUndefined();
  expect(getNextPlan(plan, needs(workCapacity + 1), 1e7)).toEqual({
    ...plan,
    workCapacity: 2 * workCapacity
  });
  expect(getNextPlan(plan, needs(1e6), 1.2e6).workCapacity).toBe(1.2e6);
  expect(getNextPlan(plan, needs(1e6), workCapacity - 1)).toBeUndefined();
});

test('a large plan grows in small steps', () => {
  const large = {...plan, workCapacity: 5e6};
  const steps = [5e6 + 1, 8e6].map(needed => getNextPlan(large, needs(needed), 1e7).workCapacity);
  expect(steps.map(work => Math.round(work / 1e5))).toEqual([60, 88]);
});

test('spare work is added only as far as there is room', () => {
  const meshes = [localize(toTypedMesh(sphere(1, 40)))];
  const [none, some, all] = [0, 160_000.5, 1e9].map(room => getFirstPlan(meshes, {}, room));
  expect(none.workCapacity).toBe(GPUConvexDecomposition.getWorkCapacity(none.triangles));
  expect([some.workCapacity, all.workCapacity]).toEqual([
    160_000,
    none.workCapacity + 2 * none.triangles
  ]);
});
