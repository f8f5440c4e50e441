import {describe, expect, test, vi} from 'vitest';
import {expectCover} from '../../../test/oracles/decomposition.js';
import {describeOnDevices, useDevice} from '../../../test/support/devices.js';
import {
  box,
  CUP,
  ELL,
  join,
  rippledTorus,
  rotate,
  torus,
  translate
} from '../../../test/support/shapes.js';
import {DecompositionStatus, GPUConvexDecomposition} from '../src/index.js';
import {createBatch} from './batch.js';

const RING = rotate(torus(), [0.2, 0.4, 0]);

describeOnDevices('GPUConvexDecomposition', context => {
  test('one graph takes batch after batch, and a mesh gives the same bytes in any', async () => {
    const batch = createBatch(context.device);
    const meshes = [RING, translate(ELL, [5, -3, 2]), rippledTorus(3000), box()];
    const {summary, table, results} = await batch.run(meshes);
    expect(summary.finished).toBe(1);
    expect(table.map(hull => hull.mesh)).toEqual(
      results.flatMap(({hulls}, mesh) => hulls.map(() => mesh))
    );
    expect(summary.vertexCount).toBe(table.at(-1).vertexOffset + table.at(-1).vertexCount);
    for (const [index, {status, concavity, hulls}] of results.entries()) {
      expect(status).toBe(0);
      expect(concavity).toBe(Math.max(...hulls.map(hull => hull.concavity)));
      expect(concavity).toBeLessThanOrEqual(Math.fround(0.05));
      expectCover(meshes[index], hulls);
    }
    expect([1, 3].map(index => results[index].hulls.length)).toEqual([2, 1]);
    expect(results[0].hulls.length).toBeLessThanOrEqual(12);

    expect((await batch.run([meshes[2], meshes[0]])).results).toEqual([results[2], results[0]]);
    expect((await batch.run([])).summary).toMatchObject({hullCount: 0, finished: 1});
    batch.harness.destroy();
  });
});

