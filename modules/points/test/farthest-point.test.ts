import {describe, expect, test} from 'vitest';
import {
  CLOUD_KINDS,
  createCloud,
  getDistanceSquared,
  getMortonOrder,
  isFinitePoint,
  packClouds,
  toRows
} from '../../../test/oracles/points-clouds.js';
import {getCentralPoint, replayAnchors} from '../../../test/oracles/points-sampling.js';
import {describeOnDevices, useDevice} from '../../../test/support/devices.js';
import {Harness, SENTINEL} from '../../../test/support/harness.js';
import {
  FarthestPointResult,
  farthestPointSample,
  GPUFarthestPointSampling
} from '../src/farthest-point/index.js';
import {GPUPointBVH, NO_POINT, PointCloudStatus} from '../src/point-bvh/index.js';

const isClose = (a, b) => a === b || Math.abs(a - b) <= 1e-6 * b;

/** Checks everything that follows from one cloud's anchors, and returns their replay. */
function expectCloud(output, cloud, {item = 0, offset = 0, count, dimension = 3}) {
  const points = toRows(cloud, dimension);
  const finite = points.filter(isFinitePoint).length;
  const total = Math.min(count, finite);
  const perAnchor = (name, width = 1) => [
    ...output[name].subarray(item * count * width, (item + 1) * count * width)
  ];
  const pad = (values, filler, width = 1) => [
    ...values,
    ...Array((count - total) * width).fill(filler)
  ];
  const anchors = perAnchor('indices').slice(0, total);
  expect(new Set(anchors.filter(index => isFinitePoint(points[index]))).size).toBe(total);
  expect(perAnchor('indices')).toEqual(pad(anchors, NO_POINT));
  const positions = anchors.flatMap(index => points[index]);
  expect(perAnchor('anchorPositions', dimension)).toEqual(pad(positions, Number.NaN, dimension));
  const order = getMortonOrder(points).map(index => anchors.indexOf(index));
  expect(perAnchor('coarseOrder')).toEqual(
    pad(
      order.filter(anchor => anchor >= 0),
      NO_POINT
    )
  );

  const replay = replayAnchors(points, anchors);
  const [counts, radii] = [0, 0].map(() => Array(count).fill(0));
  const wrong = points.filter((point, index) => {
    const anchor = output.nearestAnchors[offset + index];
    const squared = output.distancesSquared[offset + index];
    if (!isFinitePoint(point)) return anchor !== NO_POINT || squared !== Infinity;
    counts[anchor]++;
    radii[anchor] = Math.max(radii[anchor], Math.sqrt(squared));
    const claimed = getDistanceSquared(point, points[anchors[anchor]]);
    return ![squared, claimed].every(value => isClose(value, replay.distances[index]));
  });
  expect(wrong).toEqual([]);
  expect(perAnchor('anchorCounts')).toEqual(counts);
  expect(counts.slice(0, total)).not.toContain(0);
  expect(perAnchor('anchorRadii').filter((radius, row) => !isClose(radius, radii[row]))).toEqual(
    []
  );
  expect(output.results[item]).toEqual({
    status:
      (finite < points.length ? PointCloudStatus.nonFinite : 0) |
      (finite < count ? PointCloudStatus.tooFewPoints : 0),
    nonFiniteCount: points.length - finite,
    anchorCount: total,
    coveringRadius: Math.max(...perAnchor('anchorRadii'))
  });
  return {...replay, anchors, points};
}

/** Rounding may swap two points that are almost equally far; exact ties go to the lower index. */
function expectExact({steps, anchors}) {
  const wrong = steps.filter(
    ({farthest, most, taken}, step) =>
      step > 0 && anchors[step] !== farthest && (taken === most || !isClose(taken, most))
  );
  expect(wrong).toEqual([]);
}

async function sample(device, {points, offsets}, settings, {dimension = 3, live = undefined} = {}) {
  const harness = new Harness(device);
  const [rows, clouds] = [points.length / dimension, offsets.length - 1];
  const bvh = new GPUPointBVH({
    points: harness.input(`float32x${dimension}`, points),
    offsets: harness.input('uint32', offsets),
    count: harness.input('uint32', [live ?? clouds]),
    tree: harness.output('uint32', GPUPointBVH.getTreeLength(rows, clouds))
  });
  const anchors = clouds * settings.sampleCount;
  const views = {
    indices: harness.output('uint32', anchors),
    nearestAnchors: harness.output('uint32', rows),
    distancesSquared: harness.output('float32', rows),
    anchorPositions: harness.output(`float32x${dimension}`, anchors),
    anchorCounts: harness.output('uint32', anchors),
    anchorRadii: harness.output('float32', anchors),
    coarseOrder: harness.output('uint32', anchors),
    results: harness.output(FarthestPointResult, clouds)
  };
  bvh.addToGraph(harness.graph);
  new GPUFarthestPointSampling({...views, ...settings, bvh}).addToGraph(harness.graph);
  harness.run();
  const output = {};
  for (const [name, view] of Object.entries(views)) output[name] = await harness.read(view);
  harness.destroy();
  return output;
}

