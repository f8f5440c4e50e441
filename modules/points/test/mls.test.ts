import {describe, expect, test} from 'vitest';
import {createCloud, packClouds, toRows} from '../../../test/oracles/points-clouds.js';
import {fitLinear, getNeighbors} from '../../../test/oracles/points-neighbors.js';
import {useDevice} from '../../../test/support/devices.js';
import {Harness} from '../../../test/support/harness.js';
import {GPUMLSBackward, GPUMLSInterpolation, interpolateMLS} from '../src/mls/index.js';
import {GPUPointBVH} from '../src/point-bvh/index.js';

const context = useDevice();
const K = 8;

const dot = (a, b) => a.reduce((sum, value, index) => sum + value * b[index], 0);
const createNoise = (size, seed) => createCloud('uniform', size, 1, seed);

/** The largest difference, as a fraction of the largest expected size. NaN fails any bound. */
function getError(actual, expected) {
  expect(actual.length).toBe(expected.length);
  const errors = Array.from(actual, (value, index) => Math.abs(value - expected[index]));
  return Math.max(...errors) / Math.max(...expected.map(Math.abs));
}

// With more than 32 lanes, an earlier step finds the neighbours.
describe.each([32, 256])('interpolateMLS with %i lanes', lanes => {
  const context = useDevice({lanes});

  /** The error in a linear field, as a fraction of its range over the points. */
  async function getLinearError(points, queries, dimension = 3, k = K) {
    const field = flat => toRows(flat, dimension).map(row => dot(row, [2, -3, 0.5]));
    const [known, wanted] = [field(points), field(queries)];
    const least = Math.min(...known);
    const range = Math.max(...known) - least;
    const features = Float32Array.from(known, value => (value - least) / range);
    const input = {points, queries, features, dimension, k};
    const {values} = await interpolateMLS(context.device, input);
    return Math.max(...wanted.map((value, row) => Math.abs((value - least) / range - values[row])));
  }

  test.each([2, 3])('returns a linear field at any density in %iD', async dimension => {
    for (const scale of [1e-9, 1e-3, 1, 1e9]) {
      for (const size of [20, 5000]) {
        const [points, queries] = [size, 500].map((rows, seed) =>
          createCloud('uniform', rows, dimension, seed).map(value => value * scale)
        );
        expect(await getLinearError(points, queries, dimension)).toBeLessThan(1e-3);
      }
    }
    for (const kind of ['far', 'collinear']) {
      const [points, queries] = [1, 2].map(seed => createCloud(kind, 500, dimension, seed));
      expect(await getLinearError(points, queries, dimension), kind).toBeLessThan(1e-3);
    }
    // Only queries among the points of a cluster: from afar, the features' rounding sets the slope.
    const clustered = createCloud('clustered', 3000, dimension);
    const inside = toRows(createCloud('clustered', 500, dimension, 2), dimension);
    const queries = Float32Array.from(inside.filter((_, row) => row % 10 !== 9).flat());
    expect(await getLinearError(clustered, queries, dimension)).toBeLessThan(1e-3);
  });

  test('returns a linear field between clusters and lone points, and from four neighbours', async () => {
    const [uniform, queries] = [1, 2].map(seed => createCloud('uniform', 3000, 3, seed));
    const points = uniform.map((value, word) =>
      word % 30 < 3 ? value : uniform[word % 24] + value / 1000
    );
    expect(await getLinearError(points, queries)).toBeLessThan(1e-3);
    expect(await getLinearError(uniform, queries, 3, 4)).toBeLessThan(1e-3);
  });

  test('reads no slope into the rounding of a tilted plane', async () => {
    const place = (seed, height) =>
      toRows(createNoise(4000, seed), 2).map(([u, v]) => [
        u + 0.3 * v,
        0.7 * u - v,
        0.21 * u + 0.53 * v + height
      ]);
    const field = ([x, y]) => Math.sin(3 * x) + y;
    const [points, queries] = [place(1, 0), place(2, 0.02)];
    const {values} = await interpolateMLS(context.device, {
      points: Float32Array.from(points.flat()),
      queries: Float32Array.from(queries.flat()),
      features: Float32Array.from(points, field),
      k: K
    });
    expect(getError(values, queries.map(field))).toBeLessThan(0.05);
  });

  test('has no slope across a plane or a line of points', async () => {
    const [along, across, normal] = toRows([2, 2, 1, -2, 1, 2, 1, -2, 2], 3);
    for (const width of [1, 0]) {
      const place = ([u, v], height) =>
        along.map((_, axis) => u * along[axis] + width * v * across[axis] + height * normal[axis]);
      // Multiples of 1/64 make the points exactly flat.
      const spots = toRows(
        createNoise(200, 1).map(value => Math.round(64 * value) / 64),
        2
      );
      const asked = toRows(createNoise(100, 2), 2);
      const {values, gradients} = await interpolateMLS(context.device, {
        points: Float32Array.from(spots.flatMap(spot => place(spot, 0))),
        queries: Float32Array.from(asked.flatMap(spot => place(spot, 0.5))),
        features: Float32Array.from(spots, ([u]) => u),
        k: K,
        gradients: true
      });
      expect(
        getError(
          values,
          asked.map(([u]) => u)
        )
      ).toBeLessThan(1e-3);
      expect(
        getError(
          gradients,
          asked.flatMap(() => along.map(value => value / 9))
        )
      ).toBeLessThan(1e-3);
    }
  });

  test('averages exact hits, and fills queries that have no neighbour', async () => {
    const input = {
      points: Float32Array.of(0, 0, 0, 0, 1, 0, 0, 1, 9, 9, 9, 9),
      features: Float32Array.of(1, 4, Number.NaN, 7, 2, 3),
      queries: Float32Array.of(0, 0, 1e-8, 0, 0, 1, 9, 8, 50, 50, Number.NaN, 0),
      dimension: 2,
      k: K,
      maxRadius: 2,
      gradients: true
    };
    const result = await interpolateMLS(context.device, input);
    expect([...result.values]).toEqual([2.5, 2.5, 7, 2.5, Number.NaN, Number.NaN]);
    expect([...result.gradients].map(Math.abs)).toEqual(new Array(12).fill(0));
    expect(result.nonFiniteQueries).toBe(1);
    const {values} = await interpolateMLS(context.device, {...input, fillValue: -1});
    expect([...values.subarray(4)]).toEqual([-1, -1]);
  });

  test.each([1, 2, 3, 40])('is finite on duplicated points with k = %i', async k => {
    const [points, queries] = [createCloud('duplicated', 90), createCloud('uniform', 50)];
    const input = {points, queries, features: createNoise(90, 3), k, gradients: true};
    const {values, gradients} = await interpolateMLS(context.device, input);
    expect([...values, ...gradients].filter(Number.isFinite).length).toBe(200);
  });

  test.each([
    [{features: new Float32Array(7)}, 'for each of 4 points, but has 7 floats'],
    [{features: undefined}, 'features must be a Float32Array, not undefined'],
    [{regularization: 0}, 'regularization must be a number from 1e-14 to 1000000, not 0'],
    [{k: 65}, 'not 65']
  ])('refuses %o', async (changes, message) => {
    const input = {points: new Float32Array(12), features: new Float32Array(4), k: 1, ...changes};
    await expect(interpolateMLS(context.device, input)).rejects.toThrow(message);
  });
});

