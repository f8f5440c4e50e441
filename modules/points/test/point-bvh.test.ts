import {describe, expect, test} from 'vitest';
import {
  CLOUD_KINDS,
  createCloud,
  getMortonOrder,
  isFinitePoint,
  packClouds,
  toRows
} from '../../../test/oracles/points-clouds.js';
import {describeOnWideDevices, useDevice} from '../../../test/support/devices.js';
import {Harness, SENTINEL} from '../../../test/support/harness.js';
import {GPUPointBVH, PointCloudResult, PointCloudStatus} from '../src/point-bvh/index.js';

const FLOAT_MAX = Math.fround(3.402823466e38);

function createProps(harness, points, offsets, dimension = 3) {
  const [size, clouds] = [points.length / dimension, offsets.length - 1];
  return {
    points: harness.input(`float32x${dimension}`, points),
    offsets: harness.input('uint32', offsets),
    tree: harness.output('uint32', GPUPointBVH.getTreeLength(size, clouds)),
    sortedIndices: harness.output('uint32', size),
    results: harness.output(PointCloudResult, clouds)
  };
}

/** The boxes of all real nodes, level by level from the root, over points in tree order. */
function getBoxes(rows) {
  const boxes = [];
  for (let span = 8; rows.length > 0; span *= 2) {
    const level = Array.from({length: Math.ceil(rows.length / span)}, (_, node) => {
      const points = rows.slice(node * span, (node + 1) * span).filter(isFinitePoint);
      const axes = [0, 1, 2].map(axis => points.map(point => (point[axis] ?? 0) + 0));
      const lows = axes.map(values => Math.min(FLOAT_MAX, ...values));
      return [...lows, ...axes.map(values => Math.max(-FLOAT_MAX, ...values))];
    });
    boxes.unshift(...level.flat());
    if (level.length === 1) break;
  }
  return boxes;
}

/** Reads the buffer as its docs page describes it. */
async function expectTrees(harness, props, clouds, orders, dimension) {
  const words = await harness.read(props.tree);
  const floats = new Float32Array(words.buffer);
  const sortedIndices = await harness.read(props.sortedIndices);
  const results = await harness.read(props.results);
  const nodesStart = 3 + 5 * clouds.length + 4 * props.points.length;
  let [offset, nodeWord] = [0, 0];
  clouds.forEach((cloud, index) => {
    const rows = toRows(cloud, dimension);
    expect([...sortedIndices.subarray(offset, offset + rows.length)]).toEqual(orders[index]);
    expect([...words.subarray(3 + 5 * index, 6 + 5 * index)]).toEqual([
      offset,
      rows.length,
      nodeWord / 6
    ]);
    const boxes = getBoxes(orders[index].map(point => rows[point]));
    const start = nodesStart + nodeWord;
    expect([...floats.subarray(start, start + boxes.length)]).toEqual(boxes);
    const nonFiniteCount = rows.filter(point => !isFinitePoint(point)).length;
    const status = nonFiniteCount ? PointCloudStatus.nonFinite : 0;
    expect(results[index]).toEqual({status, nonFiniteCount});
    offset += rows.length;
    nodeWord += boxes.length;
  });
}

