import {GPUSegmentedBVH as LumaSegmentedBVH} from '@luma.gl/gpgpu/gpu-core';
import {describe, expect, test, vi} from 'vitest';
import {describeOnDevices, useDevice} from '../../../test/support/devices.js';
import {Harness, SENTINEL} from '../../../test/support/harness.js';
import {createRandom} from '../../../test/support/random.js';
import {BVHSegment, BVHStatus, GPUSegmentedBVH} from '../src/segmented-bvh/index.js';
import {
  getLeftToRight,
  getMortonCode,
  getNodeBounds,
  isValidBox,
  NONE
} from './oracles/segmented-bvh.js';

const OUTPUTS = ['nodeMinima', 'nodeMaxima', 'nodeChildren', 'leafIds', 'counts', 'overflows'];

/** Random boxes, some of them inverted or not finite. */
function createBoxes(length, dimension, seed = 1) {
  const random = createRandom(seed);
  return Array.from({length}, (_, index) => {
    const low = Array.from({length: dimension}, () => Math.fround(20 * random() - 10));
    const high = low.map(value => Math.fround(value + random()));
    if (index % 11 === 5) high[index % dimension] = [Number.NaN, Infinity, -11][index % 3];
    return {low, high};
  });
}

/** Segments of [sourceCount, leafCapacity], with unused rows between them. */
function layOut(sizes) {
  const ends = {source: 1, node: 2, leaf: 3};
  const segments = sizes.map(([sourceCount, leafCapacity], index) => {
    const {source: sourceOffset, node: nodeOffset, leaf: leafOffset} = ends;
    ends.source += sourceCount + 1;
    ends.node += 2 * leafCapacity + 1;
    ends.leaf += leafCapacity + 1;
    const metadataOffset = 2 * index;
    return {sourceOffset, sourceCount, nodeOffset, leafOffset, metadataOffset, leafCapacity};
  });
  return {segments, ends};
}

function createProps(harness, {segments, ends}, boxes) {
  const format = `float32x${boxes[0].low.length}`;
  const [minima, maxima] = ['low', 'high'].map(corner =>
    harness.input(
      format,
      boxes.flatMap(box => box[corner])
    )
  );
  return {
    minima,
    maxima,
    nodeMinima: harness.output(format, ends.node),
    nodeMaxima: harness.output(format, ends.node),
    nodeChildren: harness.output('uint32x2', ends.node),
    leafIds: harness.output('uint32', ends.leaf),
    counts: harness.output('uint32', 2 * segments.length),
    overflows: harness.output('uint32', 2 * segments.length),
    segments
  };
}

async function readOutputs(harness, props) {
  const outputs = {};
  for (const name of OUTPUTS) outputs[name] = await harness.read(props[name]);
  return outputs;
}

/** Checks one segment's nodes against its leaves, and returns the leaves' ids. */
function checkSegment(outputs, segment, boxes) {
  const {sourceOffset, sourceCount, nodeOffset, leafOffset, metadataOffset} = segment;
  const leaves = segment.leafCapacity;
  const dimension = boxes[0].low.length;
  const nodes = Math.max(0, 2 * leaves - 1);
  const rows = (name, words) =>
    outputs[name].slice(words * nodeOffset, words * (nodeOffset + nodes));
  const ids = outputs.leafIds.slice(leafOffset, leafOffset + leaves);
  expect(ids.toSorted()).toEqual(ids.map((_, i) => (i < sourceCount ? i : NONE)));
  const sources = [...ids].map(id => boxes[sourceOffset + id]);
  const {minima, maxima} = getNodeBounds(sources, dimension);
  expect(rows('nodeMinima', dimension)).toEqual(minima);
  expect(rows('nodeMaxima', dimension)).toEqual(maxima);
  const children = rows('nodeChildren', 2);
  expect(children).toEqual(children.map((_, i) => (i >> 1 < leaves - 1 ? i + 1 : NONE)));
  expect(outputs.nodeChildren[2 * (nodeOffset + nodes)]).toBe(SENTINEL);
  expect(outputs.leafIds[leafOffset + leaves]).toBe(SENTINEL);
  expect(outputs.counts[metadataOffset]).toBe(sourceCount);
  expect(outputs.overflows[metadataOffset]).toBe(Number(sourceCount > leaves));
  return [...ids];
}

