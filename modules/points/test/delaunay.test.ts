import Delaunator from 'delaunator';
import {describe, expect, test} from 'vitest';
import {
  checkTriangulation,
  findRepresentatives,
  listTriangles
} from '../../../test/oracles/delaunay.js';
import {
  clustered,
  crowded,
  EXTREME_CLOUDS,
  generate,
  HARD_CLOUDS,
  join,
  lattice,
  ring,
  shuffle,
  transform,
  uniform
} from '../../../test/oracles/delaunay-clouds.js';
import {describeOnDevices, useDevice} from '../../../test/support/devices.js';
import {SENTINEL} from '../../../test/support/harness.js';
import {DelaunayStatus, GPUDelaunay, triangulate} from '../src/delaunay/index.js';
import {getOffsets, setUpTriangulation} from './triangulation.js';

async function run(device, clouds, getProps) {
  const {harness, read} = setUpTriangulation(device, clouds, getProps);
  harness.run();
  const results = await read();
  harness.destroy();
  return results;
}

function checkCloud(name, cloud, result) {
  expect(() => checkTriangulation(cloud, result), name).not.toThrow();
  const representatives = findRepresentatives(cloud);
  const nonFiniteCount = representatives.filter(first => first < 0).length;
  const duplicateCount = representatives.filter((first, i) => first >= 0 && first < i).length;
  expect([...result.representatives], name).toEqual(representatives);
  expect(result, name).toMatchObject({
    nonFiniteCount,
    duplicateCount,
    status:
      (nonFiniteCount ? DelaunayStatus.nonFinite : 0) |
      (duplicateCount ? DelaunayStatus.duplicates : 0) |
      (result.triangleCount ? 0 : DelaunayStatus.degenerate)
  });
}

async function checkBatch(device, clouds, getProps) {
  const results = await run(device, Object.values(clouds), getProps);
  Object.entries(clouds).forEach(([name, cloud], index) => {
    checkCloud(name, cloud, results[index]);
  });
  return results;
}

describe('the invariant checker', () => {
  const cloud = uniform(30);
  const stretched = transform(cloud, (x, y) => [x, 8 * y]);

  test("accepts Delaunator's output, and refuses each kind of fault", () => {
    const {triangles, halfedges, hull} = new Delaunator(cloud);
    const least = hull.findIndex(a => hull.every(b => cloud[2 * a] <= cloud[2 * b]));
    const good = {triangles, halfedges, hull: [...hull.slice(least), ...hull.slice(0, least)]};
    const inner = halfedges.findIndex(twin => twin >= 0);
    checkTriangulation(cloud, good);
    expect(() => checkTriangulation(stretched, good)).toThrow('is not empty');
    expect(() => checkTriangulation(join(cloud, [0.5, 0.5]), good)).toThrow('wrong points');
    for (const [change, fault] of [
      [{hull: good.hull.slice(1)}, 'hull is wrong'],
      [{triangles: triangles.toReversed()}, 'not clockwise'],
      [{halfedges: halfedges.with(inner, -1)}, 'unpaired'],
      [{halfedges: halfedges.with(inner, inner)}, 'paired wrongly']
    ]) {
      expect(() => checkTriangulation(cloud, {...good, ...change})).toThrow(fault);
    }
  });
});

describeOnDevices('GPUDelaunay', context => {
  test('triangulates a ragged batch of hard clouds', async () => {
    await checkBatch(context.device, HARD_CLOUDS);
  });
});

