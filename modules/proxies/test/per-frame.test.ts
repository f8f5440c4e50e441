import {GPUCommandGraph} from '@luma.gl/gpgpu/gpu-core';
import {afterEach, describe, expect, test, vi} from 'vitest';
import {expectCover} from '../../../test/oracles/decomposition.js';
import {castRay} from '../../../test/oracles/proxies.js';
import {useDevice} from '../../../test/support/devices.js';
import {Harness} from '../../../test/support/harness.js';
import {ELL, pack, rotate, torus, unpack} from '../../../test/support/shapes.js';
import {
  DecompositionHull,
  DecompositionResult,
  DecompositionStatus,
  DecompositionSummary,
  GPUConvexDecomposition
} from '../../decomposition/src/index.js';
import {addPass, createBufferView, defineProgram} from '../../kernel/src/index.js';
import {GPUSegmentedBVH, MassProperties} from '../../primitives/src/index.js';
import {
  GPUHullBounds,
  GPUHullDraw,
  GPUHullPublish,
  GPUHullQuery,
  HullHit,
  HullHitStatus,
  HullRay,
  shareBufferView
} from '../src/index.js';

const {nonFinite, invalidRange, outOfMemory} = DecompositionStatus;
const HULLS = 32;
const ROOM = {vertices: 2600, triangles: 5200};
const RING = rotate(torus(1, 0.3, 12, 6), [0.2, 0.4, 0]);
const MESHES = {
  ring: RING,
  ell: ELL,
  nan: {...RING, positions: RING.positions.with(40, Number.NaN)},
  infinite: {...ELL, positions: ELL.positions.with(2, Infinity)},
  overWork: torus(1, 0.3, 64, 40),
  overViews: torus(1, 0.3, 64, 48)
};
const RAYS = Array.from({length: 144}, (_, i) => ({
  origin: [0.29 * (i % 12) - 1.41, 0.29 * Math.floor(i / 12) - 1.37, 5],
  direction: [0, 0, -1],
  maxDistance: Infinity
}));

/** Stands in for a mesher: it writes a mesh as far as it fits, and then its true size. */
const MESHER = defineProgram({
  name: 'mesher',
  views: {
    ...{allPositions: 'float32x3', allTriangles: 'uint32x3', allMeshes: 'uint32x4'},
    ...{choice: 'uint32', positions: 'float32x3', triangles: 'uint32x3', meshes: 'uint32x4'}
  },
  source: /* wgsl */ `
fn mesh(group: u32) {
  let row = allMeshes_get(choice_get(0u));
  for (var i = gridStart(group); i < min(row.w, triangles_length()); i += gridStride()) {
    if (i < min(row.y, positions_length())) { positions_set(i, allPositions_get(row.x + i)); }
    triangles_set(i, allTriangles_get(row.z + i));
  }
  if (gridStart(group) == 0u) { meshes_set(0u, vec4u(0u, row.y, 0u, row.w)); }
}`
});

const OUTPUTS = {
  outputPositions: ['float32x3', 2000],
  outputTriangles: ['uint32x3', 4000],
  outputPlanes: ['float32x4', 4000],
  hulls: [DecompositionHull, HULLS],
  hullMasses: [MassProperties, HULLS],
  results: [DecompositionResult, 1],
  summary: [DecompositionSummary, 1]
};

const mapValues = (object, map) =>
  Object.fromEntries(Object.entries(object).map(([name, value]) => [name, map(value, name)]));

/** A mesher and a decomposition. `choose` names the mesh that the mesher writes when it next runs. */
function addDecomposition(harness) {
  const all = pack(Object.values(MESHES));
  const choice = harness.input('uint32', [0]);
  const mesh = {
    positions: harness.output('float32x3', ROOM.vertices),
    triangles: harness.output('uint32x3', ROOM.triangles),
    meshes: harness.output('uint32x4', 1)
  };
  addPass(harness.graph, {
    id: 'mesher',
    operation: 'Mesher',
    program: MESHER,
    views: {
      ...{...mesh, choice},
      allPositions: harness.input('float32x3', all.positions),
      allTriangles: harness.input('uint32x3', all.indices),
      allMeshes: harness.input('uint32x4', all.rows)
    },
    steps: ['mesh']
  });
  const outputs = mapValues(OUTPUTS, ([type, rows]) => harness.output(type, rows));
  const settings = {effort: 'fast', threshold: 0.1, rounds: 5, mergeRounds: 2, workCapacity: 5000};
  new GPUConvexDecomposition({...mesh, ...outputs, ...settings}).addToGraph(harness.graph);
  return {outputs, choose: name => harness.write(choice, [Object.keys(MESHES).indexOf(name)])};
}

