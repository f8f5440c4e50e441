import {describe, expect, test} from 'vitest';
import {
  CLOUD_KINDS,
  createCloud,
  getDistanceSquared,
  packClouds,
  toRows
} from '../../../test/oracles/points-clouds.js';
import {getNeighbors} from '../../../test/oracles/points-neighbors.js';
import {useDevice} from '../../../test/support/devices.js';
import {Harness, SENTINEL} from '../../../test/support/harness.js';
import {GPUNearestNeighbors, nearestNeighbors} from '../src/nearest-neighbors/index.js';
import {GPUPointBVH, NO_POINT, PointCloudResult} from '../src/point-bvh/index.js';

/** Tied neighbours may differ from the oracle's, so each is checked by its own distance. */
function expectNeighbors(result, clouds, queryClouds, {k, dimension = 3, maxRadius = Infinity}) {
  let at = 0;
  const faults = [];
  clouds.forEach((cloud, item) => {
    const points = toRows(cloud, dimension);
    for (const query of toRows(queryClouds[item], dimension)) {
      const expected = getNeighbors(points, query, k, maxRadius);
      const indices = [...result.indices.subarray(at, at + k)];
      const distances = [...result.distancesSquared.subarray(at, at + k)];
      const right = indices.every((index, slot) => {
        if (!expected[slot]) return index === NO_POINT && distances[slot] === Infinity;
        const {squared} = expected[slot];
        return (
          indices.indexOf(index) === slot &&
          distances[slot] >= (distances[slot - 1] ?? 0) &&
          [distances[slot], getDistanceSquared(points[index] ?? [Number.NaN], query)].every(
            value => Math.abs(value - squared) <= 1e-6 * squared
          )
        );
      });
      if (!right) faults.push({item, query, indices, distances, expected});
      at += k;
    }
  });
  expect(faults.slice(0, 1)).toEqual([]);
  expect(result.indices.length).toBe(at);
}

function createSearch(harness, points, offsets, dimension = 3) {
  const size = GPUPointBVH.getTreeLength(points.length / dimension, offsets.length - 1);
  return {
    points: harness.input(`float32x${dimension}`, points),
    offsets: harness.input('uint32', offsets),
    tree: harness.output('uint32', size)
  };
}

