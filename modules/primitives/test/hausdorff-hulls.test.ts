import {expect, test} from 'vitest';
import {Harness} from '../../../test/support/harness.js';
import {box, CUP, ELL, getTriangles, rotate, sphere, torus} from '../../../test/support/shapes.js';
import {GPUHausdorff, HausdorffResult, HausdorffStatus} from '../src/hausdorff/index.js';
import {GPUHull, HullResult} from '../src/hull/index.js';
import {CAP_TAG} from '../src/plane-clipper/index.js';
import {GPUTriangleBVH} from '../src/triangle-bvh/index.js';
import {createSide, describeOnGrids, measure} from './hausdorff-support.js';

function addHulls(harness, {positions, meshes}) {
  const hulls = {
    positions: harness.output('float32x3', positions.length),
    triangles: harness.output('uint32x3', 2 * positions.length),
    planes: harness.output('float32x4', 2 * positions.length),
    meshes: harness.output('uint32x4', meshes.length)
  };
  new GPUHull({
    positions,
    clouds: meshes,
    outputPositions: hulls.positions,
    outputTriangles: hulls.triangles,
    outputPlanes: hulls.planes,
    outputMeshes: hulls.meshes,
    results: harness.output(HullResult, meshes.length)
  }).addToGraph(harness.graph);
  return hulls;
}

describeOnGrids('GPUHausdorff against hulls', context => {
  test('brackets the known distance on whichever side it lies', async () => {
    const known = [
      [rotate(ELL, [0.3, 0.7, 1.1]), 0.5],
      [torus(1, 0.3, 24, 12), null],
      [CUP, null],
      [sphere(1, 16), 0]
    ];
    const harness = new Harness(context.device);
    const first = createSide(
      harness,
      known.map(([mesh]) => mesh)
    );
    const {planes, ...meshes} = addHulls(harness, first);
    const pairs = known.map((_, i) => [i, i]);
    const options = {tolerance: 1e-3, floor: 0.05};
    const walked = harness.output(HausdorffResult, pairs.length);
    const props = {first, pairs: harness.input('uint32x2', pairs.flat()), results: walked};
    new GPUHausdorff({...props, ...options, id: 'walk', second: meshes}).addToGraph(harness.graph);
    const results = await measure(harness, first, {...meshes, planes}, pairs, options);
    for (const [i, other] of (await harness.read(walked)).entries()) {
      const {distance, upperBound, status} = results[i];
      expect(status).toBe(HausdorffStatus.ok);
      expect(distance).toBeLessThan((known[i][1] ?? other.upperBound) + 1e-5);
      expect(upperBound).toBeGreaterThan((known[i][1] ?? other.distance) - 1e-5);
      expect(upperBound).toBeLessThan(Math.max(0.05, distance + 1e-3) + 1e-5);
    }
  });

  test('a hull may have more faces than the queue has rows', async () => {
    const harness = new Harness(context.device);
    const first = createSide(harness, [sphere(1, 40)]);
    const options = {tolerance: 1e-3, floor: 0.02};
    const [result] = await measure(harness, first, addHulls(harness, first), [[0, 0]], options);
    expect(result.status).toBe(HausdorffStatus.ok);
    expect(result.upperBound).toBeLessThan(0.0201);
  });

  test('a cap is measured to, but not from', async () => {
    // A cube, and a triangle that floats at its centre.
    const cube = box([-1, -1, -1], [1, 1, 1]);
    const corners = cube.positions.length / 3;
    const mesh = {
      positions: [...cube.positions, 0, 0, 0, 0.1, 0, 0, 0, 0.1, 0],
      indices: [...cube.indices, corners, corners + 1, corners + 2]
    };
    const harness = new Harness(context.device);
    const side = createSide(harness, [mesh, mesh, mesh]);
    const tag = isCap => getTriangles(mesh).map((_, i) => (isCap(i) ? CAP_TAG : i));
    const tags = [tag(() => false), tag(i => i === 12), tag(() => true)].flat();
    const first = {...side, tree: harness.output('uint32', GPUTriangleBVH.getTreeLength(39))};
    new GPUTriangleBVH({...first, tags: harness.input('uint32', tags)}).addToGraph(harness.graph);
    const pairs = [0, 1, 2].map(i => [i, i]);
    const options = {tolerance: 0.01, floor: 0.2};
    const results = await measure(harness, first, addHulls(harness, side), pairs, options);
    expect(results[0].distance).toBeGreaterThan(0.98);
    expect(results[0].side).toBe(0);
    for (const {upperBound} of results.slice(1)) expect(upperBound).toBeLessThan(0.2001);
  });

  test('a bad hull gets a status, and planes on the wrong side an error', async () => {
    const harness = new Harness(context.device);
    const first = createSide(harness, [box()]);
    const rows = [0, 8, 0, 0, 1, 8, 0, 12, 0, 8, 1, 12];
    const planes = harness.input('float32x4', new Array(48).fill(0));
    const second = {...first, meshes: harness.input('uint32x4', rows), planes};
    const pairs = [0, 1, 2, 3].map(i => [0, i]);
    const {empty, invalid} = HausdorffStatus;
    const results = await measure(harness, first, second, pairs, {});
    expect(results.map(({status}) => status)).toEqual([empty, invalid, invalid, invalid]);
    await expect(measure(new Harness(context.device), second, first, pairs, {})).rejects.toThrow(
      /first has planes/
    );
  });
});