/** The cells of a grid as boxes, shuffled. */
function createGrid(side, dimension) {
  const random = createRandom(4);
  return Array.from({length: side ** dimension}, (_, index) => {
    const low = Array.from(
      {length: dimension},
      (_, axis) => Math.floor(index / side ** axis) % side
    );
    return {low, high: low.map(value => value + 1), rank: random()};
  }).sort((a, b) => a.rank - b.rank);
}

describeOnDevices('GPUSegmentedBVH', context => {
  async function build(layout, boxes, options) {
    const harness = new Harness(context.device);
    const props = createProps(harness, layout, boxes);
    const segments = harness.input(BVHSegment, layout.segments);
    new GPUSegmentedBVH({...props, segments, ...options}).addToGraph(harness.graph);
    harness.run();
    return readOutputs(harness, props);
  }

  test.each([2, 3])('gives the bytes that luma.gl gives in %iD', async dimension => {
    const layout = layOut([
      [0, 1],
      [1, 1],
      [3, 4],
      [9, 4],
      [0, 4],
      [100, 128],
      [128, 128]
    ]);
    const boxes = createBoxes(layout.ends.source, dimension);
    const results = [];
    for (const Operation of [LumaSegmentedBVH, GPUSegmentedBVH]) {
      const harness = new Harness(context.device);
      const props = createProps(harness, layout, boxes);
      const operation = new Operation(props);
      operation.addToGraph(harness.graph);
      harness.run();
      for (const name of ['minima', 'maxima', ...OUTPUTS])
        expect(operation[name]).toBe(props[name]);
      const {id, segments, dimension, topology, updatePolicy} = operation;
      const outputs = await readOutputs(harness, props);
      results.push({id, segments, dimension, topology, updatePolicy, outputs});
    }
    expect(results[1]).toEqual(results[0]);
    for (const segment of layout.segments) checkSegment(results[1].outputs, segment, boxes);
  });

  test.each([
    ['source', 2],
    ['morton', 3],
    ['hilbert', 2]
  ])('builds any leaf count from a GPU table in %s order', async (ordering, dimension) => {
    const many = [0, 1, 2, 3, 5, 6, 7, 31, 33, 64, 65, 255, 257, 1000].map(n => [n, n]);
    // Few segments share the workgroups; many take one each.
    for (const sizes of [[[5001, 5001]], [...many, [4, 0], [2, 7], [90, 77], [0, 3]]]) {
      const layout = layOut(sizes);
      const boxes = createBoxes(layout.ends.source, dimension);
      const outputs = await build(layout, boxes, {ordering});
      for (const segment of layout.segments) {
        const ids = checkSegment(outputs, segment, boxes);
        if (ordering === 'source') {
          expect(ids).toEqual(ids.toSorted((a, b) => a - b));
        } else if (ids.length) {
          const kinds = getLeftToRight(ids).map(id =>
            id === NONE ? 2 : Number(!isValidBox(boxes[segment.sourceOffset + id]))
          );
          expect(kinds).toEqual(kinds.toSorted());
        }
      }
    }
  });

  test.each([
    [2, 32],
    [3, 8]
  ])('puts the leaves of a %iD grid along the curve', async (dimension, side) => {
    const cells = createGrid(side, dimension);
    const layout = layOut([[cells.length, cells.length + 37]]);
    const boxes = [cells[0], ...cells];
    const walk = async ordering => {
      const ids = checkSegment(await build(layout, boxes, {ordering}), layout.segments[0], boxes);
      return getLeftToRight(ids).flatMap(id => (id === NONE ? [] : [cells[id].low]));
    };
    expect((await walk('morton')).map(getMortonCode)).toEqual(cells.map((_, index) => index));
    const path = await walk('hilbert');
    const steps = path.slice(1).map((cell, i) => Math.hypot(...cell.map((c, a) => c - path[i][a])));
    expect(new Set(steps)).toEqual(new Set([1]));
  });

  test('a refit keeps the leaves and follows the boxes', async () => {
    const layout = layOut([
      [700, 700],
      [10, 13]
    ]);
    const [before, after] = [1, 2].map(seed => createBoxes(layout.ends.source, 3, seed));
    const built = await build(layout, before, {ordering: 'morton'});
    const harness = new Harness(context.device);
    const props = {...createProps(harness, layout, after), ordering: 'morton'};
    harness.write(props.leafIds, built.leafIds);
    expect(new GPUSegmentedBVH(props).updatePolicy).toBe('rebuild');
    new GPUSegmentedBVH({...props, refit: true}).addToGraph(harness.graph);
    harness.run();
    const outputs = await readOutputs(harness, props);
    expect(outputs.leafIds).toEqual(built.leafIds);
    for (const segment of layout.segments) checkSegment(outputs, segment, after);
  });

  test('rows outside the views get a status, and rows past the count nothing', async () => {
    const layout = layOut(Array(8).fill([5, 6]));
    const boxes = createBoxes(layout.ends.source, 3);
    const faults = ['sourceOffset', 'nodeOffset', 'leafOffset', 'metadataOffset', 'leafCapacity'];
    const table = layout.segments.map((row, i) => ({...row, [faults[i - 1]]: NONE - 1}));
    const harness = new Harness(context.device);
    const props = {
      ...createProps(harness, layout, boxes),
      segments: harness.input(BVHSegment, table),
      count: harness.input('uint32', [7]),
      statuses: harness.output('uint32', 8)
    };
    new GPUSegmentedBVH({...props, ordering: 'morton'}).addToGraph(harness.graph);
    harness.run();
    const {ok, invalidRange} = BVHStatus;
    const statuses = [...(await harness.read(props.statuses))];
    expect(statuses).toEqual([ok, ...faults.map(() => invalidRange), ok, SENTINEL]);
    const outputs = await readOutputs(harness, props);
    for (const index of [0, 6]) checkSegment(outputs, table[index], boxes);
    expect(outputs.leafIds.filter(id => id !== SENTINEL)).toHaveLength(12);
    expect(outputs.counts.filter(count => count !== SENTINEL)).toHaveLength(2);
  });
});