describeOnWideDevices('GPUPointBVH', context => {
  test.each([2, 3])('builds a ragged batch in %iD, and refits it', async dimension => {
    const sizes = [0, 1, 2, 7, 8, 9, 0, 0, 33, 65, 257, 2500, 300, 0];
    const clouds = [
      ...sizes.map((size, index) => createCloud(CLOUD_KINDS[index % 5], size, dimension, index)),
      ...Array.from({length: 270}, (_, index) =>
        createCloud('uniform', index % 3, dimension, index)
      )
    ];
    clouds[10].set([Number.NaN, -0, 1, Infinity, 3e38, -3e38, 0, -Infinity], 6);
    clouds[3].fill(Number.NaN);
    const orders = clouds.map(cloud => getMortonOrder(toRows(cloud, dimension)));
    const {points, offsets} = packClouds(clouds, dimension);
    const harness = new Harness(context.device);
    const props = createProps(harness, points, offsets, dimension);
    new GPUPointBVH(props).addToGraph(harness.graph);

    const moved = clouds.map((cloud, index) =>
      createCloud('uniform', cloud.length / dimension, dimension, 99 + index)
    );
    moved[11][40] = Number.NaN;
    const built = {...props, tree: harness.output('uint32', props.tree.length)};
    built.results = harness.output(PointCloudResult, clouds.length);
    new GPUPointBVH({...built, id: 'build'}).addToGraph(harness.graph);
    const movedPoints = harness.input(props.points.format, packClouds(moved, dimension).points);
    new GPUPointBVH({...built, id: 'refit', points: movedPoints, refit: true}).addToGraph(
      harness.graph
    );
    harness.run();
    await expectTrees(harness, props, clouds, orders, dimension);
    await expectTrees(harness, built, moved, orders, dimension);
    expect(await harness.read(props.points)).toEqual(points);
    harness.destroy();
  });

  // A software driver's tiles hold 256 points, and a GPU's 2,048.
  test.each([256, 257, 1100, 2049, 9000])('builds one cloud of %i points', async size => {
    const cloud = createCloud(CLOUD_KINDS[size % 5], size);
    cloud.fill(Number.NaN, 30, 600);
    const harness = new Harness(context.device);
    const props = {...createProps(harness, cloud, [0, size]), offsets: undefined};
    new GPUPointBVH(props).addToGraph(harness.graph);
    harness.run();
    await expectTrees(harness, props, [cloud], [getMortonOrder(toRows(cloud, 3))], 3);
    harness.destroy();
  });

  test('orders points of every magnitude, and those that differ past their keys', async () => {
    const scales = createCloud('uniform', 400, 3, 2);
    const clouds = [
      // Each coordinate has its own exponent, from the subnormal to the largest.
      (value, word) => value * 2 ** (138 * scales[word] - 11),
      // Each point has.
      (value, word) => value * 2 ** (138 * scales[word - (word % 3)] - 11),
      value => value * 2 ** -125,
      (value, word) => (word % 3 === 1 ? -7e5 : value / 100)
    ].map(shape => createCloud('uniform', 400).map(shape));
    const {points, offsets} = packClouds(clouds);
    const harness = new Harness(context.device);
    const props = {...createProps(harness, points, offsets), offsets: undefined, batchSize: 4};
    new GPUPointBVH({...props, count: harness.input('uint32', [4])}).addToGraph(harness.graph);
    harness.run();
    const orders = clouds.flatMap(cloud => getMortonOrder(toRows(cloud, 3)));
    expect([...(await harness.read(props.sortedIndices))]).toEqual(orders);
    harness.destroy();
  });

  // The rows of the view choose how runs are merged. A cloud across 2^17 takes part in the last.
  test('orders a ragged batch in a view of many rows', async () => {
    const clouds = [700, 0, 2600, 5, 900].map((size, item) => createCloud(CLOUD_KINDS[item], size));
    const packed = packClouds(clouds);
    const first = 2 ** 17 - 1900;
    const points = new Float32Array(3 * first + packed.points.length);
    points.set(packed.points, 3 * first);
    const harness = new Harness(context.device);
    const offsets = packed.offsets.map(offset => first + offset);
    const props = createProps(harness, points, offsets);
    new GPUPointBVH(props).addToGraph(harness.graph);
    harness.run();
    const orders = clouds.flatMap(cloud => getMortonOrder(toRows(cloud, 3)));
    expect([...(await harness.read(props.sortedIndices)).subarray(first)]).toEqual(orders);
    harness.destroy();
  });

  test('gives bad offsets a status, and leaves other rows alone', async () => {
    const points = createCloud('uniform', 400);
    const harness = new Harness(context.device);
    const props = createProps(harness, points, [5, 100, 9999, 150, 300, 200, 320, 350, 400]);
    new GPUPointBVH({...props, count: harness.input('uint32', [7])}).addToGraph(harness.graph);
    harness.run();
    const statuses = (await harness.read(props.results)).map(({status}) => status);
    expect(statuses).toEqual([0, 1, 1, 0, 1, 1, 0, SENTINEL]);
    const expected = new Uint32Array(400).fill(SENTINEL);
    for (const [start, end] of toRows([5, 100, 150, 300, 320, 350], 2)) {
      expected.set(getMortonOrder(toRows(points, 3).slice(start, end)), start);
    }
    expect(await harness.read(props.sortedIndices)).toEqual(expected);
    harness.destroy();
  });
});

describe('GPUPointBVH', () => {
  const context = useDevice();

  test('splits a fixed-size batch evenly', async () => {
    const clouds = CLOUD_KINDS.map(kind => createCloud(kind, 333));
    const {points, offsets} = packClouds(clouds);
    const harness = new Harness(context.device);
    const props = {...createProps(harness, points, offsets), offsets: undefined, batchSize: 5};
    new GPUPointBVH(props).addToGraph(harness.graph);
    harness.run();
    const orders = clouds.map(cloud => getMortonOrder(toRows(cloud, 3)));
    await expectTrees(harness, props, clouds, orders, 3);
    harness.destroy();
  });

  test('names what is wrong with its props', () => {
    const harness = new Harness(context.device);
    const props = createProps(harness, createCloud('uniform', 10), [0, 10]);
    const create = changes => () => new GPUPointBVH({...props, ...changes});
    expect(create({tree: undefined})).toThrow('needs tree');
    expect(create({tree: harness.output('uint32', 5)})).toThrow(/tree needs at least \d+ rows/);
    expect(create({points: harness.output('float32x4', 5)})).toThrow('not float32x4');
    expect(create({offsets: undefined, batchSize: 3})).toThrow('do not divide into 3');
    expect(create({offsets: undefined, batchSize: 0})).toThrow(/batchSize .* not 0/);
    expect(create({batchSize: 2})).toThrow('offsets must have 3 rows for 2 clouds, not 2');
    expect(create({sortedIndices: props.tree})).toThrow('must not overlap');
    harness.destroy();
  });
});