describeOnDevices('GPUFarthestPointSampling', context => {
  test.each([2, 3])('samples a ragged batch in %iD in every mode', async dimension => {
    const sizes = [1500, 700, 300, 333, 257, 0, 1, 20, 5];
    const clouds = sizes.map((size, item) => createCloud(CLOUD_KINDS[item % 5], size, dimension));
    clouds[0].set([Number.NaN, 0, 0, 0, Infinity]);
    clouds[8].fill(Number.NaN);
    const batch = packClouds(clouds, dimension);
    const outputs = {};
    for (const mode of ['exact', 'full-scan', 'approximate']) {
      const settings = {sampleCount: 60, seed: -1, mode, anchorsPerRound: 12};
      outputs[mode] = await sample(context.device, batch, settings, {dimension});
      if (mode === 'full-scan') continue;
      clouds.forEach((cloud, item) => {
        const place = {item, offset: batch.offsets[item], count: 60, dimension};
        const replay = expectCloud(outputs[mode], cloud, place);
        expect(replay.anchors[0] ?? -1).toBe(getCentralPoint(replay.points));
        if (mode === 'exact') expectExact(replay);
        // An anchor's round began at most 11 anchors earlier.
        const getShare = step => 0.95 * (0.3 + 0.7 * Math.sqrt(Math.max(0, step - 11) / 60));
        const isClose = ({most, taken}, step) => taken < getShare(step) ** 2 * most;
        expect(replay.steps.filter(isClose)).toEqual([]);
      });
    }
    expect(outputs['full-scan']).toEqual(outputs.exact);
    expect(outputs.approximate.indices).not.toEqual(outputs.exact.indices);
  });

  test('reports a bad seed or range, and leaves clouds past the count alone', async () => {
    const points = [0, 0, 1, 0, 3, 0, Number.NaN, 0, 0, 0, 1, 1, 5, 5, 2, 2];
    const batch = {points, offsets: [0, 4, 99, 4, 7, 8]};
    const output = await sample(
      context.device,
      batch,
      {sampleCount: 2, seed: 3},
      {dimension: 2, live: 4}
    );
    expect([...output.indices]).toEqual([
      1,
      2,
      ...Array(4).fill(NO_POINT),
      1,
      2,
      SENTINEL,
      SENTINEL
    ]);
    const {invalidSeed, nonFinite, invalidRange, tooFewPoints} = PointCloudStatus;
    const empty = invalidRange | tooFewPoints;
    const statuses = output.results.map(({status}) => status);
    expect(statuses).toEqual([invalidSeed | nonFinite, empty, empty, invalidSeed, SENTINEL]);
    expect(output.nearestAnchors[7]).toBe(SENTINEL);
  });
});

describe('farthestPointSample', () => {
  const context = useDevice();
  const wideContext = useDevice({lanes: 256, wideLanes: 1024, limits: 'max'});

  test.each(['uniform', 'clustered'])('gives one sequence for a large %s cloud', async kind => {
    const points = createCloud(kind, 40_000);
    const input = {points, count: 1500, seed: 17};
    const exact = await farthestPointSample(context.device, input);
    const few = {...input, count: 40};
    const scanned = await farthestPointSample(context.device, {...few, mode: 'full-scan'});
    expect(scanned.indices[0]).toBe(17);
    expect(scanned.indices).toEqual(exact.indices.subarray(0, 40));
    const last = exact.indices.subarray(0, 120);
    expectExact({...replayAnchors(toRows(points, 3), [...last]), anchors: last});

    const rough = await farthestPointSample(context.device, {...input, mode: 'approximate'});
    expect(new Set(rough.indices).size).toBe(1500);
    expect(rough.results[0].coveringRadius).toBeLessThan(1.1 * exact.results[0].coveringRadius);
  });

  test('gives that sequence with a lane for each bucket', async () => {
    const input = {points: createCloud('clustered', 40_000), count: 100};
    const [narrow, wide] = await Promise.all(
      [context, wideContext].map(({device}) => farthestPointSample(device, input))
    );
    expect(wide.indices).toEqual(narrow.indices);
    expect(wide.nearestAnchors).toEqual(narrow.nearestAnchors);
  });

  test('approximates well where clusters have sparse tails', async () => {
    const uniform = createCloud('uniform', 40_000);
    const points = uniform.map(
      (value, word) => uniform[word % 96] + Math.atanh(0.9999 * value) / 50
    );
    const radii = [];
    for (const mode of ['exact', 'approximate']) {
      const {results} = await farthestPointSample(context.device, {points, count: 2000, mode});
      radii.push(results[0].coveringRadius);
    }
    expect(radii[1]).toBeLessThan(1.1 * radii[0]);
  });

  test('can take every point, over several dispatches', async () => {
    const points = createCloud('uniform', 17_000, 2);
    const {indices, results} = await farthestPointSample(context.device, {
      points,
      dimension: 2,
      count: 17_000
    });
    expect(indices.toSorted()).toEqual(Uint32Array.from(indices.keys()));
    expect(results[0].coveringRadius).toBe(0);
  });

  test('returns every output for a fixed-size batch', async () => {
    const clouds = Array.from({length: 20}, (_, seed) => createCloud('uniform', 50, 3, seed));
    const {points} = packClouds(clouds);
    const output = await farthestPointSample(context.device, {points, batchSize: 20, count: 7});
    clouds.forEach((cloud, item) => {
      expectExact(expectCloud(output, cloud, {item, offset: 50 * item, count: 7}));
      expect(output.indices[7 * item]).toBe(0);
    });
  });

  test.each([
    [{count: 5}, 'count must be an integer from 1 to 4, not 5'],
    [{count: 0}, 'not 0'],
    [{seed: 4}, 'seed must be an integer from -1 to 3, not 4'],
    [{seed: -2}, 'not -2'],
    [{mode: 'fast'}, 'not fast'],
    [{alpha: 2}, 'not 2'],
    [{candidates: 513}, 'not 513'],
    [{anchorsPerRound: 0}, 'not 0'],
    [{points: new Float32Array()}, 'there are no points']
  ])('refuses %o', async (changes, message) => {
    const input = {points: new Float32Array(12), count: 2, ...changes};
    await expect(farthestPointSample(context.device, input)).rejects.toThrow(message);
  });
});