describe('GPUDelaunay', () => {
  const context = useDevice();

  test("gives Delaunator's triangles and hull at scales from 1e-9 to 1e9", async () => {
    const clouds = [1e-9, 1e-6, 1e-3, 1, 1e3, 1e6, 1e9].flatMap((scale, seed) =>
      [uniform(500, seed), clustered(500, seed)].map(cloud =>
        transform(cloud, (x, y) => [(x - 0.3) * scale, y * scale])
      )
    );
    const results = await checkBatch(context.device, clouds);
    clouds.forEach((cloud, index) => {
      const {triangles, hull} = new Delaunator(Float64Array.from(cloud));
      const start = hull.indexOf(results[index].hull[0]);
      expect(listTriangles(results[index].triangles)).toEqual(listTriangles(triangles));
      expect([...results[index].hull]).toEqual([...hull.slice(start), ...hull.slice(0, start)]);
    });
  });

  test('keeps ties valid at scales from 1e-9 to 1e9', async () => {
    const clouds = [1e-9, 1e-4, 1e4, 1e9].flatMap(scale =>
      [lattice(9), ring(40), join(ring(40), [0, 0]), generate(40, x => [x, x / 3])].map(cloud =>
        transform(cloud, (x, y) => [x * scale, y * scale])
      )
    );
    await checkBatch(context.device, clouds);
  });

  test('is exact over the whole range of float32', async () => {
    await checkBatch(context.device, EXTREME_CLOUDS);
  });

  test('triangulates 600 small clouds full of ties', async () => {
    await checkBatch(
      context.device,
      Array.from({length: 600}, (_, seed) => crowded(seed))
    );
  });

  test('breaks ties the same way in any order of points, and any batch', async () => {
    const clouds = [lattice(12), shuffle(lattice(12)), lattice(12)];
    const results = await run(context.device, clouds);
    const places = clouds.map((cloud, index) =>
      [...results[index].triangles].map(point => cloud[2 * point] + 12 * cloud[2 * point + 1])
    );
    expect(places[1]).toEqual(places[0]);
    expect(results[2]).toEqual(results[0]);
  });

  test('searches briefly among clusters, copies, lines and a point of high degree', async () => {
    const speck = (seed, size) => transform(uniform(4000, seed), (x, y) => [x * size, y * size]);
    const clouds = {
      speck: join(speck(1, 1e-12), [1, 0.2, -1, 0.3, 0.5e-12, 1, 0.4e-12, -1], ring(30)),
      specks: join(speck(2, 1e-20), speck(3, 1e-10), speck(4, 1)),
      copies: join(
        lattice(5),
        generate(8000, index => [index % 2, 1])
      ),
      diagonal: generate(8000, index => [index, index]),
      rows: lattice(4000, 2),
      columns: lattice(2, 4000),
      wheel: join(ring(300), [0, 0]),
      sliver: transform(uniform(4000), (x, y) => [x, 1e-9 * y])
    };
    await checkBatch(context.device, clouds, () => ({searchLimit: 2500}));
  });

  test('gives up only the clouds that pass a limit', async () => {
    const clouds = [uniform(20), ring(2000), join(uniform(20), [2 ** 125, 0]), lattice(4)];
    const results = await run(context.device, clouds, () => ({searchLimit: 500}));
    const nothing = {triangleCount: 0, hullPointCount: 0};
    expect(results[1]).toMatchObject({...nothing, status: DelaunayStatus.unfinished});
    expect(results[2]).toMatchObject({...nothing, status: DelaunayStatus.outOfRange});
    for (const index of [0, 3]) checkCloud(`${index}`, clouds[index], results[index]);
  });

  test('follows points, offsets and count from one encoding to the next', async () => {
    const first = [uniform(100), lattice(10), uniform(100, 2)];
    const {harness, props, read} = setUpTriangulation(context.device, first, harness => ({
      count: harness.input('uint32', [2])
    }));
    harness.run(1);
    const before = await read();
    for (const index of [0, 1]) checkCloud(`${index}`, first[index], before[index]);
    expect(before[2].status).toBe(SENTINEL);
    expect(new Set((await harness.read(props.triangles)).slice(1200))).toEqual(new Set([SENTINEL]));

    const second = [lattice(7, 1), clustered(250), ring(30)];
    harness.write(props.points, join(...second));
    harness.write(props.offsets, getOffsets(second));
    harness.write(props.count, [3]);
    harness.run(1);
    (await read(getOffsets(second))).forEach((result, index) => {
      checkCloud(`${index}`, second[index], result);
    });

    harness.write(props.offsets, [7, 257, 9999, 9999]);
    harness.run(1);
    const [valid, invalid] = await read([7, 257]);
    checkCloud('valid', second[1], valid);
    expect(invalid).toMatchObject({status: DelaunayStatus.invalidRange, triangleCount: 0});
    harness.destroy();
  });

  test('takes a fixed-size batch', async () => {
    const clouds = [uniform(49), lattice(7)];
    await checkBatch(context.device, clouds, () => ({offsets: undefined, batchSize: 2}));
  });

  test('refuses bad props by name', () => {
    const {harness, props} = setUpTriangulation(context.device, [uniform(10)]);
    for (const [change, message] of [
      [{hull: undefined}, 'needs hull'],
      [{points: harness.output('float32x3', 10)}, /points.*float32x2/],
      [{triangles: harness.output('uint32', 59)}, 'triangles needs at least 60 rows, but has 59'],
      [{halfedges: harness.output('uint32', 60)}, /halfedges.*sint32/],
      [{hull: props.triangles}, 'must not overlap'],
      [{searchLimit: 0}, /searchLimit.*not 0/]
    ]) {
      expect(() => new GPUDelaunay({...props, ...change})).toThrow(message);
    }
    harness.destroy();
  });

  test('triangulate sizes itself, and serves calls that overlap', async () => {
    const clouds = [uniform(5), clustered(10_000), new Float32Array(), HARD_CLOUDS.copies];
    const results = await Promise.all(clouds.map(cloud => triangulate(context.device, cloud)));
    clouds.forEach((cloud, index) => {
      checkTriangulation(cloud, results[index]);
    });
    expect(results[1].triangles).toBeInstanceOf(Uint32Array);
    expect(results[1].halfedges).toBeInstanceOf(Int32Array);
    expect(results[3].duplicateCount).toBe(HARD_CLOUDS.copies.length / 2 - 36);
  });

  test('triangulate names what it refuses', async () => {
    for (const [coordinates, message, options] of [
      [[0, 0, 1, 1], 'must be a Float32Array'],
      [new Float32Array(3), 'not 3 numbers'],
      [Float32Array.of(0, 0, 1, NaN), 'Point 1 has the coordinate NaN'],
      [Float32Array.of(0, 0, 1, 1, -3e38, 0), 'Point 2 has the coordinate -3'],
      [ring(500), 'searchLimit of 100', {searchLimit: 100}]
    ]) {
      await expect(triangulate(context.device, coordinates, options)).rejects.toThrow(message);
    }
  });
});
