// The sort, heap, union-find and hierarchies, beside luma.gl, PyTorch and loops on the CPU.
import {
  GPUSegmentedSort,
  GPUSort,
  GPUSegmentedBVH as LumaSegmentedBVH
} from '@luma.gl/gpgpu/gpu-core';
import {GPUHeap, GPUSegmentedBVH, GPUUnionFind, GPUWarpSort} from '../../modules/index.js';
import {createRandom} from '../support/random.js';
import {
  asBytes,
  attempt,
  createRanges,
  format,
  isSame,
  printPeer,
  printTime,
  runPython,
  timeCPU,
  timeGPU
} from './primitives-support.js';

const LEAVES = 128;
const LUMA_SEGMENT_LIMIT = 256;
const LARGEST_BLOCK = 64;

function createWords(length, getWord) {
  const words = new Uint32Array(length);
  for (let index = 0; index < length; index++) words[index] = getWord(index);
  return words;
}

/** Hashes the index, which is several times as fast as `createRandom` for 100 million words. */
function createRandomWords(length, limit, seed = 1) {
  const words = new Uint32Array(length);
  for (let index = 0; index < length; index++) {
    let bits = Math.imul(index + (seed << 28), 0x9e3779b1);
    bits = Math.imul(bits ^ (bits >>> 16), 0x7feb352d);
    bits = Math.imul(bits ^ (bits >>> 15), 0x846ca68b);
    words[index] = ((bits ^ (bits >>> 16)) >>> 0) * (limit / 2 ** 32);
  }
  return words;
}

function getChecksum(words) {
  let sum = 0;
  for (let index = 0; index < words.length; index++) {
    sum = (sum + Math.imul(words[index], index + 1)) | 0;
  }
  return sum >>> 0;
}

/** Longer segments than luma.gl's segmented sort takes are sorted by key, and then by segment. */
function addLumaSort(graph, create, keys, count, length) {
  const createOutput = () => create('uint32', keys.length);
  const first = {
    keys: create('uint32', keys),
    values: create(
      'uint32',
      createWords(keys.length, index => index / length)
    ),
    outputKeys: createOutput(),
    outputValues: createOutput()
  };
  if (length <= LUMA_SEGMENT_LIMIT) {
    const segments = Array.from({length: count}, (_, index) => ({
      keysOffset: index * length,
      valuesOffset: index * length,
      outputKeysOffset: index * length,
      outputValuesOffset: index * length,
      length
    }));
    new GPUSegmentedSort({...first, segments}).addToGraph(graph);
    return {sorted: first.outputKeys};
  }
  const sorted = createOutput();
  new GPUSort({id: 'by-key', ...first}).addToGraph(graph);
  new GPUSort({
    id: 'by-segment',
    keys: first.outputValues,
    values: first.outputKeys,
    outputKeys: createOutput(),
    outputValues: sorted,
    keyBits: 32 - Math.clz32(count)
  }).addToGraph(graph);
  return {sorted};
}

export async function benchSort(context) {
  const {items, sortLengths, runs} = context;
  console.log(`\nStable sort of ${format(items)} segments of random 32-bit keys, with their order`);
  const allKeys = createRandomWords(items * Math.max(...sortLengths), 2 ** 32);
  const jobs = sortLengths.map(length => [length, allKeys.subarray(0, items * length)]);
  const torch = await attempt('torch.sort', () => runPython('sort', runs, jobs));
  for (const [index, [length, keys]] of jobs.entries()) {
    const name = `GPUWarpSort, ${format(length)} keys each`;
    const ours = await attempt(name, () =>
      timeGPU(context, (graph, create) => {
        const [sorted, order] = [create('uint32', keys.length), create('uint32', keys.length)];
        new GPUWarpSort({
          keys: create('uint32', keys),
          segments: create('uint32x2', createRanges(items, length)),
          outputKeys: sorted,
          outputValues: order
        }).addToGraph(graph);
        return {sorted, order};
      })
    );
    if (!ours) continue;
    printTime(name, ours);
    if (torch) {
      const agrees = torch[index].checksum === getChecksum(ours.order);
      printPeer('  torch.sort', torch[index], ours, agrees, 'a checksum of the order');
    }
    const peerName = `  luma.gl ${length > LUMA_SEGMENT_LIMIT ? 'GPUSort twice, keys only' : 'GPUSegmentedSort'}`;
    await attempt(peerName, async () => {
      const peer = await timeGPU(context, (graph, create) =>
        addLumaSort(graph, create, keys, items, length)
      );
      printPeer(peerName, peer, ours, isSame(peer.sorted, ours.sorted), 'every key');
    });
  }
}

