import {spawnSync} from 'node:child_process';
import {mkdtempSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {fileURLToPath} from 'node:url';
import {GPUCommandGraph} from '@luma.gl/gpgpu/gpu-core';
import {catchGPUErrors, createBufferView, getNativeDevice} from '../../modules/kernel/src/index.js';
import {
  FarthestPointResult,
  GPUFarthestPointSampling
} from '../../modules/points/src/farthest-point/index.js';
import {GPUMLSInterpolation} from '../../modules/points/src/mls/index.js';
import {GPUNearestNeighbors} from '../../modules/points/src/nearest-neighbors/index.js';
import {GPUPointBVH} from '../../modules/points/src/point-bvh/index.js';
import {createCloud} from '../oracles/points-clouds.js';
import {median, printRow, time} from './measure.js';

const K = 8;
const CHANNELS = 4;
/** As for the peers: a task first runs this long, which raises the card's clocks. */
const WARM_MILLISECONDS = 200;
/** As for the peers: a short task runs until it has filled this, to outlast the host's noise. */
const LEAST_MILLISECONDS = 100;
const PEER_MILLISECONDS = 30_000;
const WORK = {
  gpu: {
    searchSizes: [10_000, 100_000, 1_000_000],
    samplingSize: 100_000,
    sampleCount: 4096,
    repeats: 20
  },
  software: {searchSizes: [10_000, 50_000], samplingSize: 10_000, sampleCount: 256, repeats: 2}
};

/**
 * Times a build and the operation that `record` adds, by the host's clock, from the start of
 * encoding until the queue is idle: `milliseconds` for one, and `queued` for each of `repeats` that
 * are encoded and submitted one by one before a single wait. `record` returns the buffer to read.
 */
async function measure(device, runs, points, record, repeats = 0) {
  const graph = new GPUCommandGraph(device, {id: 'bench'});
  const buffers = [];
  const create = (type, contents) => {
    const created = createBufferView(graph, `buffer-${buffers.length}`, type, contents);
    buffers.push(created.buffer);
    return created;
  };
  const treeLength = GPUPointBVH.getTreeLength(points.length / 3);
  const bvh = new GPUPointBVH({
    points: create('float32x3', points).view,
    tree: create('uint32', treeLength).view
  });
  bvh.addToGraph(graph);
  const output = record?.(graph, bvh, create);
  const compiled = await catchGPUErrors(device, () => graph.compile());
  const submit = (count = 1) => {
    for (let index = 0; index < count; index++) {
      const encoder = device.createCommandEncoder();
      compiled.encode(encoder, {parameters: undefined});
      device.submit(encoder.finish());
    }
    return getNativeDevice(device).queue.onSubmittedWorkDone();
  };
  const timeEach = async count => {
    const times = [];
    const start = performance.now();
    while (times.length < runs || performance.now() - start < LEAST_MILLISECONDS) {
      times.push((await time(() => submit(count))).milliseconds / count);
    }
    return median(times);
  };
  await catchGPUErrors(device, submit);
  for (const start = performance.now(); performance.now() - start < WARM_MILLISECONDS; ) {
    await submit();
  }
  const milliseconds = await timeEach(1);
  const queued = repeats ? await timeEach(repeats) : undefined;
  const data = output && (await output.readAsync()).slice();
  const bytes = 4 * treeLength + compiled.stats.physicalTransientBytes;
  compiled.destroy();
  for (const buffer of buffers) buffer.destroy();
  return {milliseconds, queued, bytes, data};
}

/** One process serves every job, as its imports and compilation take seconds. */
function runPeers(runs, jobs) {
  const directory = mkdtempSync(join(tmpdir(), 'points-'));
  const requests = jobs.map(({work, setting, clouds, repeats = 0}, job) => {
    const files = clouds.map((cloud, index) => {
      const file = join(directory, `${job}-${index}.f32`);
      writeFileSync(file, cloud);
      return file;
    });
    return {work, setting, files, repeats};
  });
  const script = fileURLToPath(new URL('points-peers.py', import.meta.url));
  const child = spawnSync(process.env.PYTHON ?? 'python3', [script], {
    input: JSON.stringify({runs, jobs: requests}),
    encoding: 'utf8',
    timeout: PEER_MILLISECONDS
  });
  rmSync(directory, {recursive: true});
  const lines = (child.stdout ?? '').split('\n').filter(line => line.startsWith('[{'));
  const error = child.error?.message ?? child.stderr.trim().split('\n').at(-1);
  return jobs.map((_, job) => (lines[job] ? JSON.parse(lines[job]) : [{name: 'Peers', error}]));
}

/** `check` is a figure that every exact method must agree on. */
function printPeers({name, ours, check}, peers) {
  const compare = (theirs, own) => `${theirs.toFixed(2)} ms, ${(theirs / own).toFixed(1)} × ours`;
  for (const peer of peers) {
    const outcome = peer.error
      ? [`not run (${peer.error})`]
      : [
          compare(peer.milliseconds, ours.milliseconds),
          ...(peer.queued ? [`queued ${compare(peer.queued, ours.queued)}`] : []),
          `${(peer.check / check).toFixed(4)} of our result`
        ];
    console.log(`${name.padEnd(20)}${peer.name}: ${outcome.join('; ')}`);
  }
}

async function benchSearch(device, runs, kind, size, repeats) {
  const [points, queries] = [1, 2].map(seed => createCloud(kind, size, 3, seed));
  const addSearch = (graph, bvh, create) => {
    const distances = create('float32', size * K);
    new GPUNearestNeighbors({
      bvh,
      k: K,
      queries: create('float32x3', queries).view,
      indices: create('uint32', size * K).view,
      distancesSquared: distances.view
    }).addToGraph(graph);
    return distances.buffer;
  };
  const addFit = (graph, bvh, create) => {
    const features = new Float32Array(size * CHANNELS).map((_, word) => word % 97);
    new GPUMLSInterpolation({
      bvh,
      k: K,
      queries: create('float32x3', queries).view,
      features: create('float32', features).view,
      values: create('float32', size * CHANNELS).view
    }).addToGraph(graph);
  };
  const build = await measure(device, runs, points, undefined, repeats);
  const search = await measure(device, runs, points, addSearch, repeats);
  const fit = await measure(device, runs, points, addFit, repeats);
  const name = `${kind} ${size}`;
  for (const clock of ['milliseconds', 'queued']) {
    const [alone, searched, fitted] = [build, search, fit].map(times => times[clock]);
    printRow(clock === 'queued' ? `  ${repeats} queued` : name, [
      ...[alone, searched, fitted].map(milliseconds => milliseconds.toFixed(3)),
      ((fitted - alone) / (searched - alone)).toFixed(2),
      (search.bytes / size).toFixed(0)
    ]);
  }
  const check = new Float32Array(search.data.buffer).reduce(
    (total, value) => total + Math.sqrt(value),
    0
  );
  const clouds = [points, queries];
  return {name, work: 'neighbors', setting: K, clouds, repeats, ours: search, check};
}

async function benchSampling(device, runs, kind, {samplingSize, sampleCount}) {
  const points = createCloud(kind, samplingSize);
  const rows = [];
  for (const mode of ['full-scan', 'exact', 'approximate']) {
    const {milliseconds, data} = await measure(device, runs, points, (graph, bvh, create) => {
      const results = create(FarthestPointResult, 1);
      const indices = create('uint32', sampleCount).view;
      new GPUFarthestPointSampling({
        bvh,
        sampleCount,
        mode,
        indices,
        results: results.view
      }).addToGraph(graph);
      return results.buffer;
    });
    rows.push({milliseconds, radius: FarthestPointResult.decode(data)[0].coveringRadius});
  }
  const [scan, exact, rough] = rows;
  const fastest = Math.min(scan.milliseconds, exact.milliseconds);
  printRow(kind, [
    ...rows.map(({milliseconds}) => milliseconds.toFixed(2)),
    (fastest / rough.milliseconds).toFixed(2),
    (rough.radius / exact.radius).toFixed(3)
  ]);
  return {
    name: `${kind} sampling`,
    work: 'sampling',
    setting: sampleCount,
    clouds: [points],
    ours: {milliseconds: fastest},
    check: exact.radius
  };
}

export async function run(device, _meshDirectory?, {runs = 5} = {}) {
  const work = device.info.gpuType === 'cpu' ? WORK.software : WORK.gpu;
  const kinds = ['uniform', 'clustered'];
  const jobs = [];
  console.log(
    `Median ms of ${runs} or more warm runs, with the data on the device and a build each.`
  );
  console.log("The host's clock runs from the first call until the device is idle, for peers too.");
  console.log('We record our commands on the clock, into buffers that exist; peers allocate from');
  console.log('their warm pools. Compilation, upload and readback are left out. "Queued" is the');
  console.log(`time of each of ${work.repeats} that are issued one by one before a single wait.`);
  console.log(
    `\nAs many queries as points, k = ${K}, ${CHANNELS} channels. The ratio leaves out the build.`
  );
  printRow('Points', ['build', 'k-NN', 'MLS', 'MLS/k-NN', 'B a point']);
  for (const kind of kinds) {
    for (const size of work.searchSizes) {
      jobs.push(await benchSearch(device, runs, kind, size, work.repeats));
    }
  }
  console.log(`\n${work.sampleCount} samples of ${work.samplingSize} points.`);
  printRow('Points', ['full scan', 'exact', 'approx.', 'speed-up', 'radius ×']);
  for (const kind of kinds) jobs.push(await benchSampling(device, runs, kind, work));
  console.log();
  // The largest go last, in case the peers run out of time.
  jobs.sort((a, b) => a.clouds[0].length - b.clouds[0].length);
  runPeers(runs, jobs).forEach((peers, job) => {
    printPeers(jobs[job], peers);
  });
}