// With more than 32 lanes, small searches give each query a workgroup.
describe.each([32, 256])('GPUNearestNeighbors with %i lanes', lanes => {
  const context = useDevice({lanes});

  test.each([
    [3, 8, true],
    [2, 5, false],
    [3, 1, true],
    [2, 64, true]
  ])('matches brute force in %iD with k = %i, sorting: %s', async (dimension, k, sortQueries) => {
    const sizes = [701, 1100, 333, 257, 515, 0, 1, 3, 70];
    const clouds = sizes.map((size, item) => createCloud(CLOUD_KINDS[item % 5], size, dimension));
    const queryClouds = sizes.map((_, item) =>
      createCloud(CLOUD_KINDS[item % 5], item === 6 ? 0 : 61, dimension, 5)
    );
    clouds[0].set([Number.NaN, 0, 0, Infinity]);
    queryClouds[0].set([1e6, 5, -Infinity, 0, 0, 0, 0]);
    const [source, asked] = [clouds, queryClouds].map(list => packClouds(list, dimension));
    const harness = new Harness(context.device);
    const bvh = new GPUPointBVH(createSearch(harness, source.points, source.offsets, dimension));
    bvh.addToGraph(harness.graph);
    const rows = (k * asked.points.length) / dimension;
    const props = {
      queries: harness.input(`float32x${dimension}`, asked.points),
      queryOffsets: harness.input('uint32', asked.offsets),
      indices: harness.output('uint32', rows),
      distancesSquared: harness.output('float32', rows),
      results: harness.output(PointCloudResult, sizes.length)
    };
    new GPUNearestNeighbors({...props, bvh, k, sortQueries}).addToGraph(harness.graph);
    harness.run();
    const result = {
      indices: await harness.read(props.indices),
      distancesSquared: await harness.read(props.distancesSquared)
    };
    expectNeighbors(result, clouds, queryClouds, {k, dimension});
    const results = await harness.read(props.results);
    expect(results.map(row => row.nonFiniteCount)).toEqual([1, 0, 0, 0, 0, 0, 0, 0, 0]);
    harness.destroy();
  });

  test('matches brute force where cells suit a cloud, and where they do not', async () => {
    const sphere = row => row.map(value => value / Math.hypot(...row));
    const shapes = [
      // On the borders of cells, on both sides of zero, with many ties.
      row => row.map(value => Math.round(6 * value) / 4),
      sphere,
      // Crowded cells among the others.
      (row, index) => (index % 4 ? row : row.map(value => 0.3 + value / 50)),
      // The outer cells are slivers.
      row => row.map(value => 1.01 * value),
      ([x, y, z]) => [40 * x, y, 1e-3 * z],
      row => row.map(value => 1e-15 * value),
      row => row.map(value => 1e17 * value),
      // Floats are as coarse as cells.
      row => row.map(value => 2 ** 23 + 6 * value),
      (row, index) => (index % 3 ? [Number.NaN, 0, 0] : row)
    ];
    const create = (size, seed, reach) =>
      shapes.map(shape =>
        Float32Array.from(
          toRows(createCloud('uniform', size, 3, seed), 3).flatMap((row, index) =>
            shape(row, index).map(value => (index % 5 ? value : reach * value))
          )
        )
      );
    const [clouds, queryClouds] = [create(1500, 1, 1), create(120, 2, 1.5)];
    const [source, asked] = [clouds, queryClouds].map(list => packClouds(list));
    const harness = new Harness(context.device);
    const bvh = new GPUPointBVH(createSearch(harness, source.points, source.offsets));
    bvh.addToGraph(harness.graph);
    const queries = harness.input('float32x3', asked.points);
    const searches = [true, false].map(sortQueries => {
      const props = {
        id: `sorts-${sortQueries}`,
        queryOffsets: harness.input('uint32', asked.offsets),
        indices: harness.output('uint32', 8 * queries.length),
        distancesSquared: harness.output('float32', 8 * queries.length),
        results: harness.output(PointCloudResult, shapes.length)
      };
      new GPUNearestNeighbors({...props, bvh, queries, k: 8, sortQueries}).addToGraph(
        harness.graph
      );
      return props;
    });
    harness.run();
    const [sorted, unsorted] = await Promise.all(
      searches.map(async ({indices, distancesSquared}) => ({
        indices: await harness.read(indices),
        distancesSquared: await harness.read(distancesSquared)
      }))
    );
    expectNeighbors(sorted, clouds, queryClouds, {k: 8});
    expect(unsorted).toEqual(sorted);
    harness.destroy();
  });

  test.each([0.03, 2])('stays exact after a refit that moves points by %f', async distance => {
    const harness = new Harness(context.device);
    const points = createCloud('uniform', 300);
    const built = createSearch(harness, points, [0, 300]);
    new GPUPointBVH(built).addToGraph(harness.graph);
    const moved = createCloud('uniform', 300, 3, 2).map(
      (step, word) => points[word] + distance * step
    );
    const bvh = new GPUPointBVH({
      ...built,
      id: 'refit',
      points: harness.input('float32x3', moved),
      refit: true
    });
    bvh.addToGraph(harness.graph);
    const [indices, distancesSquared] = ['uint32', 'float32'].map(type =>
      harness.output(type, 2400)
    );
    new GPUNearestNeighbors({bvh, k: 8, indices, distancesSquared}).addToGraph(harness.graph);
    harness.run();
    const result = {
      indices: await harness.read(indices),
      distancesSquared: await harness.read(distancesSquared)
    };
    expectNeighbors(result, [moved], [moved], {k: 8});
    harness.destroy();
  });

  test('needs no table for equal clouds', async () => {
    const [clouds, queryClouds] = [300, 50].map(size =>
      ['clustered', 'uniform', 'duplicated'].map(kind => createCloud(kind, size, 3, size))
    );
    const harness = new Harness(context.device);
    const bvh = new GPUPointBVH({
      points: harness.input('float32x3', packClouds(clouds).points),
      batchSize: 3,
      tree: harness.output('uint32', GPUPointBVH.getTreeLength(900, 3))
    });
    bvh.addToGraph(harness.graph);
    const queries = harness.input('float32x3', packClouds(queryClouds).points);
    const [indices, distances] = ['uint32', 'float32'].map(type => harness.output(type, 900));
    new GPUNearestNeighbors({bvh, queries, k: 6, indices, distancesSquared: distances}).addToGraph(
      harness.graph
    );
    harness.run();
    const result = {
      indices: await harness.read(indices),
      distancesSquared: await harness.read(distances)
    };
    expectNeighbors(result, clouds, queryClouds, {k: 6});
    harness.destroy();
  });

  test('gives bad tables a status, and leaves rows past the count alone', async () => {
    const harness = new Harness(context.device);
    const bvh = new GPUPointBVH({
      ...createSearch(harness, [0, 0, 1, 1, 2, 2, 3, 3], [0, 2, 9, 2, 3, 4], 2),
      count: harness.input('uint32', [4])
    });
    bvh.addToGraph(harness.graph);
    const props = {
      queries: harness.input('float32x2', new Array(10).fill(1)),
      queryOffsets: harness.input('uint32', [0, 1, 2, 99, 3, 5]),
      indices: harness.output('uint32', 5),
      results: harness.output(PointCloudResult, 5)
    };
    const spatial = harness.output('float32x3', 5);
    new GPUNearestNeighbors({...props, bvh, k: 1}).addToGraph(harness.graph);
    harness.run();
    expect([...(await harness.read(props.indices))]).toEqual([
      1,
      NO_POINT,
      ...Array(3).fill(SENTINEL)
    ]);
    expect((await harness.read(props.results)).map(row => row.status)).toEqual([
      0,
      1,
      1,
      1,
      SENTINEL
    ]);

    const create = changes => () => new GPUNearestNeighbors({...props, bvh, k: 1, ...changes});
    expect(create({k: 65})).toThrow('k must be an integer from 1 to 64, not 65');
    expect(create({k: 2})).toThrow('indices needs at least 10 rows');
    expect(create({maxRadius: -1})).toThrow('not -1');
    expect(create({queryOffsets: undefined})).toThrow('needs queryOffsets');
    expect(create({queries: spatial})).toThrow('not float32x3');
    expect(create({indices: bvh.props.tree})).toThrow('must not overlap tree');
    harness.destroy();
  });
});

