import {describe, expect, test} from 'vitest';
import {dot} from '../../../test/oracles/geometry.js';
import {getPlanes} from '../../../test/oracles/hull.js';
import {castRay, getSignedDistance, transformMesh} from '../../../test/oracles/proxies.js';
import {useDevice} from '../../../test/support/devices.js';
import {Harness, SENTINEL} from '../../../test/support/harness.js';
import {createRandom} from '../../../test/support/random.js';
import {box, pack, rotate, sphere, translate} from '../../../test/support/shapes.js';
import {DecompositionHull} from '../../decomposition/src/index.js';
import {GPUSegmentedBVH} from '../../primitives/src/index.js';
import {
  GPUHullBounds,
  GPUHullQuery,
  HullHit,
  HullHitStatus,
  HullRay,
  HullTransform
} from '../src/index.js';
import {Bins} from '../src/query/layout.js';

const {miss, hit, inside, invalid} = HullHitStatus;
const random = createRandom(2);
const randomVector = (size, length = 3) => Array.from({length}, () => size * (2 * random() - 1));
const unit = vector => vector.map(value => value / Math.hypot(...vector));

const SHAPES = [
  box(),
  translate(sphere(0.7, 4), [-1, 0, 0]),
  rotate(box([0, 1, 0], [2, 1.1, 1]), [1, 2, 3])
];
const TRANSFORMS = Array.from({length: 9}, () => ({
  rotation: randomVector(2, 4),
  translation: randomVector(2.5),
  scale: 0.5 + random()
}));
const WORLD = TRANSFORMS.flatMap(pose => SHAPES.map(shape => transformMesh(shape, pose)));
const TYPES = {rays: HullRay, points: 'float32x3', spheres: 'float32x4'};