describe('GPUMLSInterpolation and GPUMLSBackward', () => {
  const CHANNELS = 5;

  test.each([
    [3, undefined],
    [2, 0.1]
  ])(
    'match a fit and its finite differences in %iD, ridge %s',
    async (dimension, regularization) => {
      const createClouds = (sizes, seed) =>
        sizes.map((size, item) => createCloud('uniform', size, dimension, seed + item));
      const source = packClouds(createClouds([23, 0, 40], 1), dimension);
      const asked = packClouds(createClouds([9, 0, 30], 7), dimension);
      const features = createNoise(63 * CHANNELS, 3);
      const valueGradients = createNoise(39 * CHANNELS, 4);
      const gradientGradients = createNoise(39 * CHANNELS * dimension, 5).map(value => value / 10);

      const harness = new Harness(context.device);
      const format = `float32x${dimension}`;
      const bvh = new GPUPointBVH({
        points: harness.input(format, source.points),
        offsets: harness.input('uint32', source.offsets),
        tree: harness.output('uint32', GPUPointBVH.getTreeLength(63, 3))
      });
      const interpolation = new GPUMLSInterpolation({
        bvh,
        k: K,
        regularization,
        queries: harness.input(format, asked.points),
        queryOffsets: harness.input('uint32', asked.offsets),
        features: harness.input('float32', features),
        values: harness.output('float32', 39 * CHANNELS),
        gradients: harness.output(format, 39 * CHANNELS),
        neighbors: harness.output('uint32', 39 * K)
      });
      const backward = new GPUMLSBackward({
        interpolation,
        valueGradients: harness.input('float32', valueGradients),
        gradientGradients: harness.input(format, gradientGradients),
        featureGradients: harness.output('float32', features.length),
        queryGradients: harness.output(format, 39)
      });
      for (const operation of [bvh, interpolation, backward]) operation.addToGraph(harness.graph);
      harness.run();

      const points = toRows(source.points, dimension);
      const neighbors = toRows(asked.points, dimension).map((query, row) => {
        const [start, end] = source.offsets.subarray(row < 9 ? 0 : 2);
        return getNeighbors(points.slice(start, end), query, K).map(({index}) => start + index);
      });
      const inputs = {features: [...features], queries: [...asked.points]};
      const getFits = () =>
        toRows(inputs.queries, dimension).flatMap((query, row) =>
          Array.from({length: CHANNELS}, (_, channel) => {
            const known = neighbors[row].map(index => inputs.features[index * CHANNELS + channel]);
            return fitLinear(
              neighbors[row].map(index => points[index]),
              known,
              query,
              regularization ?? 1e-11
            );
          })
        );
      const getLoss = (fits = getFits()) =>
        dot(
          fits.map(fit => fit[0]),
          valueGradients
        ) +
        dot(
          fits.flatMap(fit => fit.slice(1)),
          gradientGradients
        );
      const differentiate = values =>
        values.map((value, index) => {
          const [above, below] = [1e-6, -1e-6].map(step => {
            values[index] = value + step;
            return getLoss();
          });
          values[index] = value;
          return (above - below) / 2e-6;
        });

      for (const [view, expected] of [
        [interpolation.props.values, getFits().map(fit => fit[0])],
        [interpolation.props.gradients, getFits().flatMap(fit => fit.slice(1))],
        [backward.props.featureGradients, differentiate(inputs.features)],
        [backward.props.queryGradients, differentiate(inputs.queries)]
      ]) {
        expect(getError(await harness.read(view), expected)).toBeLessThan(1e-4);
      }

      const create = changes => () => new GPUMLSBackward({...backward.props, ...changes});
      const forgetful = new GPUMLSInterpolation({...interpolation.props, neighbors: undefined});
      expect(create({interpolation: forgetful})).toThrow('was given neighbors');
      expect(create({featureGradients: interpolation.props.features})).toThrow('must not overlap');
      harness.destroy();
    }
  );

  test('send the gradient of exact hits to the hit points alone, at any scale', async () => {
    const harness = new Harness(context.device);
    const bvh = new GPUPointBVH({
      points: harness.input('float32x2', [0, 0, 0, 0, 1, 0, 0, 1, 1, 1, 5, 5]),
      tree: harness.output('uint32', GPUPointBVH.getTreeLength(6))
    });
    const interpolation = new GPUMLSInterpolation({
      bvh,
      k: K,
      queries: harness.input('float32x2', [0, 0, 0, 0, 1, 0, 0, 1, 1, 1]),
      features: harness.input('float32', [1, 2, 3, 4, 5, 6]),
      values: harness.output('float32', 5),
      neighbors: harness.output('uint32', 5 * K)
    });
    const featureGradients = harness.output('float32', 6);
    const queryGradients = harness.output('float32x2', 5);
    const valueGradients = harness.input('float32', [3, -8, 2 ** -120, 2 ** 120, Infinity]);
    const backward = new GPUMLSBackward({
      interpolation,
      valueGradients,
      featureGradients,
      queryGradients
    });
    for (const operation of [bvh, interpolation, backward]) operation.addToGraph(harness.graph);
    harness.run();
    expect([...(await harness.read(featureGradients))]).toEqual([
      -2.5,
      -2.5,
      2 ** -120,
      2 ** 120,
      Number.NaN,
      0
    ]);
    expect([...(await harness.read(queryGradients))]).toEqual(new Array(10).fill(0));
    harness.destroy();
  });
});
