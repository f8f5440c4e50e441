import {GPUCommandGraph} from '@luma.gl/gpgpu/gpu-core';
import {describe, expect, onTestFinished, test, vi} from 'vitest';
import {expectCover} from '../../../test/oracles/decomposition.js';
import {getHeight, getPlanes} from '../../../test/oracles/hull.js';
import {unweld} from '../../../test/support/damage.js';
import {useDevice} from '../../../test/support/devices.js';
import {
  box,
  cells,
  ELL,
  getPoints,
  join,
  rippledTorus,
  rotate,
  sphere,
  torus,
  toTypedMesh,
  translate
} from '../../../test/support/shapes.js';
import {pegBoard, staircase} from '../../../test/support/solids.js';
import {createNodeDevice} from '../../node/src/index.js';
import {CompiledPlan} from '../src/compiled-plan.js';
import {DecompositionStatus, decompose, decomposeBatch} from '../src/index.js';

const FAST = {effort: 'fast'};

describe('decompose', () => {
  const context = useDevice();
  const run = (mesh, options = FAST) => decompose(context.device, toTypedMesh(mesh), options);

  async function check(mesh, options = FAST) {
    const result = await run(mesh, options);
    expect(result.warnings).toEqual([]);
    expectCover(mesh, result.hulls);
    return result;
  }

  test('a finer threshold gives more hulls', async () => {
    const counts = [];
    for (const threshold of [2, 0.1, 0.03]) {
      const {hulls, concavity, error} = await check(torus(), {...FAST, threshold});
      expect(concavity).toBeLessThanOrEqual(Math.fround(threshold));
      expect(error).toBeCloseTo(1.3 * concavity, 6);
      counts.push(hulls.length);
    }
    expect(counts[0]).toBe(1);
    expect(counts[1]).toBeGreaterThan(1);
    expect(counts[2]).toBeGreaterThan(counts[1]);
  });

  test('more effort saves hulls, within the threshold', async () => {
    const mesh = rippledTorus(600);
    const [fast, balanced] = [await check(mesh), await check(mesh, {})];
    expect(balanced.hulls.length).toBeLessThan(fast.hulls.length);
    expect(balanced.concavity).toBeLessThanOrEqual(Math.fround(0.05));
  });

  test('shells that touch are merged', async () => {
    expect((await check(join(box(), translate(box(), [1, 0, 0])))).hulls.length).toBe(1);
  });

  test('maxHulls is a ceiling, never a target, and the error reached is reported', async () => {
    expect((await check(box(), {...FAST, maxHulls: 20})).hulls.length).toBe(1);
    const errors = [];
    for (const maxHulls of [1, 7, 25]) {
      const {hulls, concavity} = await check(pegBoard(5), {...FAST, maxHulls});
      expect(hulls.length).toBe(maxHulls);
      errors.push(concavity);
    }
    expect(errors).toEqual(errors.toSorted((a, b) => b - a));
    expect(errors[0]).toBeLessThan(1);
    expect(errors[2]).toBeGreaterThan(0.05);
  });

  test('a low cap cuts a ring into even arcs', async () => {
    const {concavity} = await check(torus(), {...FAST, maxHulls: 4});
    // The chord of a quarter of the inner circle, in a frame where the outer radius is 1.
    expect(concavity).toBeLessThan((1.25 * 0.7 * (1 - Math.SQRT1_2)) / 1.3);
  });

  test("the search's parameters have their effects", async () => {
    const count = async (mesh, options) => (await check(mesh, options)).hulls.length;
    const ring = await count(torus(), FAST);
    expect(await count(torus(), {...FAST, volumeWeight: 1})).toBeGreaterThan(ring);
    const stairs = rotate(staircase(3), [0.4, 0.9, 0.2]);
    expect(await count(stairs, {...FAST, cutPlanes: 1})).toBe(3);
    expect(await count(stairs, {...FAST, cutPlanes: 1, concaveEdges: 0})).toBeGreaterThan(3);
  });

  test('looking ahead chooses among the cheapest planes', async () => {
    const {hulls} = await run(torus(), FAST);
    const lookAhead = (lookAheadDepth, lookAheadWidth) =>
      check(torus(), {...FAST, lookAheadDepth, lookAheadWidth});
    expect((await lookAhead(1, 1)).hulls).toEqual(hulls);
    expect((await lookAhead(2, 8)).hulls).not.toEqual(hulls);
  });

  test('maxVertices holds, and its growth is reported', async () => {
    const {hulls} = await check(sphere(1, 12), {...FAST, maxVertices: 16});
    expect(hulls.length).toBe(1);
    expect(hulls[0].positions.length / 3).toBeLessThanOrEqual(16);
    expect(hulls[0].concavity).toBeGreaterThan(0.1);
  });

  test('a margin and a least thickness', async () => {
    const plate = box([0, 0, 0], [2, 1, 0.01]);
    expect((await run(plate, {...FAST, margin: 0.1})).hulls[0].volume).toBeCloseTo(0.5544, 3);
    const [thick] = (await run(plate, {...FAST, minThickness: 0.1})).hulls;
    expect(thick.volume).toBeCloseTo(0.2, 2);
    expect(thick.thickening).toBeCloseTo(0.09, 2);
  });

  test('measureSolid: false leaves out the solid and nothing else', async () => {
    const mesh = join(box([0, 0, 0], [3, 1, 1]), box([1, -1, 0.25], [2, 2, 0.75]));
    const {solid, ...rest} = await run(mesh, {...FAST, measureSolid: false});
    expect(Object.values(solid).flat()).toEqual(Array(10).fill(NaN));
    const whole = await run(mesh, FAST);
    expect(whole).toMatchObject(rest);
    expect(whole.solid.volume / 4).toBeCloseTo(1, 1.7);
    await expect(run(mesh, {measureSolid: 0})).rejects.toThrow('measureSolid');
  });

  test('mass properties, planes and repairs', async () => {
    const crossing = join(box([0, 0, 0], [3, 1, 1]), box([1, -1, 0.25], [2, 2, 0.75]));
    const {solid, hulls, repairs} = await run(unweld(crossing));
    expect(solid.volume / 4).toBeCloseTo(1, 1.7);
    expect(hulls.map(hull => hull.volume.toFixed(3))).toEqual(['3.000', '1.500']);
    expect(hulls[0].centerOfMass).toEqual([1.5, 0.5, 0.5].map(value => expect.closeTo(value, 4)));
    expect(hulls[0].inertia).toEqual(
      [0.5, 2.5, 2.5, 0, 0, 0].map(value => expect.closeTo(value, 4))
    );
    const planes = getPlanes(hulls[1]).flatMap(({normal, offset}) => [...normal, offset]);
    expect([...hulls[1].planes]).toEqual(planes.map(value => expect.closeTo(value, 4)));
    expect(repairs).toMatchObject({isSheet: false, weldedVertices: 72 - 16, closedHoles: 0});
  });

  test('a mesh needs no indices', async () => {
    const positions = Float32Array.from(unweld(rotate(ELL, [1, 2, 3])).positions);
    const {hulls} = await decompose(context.device, {positions}, FAST);
    expect(hulls.length).toBe(2);
    const gaps = getPoints({positions}).map(point =>
      Math.min(...hulls.map(hull => getHeight(getPlanes(hull), point)))
    );
    expect(Math.max(...gaps)).toBeLessThan(1e-5);
  });

  test('runs again with more room, but only the meshes that ran short', async () => {
    const mesh = cells([29, 29, 23], (...cell) => cell.every(c => c % 2 === 0));
    const uploads = vi.spyOn(CompiledPlan, 'getUploads');
    // A new seed is a new graph, with no room to spare.
    const options = {...FAST, seed: 7};
    const [first, second] = await decomposeBatch(
      context.device,
      [box(), mesh].map(toTypedMesh),
      options
    );
    const counts = uploads.mock.calls.map(([meshes]) => meshes.length);
    uploads.mockRestore();
    expect(counts.slice(0, 2)).toEqual([2, 1]);
    expect([second.value.hulls.length, second.value.warnings]).toEqual([15 * 15 * 12, []]);
    expect(first.value).toEqual(await run(box(), options));
  });

  test('a retry that fails leaves the coarser hulls, unless it was aborted', async () => {
    const {read} = CompiledPlan.prototype;
    vi.spyOn(CompiledPlan.prototype, 'read').mockImplementation(async function (meshes) {
      const outcome = await read.call(this, meshes);
      outcome.meshes[0].status = DecompositionStatus.outOfRounds;
      outcome.summary.neededRounds = outcome.plan.rounds + 1;
      vi.spyOn(CompiledPlan, 'create').mockImplementationOnce(async () => {
        beforeFailing();
        throw new Error('no room');
      });
      return outcome;
    });
    onTestFinished(() => vi.restoreAllMocks());
    let beforeFailing = () => {};
    const {hulls, warnings} = await run(ELL);
    expect([hulls.length, warnings.at(-1)]).toEqual([2, 'A larger run failed: no room']);

    const controller = new AbortController();
    beforeFailing = () => controller.abort(new Error('enough'));
    await expect(run(ELL, {...FAST, signal: controller.signal})).rejects.toThrow('enough');
  });

  test('the chunks of a batch share one graph, whatever their shapes', async () => {
    const plans = vi.spyOn(CompiledPlan, 'create');
    const uploads = vi.spyOn(CompiledPlan, 'getUploads');
    // One chunk has the most meshes, and another the most triangles.
    const meshes = [...Array(12).fill(box()), sphere(1, 70)].map(toTypedMesh);
    const results = await decomposeBatch(context.device, meshes, {...FAST, seed: 8});
    const calls = [uploads, plans].map(spy => spy.mock.calls.length);
    vi.restoreAllMocks();
    expect(calls).toEqual([2, 1]);
    expect(results.map(({value}) => value.hulls.length)).toEqual(Array(13).fill(1));
  });

  test('a batch takes smaller graphs if the device cannot allocate its first', async () => {
    const meshes = [0, 1, 2, 3].map(step => toTypedMesh(box([0, 0, 0], [1, 1, 1 + step])));
    const expected = await decomposeBatch(context.device, meshes, {effort: 'fast', seed: 71});
    const {create} = CompiledPlan;
    let mostMeshes = 1;
    onTestFinished(() => vi.restoreAllMocks());
    vi.spyOn(CompiledPlan, 'create').mockImplementation(async (device, plan) => {
      if (plan.meshes <= mostMeshes) return create(device, plan);
      throw new Error('No memory', {cause: Object.create(GPUOutOfMemoryError.prototype)});
    });
    const run = seed => decomposeBatch(context.device, meshes, {effort: 'fast', seed});
    expect(await run(72)).toEqual(expected);
    mostMeshes = 0;
    await expect(run(73)).rejects.toThrow('No memory');
  });

  test('a mesh with more vertices than the device binds is refused alone', async () => {
    const small = toTypedMesh(box());
    const positions = new Float32Array(3 * 11_500_000);
    positions.set(small.positions);
    const results = await decomposeBatch(
      context.device,
      [small, {...small, positions}, small],
      FAST
    );
    expect(results.map(({value, reason}) => value?.hulls.length ?? reason.message)).toEqual([
      1,
      expect.stringContaining('too large for this device'),
      1
    ]);
  });

  test('a mesh gives the same alone, in a batch beside bad ones, and in calls that overlap', async () => {
    const line = {positions: [0, 0, 0, 1, 1, 1, 2, 2, 2], indices: [0, 1, 2]};
    const meshes = [torus(), {positions: [], indices: []}, line, ELL];
    const batch = await decomposeBatch(context.device, meshes.map(toTypedMesh), FAST);
    const alone = await Promise.allSettled(meshes.map(mesh => run(mesh)));
    expect(batch).toEqual(alone);
    expect(batch.map(({value, reason}) => reason?.message ?? value.hulls.length > 1)).toEqual([
      true,
      'The mesh has no triangles',
      'The mesh has no hulls: no triangle has any area',
      true
    ]);
  });

  test('calls that overlap keep their own copies of arrays that change', async () => {
    const meshes = [1, 2, 3].map(side => toTypedMesh(box([0, 0, 0], [1, 1, side])));
    // The first call leaves memory that the next would reuse.
    await decomposeBatch(context.device, meshes, FAST);
    const shared = toTypedMesh(box());
    const calls = meshes.map(({positions}) => {
      shared.positions.set(positions);
      return decompose(context.device, shared, FAST);
    });
    shared.indices.fill(0);
    const volumes = (await Promise.all(calls)).map(({hulls}) => hulls[0].volume);
    expect(volumes).toEqual([1, 2, 3].map(volume => expect.closeTo(volume)));
  });

  test('reports progress, reads nothing back on the way, and can be stopped', async () => {
    const maps = vi.spyOn(GPUBuffer.prototype, 'mapAsync');
    const steps = [];
    const result = await run(ELL, {
      ...FAST,
      onProgress: done => steps.push([done, maps.mock.calls.length])
    });
    maps.mockRestore();
    const progress = steps.map(([done]) => done);
    expect(progress).toEqual(progress.toSorted((a, b) => a - b));
    expect(new Set(progress).size).toBeGreaterThan(3);
    expect(steps.filter(([, mapped]) => mapped > 0)).toEqual([[1, 1]]);

    const controller = new AbortController();
    const onProgress = () => controller.abort(new RangeError('enough'));
    await expect(run(torus(), {...FAST, signal: controller.signal, onProgress})).rejects.toThrow(
      'enough'
    );
    expect(await run(ELL)).toEqual(result);
  });

  test('more hulls than come with the summary take a second read', async () => {
    const places = Array.from({length: 260}, (_, at) => [
      at % 7,
      Math.floor(at / 7) % 7,
      Math.floor(at / 49)
    ]);
    const mesh = join(
      ...places.map(place =>
        translate(
          box(),
          place.map(step => 2 * step)
        )
      )
    );
    await run(mesh);
    const maps = vi.spyOn(GPUBuffer.prototype, 'mapAsync');
    onTestFinished(() => maps.mockRestore());
    const {hulls} = await run(mesh);
    expect(maps).toHaveBeenCalledTimes(2);
    const centers = hulls.map(hull => hull.centerOfMass.map(value => Math.floor(value / 2)));
    expect(centers.toSorted()).toEqual(places.toSorted());
    expect(new Set(hulls.map(hull => hull.positions.length))).toEqual(new Set([24]));
  });

  test('a call finds its first step encoded, and gives its own mesh its hulls', async () => {
    const expected = await run(ELL);
    await run(box());
    const encoders = vi.spyOn(GPUDevice.prototype, 'createCommandEncoder');
    const submits = vi.spyOn(GPUQueue.prototype, 'submit');
    onTestFinished(() => vi.restoreAllMocks());
    expect(await run(ELL)).toEqual(expected);
    expect(submits.mock.invocationCallOrder[0]).toBeLessThan(encoders.mock.invocationCallOrder[0]);
  });

  test('no stage outgrows the scratch that is reserved for all', async () => {
    const buffers = vi.spyOn(GPUCommandGraph.prototype, 'createTransientBuffer');
    const nodes = vi.spyOn(GPUCommandGraph.prototype, 'addComputePass');
    onTestFinished(() => vi.restoreAllMocks());
    await run(box(), {seed: 77});
    const made = buffers.mock.invocationCallOrder.filter((_, at) =>
      /^luma-convex-(work|counters)-/.test(buffers.mock.calls[at][0].id)
    );
    expect(made.at(-1)).toBeLessThan(nodes.mock.invocationCallOrder[0]);
  });

  test('calls leak no buffer', async () => {
    const live = new Set();
    const {createBuffer} = GPUDevice.prototype;
    const {destroy} = GPUBuffer.prototype;
    vi.spyOn(GPUDevice.prototype, 'createBuffer').mockImplementation(function (descriptor) {
      const buffer = createBuffer.call(this, descriptor);
      live.add(buffer);
      return buffer;
    });
    vi.spyOn(GPUBuffer.prototype, 'destroy').mockImplementation(function () {
      live.delete(this);
      destroy.call(this);
    });
    const counts = new Set();
    // A new seed is a new graph.
    for (const seed of [1, 1, 2, 3, 3]) {
      await run(box(), {...FAST, seed});
      counts.add(live.size);
    }
    vi.restoreAllMocks();
    expect([...counts]).toEqual([live.size]);
    expect(live.size).toBeGreaterThan(0);
  });

  test('bad input is refused with its cause', async () => {
    const {positions, indices} = toTypedMesh(box());
    const refuse = (mesh, options, cause) =>
      expect(decompose(context.device, {positions, indices, ...mesh}, options)).rejects.toThrow(
        cause
      );
    await refuse({indices: indices.subarray(1)}, {}, /35 corners/);
    await refuse({indices: indices.with(4, 8)}, {}, /Triangle 1 uses vertex 8/);
    await refuse({indices: [...indices]}, {}, /Uint32Array/);
    await refuse({indices: new Uint32Array(12_000_003)}, {}, /limit is 4000000/);
    await refuse(
      {indices: new Uint32Array(6_000_000).map((_, i) => i % 8)},
      {},
      /too large for this device/
    );
    await refuse({positions: positions.with(7, Number.NaN)}, {}, /Vertex 2 is not finite/);
    await refuse({positions: positions.with(0, Infinity)}, {}, /Vertex 0 is not finite: Infinity/);
    await refuse({positions: positions.with(23, -Infinity)}, {}, /Vertex 7 is not finite: -Inf/);
    await refuse(
      {indices: indices.with(35, 2 ** 32 - 1)},
      {},
      /Triangle 11 uses vertex 4294967295/
    );
    await refuse({positions: positions.map(() => 3)}, {}, /one point/);
    await refuse({}, {tolerance: 1e-5}, /tolerance is 0.00001.* at least 0.0001/);
    await refuse({}, {tolerance: 1, threshold: 1}, /not both/);
    await refuse({}, {treshold: 0.1}, /treshold is not an option/);
    for (const name of [
      'threshold',
      'tolerance',
      'effort',
      'maxHulls',
      'maxVertices',
      'sheetThickness',
      'cutPlanes',
      'movePlanes'
    ]) {
      for (const value of [0, -1, Number.NaN, 1e99, 'many']) {
        await refuse(
          {},
          {[name]: value},
          new RegExp(`^${name} .* not ${String(value).slice(0, 2)}`)
        );
      }
    }
  });

  test('a lost device rejects', async () => {
    const device = await createNodeDevice({onError: () => true});
    device.destroy();
    await expect(decompose(device, toTypedMesh(box()))).rejects.toThrow(/device (was lost|loss)/);
  });
});