/** The quickest kind of allocator: a list of free blocks for each size, which never merges them. */
function runFreeLists(first, freedCount, second) {
  const heads = new Int32Array(LARGEST_BLOCK + 1).fill(-1);
  const next = new Int32Array(freedCount);
  const offsets = new Uint32Array(first.length + second.length);
  let [end, used] = [0, 0];
  const allocate = (size, block) => {
    const head = heads[size];
    offsets[block] = head < 0 ? end : offsets[head];
    if (head < 0) end += size;
    else heads[size] = next[head];
    used += size;
  };
  for (let block = 0; block < first.length; block++) allocate(first[block], block);
  for (let block = 0; block < freedCount; block++) {
    next[block] = heads[first[block]];
    heads[first[block]] = block;
    used -= first[block];
  }
  for (let block = 0; block < second.length; block++) allocate(second[block], first.length + block);
  return used;
}

/** How many units the blocks cover. Blocks that overlap or failed cover less than their sizes. */
function countCovered(capacity, ...lists) {
  const units = new Uint8Array(capacity);
  for (const [offsets, sizes] of lists) {
    for (const [block, offset] of offsets.entries()) units.fill(1, offset, offset + sizes[block]);
  }
  return units.reduce((sum, unit) => sum + unit, 0);
}

const describeRate = (operations, {milliseconds}) =>
  `${(operations / milliseconds / 1000).toFixed(0)} million a second`;

export async function benchHeap(context) {
  const {operations, runs} = context;
  const quarter = operations / 4;
  console.log(
    `\nAllocate ${format(2 * quarter)} blocks of 1 to ${LARGEST_BLOCK} units, free half, allocate ${format(quarter)}`
  );
  const [first, second] = [2 * quarter, quarter].map((count, seed) =>
    createRandomWords(count, LARGEST_BLOCK, seed).map(size => size + 1)
  );
  const capacity = 25 * operations;
  const runSteps = steps =>
    timeGPU(context, (graph, create) => {
      const state = create('uint32', GPUHeap.getStateLength(capacity));
      const [early, late] = [first, second].map(sizes => ({
        sizes: create('uint32', sizes),
        offsets: create('uint32', sizes.length)
      }));
      const operationProps = [
        {operation: 'reset'},
        {operation: 'allocate', ...early},
        {operation: 'free', ...early, count: create('uint32', Uint32Array.of(quarter))},
        {operation: 'collect'},
        {operation: 'allocate', ...late}
      ];
      for (const [step, props] of operationProps.slice(0, steps).entries()) {
        new GPUHeap({id: `step-${step}`, state, capacity, ...props}).addToGraph(graph);
      }
      return {state, early: early.offsets, late: late.offsets};
    });
  const ours = await runSteps(5);
  printTime('GPUHeap, with reset and collect', ours, describeRate(operations, ours));
  for (const [index, step] of ['reset', 'allocate', 'free', 'collect'].entries()) {
    printTime(`  up to its first ${step}`, await runSteps(index + 1));
  }
  const peer = await timeCPU(runs, () => runFreeLists(first, quarter, second));
  const {used, status} = GPUHeap.decodeHeader(asBytes(ours.state));
  const kept = [ours.early.subarray(quarter), first.subarray(quarter)];
  const covered = countCovered(capacity, kept, [ours.late, second]);
  const agrees = status === 0 && used === peer.result && covered === used;
  printPeer('  CPU free lists that never merge', peer, ours, agrees, 'units in use, no overlap');
}