describe('GPUHullQuery', () => {
  const context = useDevice();

  function query(kind, queries, {shapes = SHAPES, transforms, wide, live, count, ...props} = {}) {
    const harness = new Harness(context.device);
    const {positions, indices, rows} = pack(shapes);
    const table = wide
      ? shapes.flatMap((_, i) => [...rows.slice(4 * i, 4 * i + 4), 9, 9, 9, 9])
      : rows;
    expect(table).toHaveLength(shapes.length * (wide ? DecompositionHull.words : 4));
    const placed = {
      positions: harness.input('float32x3', positions),
      triangles: harness.input('uint32x3', indices),
      hulls: harness.input(wide ? 'uint32' : 'uint32x4', table),
      hullCount: live && harness.input('uint32', [live]),
      transforms: transforms && harness.input(HullTransform, transforms),
      hullsPerInstance: props.hullsPerInstance
    };
    const size = (transforms?.length ?? 1) * (props.hullsPerInstance ?? shapes.length);
    const boxes = {
      minima: harness.output('float32x3', size),
      maxima: harness.output('float32x3', size)
    };
    const tree = {
      nodeMinima: harness.output('float32x3', 2 * size + 3),
      nodeMaxima: harness.output('float32x3', 2 * size + 3),
      leafIds: harness.output('uint32', size + 2)
    };
    const offsets = {sourceOffset: 0, nodeOffset: 0, leafOffset: 0, metadataOffset: 0};
    const segments = [{...offsets, sourceCount: size, leafCapacity: size + 2}];
    const planes = shapes.flatMap(getPlanes).flatMap(({normal, offset}) => [...normal, offset]);
    const hits = harness.output(HullHit, queries.length);
    new GPUHullBounds({...placed, ...boxes}).addToGraph(harness.graph);
    new GPUSegmentedBVH({...boxes, ...tree, segments, ordering: 'hilbert'}).addToGraph(
      harness.graph
    );
    new GPUHullQuery({
      ...{...placed, ...tree, ...props, hits},
      planes: harness.input('float32x4', planes),
      count: count && harness.input('uint32', [count]),
      [kind]: harness.input(TYPES[kind], queries.flat())
    }).addToGraph(harness.graph);
    harness.run();
    return harness.read(hits);
  }

  test('rays agree with brute force', async () => {
    const rays = Array.from({length: 400}, (_, i) => ({
      origin: randomVector(3),
      direction: randomVector(5),
      maxDistance: i % 2 ? Infinity : 2
    }));
    const hits = await query('rays', rays, {transforms: TRANSFORMS});
    for (const [i, {origin, direction, maxDistance}] of rays.entries()) {
      const casts = WORLD.map(hull => castRay(hull, origin, unit(direction)));
      const distance = Math.min(...casts.map(cast => cast.distance));
      if (distance === Infinity || distance > maxDistance) {
        expect(hits[i].status).toBe(miss);
        continue;
      }
      const first = casts.findIndex(cast => cast.distance === distance);
      expect(hits[i]).toMatchObject({
        status: distance ? hit : inside,
        instance: Math.floor(first / 3),
        hull: first % 3
      });
      expect(hits[i].distance).toBeCloseTo(distance, 3);
      expect(dot(hits[i].normal, casts[first].normal)).toBeCloseTo(1, 5);
    }
    expect(new Set(hits.map(({status}) => status))).toEqual(new Set([miss, hit, inside]));
  });

  test.each(['points', 'spheres'])('%s agree with brute force', async kind => {
    const queries = Array.from({length: 150}, () => [
      ...randomVector(3),
      ...(kind === 'spheres' ? [0.5 * random()] : [])
    ]);
    const hits = await query(kind, queries, {transforms: TRANSFORMS, maxDistance: 0.3, wide: true});
    for (const [i, [x, y, z, radius = 0]] of queries.entries()) {
      const gaps = WORLD.map(hull => getSignedDistance(hull, [x, y, z]));
      const gap = Math.min(...gaps);
      if (gap - radius > 0.3) {
        expect(hits[i].status).toBe(miss);
        continue;
      }
      const {status, instance, hull, distance, normal} = hits[i];
      expect([status, 3 * instance + hull]).toEqual([gap > 0 ? hit : inside, gaps.indexOf(gap)]);
      expect(distance).toBeCloseTo(gap - radius, 4);
      const foot = [x, y, z].map((value, k) => value - gap * normal[k]);
      expect(getSignedDistance(WORLD[gaps.indexOf(gap)], foot)).toBeCloseTo(0, 4);
    }
    expect(new Set(hits.map(({status}) => status))).toEqual(new Set([miss, hit, inside]));
  });

  test('finds the nearest point of a hull with many faces', async () => {
    const ball = sphere(1, 9);
    expect(ball.indices.length / 3).toBeGreaterThan(128);
    const points = Array.from({length: 100}, () => randomVector(2));
    const hits = await query('points', points, {shapes: [ball], maxDistance: 9});
    expect(hits.map(({distance}) => distance)).toEqual(
      points.map(point => expect.closeTo(getSignedDistance(ball, point), 4))
    );
  });

  test('a batch large enough to be reordered gets the same answers', async () => {
    const spheres = Array.from({length: 501}, (_, i) => [...randomVector(4), i ? 0.2 : -1]);
    const few = await query('spheres', spheres, {transforms: TRANSFORMS});
    expect(new Set(few.map(({status}) => status))).toEqual(new Set([miss, hit, inside, invalid]));
    const many = Array.from({length: Bins.leastQueries}, (_, i) => spheres[i % spheres.length]);
    const count = 20 * spheres.length;
    const hits = await query('spheres', many, {transforms: TRANSFORMS, count});
    expect(hits.slice(0, count)).toEqual(Array(20).fill(few).flat());
    expect(hits.slice(count).every(({status}) => status === SENTINEL)).toBe(true);
  });

  test('rays that graze, start on the surface or end on it', async () => {
    const cases = [
      [[-1, 1, 0.5], [1, 0, 0], hit, 1],
      [[-1, 1, 1], [1, 0, 0], hit, 1],
      [[-1, 0, 0], [1, 0, 0], hit, 1],
      [[-1, 1.000001, 0.5], [1, 0, 0], miss, 0],
      [[-1, 0, 0.5], [1, 1, 0], hit, Math.SQRT2],
      [[-1, 0.00001, 0.5], [1, 1, 0], miss, 0],
      [[1, 0.5, 0.5], [1, 0, 0], inside, 0],
      [[3, 0.5, 0.5], [-1e-20, 0, 0], hit, 2],
      [[3.001, 0.5, 0.5], [-1, 0, 0], miss, 0]
    ];
    const rays = cases.map(([origin, direction]) => ({origin, direction, maxDistance: 2}));
    const hits = await query('rays', rays, {shapes: [box()]});
    expect(hits.map(({status, distance}) => [status, distance])).toEqual(
      cases.map(([, , status, distance]) => [status, expect.closeTo(distance, 5)])
    );
  });

  test('gives each instance its own hulls, and skips dead rows and bad transforms', async () => {
    const shapes = [0, 2, 4, 6, 8, 10].map(x => translate(box(), [x, 0, 0]));
    const still = {rotation: [0, 0, 0, 1], scale: 1};
    const transforms = [{...still, scale: Number.NaN}, still, {...still, translation: [1, 0, 0]}];
    const points = [0, 4, 6, 8, 9, 11].map(x => [x + 0.5, 0.5, 0.5]);
    const hits = await query('points', points, {shapes, transforms, hullsPerInstance: 2, live: 5});
    const ids = hits.map(({status, instance, hull}) => (status === miss ? [] : [instance, hull]));
    expect(ids).toEqual([[], [1, 0], [1, 1], [], [2, 0], []]);
  });

  test('marks bad queries, and leaves those past the count', async () => {
    const good = {origin: [0.5, 0.5, -1], direction: [0, 0, 1], maxDistance: 9};
    const faults = [
      {origin: [Number.NaN, 0, 0]},
      {direction: [0, 0, 0]},
      {direction: [Infinity, 0, 0]},
      {maxDistance: -1},
      {maxDistance: Number.NaN}
    ];
    const rays = [...faults, {}, {}].map(fault => ({...good, ...fault}));
    const hits = await query('rays', rays, {shapes: [box()], count: 6});
    expect(hits.map(({status}) => status)).toEqual([...faults.map(() => invalid), hit, SENTINEL]);
    expect(() => query('rays', rays, {maxDistance: 1})).toThrow('each ray has its own');
  });
});
