import {describe, expect, test} from 'vitest';
import {dot} from '../../../test/oracles/geometry.js';
import {getPlanes} from '../../../test/oracles/hull.js';
import {describeOnDevices, useDevice} from '../../../test/support/devices.js';
import {Harness, SENTINEL} from '../../../test/support/harness.js';
import {
  box,
  CUP,
  cells,
  ELL,
  flip,
  fromPolygons,
  getTriangles,
  join,
  pack,
  rippledTorus,
  rotate,
  scale,
  sphere,
  translate
} from '../../../test/support/shapes.js';
import {GPUMassProperties, MassProperties, MassStatus} from '../src/mass-properties/index.js';
import {buildHulls} from './hull-shaper-support.js';
import {getMassProperties} from './oracles/mass-properties.js';

const turned = mesh => rotate(mesh, [0.3, 0.7, 1.1]);
const rounded = mesh => ({...mesh, positions: [...mesh.positions].map(Math.fround)});

async function measure({device}, meshes, {table, live = meshes.length, ...props} = {}) {
  const harness = new Harness(device);
  const {positions, indices, rows} = pack(meshes);
  const views = {
    positions: harness.input('float32x3', positions),
    triangles: harness.input('uint32x3', indices),
    meshes: harness.input('uint32x4', table?.(rows) ?? rows),
    count: harness.input('uint32', [live]),
    results: harness.output(MassProperties, meshes.length),
    planes: harness.output('float32x4', indices.length / 3)
  };
  new GPUMassProperties({...views, ...props}).addToGraph(harness.graph);
  harness.run();
  const [results, planes] = [await harness.read(views.results), await harness.read(views.planes)];
  harness.destroy();
  return {results, planes};
}

function expectMassOf(mesh, found, tolerance) {
  const wanted = getMassProperties(rounded(mesh));
  const spread = Math.max(...wanted.inertia);
  expect(Math.abs(found.volume / wanted.volume - 1)).toBeLessThan(tolerance);
  for (const k of [0, 1, 2]) {
    expect(Math.abs(found.center[k] - wanted.center[k])).toBeLessThan(
      tolerance * Math.sqrt(spread) + 1e-7 * Math.abs(wanted.center[k])
    );
    expect(Math.abs(found.inertiaPerMass[k] / wanted.inertia[k] - 1)).toBeLessThan(tolerance);
    expect(Math.abs(found.productsPerMass[k] - wanted.products[k])).toBeLessThan(
      tolerance * spread
    );
  }
}

describeOnDevices('GPUMassProperties', context => {
  test('solids of many sizes and places', async () => {
    const meshes = [1e-6, 1, 1e6].flatMap(size =>
      [box(), ELL, turned(CUP), translate(turned(ELL), [1000, 0, -300]), rippledTorus(900)].map(
        mesh => scale(mesh, size)
      )
    );
    const {results} = await measure(context, meshes);
    for (const [index, mesh] of meshes.entries()) {
      expect(results[index].status).toBe(MassStatus.solid);
      expectMassOf(mesh, results[index], 1e-5);
    }
  });

  test('crossing shells count once and cavities stay empty', async () => {
    const bars = join(box([0, 1, 0], [4, 2, 1]), box([1, 0, 0], [2, 3, 1]));
    const cross = cells([4, 3, 1], (x, y) => x === 1 || y === 1);
    const cavity = flip(box([3.1, 1.1, 0.1], [3.9, 1.9, 0.9]));
    // Every ray along these slabs has more crossings than one sweep keeps.
    const slabs = Array.from({length: 40}, (_, z) => box([0, 0, z], [1, 1, z + 3]));
    const cases = [
      [bars, cross],
      [turned(join(bars, cavity)), turned(join(cross, cavity))],
      [flip(bars), cross],
      [join(ELL, ELL, ELL), ELL],
      [join(sphere(1, 6), sphere(0.7, 5)), sphere(1, 6)],
      [join(...slabs), box([0, 0, 0], [1, 1, 42])]
    ];
    const meshes = cases.map(([mesh]) => mesh);
    const {results} = await measure(context, meshes, {overlapping: true});
    for (const [index, [, union]] of cases.entries()) expectMassOf(union, results[index], 0.003);
    expect((await measure(context, [meshes[1]], {overlapping: true})).results[0]).toEqual(
      results[1]
    );
  });
});

describe('GPUMassProperties', () => {
  const context = useDevice();

  test('a brick has the textbook values', async () => {
    const [brick] = (await measure(context, [box([0, 0, 0], [1, 2, 3])])).results;
    const values = [
      brick.volume,
      ...brick.center,
      ...brick.inertiaPerMass,
      ...brick.productsPerMass
    ];
    [6, 0.5, 1, 1.5, 13 / 12, 10 / 12, 5 / 12, 0, 0, 0].forEach((value, index) => {
      expect(values[index]).toBeCloseTo(value, 5);
    });
  });

  test('without overlap the rays change nothing, even for thin walls', async () => {
    const meshes = [
      turned(box([0, 0, 0], [1, 1, 1e-3])),
      box([0, 0, 0], [1, 1e-6, 1]),
      join(sphere(1, 20), flip(sphere(0.9999, 20))),
      join(box(), box([1, 0, 0], [2, 1, 1])),
      turned(CUP)
    ];
    const {results} = await measure(context, meshes, {overlapping: true});
    expect(results).toEqual((await measure(context, meshes)).results);
    for (const [index, mesh] of meshes.entries()) expectMassOf(mesh, results[index], 2e-4);
  });

  test("planes are right for a hull's slivers", async () => {
    const [hull] = await buildHulls(context.device, [turned(cells([20, 9, 9], () => true))]);
    const {planes} = await measure(context, [hull]);
    getPlanes(hull).forEach(({normal, offset}, face) => {
      const found = planes.subarray(4 * face);
      for (const k of [0, 1, 2]) expect(Math.abs(found[k] - normal[k])).toBeLessThan(1e-6);
      expect(Math.abs(found[3] - offset)).toBeLessThan(2e-5);
      expect(dot(found, found)).toBeCloseTo(1, 5);
    });
  });

  test.each([false, true])(
    'each kind of mesh has its status (overlapping: %s)',
    async overlapping => {
      const cube = box();
      const sheet = {positions: turned(cube).positions, indices: [0, 1, 2, 0, 2, 1]};
      const soup = join(...getTriangles(cube).map(triangle => fromPolygons([triangle])));
      const cases = [
        [soup, MassStatus.solid],
        [flip(cube), MassStatus.inverted],
        [{...cube, indices: cube.indices.slice(3)}, MassStatus.open],
        [sheet, MassStatus.flat],
        [{positions: [], indices: []}, MassStatus.empty],
        [{...cube, positions: cube.positions.with(2, Infinity)}, MassStatus.nonFinite],
        [{...cube, indices: cube.indices.with(2, 8)}, MassStatus.invalidRange],
        [cube, MassStatus.invalidRange],
        [cube, SENTINEL]
      ];
      const {results} = await measure(
        context,
        cases.map(([mesh]) => mesh),
        {overlapping, live: 8, table: rows => rows.with(30, 0xfffffffe)}
      );
      expect(results.map(({status}) => status)).toEqual(cases.map(([, status]) => status));
      for (const result of results.slice(0, 2)) expectMassOf(cube, result, 1e-5);
      expect(results.slice(3, 8).map(({volume}) => volume)).toEqual([0, 0, 0, 0, 0]);
    }
  );
});
