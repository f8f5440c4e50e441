import {expect, test} from 'vitest';
import {getArea, getVolume} from '../../../test/oracles/geometry.js';
import {expectStrictlyConvex, getHeight, getPlanes} from '../../../test/oracles/hull.js';
import {describeOnWideDevices} from '../../../test/support/devices.js';
import {Harness, SENTINEL} from '../../../test/support/harness.js';
import {createRandom} from '../../../test/support/random.js';
import {getPoints, lathe, rotate, sphere, unpack} from '../../../test/support/shapes.js';
import {GPUHull, HullResult, HullStatus} from '../src/hull/index.js';

const repeat = (length, make) => Array.from({length}, (_, index) => make(index));
const lattice = n => repeat(n ** 3, i => [i % n, Math.floor(i / n) % n, Math.floor(i / n / n)]);
const turned = points => getPoints(rotate({positions: points.flat()}, [0.3, 0.7, 1.1]));
const largest = values => values.reduce((most, value) => Math.max(most, value), -Infinity);

function onSphere(random) {
  const [z, angle] = [2 * random() - 1, 2 * Math.PI * random()];
  return [Math.sqrt(1 - z * z) * Math.cos(angle), Math.sqrt(1 - z * z) * Math.sin(angle), z];
}

describeOnWideDevices('GPUHull', context => {
  async function build(clouds, {ranges, room, live = clouds.length, ...props} = {}) {
    const harness = new Harness(context.device);
    const points = clouds.flat();
    let end = 0;
    const table = clouds.flatMap(({length}) => {
      end += length;
      return [end - length, length];
    });
    const views = {
      positions: harness.input('float32x3', points.flat()),
      clouds: harness.input('uint32x2', ranges ?? table),
      count: harness.input('uint32', [live]),
      outputPositions: harness.output('float32x3', room ?? points.length),
      outputTriangles: harness.output('uint32x3', 2 * points.length),
      outputIndices: harness.output('uint32', points.length),
      outputMeshes: harness.output('uint32x4', clouds.length),
      results: harness.output(HullResult, clouds.length),
      totals: harness.output('uint32', 2)
    };
    if (Array.isArray(props.tolerance)) props.tolerance = harness.input('float32', props.tolerance);
    new GPUHull({...views, ...props}).addToGraph(harness.graph);
    harness.run();
    const packed = {
      positions: await harness.read(views.outputPositions),
      indices: await harness.read(views.outputTriangles),
      rows: await harness.read(views.outputMeshes)
    };
    const sources = await harness.read(views.outputIndices);
    const hulls = (await harness.read(views.results)).map((result, index) => ({
      ...result,
      ...unpack(packed, index),
      sources: [...sources.subarray(packed.rows[4 * index]).slice(0, packed.rows[4 * index + 1])]
    }));
    const totals = [...(await harness.read(views.totals))];
    harness.destroy();
    return {hulls, totals};
  }

  /** A convex mesh on points of the cloud that holds the whole cloud is its hull. */
  function expectHullOf(cloud, hull, tolerance = 0) {
    expect(hull.status).toBe(HullStatus.solid);
    expectStrictlyConvex(hull);
    const step = largest(cloud.flat().map(Math.abs)) * 2 ** -22;
    const moved = hull.sources.flatMap(index => cloud[index]).map((c, i) => c - hull.positions[i]);
    expect(largest(moved.map(Math.abs))).toBeLessThanOrEqual(step);
    const planes = getPlanes(hull);
    expect(largest(cloud.map(point => getHeight(planes, point)))).toBeLessThan(
      tolerance + 2 * step
    );
    expect(hull.area / getArea(hull)).toBeCloseTo(1, 4);
    expect(Math.abs(hull.volume - getVolume(hull))).toBeLessThan(4 * step * hull.area);
  }

  test('random clouds of many sizes, places and scales', async () => {
    const random = createRandom(1);
    const clouds = repeat(60, index => {
      const size = 10 ** ((index % 7) * 3 - 9);
      const shift = index % 5 === 0 ? 100 : 0;
      return repeat(4 + Math.floor(random() ** 3 * 400), () =>
        (index % 2 ? onSphere(random) : repeat(3, random)).map(c => (c + shift) * size)
      );
    });
    const {hulls} = await build(clouds);
    for (const [index, cloud] of clouds.entries()) expectHullOf(cloud, hulls[index]);
  });

  test('ties and near ties', async () => {
    const random = createRandom(2);
    const prism = getPoints(
      lathe(
        repeat(3, z => [1, z]),
        250
      )
    );
    const clouds = [
      lattice(3),
      lattice(12),
      [...lattice(2), ...lattice(2), ...lattice(2)],
      turned(lattice(9)),
      prism,
      turned(prism),
      getPoints(sphere(1, 16)),
      turned(repeat(500, () => [random(), random(), 0])),
      turned(repeat(200, () => [random(), 0, 0])),
      ...repeat(40, () => repeat(100, () => repeat(3, () => Math.floor(random() * 6))))
    ];
    const {hulls} = await build(clouds);
    for (const [index, cloud] of clouds.entries()) expectHullOf(cloud, hulls[index]);
    expect(hulls.slice(0, 3).map(hull => hull.sources.length)).toEqual([8, 8, 8]);
    expect(hulls[1].volume).toBeCloseTo(11 ** 3, 2);
    expect(hulls[4].sources.length).toBe(500);
  });

  test('a large cloud gives the same bytes alone and among others', async () => {
    const random = createRandom(3);
    const cloud = repeat(30_000, () => onSphere(random).map(c => c * Math.cbrt(random())));
    const [alone] = (await build([cloud])).hulls;
    expectHullOf(cloud, alone);
    expect((await build([lattice(4), cloud])).hulls[1]).toEqual(alone);
  });

  test('degenerate clouds are named', async () => {
    const slanted = lattice(10).map(([x, y]) => [x, y, x + 2 * y]);
    const clouds = [
      [],
      repeat(70, () => [1, 2, 3]),
      repeat(100, i => [(i + 40) % 100, 2 * ((i + 40) % 100), 5]),
      slanted,
      [
        [0, 0, 0],
        [1, 0, 0],
        [0, 1, 0]
      ],
      [...lattice(2), [0, Number.NaN, 0]],
      [...lattice(2), [0, 0, -Infinity]],
      [...slanted, [4, 4, 12.001]]
    ];
    const {hulls} = await build(clouds);
    const {empty, coincident, collinear, coplanar, nonFinite, solid} = HullStatus;
    expect(hulls.map(hull => [hull.status, hull.sources.length, hull.indices.length / 3])).toEqual([
      [empty, 0, 0],
      [coincident, 1, 0],
      [collinear, 2, 0],
      [coplanar, 4, 4],
      [coplanar, 3, 2],
      [nonFinite, 0, 0],
      [nonFinite, 0, 0],
      [solid, 5, 6]
    ]);
    expect(hulls[2].sources.toSorted()).toEqual([59, 60]);
    expect(hulls[3].volume).toBe(0);
    expect(hulls[3].area).toBeCloseTo(2 * 81 * Math.sqrt(6), 3);
    expect(getArea(hulls[3])).toBeCloseTo(hulls[3].area, 3);
  });

  test("a flat cloud's planes face as its triangles do, to both sides", async () => {
    const harness = new Harness(context.device);
    const square = lattice(3).map(([x, y]) => [x, y, 5]);
    const outputs = {
      outputPositions: harness.output('float32x3', 4),
      outputTriangles: harness.output('uint32x3', 4),
      outputPlanes: harness.output('float32x4', 4),
      outputMeshes: harness.output('uint32x4', 1),
      results: harness.output(HullResult, 1)
    };
    const positions = harness.input('float32x3', square.flat());
    const clouds = harness.input('uint32x2', [0, square.length]);
    new GPUHull({positions, clouds, ...outputs}).addToGraph(harness.graph);
    harness.run();
    const points = await harness.read(outputs.outputPositions);
    const corners = await harness.read(outputs.outputTriangles);
    const planes = await harness.read(outputs.outputPlanes);
    harness.destroy();
    const sides = repeat(4, face => {
      const [a, b, c] = repeat(3, k => points.subarray(3 * corners[3 * face + k]));
      return Math.sign((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]));
    });
    expect(sides.toSorted()).toEqual([-1, -1, 1, 1]);
    const expected = sides.flatMap(side => [0, 0, side, 5 * side]);
    expect([...planes]).toEqual(expected.map(value => expect.closeTo(value, 5)));
  });

  test('a tolerance leaves out near points, but not those beyond a sharp edge', async () => {
    const ball = getPoints(sphere(1, 40));
    // A lens so thin that its whole rim is within the tolerance of every face's plane.
    const lens = ball.map(([x, y, z]) => [x, y, z / 1000]);
    const {hulls} = await build([ball, lens, turned(lattice(9))], {tolerance: [0.01, 0.01, 1e-4]});
    expectHullOf(ball, hulls[0], 0.01);
    expect(hulls[0].sources.length).toBeLessThan(ball.length / 3);
    expect(hulls[1].area / 2).toBeGreaterThan(Math.PI * 0.99 ** 2);
    expect(hulls[2].sources.length).toBe(8);
  });

  test('every vertex is a corner at a coarse tolerance too, unless that is waived', async () => {
    const random = createRandom(7);
    const clouds = repeat(40, () => repeat(100, () => repeat(3, () => Math.floor(random() * 6))));
    const strict = await build(clouds, {tolerance: 0.01});
    for (const [index, cloud] of clouds.entries()) expectHullOf(cloud, strict.hulls[index], 0.01);
    const loose = await build(clouds, {tolerance: 0.01, cornersOnly: false});
    expect(loose.totals[0]).toBeGreaterThan(strict.totals[0]);
    for (const [index, {volume}] of loose.hulls.entries()) {
      expect(volume).toBeCloseTo(strict.hulls[index].volume, 3);
    }
  });

  test('a tolerance keeps only the corners of a box whose faces rounding has roughened', async () => {
    const random = createRandom(4);
    const clouds = repeat(40, index => {
      const points = lattice(3 + (index % 3)).toSorted(() => random() - 0.5);
      const angles = [index % 2, index % 4, 1].map(size => size * random());
      return getPoints(rotate({positions: points.flat()}, angles));
    });
    const {hulls} = await build(clouds, {tolerance: 1e-5});
    expect(hulls.map(hull => hull.sources.length)).toEqual(clouds.map(() => 8));
  });

  test('capacities, ranges and count', async () => {
    const clouds = [lattice(2), getPoints(sphere(1, 6)), lattice(2)];
    const statuses = async props => (await build(clouds, props)).hulls.map(hull => hull.status);
    const {solid, overflow, invalidRange} = HullStatus;
    expect(await statuses({room: 20})).toEqual([solid, overflow, overflow]);
    expect((await build(clouds, {room: 20})).totals).toEqual([78, 144]);
    expect(await statuses({pointCapacity: 70})).toEqual([solid, solid, overflow]);
    expect(await statuses({vertexCapacity: 8})).toEqual([solid, overflow, solid]);
    const ranges = [0, 8, 0xfffffff0, 32, 0, 8];
    expect(await statuses({ranges})).toEqual([solid, invalidRange, solid]);
    expect(await statuses({live: 1})).toEqual([solid, SENTINEL, SENTINEL]);
    expect((await build(clouds, {live: 0})).totals).toEqual([0, 0]);
    await expect(build(clouds, {tolerance: -1})).rejects.toThrow(/tolerance .* not -1/);
  });
});
