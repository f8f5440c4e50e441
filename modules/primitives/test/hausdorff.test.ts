import {describe, expect, test} from 'vitest';
import {useDevice} from '../../../test/support/devices.js';
import {Harness, SENTINEL} from '../../../test/support/harness.js';
import {createRandom} from '../../../test/support/random.js';
import {
  box,
  cells,
  join,
  lathe,
  mapPoints,
  rotate,
  scale,
  sphere,
  torus,
  translate
} from '../../../test/support/shapes.js';
import {GPUHausdorff, HausdorffResult, HausdorffStatus} from '../src/hausdorff/index.js';
import {GPUTriangleBVH} from '../src/triangle-bvh/index.js';
import {
  checkBounds,
  createSide,
  describeOnGrids,
  EMPTY,
  FLOAT_MAX,
  measure,
  measureMeshes,
  NONE
} from './hausdorff-support.js';
import {getSampledDistance, getSurface} from './oracles/hausdorff.js';

const {ok, unconverged, aboveCeiling, skipped, empty, invalid} = HausdorffStatus;
const turn = mesh => rotate(mesh, [0.3, 0.7, 1.1]);
const triangle = (...corners) => ({positions: corners.flat(), indices: [0, 1, 2]});
const dot = point => triangle(point, point, point);

function cylinder(sides) {
  return lathe(
    [0, 1, 3, 2].map(corner => [corner & 1, corner >> 1]),
    sides
  );
}

const CORNERS = [
  [0, 0, 0],
  [2, 0, 0],
  [0.8, 1.5, 0]
];
const CIRCUMRADIUS = (2 * Math.hypot(0.8, 1.5) * Math.hypot(1.2, 1.5)) / 6;
const WELL = cells([3, 3, 3], (x, y, z) => x !== 1 || y !== 1 || z === 0);

/** Pairs with their exact distance. */
const KNOWN = [
  [box(), box([-0.1, -0.2, -0.3], [1, 1, 1]), Math.hypot(0.1, 0.2, 0.3)],
  // The farthest point is inside a face, and every vertex is at distance zero.
  [triangle(...CORNERS), join(...CORNERS.map(dot)), CIRCUMRADIUS],
  [turn(scale(WELL, 0.5)), turn(box([0, 0, 0], [1.5, 1.5, 1.5])), 0.5],
  [triangle([0, 0, 0], [1, 0, 0], [2, 0, 0]), join(dot([0, 0, 0]), dot([2, 0, 0])), 1],
  [dot([0, 0, 0]), dot([0, 0.5, 0]), 0.5],
  [turn(cylinder(400)), turn(cylinder(8)), 1 - Math.cos(Math.PI / 8)],
  [torus(), torus(), 0]
];

function createSoup(random, triangles) {
  const point = reach => [0, 1, 2].map(() => reach * (2 * random() - 1));
  return join(
    ...Array.from({length: triangles}, () =>
      translate(triangle(point(0.5), point(0.5 * random() ** 4), point(0.001)), point(0.5))
    )
  );
}

