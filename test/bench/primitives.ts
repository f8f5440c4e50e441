// Each primitive beside a peer in one run, with a check that both agree.
// A bundle needs primitives-peers.py and the manifold.wasm of manifold-3d in its own folder.
import {validateChoice} from '../../modules/kernel/src/index.js';
import {benchHull} from './primitives-hull.js';
import {benchBVH, benchHeap, benchSort, benchUnionFind} from './primitives-lists.js';
import {benchClipper, benchHausdorff} from './primitives-parts.js';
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

const PEER_LIMITS = {
  // How many of the parts the CPU peers get.
  clipperSample: 200,
  hausdorffSample: 25,
  // luma.gl compiles its segments into a shader, which nothing can interrupt.
  mostLumaHierarchies: 100
};

const SECTIONS = {
  sort: benchSort,
  hull: benchHull,
  clipper: benchClipper,
  hausdorff: benchHausdorff,
  heap: benchHeap,
  'union-find': benchUnionFind,
  bvh: benchBVH
};

/** `options.only` lists the sections to run. The others replace the sizes above. */
export async function run(device, meshDirectory?, {runs = 5, options = {}} = {}) {
  const {only = Object.keys(SECTIONS), ...sizes} = options;
  const work = {...WORK[device.info.gpuType === 'cpu' ? 'software' : 'gpu'], ...PEER_LIMITS};
  for (const name of Object.keys(sizes))
    validateChoice('An option', name, ['only', ...Object.keys(work)]);
  const sections = [only].flat();
  for (const name of sections) validateChoice('only', name, Object.keys(SECTIONS));
  const context = {device, runs, meshDirectory, ...work, ...sizes};
  console.log(
    `Medians of up to ${runs} warm runs. GPU work is timed from submission until the queue is idle,\n` +
      'with the data on the device; short work is repeated within a run. CPU peers use one core.'
  );
  for (const name of sections) await attempt(name, () => SECTIONS[name](context));
}