describe('GPUConvexDecomposition', () => {
  const context = useDevice();

  test('all seven operations work in one submission, with no map', async () => {
    const maps = vi.spyOn(GPUBuffer.prototype, 'mapAsync');
    const submissions = vi.spyOn(GPUQueue.prototype, 'submit');
    const batch = createBatch(context.device);
    batch.submit([RING]);
    await context.device.handle.queue.onSubmittedWorkDone();
    expect([maps.mock.calls.length, submissions.mock.calls.length]).toEqual([0, 1]);
    expect((await batch.read(1)).results[0].hulls.length).toBeGreaterThan(4);
    expect(maps).toHaveBeenCalled();
    vi.restoreAllMocks();

    const operations = batch.harness.compiled.preflight.nodes.map(node => node.operation);
    expect(operations).toEqual(
      expect.arrayContaining([
        'GPUHeap',
        'GPUWarpSort',
        'GPUPlaneClipper',
        'GPUHull',
        'GPUHausdorff',
        'GPUSegmentedBVH',
        'GPUUnionFind'
      ])
    );
  });

  test('a bad mesh is named, and spoils no other', async () => {
    const {positions, indices} = box();
    const meshes = [
      {positions: [], indices: []},
      {positions: positions.map(() => 1), indices},
      {positions: positions.with(4, Number.NaN), indices},
      {positions, indices: indices.with(7, 8)},
      box(),
      {positions: [...ELL.positions, Number.NaN, 1e30, 0], indices: ELL.indices}
    ];
    const {results} = await createBatch(context.device).run(meshes, rows =>
      rows.with(4 * 4 + 2, 0xfffffff8)
    );
    const {empty, nonFinite, invalidRange} = DecompositionStatus;
    expect(results.map(({status, hulls}) => [status, hulls.length])).toEqual([
      ...[empty, empty, nonFinite, invalidRange, invalidRange].map(bit => [bit, 0]),
      [0, 2]
    ]);
  });

  test.each([
    ['rounds', 2, 'neededRounds', 'outOfRounds'],
    ['partCapacity', 9, 'neededParts', 'outOfMemory'],
    ['workCapacity', 1500, 'neededWork', 'outOfMemory'],
    ['workCapacity', 100, 'neededWork', 'outOfMemory'],
    ['hullRows', 3, 'neededHulls', 'outputOverflow'],
    ['vertexRows', 100, 'neededVertices', 'outputOverflow']
  ])('with %s of %i the result is coarser but valid', async (name, value, need, status) => {
    const batch = createBatch(context.device, {meshRows: 1, [name]: value});
    const {summary, results} = await batch.run([RING]);
    expect(results[0].status).toBe(DecompositionStatus[status]);
    expect(results[0].concavity).toBeGreaterThan(0.05);
    expect(summary[need]).toBeGreaterThan(value);
    expectCover(RING, results[0].hulls);
    batch.harness.destroy();
  });

  test("a mesh with a clean status is untouched by the others' shortage", async () => {
    const meshes = [ELL, RING, CUP, rippledTorus(600), box()];
    const roomy = (await createBatch(context.device).run(meshes)).results;
    for (const props of [{workCapacity: 9000}, {partCapacity: 288}, {rounds: 4}, {hullRows: 20}]) {
      const batch = createBatch(context.device, props);
      const {results} = await batch.run(meshes);
      batch.harness.destroy();
      const isClean = (_, index) => results[index].status === 0;
      expect([results.some(isClean), results.every(isClean)]).toEqual([true, false]);
      expect(results.filter(isClean)).toEqual(roomy.filter(isClean));
    }
  });

  test('the needed sizes are enough', async () => {
    const meshes = [CUP, ELL];
    const {summary, results} = await createBatch(context.device).run(meshes);
    const tight = createBatch(context.device, {
      meshRows: 2,
      hullRows: summary.neededHulls,
      vertexRows: summary.neededVertices,
      rounds: summary.neededRounds,
      partCapacity: summary.neededParts
    });
    expect((await tight.run(meshes)).results).toEqual(results);
  });

  // Under this weight the ell's concavity is that of its excess volume: 2 × ∛(0.375 / π) = 0.985.
  test.each([
    [0.99, 1, 0],
    [0.98, 2, 4],
    [0.8, 2, 4]
  ])('a threshold of %f on volume alone gives %i hulls', async (threshold, hulls, rounds) => {
    const batch = createBatch(context.device, {effort: 'fast', volumeWeight: 2, threshold});
    const {summary, results} = await batch.run([ELL]);
    expect([results[0].hulls.length, summary.neededRounds]).toEqual([hulls, rounds]);
    batch.harness.destroy();
  });

  test('parts that wait to be judged take no more rows, and are then cut', async () => {
    const meshes = [join(...[0, 3, 6].map(x => translate(ELL, [x, 0, 0])))];
    const batch = createBatch(context.device, {effort: 'fast', volumeWeight: 0, mergeRounds: 0});
    const {summary, results} = await batch.run(meshes);
    expect([results[0].hulls.length, summary.neededParts]).toEqual([6, 9]);
    batch.harness.destroy();
  });

  test('of several runs, the one with the fewest hulls is kept', async () => {
    const meshes = [rippledTorus(600), {positions: [], indices: []}, ELL];
    const run = async props =>
      (await createBatch(context.device, {effort: 'fast', ...props}).run(meshes)).results;
    const alone = [await run({}), await run({seed: 0x9e3779b9})];
    expect(alone[0][0].hulls.length).not.toBe(alone[1][0].hulls.length);
    alone.sort((a, b) => a[0].hulls.length - b[0].hulls.length);
    const together = await run({runs: 2});
    expect(together[0]).toEqual(alone[0][0]);
    expect(together.slice(1).map(({hulls}) => hulls.length)).toEqual([0, 2]);
  });

  test('a mesh with more components than parts still gets a hull', async () => {
    const boxes = join(...Array.from({length: 6}, (_, i) => translate(box(), [2 * i, 0, 0])));
    const batch = createBatch(context.device, {meshRows: 1, partCapacity: 4});
    const {summary, results} = await batch.run([boxes]);
    expect([results[0].status, summary.neededParts]).toEqual([DecompositionStatus.outOfMemory, 6]);
    expectCover(boxes, results[0].hulls);
  });

  test('bad props are refused by name and value', () => {
    const {views} = createBatch(context.device);
    const create = props => () => new GPUConvexDecomposition({...views, ...props});
    expect(create({threshold: 0})).toThrow(/threshold .* not 0/);
    expect(create({rounds: 1.5})).toThrow(/rounds .* not 1.5/);
    expect(create({partCapacity: 2})).toThrow(/partCapacity .* not 2/);
    expect(create({summary: undefined})).toThrow(/needs summary/);
    expect(create({outputPositions: views.positions})).toThrow(/must not overlap positions/);
  });
});