describe('nearestNeighbors', () => {
  const context = useDevice({lanes: 256});

  test('finds each point first among its own neighbours, in a fixed-size batch', async () => {
    const clouds = ['uniform', 'collinear'].map(kind => createCloud(kind, 400));
    const {points} = packClouds(clouds);
    for (const queries of [undefined, points]) {
      const result = await nearestNeighbors(context.device, {points, queries, batchSize: 2, k: 13});
      expectNeighbors(result, clouds, clouds, {k: 13});
      expect([...Array(800).keys()].every(row => result.indices[13 * row] === row % 400)).toBe(
        true
      );
    }
  });

  test.each([
    ['uniform', 32_768, 32],
    ['duplicated', 9001, 32],
    ['clustered', 20_000, 3],
    ['uniform', 32_769, 8]
  ])('answers a few queries of a %s cloud of %i points, with k = %i', async (kind, size, k) => {
    const [points, queries] = [createCloud(kind, size), createCloud(kind, 12, 3, 2)];
    queries.set([50, -60, 70]);
    const result = await nearestNeighbors(context.device, {points, queries, k});
    expectNeighbors(result, [points], [queries], {k});
  });

  test('includes a point at exactly the radius, and none beyond', async () => {
    const [points, queries] = [40, 30].map(size => createCloud('duplicated', size, 3, size));
    for (const maxRadius of [0, 1, 1.5]) {
      const result = await nearestNeighbors(context.device, {points, queries, k: 13, maxRadius});
      expectNeighbors(result, [points], [queries], {k: 13, maxRadius});
    }
  });

  test('takes empty and non-finite input, and calls that overlap', async () => {
    const [none, some] = [new Float32Array(), Float32Array.of(1, 2, 3, Number.NaN, 0, 0)];
    const pairs = [
      [none, some],
      [some, none],
      [none, none],
      [some, some]
    ];
    const results = await Promise.all(
      pairs.map(([points, queries]) => nearestNeighbors(context.device, {points, queries, k: 13}))
    );
    pairs.forEach(([points, queries], index) => {
      expectNeighbors(results[index], [points], [queries], {k: 13});
      expect(results[index].nonFinitePoints).toBe(points.length / 6);
      expect(results[index].nonFiniteQueries).toBe(queries.length / 6);
    });
  });

  test.each([
    [{k: 0}, 'k must be an integer from 1 to 64, not 0'],
    [{k: 2.5}, 'not 2.5'],
    [{dimension: 4}, 'not 4'],
    [{points: [0, 0, 0]}, 'points must be a Float32Array, not Array'],
    [{queries: new Float32Array(4)}, 'queries must hold 3 floats a point, but has 4'],
    [{offsets: [1, 4]}, 'offsets[0] must be 0, not 1'],
    [{offsets: [0, 3, 2, 4]}, 'offsets[2] must be an integer from 3 to 4, not 2'],
    [{offsets: [0, 3]}, 'offsets must end at 4, not 3'],
    [{offsets: [0, 1, 4]}, 'queryOffsets is needed'],
    [{offsets: [0, 1, 4], queryOffsets: [0, 2]}, 'queryOffsets must have 3 entries'],
    [{batchSize: 4}, '2 queries do not divide into 4']
  ])('refuses %o', async (changes, message) => {
    const input = {points: new Float32Array(12), queries: new Float32Array(6), k: 1, ...changes};
    await expect(nearestNeighbors(context.device, input)).rejects.toThrow(message);
  });
});
