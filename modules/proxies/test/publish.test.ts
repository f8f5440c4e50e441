import {expect, test} from 'vitest';
import {describeOnDevices} from '../../../test/support/devices.js';
import {Harness, SENTINEL} from '../../../test/support/harness.js';
import {
  BoundPoint,
  DecompositionHull,
  DecompositionResult,
  DecompositionStatus,
  DecompositionSummary,
  HullBinding,
  RepairResult
} from '../../decomposition/src/index.js';
import {getRowWords} from '../../kernel/src/index.js';
import {MassProperties} from '../../primitives/src/index.js';
import {GPUHullPublish} from '../src/index.js';

const TOTALS = {hullCount: 290, vertexCount: 1700, triangleCount: 2500, finished: 1};

/** Row type, rows and live rows. */
const SHAPES = {
  outputPositions: ['float32x3', 2000, TOTALS.vertexCount],
  outputTriangles: ['uint32x3', 3000, TOTALS.triangleCount],
  outputPlanes: ['float32x4', 3000, TOTALS.triangleCount],
  hulls: [DecompositionHull, 300, TOTALS.hullCount],
  hullMasses: [MassProperties, 300, TOTALS.hullCount],
  bindings: [HullBinding, 300, TOTALS.hullCount],
  boundPoints: [BoundPoint, 900, 2 * (TOTALS.hullCount - 1)],
  results: [DecompositionResult, 280, 270],
  solidMasses: [MassProperties, 280, 270],
  repairs: [RepairResult, 280, 270],
  summary: [DecompositionSummary, 1, 1],
  neededBoundPoints: ['uint32', 1, 1]
};

function createViews(harness, names) {
  return Object.fromEntries(
    names.map(name => [name, harness.output(SHAPES[name][0], SHAPES[name][1])])
  );
}

/** Back views in which no two words are equal, but for those that the operation interprets. */
function createScene(device, names, props = {}) {
  const harness = new Harness(device);
  const back = createViews(harness, Object.keys(SHAPES));
  let next = 0;
  for (const [name, [type, rows]] of Object.entries(SHAPES)) {
    const words = Uint32Array.from({length: rows * getRowWords(type)}, () => next++);
    const floats = () => new Float32Array(words.buffer);
    const data = type.decode?.(words) ?? (type.startsWith('float') ? floats() : words);
    harness.write(back[name], data);
  }
  // The last live hull has no points.
  const points = i => (i === TOTALS.hullCount - 1 ? {} : {pointOffset: 2 * i, pointCount: 2});
  harness.write(
    back.bindings,
    Array.from({length: 300}, (_, i) => points(i))
  );
  const front = createViews(harness, names);
  const version = harness.input('uint32', [0]);
  const count = harness.input('uint32', [270]);
  new GPUHullPublish({back: {...back, count}, front, version, ...props}).addToGraph(harness.graph);

  async function readWords(views, name) {
    const data = await harness.read(views[name]);
    return [...(SHAPES[name][0].encode?.(data) ?? new Uint32Array(data.buffer))];
  }

  /** Runs once, and checks that the front views hold all the live rows, or were never written. */
  async function expectRun(isPublished, totals, statuses = {}) {
    harness.write(back.summary, [totals]);
    harness.write(
      back.results,
      Array.from({length: 280}, (_, i) => ({hullOffset: i, status: statuses[i]}))
    );
    harness.run(1);
    for (const name of names) {
      const end = isPublished ? SHAPES[name][2] * getRowWords(SHAPES[name][0]) : 0;
      const expected = (await readWords(back, name)).fill(SENTINEL, end);
      expect(await readWords(front, name), name).toEqual(expected);
    }
    expect([...(await harness.read(version))]).toEqual([Number(isPublished)]);
  }
  return {harness, back, front, expectRun};
}

describeOnDevices('GPUHullPublish', context => {
  test('copies nothing, or else the live rows of every output', async () => {
    const {nonFinite, empty, capped} = DecompositionStatus;
    const {expectRun} = createScene(context.device, Object.keys(SHAPES), {
      reject: nonFinite | empty
    });
    await expectRun(false, {...TOTALS, finished: 0});
    await expectRun(false, TOTALS, {269: nonFinite | capped});
    await expectRun(true, TOTALS, {3: capped, 270: nonFinite});
  });

  test('copies only the outputs that it is given, whatever the status', async () => {
    const {expectRun} = createScene(context.device, ['hulls', 'summary']);
    await expectRun(true, TOTALS, {0: DecompositionStatus.nonFinite});
  });

  test('refuses views that could not hold a whole result', () => {
    const {harness, back, front} = createScene(context.device, ['hulls', 'boundPoints']);
    const create = props => () => new GPUHullPublish({back, front, ...props});
    const short = harness.output(DecompositionHull, 299);
    expect(create({front: {hulls: short}})).toThrow('front.hulls needs at least 300 rows');
    expect(create({front: {hulls: back.hulls}})).toThrow('front.hulls must not overlap back.hulls');
    expect(create({front: {positions: short}})).toThrow('front.positions is not an output');
    expect(create({front: {}})).toThrow('front needs at least one view');
    expect(create({back: {...back, hulls: undefined}})).toThrow('back needs hulls');
    expect(create({back: {...back, bindings: undefined}})).toThrow('back needs bindings');
    expect(create({reject: -1})).toThrow(/reject .* not -1/);
  });
});