describeOnGrids('GPUHausdorff', context => {
  async function checkKnown(options, getLimit) {
    const cases = KNOWN.map(([first, second]) => [first, second]);
    const results = await measureMeshes(context.device, cases, options);
    results.forEach((result, i) => {
      checkBounds(result, cases[i], KNOWN[i][2] - 2e-7);
      expect(result.status).toBe(ok);
      expect(result.distance).toBeLessThan(KNOWN[i][2] + 1e-6);
      expect(result.upperBound).toBeLessThan(getLimit(result.distance) + 3e-6);
    });
  }

  test('brackets known distances within the tolerance', () =>
    checkKnown({tolerance: 1e-4}, distance => distance + 1e-4));

  test('stops at the floor and at the relative tolerance', () =>
    checkKnown({floor: 0.025, tolerance: 2e-4, relativeTolerance: 0.03}, distance =>
      Math.max(0.025, distance + Math.max(2e-4, 0.03 * (distance - 0.025)))
    ));

  test('is precise near the pivot', () =>
    checkKnown({pivot: 0.5, tolerance: 2e-4, relativeTolerance: 0.1}, distance => {
      return distance + Math.max(2e-4, 0.1 * Math.abs(distance - 0.5));
    }));

  test('bounds every sample of random pairs, whatever else is in the batch', async () => {
    const random = createRandom(7);
    const cases = Array.from({length: 24}, () =>
      [0, 1].map(() => createSoup(random, 1 + Math.floor(60 * random() ** 2)))
    );
    const bumpy = mapPoints(sphere(1, 8), point => point.map(c => c * (1 + 0.05 * random())));
    cases.push([bumpy, turn(sphere(1, 5))], [torus(1, 0.3, 12, 6), sphere(1.1, 6)]);
    const results = await measureMeshes(context.device, cases, {tolerance: 1e-3});
    results.forEach((result, i) => {
      checkBounds(result, cases[i], getSampledDistance(cases[i].map(getSurface), 8));
      expect(result.upperBound - result.distance).toBeLessThan(1.01e-3);
    });
    const alone = await measureMeshes(context.device, cases.slice(-1), {tolerance: 1e-3});
    expect(alone).toEqual(results.slice(-1));
  });

  test('finds one dent in a dense surface', async () => {
    const dense = sphere(1, 64);
    const dented = {
      ...dense,
      positions: dense.positions.map((c, i) => (i % 3 || i !== 9000 ? c : 0))
    };
    const cases = [[dented, sphere(1, 16)]];
    const [result] = await measureMeshes(context.device, cases, {floor: 0.02, tolerance: 1e-3});
    const depth = 1 - Math.hypot(...dented.positions.slice(9000, 9003));
    expect(depth).toBeGreaterThan(0.1);
    checkBounds(result, cases[0], depth - 0.01);
    expect(result.side).toBe(0);
    expect(result.upperBound - result.distance).toBeLessThan(1.01e-3);
  });

  test('the bounds hold when it stops early', async () => {
    const cases = KNOWN.slice(1, 3).map(pair => pair.slice(0, 2));
    const starved = await measureMeshes(context.device, cases, {tolerance: 0, maxSamples: 1});
    starved.forEach((result, i) => {
      checkBounds(result, cases[i], KNOWN[i + 1][2]);
    });
    // With enough lanes, the first step alone can settle the other pair.
    expect(starved[0].status).toBe(unconverged);
    const [above, below] = await measureMeshes(context.device, cases, {ceiling: 0.9});
    checkBounds(above, cases[0], FLOAT_MAX);
    expect(above.distance).toBeGreaterThan(0.9);
    expect([above.status, below.status]).toEqual([aboveCeiling, ok]);
  });

  test('a team passes the ceiling together, and leaves the other pairs as they were', async () => {
    // The second pair is above the ceiling only between the samples of its probe.
    const cases = [0, 1, 5, 5, 0, 5].map(row => KNOWN[row].slice(0, 2));
    const ceiling = CIRCUMRADIUS - 0.002;
    const run = teams => measureMeshes(context.device, cases, {ceiling, tolerance: 1e-3, teams});
    const alone = await run();
    const teamed = await run([2, 2, 2, 0, 0, NONE]);
    expect(alone.map(({status}) => status)).toEqual([ok, aboveCeiling, ok, ok, ok, ok]);
    expect(teamed.slice(3)).toEqual(alone.slice(3));
    expect(teamed[1].distance).toBeLessThan(ceiling);
    teamed.slice(0, 3).forEach((result, at) => {
      expect(result).toMatchObject({status: aboveCeiling, upperBound: FLOAT_MAX});
      checkBounds(result, cases[at], FLOAT_MAX);
    });
    expect(await run([2, 2, 2, 0, 0, NONE])).toEqual(teamed);
  });

  test("a pair's scale applies to its ceiling and its tolerance", async () => {
    const harness = new Harness(context.device);
    const [first, second] = [0, 1].map(side => createSide(harness, [KNOWN[1][side]]));
    const scales = harness.input('float32', [0.5, 2, 100]);
    const pairs = [0, 1, 2].map(() => [0, 0]);
    const options = {scales, ceiling: 1, tolerance: 1e-3};
    const [above, fine, coarse] = await measure(harness, first, second, pairs, options);
    expect([above.status, fine.status, coarse.status]).toEqual([aboveCeiling, ok, ok]);
    expect(fine.upperBound - fine.distance).toBeLessThan(2.1e-3);
    expect(coarse.upperBound - coarse.distance).toBeGreaterThan(2.1e-3);
  });

  test('each bad pair gets its status and spoils no other', async () => {
    const harness = new Harness(context.device);
    const broken = {...box(), indices: box().indices.with(5, 8)};
    const meshes = [box(), EMPTY, broken, translate(box(), [Number.NaN, 0, 0]), box()];
    const side = {...createSide(harness, meshes), meshCount: harness.input('uint32', [4])};
    const seconds = [NONE, 1, 2, 3, 4, 99, 0, 0];
    const pairs = seconds.map(second => [0, second]);
    const results = await measure(harness, side, side, pairs, {
      count: harness.input('uint32', [7])
    });
    const statuses = results.map(({status}) => status);
    expect(statuses).toEqual([skipped, empty, invalid, invalid, invalid, invalid, ok, SENTINEL]);
    for (const result of results.slice(0, 6)) {
      expect(result).toMatchObject({distance: 0, upperBound: FLOAT_MAX});
    }
    checkBounds(results[6], [box(), box()], 0);
  });
});