/** Casts the rays at a decomposition's outputs, and packs them for drawing. */
function addConsumers(harness, outputs) {
  const placed = {
    positions: outputs.outputPositions,
    triangles: outputs.outputTriangles,
    hulls: outputs.hulls,
    hullCount: outputs.summary
  };
  const boxes = mapValues({minima: 0, maxima: 0}, () => harness.output('float32x3', HULLS));
  const tree = {
    ...mapValues({nodeMinima: 0, nodeMaxima: 0}, () => harness.output('float32x3', 2 * HULLS - 1)),
    leafIds: harness.output('uint32', HULLS)
  };
  const offsets = {sourceOffset: 0, nodeOffset: 0, leafOffset: 0, metadataOffset: 0};
  const segments = [{...offsets, sourceCount: HULLS, leafCapacity: HULLS}];
  const rays = harness.input(HullRay, RAYS);
  const hits = harness.output(HullHit, RAYS.length);
  const command = harness.output('uint32', 5);
  for (const operation of [
    new GPUHullBounds({...placed, ...boxes}),
    new GPUSegmentedBVH({...boxes, ...tree, segments}),
    new GPUHullQuery({...placed, ...tree, planes: outputs.outputPlanes, rays, hits}),
    new GPUHullDraw({...placed, command, outputTriangles: harness.output('uint32x3', 4000)})
  ]) {
    operation.addToGraph(harness.graph);
  }

  /** Checks that the last frame queried and drew exactly these hulls. */
  return async hulls => {
    const [indexCount] = await harness.read(command);
    expect(indexCount).toBe(hulls.reduce((sum, hull) => sum + hull.indices.length, 0));
    const found = await harness.read(hits);
    RAYS.forEach(({origin, direction}, i) => {
      const expected = Math.min(...hulls.map(hull => castRay(hull, origin, direction).distance));
      const isMiss = found[i].status === HullHitStatus.miss;
      expect(isMiss ? Infinity : found[i].distance).toBeCloseTo(expected, 3);
    });
    expect(found.filter(hit => hit.status === HullHitStatus.hit).length > 10).toBe(
      hulls.length > 0
    );
  };
}

/** The live part of a decomposition's outputs. `read` takes an output's name. */
async function readResult(read) {
  const [[summary], [{status}]] = [await read('summary'), await read('results')];
  const table = (await read('hulls')).slice(0, summary.hullCount);
  const packed = {
    positions: await read('outputPositions'),
    indices: await read('outputTriangles'),
    rows: table.flatMap(row => Object.values(row).slice(0, 4))
  };
  const planes = (await read('outputPlanes')).slice(0, 4 * summary.triangleCount);
  const hulls = table.map((row, i) => ({...row, ...unpack(packed, i)}));
  return {finished: summary.finished, status, hulls, planes};
}

function watchCreation() {
  const names = ['Buffer', 'ShaderModule', 'ComputePipeline', 'BindGroup'];
  const spies = names.map(name => vi.spyOn(GPUDevice.prototype, `create${name}`));
  spies.push(vi.spyOn(GPUBuffer.prototype, 'mapAsync'));
  return function countCalls(action) {
    for (const spy of spies) spy.mockClear();
    action();
    return spies.reduce((sum, spy) => sum + spy.mock.calls.length, 0);
  };
}