function labelComponents(edges, vertexCount) {
  const parents = createWords(vertexCount, vertex => vertex);
  const find = start => {
    let vertex = start;
    while (parents[vertex] !== vertex) {
      parents[vertex] = parents[parents[vertex]];
      vertex = parents[vertex];
    }
    return vertex;
  };
  for (let index = 0; index < edges.length; index += 2) {
    const first = find(edges[index]);
    const second = find(edges[index + 1]);
    parents[Math.max(first, second)] = Math.min(first, second);
  }
  // A parent is less than its child, so it already has its label.
  for (let vertex = 0; vertex < vertexCount; vertex++) parents[vertex] = parents[parents[vertex]];
  return parents;
}

export async function benchUnionFind(context) {
  const {operations: size, runs} = context;
  console.log(`\nComponents of ${format(size)} random edges among as many vertices`);
  const edges = createRandomWords(2 * size, size);
  const ours = await timeGPU(context, (graph, create) => {
    const labels = create('uint32', size);
    const segments = create('uint32x4', Uint32Array.of(0, size, 0, size));
    new GPUUnionFind({edges: create('uint32x2', edges), segments, labels}).addToGraph(graph);
    return {labels};
  });
  printTime('GPUUnionFind', ours, describeRate(size, ours));
  const peer = await timeCPU(runs, () => labelComponents(edges, size));
  const agrees = isSame(peer.result, ours.labels);
  printPeer('  CPU loop with path halving', peer, ours, agrees, 'every label');
}

async function benchHierarchies(context, count) {
  const random = createRandom(1);
  const minima = Float32Array.from({length: 3 * LEAVES * count}, random);
  const maxima = minima.map(value => value + 0.05 * random());
  const nodes = 2 * LEAVES - 1;
  const segments = Array.from({length: count}, (_, index) => ({
    sourceOffset: index * LEAVES,
    sourceCount: LEAVES,
    nodeOffset: index * nodes,
    leafOffset: index * LEAVES,
    metadataOffset: index,
    leafCapacity: LEAVES
  }));
  const build = (Operation, props = {}, leafIds = count * LEAVES) =>
    timeGPU(context, (graph, create) => {
      const outputs = {
        nodeMinima: create('float32x3', count * nodes),
        nodeMaxima: create('float32x3', count * nodes),
        nodeChildren: create('uint32x2', count * nodes),
        leafIds: create('uint32', leafIds),
        counts: create('uint32', count),
        overflows: create('uint32', count)
      };
      const boxes = {minima: create('float32x3', minima), maxima: create('float32x3', maxima)};
      new Operation({...boxes, ...outputs, segments, ...props}).addToGraph(graph);
      return outputs;
    });
  const hasSameBytes = (first, second) =>
    Object.keys(first).every(name => name === 'milliseconds' || isSame(first[name], second[name]));

  const ours = await build(GPUSegmentedBVH);
  printTime(`GPUSegmentedBVH, ${format(count)} segments`, ours, 'source order: build and refit');
  const ordered = await build(GPUSegmentedBVH, {ordering: 'morton'});
  printTime('  Morton build', ordered, 'luma.gl has none');
  const refitted = await build(GPUSegmentedBVH, {refit: true}, ordered.leafIds);
  printPeer('  Morton refit', refitted, ours, hasSameBytes(refitted, ordered), 'with its build');
  if (count > context.mostLumaHierarchies) return;
  await attempt('  luma.gl GPUSegmentedBVH', async () => {
    const peer = await build(LumaSegmentedBVH);
    printPeer('  luma.gl GPUSegmentedBVH', peer, ours, hasSameBytes(peer, ours), 'every byte');
  });
}

export async function benchBVH(context) {
  console.log(`\nHierarchies of ${LEAVES} boxes`);
  for (const count of context.hierarchyCounts) {
    await attempt(`${format(count)} segments`, () => benchHierarchies(context, count));
  }
}