describe('GPUHausdorff on one device', () => {
  const context = useDevice();

  test('the default tolerance follows the scale', async () => {
    const scales = [1e-9, 1, 1e9];
    const cases = scales.map(factor => KNOWN[1].slice(0, 2).map(mesh => scale(mesh, factor)));
    const results = await measureMeshes(context.device, cases);
    scales.forEach((factor, i) => {
      checkBounds(results[i], cases[i], CIRCUMRADIUS * factor, 3e-6 * factor);
      expect((results[i].upperBound - results[i].distance) / factor).toBeLessThan(2.51e-3);
    });
  });

  test('a full queue loses nothing', async () => {
    const cases = [[turn(cylinder(24)), turn(rotate(cylinder(24), [0, 0, 0.001]))]];
    const [result] = await measureMeshes(context.device, cases, {tolerance: 1e-3});
    checkBounds(result, cases[0], getSampledDistance(cases[0].map(getSurface), 1));
    expect(result.status).toBe(ok);
    expect(result.upperBound - result.distance).toBeLessThan(1.01e-3);
  });

  test('takes a given tree, and more pairs than the grid has lanes', async () => {
    const harness = new Harness(context.device);
    const shifted = [0, 1, 2].map(step => translate(box(), [step / 4, 0, 0]));
    const first = {
      ...createSide(harness, shifted),
      tree: harness.output('uint32', GPUTriangleBVH.getTreeLength(36))
    };
    new GPUTriangleBVH(first).addToGraph(harness.graph);
    const pairs = Array.from({length: 700}, (_, i) => [i % 3, 0]);
    const second = createSide(harness, [box()]);
    const results = await measure(harness, first, second, pairs, {tolerance: 0.1});
    expect(results.map(({distance}) => Math.round(4 * distance))).toEqual(pairs.map(([i]) => i));
  });

  test('bad props are refused by name', () => {
    const harness = new Harness(context.device);
    const side = createSide(harness, [box()]);
    const pairs = harness.input('uint32x2', [0, 0, 0, 0]);
    const props = {first: side, second: side, pairs, results: harness.output(HausdorffResult, 2)};
    for (const [change, message] of [
      [{second: undefined}, /needs second/],
      [{results: harness.output(HausdorffResult, 1)}, /results needs at least 2 rows, but has 1/],
      [{first: {...side, groups: pairs}}, /first needs members/],
      [{first: {...side, tree: harness.output('uint32', 9)}}, /first tree needs at least/],
      [{tolerance: -1}, /tolerance must be a number from 0/],
      [{ceiling: Number.NaN}, /ceiling must be a number/],
      [{maxSamples: 0}, /maxSamples must be an integer from 1/]
    ]) {
      expect(() => new GPUHausdorff({...props, ...change})).toThrow(message);
    }
  });
});