describe('a decomposition every frame', () => {
  const context = useDevice();
  afterEach(() => vi.restoreAllMocks());

  test('follows a GPU-written mesh, creates nothing, and recovers from bad frames', async () => {
    const harness = new Harness(context.device);
    const {outputs, choose} = addDecomposition(harness);
    const expectUsed = addConsumers(harness, outputs);
    const countCalls = watchCreation();
    expect(countCalls(() => harness.run(1))).toBeGreaterThan(100);

    async function showFrame(name) {
      choose(name);
      expect(countCalls(() => harness.run(1))).toBe(0);
      const result = await readResult(output => harness.read(outputs[output]));
      expect(result.finished).toBe(1);
      await expectUsed(result.hulls);
      return result;
    }
    const good = {ring: await showFrame('ring'), ell: await showFrame('ell')};
    for (const [name, {status, hulls}] of Object.entries(good)) {
      expect(status).toBe(0);
      expectCover(MESHES[name], hulls, 0.1);
    }
    expect(good.ring.hulls.length).toBeGreaterThan(good.ell.hulls.length);

    for (const [name, expected, hullCount, next] of [
      ['nan', nonFinite, 0, 'ring'],
      ['infinite', nonFinite, 0, 'ell'],
      ['overViews', invalidRange, 0, 'ring'],
      ['overWork', outOfMemory, 1, 'ell']
    ]) {
      const {status, hulls} = await showFrame(name);
      expect([name, status, hulls.length]).toEqual([name, expected, hullCount]);
      expect(await showFrame(next)).toEqual(good[next]);
    }
    harness.destroy();
  });

  test('spread over frames, leaves the last good result whole in every one', async () => {
    const {device} = context;
    const slow = new Harness(device);
    const {outputs: back, choose} = addDecomposition(slow);
    const front = mapValues(OUTPUTS, ([type, rows], name) =>
      createBufferView(slow.graph, name, type, rows)
    );
    const version = slow.input('uint32', [0]);
    new GPUHullPublish({
      ...{back, version, reject: nonFinite},
      front: mapValues(front, ({view}) => view)
    }).addToGraph(slow.graph);
    const frame = new Harness(device);
    const shared = mapValues(front, view => shareBufferView(frame.graph, view).view);
    const expectUsed = addConsumers(frame, shared);

    const readBack = () => readResult(name => slow.read(back[name]));
    const readFront = () =>
      readResult(async name => {
        const {buffer} = (await front[name].buffer.readAsync()).slice();
        const [type] = OUTPUTS[name];
        const array = new (`${type}`.startsWith('float') ? Float32Array : Uint32Array)(buffer);
        return type.decode?.(array) ?? array;
      });
    let last = {};
    const unspread = {};
    frame.run(1);
    await expectUsed([]);
    for (const name of ['ring', 'ell']) {
      choose(name);
      slow.run(1);
      last = unspread[name] = await readBack();
      expect(await readFront()).toEqual(last);
    }

    const countCalls = watchCreation();
    for (const [name, maximumNodeCount, versionAfter] of [
      ['ring', 1, 3],
      ['nan', 25, 3],
      ['ell', 25, 4]
    ]) {
      choose(name);
      const execution = slow.compiled.createExecution({
        maximumInvocationCount: Number.MAX_SAFE_INTEGER,
        maximumNodeCount
      });
      let unfinishedFrames = 0;
      while (!execution.completed) {
        const encoder = device.createCommandEncoder();
        const encode = () => execution.encodeNext(encoder, {parameters: undefined});
        expect(countCalls(encode)).toBe(0);
        device.submit(encoder.finish());
        // The world moves on, but the mesher runs only in the first step.
        choose('infinite');
        if (execution.completed) last = unspread[name] ?? last;
        expect(await readFront()).toEqual(last);
        unfinishedFrames += 1 - (await slow.read(back.summary))[0].finished;
        if (maximumNodeCount === 1 && !execution.completed) continue;
        frame.run(1);
        await expectUsed(last.hulls);
      }
      expect(unfinishedFrames).toBeGreaterThan(2);
      expect([...(await slow.read(version))]).toEqual([versionAfter]);
    }
  });

  test('shares a view that is only part of its buffer', () => {
    const [first, second] = [0, 1].map(() => new GPUCommandGraph(context.device));
    const {buffer, view: whole} = createBufferView(first, 'words', 'uint32', 100);
    const shape = {format: 'float32x2', length: 5, byteOffset: 24, byteStride: 12};
    const {view} = shareBufferView(second, {
      buffer,
      view: first.createDataView(whole.buffer, shape)
    });
    expect(view).toMatchObject(shape);
    expect(view.buffer.graph).toBe(second);
  });
});
