// Each primitive beside a peer in one run, with a check that both agree.
// A bundle needs primitives-peers.py and the manifold.wasm of manifold-3d in its own folder.
import {benchHull} from './primitives-hull.js';
import {benchBVH, benchHeap, benchSort, benchUnionFind} from './primitives-lists.js';
import {benchParts} from './primitives-parts.js';
import {attempt} from './primitives-support.js';

const WORK = {
  gpu: {
    items: 1000,
    sortLengths: [100, 1000, 10_000, 100_000],
    cloudSizes: [256, 4096, 65_536],
    operations: 1_000_000,
    hierarchyCounts: [100, 10_000]
  },
  software: {
    items: 50,
    sortLengths: [100, 10_000],
    cloudSizes: [256, 4096],
    operations: 100_000,
    hierarchyCounts: [100]
  }
};

// The hierarchies come last: luma.gl compiles its segments into a shader, which nothing can interrupt.
const SECTIONS = {
  sort: benchSort,
  hull: benchHull,
  parts: benchParts,
  heap: benchHeap,
  'union-find': benchUnionFind,
  bvh: benchBVH
};

/** `options.only` lists the sections to run. The other options replace the sizes in `WORK`. */
export async function run(device, meshDirectory?, {runs = 5, options = {}} = {}) {
  const {only = Object.keys(SECTIONS), ...sizes} = options;
  const work = {...WORK[device.info.gpuType === 'cpu' ? 'software' : 'gpu'], ...sizes};
  console.log(
    `Medians of up to ${runs} warm runs. GPU work is timed from submission until the queue is idle,\n` +
      'with the data on the device; short work is repeated within a run. CPU peers use one core.'
  );
  for (const name of only) {
    await attempt(name, () => SECTIONS[name]({device, runs, meshDirectory, ...work}));
  }
}