describe('GPUSegmentedBVH props', () => {
  const context = useDevice();

  test('bad props are refused by name', () => {
    const harness = new Harness(context.device);
    const layout = layOut(Array(2).fill([3, 4]));
    const props = createProps(harness, layout, createBoxes(layout.ends.source, 3));
    const [first, second] = layout.segments;
    const withSegment = change => ({segments: [first, {...second, ...change}]});
    for (const [change, message] of [
      [{leafIds: undefined}, /needs leafIds/],
      [{ordering: 'random'}, /ordering must be one of .* not random/],
      [{maxima: harness.output('float32x2', layout.ends.source)}, /maxima must be packed/],
      [{maxima: harness.output('float32x3', 1)}, /minima and maxima must have matching lengths/],
      [{nodeMaxima: props.nodeMinima}, /nodeMinima must not overlap nodeMaxima/],
      [{segments: harness.output('uint32', 7)}, /whole rows of 6 words/],
      [withSegment({leafCapacity: 0}), /segment 1 leafCapacity must be an integer from 1/],
      [withSegment({sourceCount: 50}), /segment 1 sourceOffset needs 55 rows/],
      [withSegment({nodeOffset: 8}), /segment 1 nodeOffset 8 must not overlap segment 0/],
      [withSegment({metadataOffset: 0}), /segment 1 metadataOffset 0 must not overlap/]
    ]) {
      expect(() => new GPUSegmentedBVH({...props, ...change})).toThrow(message);
    }
    const other = new Harness(context.device).graph;
    expect(() => new GPUSegmentedBVH(props).addToGraph(other)).toThrow(/another graph/);
  });
});

describe.each([32, 256])('small hierarchies with %i lanes', lanes => {
  // The single dispatch binds more buffers than core limits allow.
  const context = useDevice({lanes, limits: 'max'});

  test.each(['source', 'morton'])(
    'take one dispatch at any leaf count, in %s order',
    async ordering => {
      const layout = layOut(Array.from({length: lanes / 2}, (_, n) => [n + (n % 3), n + 1]));
      const boxes = createBoxes(layout.ends.source, 3);
      const harness = new Harness(context.device);
      const props = {...createProps(harness, layout, boxes), ordering};
      const added = vi.spyOn(harness.graph, 'addComputePass');
      new GPUSegmentedBVH(props).addToGraph(harness.graph);
      expect(added.mock.lastCall[0].workload.commandCount).toBe(1);
      harness.run();
      const outputs = await readOutputs(harness, props);
      for (const segment of layout.segments) checkSegment(outputs, segment, boxes);
    }
  );
});
