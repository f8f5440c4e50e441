import {describe, expect, test} from 'vitest';
import {describeOnDevices, useDevice} from '../../../test/support/devices.js';
import {Harness, SENTINEL} from '../../../test/support/harness.js';
import {createRandom} from '../../../test/support/random.js';
import {box, pack, sphere, torus} from '../../../test/support/shapes.js';
import {addPass, defineProgram} from '../../kernel/src/index.js';
import {BVHStatus} from '../src/segmented-bvh/index.js';
import {GPUTriangleBVH, TRIANGLE_DISTANCE_SOURCE} from '../src/triangle-bvh/index.js';
import {getDistance, getSurface, getTriangleDistance} from './oracles/hausdorff.js';
import {getNodeBounds} from './oracles/segmented-bvh.js';

const EMPTY = {positions: [], indices: []};
const TRIANGLE = {positions: [0, 0, 0, 1, 0, 0, 0, 1, 0], indices: [0, 1, 2]};

function createProps(harness, {positions, indices, rows}) {
  return {
    positions: harness.input('float32x3', positions),
    triangles: harness.input('uint32x3', indices),
    meshes: harness.input('uint32x4', rows),
    count: harness.input('uint32', [rows.length / 4]),
    tree: harness.output('uint32', GPUTriangleBVH.getTreeLength(indices.length / 3)),
    statuses: harness.output('uint32', rows.length / 4)
  };
}

async function checkTree(harness, tree, offset, mesh) {
  const {buffer} = await harness.read(tree);
  const views = GPUTriangleBVH.getTreeViews(tree);
  const read = (name, size, start, length) => {
    const words = new Float32Array(buffer, views[name].byteOffset - tree.byteOffset);
    return Array.from({length}, (_, i) => [
      ...words.subarray(size * (start + i), size * (start + i + 1))
    ]);
  };
  const surface = getSurface(mesh);
  const corners = read('corners', 4, 3 * offset, 3 * surface.length);
  const ids = surface.map((_, leaf) => corners[3 * leaf][3]);
  expect(ids.toSorted((a, b) => a - b)).toEqual(ids.map((_, index) => index));
  const leaves = ids.map(id => surface[id]);
  expect(corners.map(corner => corner.slice(0, 3))).toEqual(leaves.flat());
  const extreme = (corners, pick) => [0, 1, 2].map(axis => pick(...corners.map(c => c[axis])));
  const boxes = leaves.map(c => ({low: extreme(c, Math.min), high: extreme(c, Math.max)}));
  const {minima, maxima} = getNodeBounds(boxes, 3);
  // Adding zero makes -0 and 0 the same.
  const nodes = read('boxes', 6, 2 * offset + 1, minima.length / 3);
  expect(nodes.flatMap(node => node.slice(0, 3)).map(x => x + 0)).toEqual(
    [...minima].map(x => x + 0)
  );
  expect(nodes.flatMap(node => node.slice(3)).map(x => x + 0)).toEqual([...maxima].map(x => x + 0));
}

describeOnDevices('GPUTriangleBVH', context => {
  test('building some meshes keeps the trees of the others', async () => {
    const meshes = [box(), EMPTY, sphere(1, 24), TRIANGLE, torus()];
    const {rows, ...packed} = pack(meshes);
    const harness = new Harness(context.device);
    const props = createProps(harness, {rows, ...packed});
    new GPUTriangleBVH(props).addToGraph(harness.graph);
    harness.write(props.count, [0]);
    harness.run();
    expect(new Set(await harness.read(props.tree))).toEqual(new Set([SENTINEL]));
    harness.write(props.count, [3]);
    harness.run();
    expect([...(await harness.read(props.statuses))]).toEqual([0, 0, 0, SENTINEL, SENTINEL]);
    harness.write(props.meshes, rows.slice(12));
    harness.write(props.count, [2]);
    harness.run();
    for (const [i, mesh] of meshes.entries()) {
      await checkTree(harness, props.tree, rows[4 * i + 2], mesh);
    }
  });

  test('a bad mesh gets a status and spoils no other', async () => {
    const packed = pack([box(), box(), box(), box(), box(), torus()]);
    packed.indices[4] = 8;
    packed.positions[3 * 8 + 1] = Number.NaN;
    packed.rows[4 * 2] = 0xfffffffe;
    // Mesh 4 takes the triangles of mesh 3.
    packed.rows[4 * 4 + 2] = packed.rows[4 * 3 + 2];
    packed.rows.push(0, 8, 0xfffffffe, 12);
    const harness = new Harness(context.device);
    const props = createProps(harness, packed);
    new GPUTriangleBVH(props).addToGraph(harness.graph);
    harness.run();
    const {ok, invalidRange: range, invalidTriangle: bad} = BVHStatus;
    expect([...(await harness.read(props.statuses))]).toEqual([
      bad,
      bad,
      range,
      bad,
      bad,
      ok,
      range
    ]);
    await checkTree(harness, props.tree, 60, torus());
  });
});

describe('GPUTriangleBVH on one device', () => {
  const context = useDevice();

  test('a short tree is refused', () => {
    const harness = new Harness(context.device);
    const props = {...createProps(harness, pack([box()])), tree: harness.output('uint32', 100)};
    expect(() => new GPUTriangleBVH(props)).toThrow(/tree needs at least 288 rows, but has 100/);
  });

  const program = defineProgram({
    name: 'closest',
    views: {points: 'float32x3', closest: 'float32x3'},
    source: `${TRIANGLE_DISTANCE_SOURCE}
fn find(group: u32) {
  for (var i = gridStart(group); i < closest_length(); i += gridStride()) {
    closest_set(i, closestOnTriangle(points_get(4u * i), points_get(4u * i + 1u),
      points_get(4u * i + 2u), points_get(4u * i + 3u)));
  }
}`
  });

  test.each([1e-9, 1, 1e9])('closestOnTriangle is exact to rounding at scale %d', async scale => {
    const random = createRandom(3);
    const near = (point, reach) => point.map(value => value + reach * (2 * random() - 1));
    const between = (a, b, t) => a.map((value, axis) => value + t * (b[axis] - value));
    const small = () => (random() < 0.15 ? 0 : 10 ** (-8 * random()));
    // Needles, caps, lines and points, in every order of their corners.
    const cases = Array.from({length: 20000}, (_, i) => {
      const a = near([0, 0, 0], 1);
      const b = near(a, i % 2 ? 1 : small());
      const c = near(between(a, b, random()), small());
      const point = near(between(between(a, b, random()), c, random()), small());
      const corners = [0, 1, 2].map(corner => [a, b, c][(corner + i) % 3]);
      return [point, ...corners].map(p => p.map(value => Math.fround(value * scale)));
    });
    const harness = new Harness(context.device);
    const views = {
      points: harness.input('float32x3', cases.flat(2)),
      closest: harness.output('float32x3', cases.length)
    };
    addPass(harness.graph, {id: 'find', operation: 'test', program, views, steps: ['find']});
    harness.run(1);
    const closest = await harness.read(views.closest);
    const errors = cases.flatMap(([point, ...corners], i) => {
      const found = [...closest.subarray(3 * i, 3 * i + 3)];
      const excess = getDistance(point, found) - getTriangleDistance(point, corners);
      return [Math.abs(excess), getTriangleDistance(found, corners)];
    });
    expect(Math.max(...errors) / scale).toBeLessThan(5e-7);
  });
});
