import {readdirSync} from 'node:fs';
import {join} from 'node:path';
import {DecompositionResult} from '../../modules/decomposition/src/index.js';
import {compileShaders, getNativeDevice} from '../../modules/kernel/src/index.js';
import {
  GPUHullPublish,
  HullHit,
  HullHitStatus,
  RefitStatus
} from '../../modules/proxies/src/index.js';
import {addDecomposition, bind} from '../../modules/proxies/test/bind.js';
import {
  bend,
  bindVertices,
  createRefit,
  judgePose,
  refit
} from '../../modules/proxies/test/refit-support.js';
import {box, getPoints, rippledTorus} from '../support/shapes.js';
import {mean, median, printRow} from './measure.js';
import {readPoses} from './per-frame-poses.js';
import {createCharacter, createQueryScene, createRefitScene} from './per-frame-scenes.js';

const MOST_FRAMES = 500;
const MILLISECONDS_A_ROW = {gpu: 600, software: 4000};
// An idle card lowers its clocks.
const WARM_MILLISECONDS = 150;
const QUERIES = 1_000_000;

const finishWork = device => getNativeDevice(device).queue.onSubmittedWorkDone();

/**
 * Prints the wall time of frames, from encoding to the end of their work, and of encoding alone.
 */
async function timeFrames(name, harness, describe, prepare = _frame => {}) {
  harness.run(1);
  await finishWork(harness.device);
  for (const end = performance.now() + WARM_MILLISECONDS; performance.now() < end; ) {
    harness.run(1);
    await finishWork(harness.device);
  }
  const [frames, encodings] = [[], []];
  const kind = harness.device.info.gpuType === 'cpu' ? 'software' : 'gpu';
  const end = performance.now() + MILLISECONDS_A_ROW[kind];
  while (frames.length < MOST_FRAMES && performance.now() < end) {
    prepare(frames.length);
    const start = performance.now();
    harness.run(1);
    encodings.push(performance.now() - start);
    await finishWork(harness.device);
    frames.push(performance.now() - start);
  }
  const slow = frames.toSorted((a, b) => a - b)[Math.ceil(0.99 * frames.length) - 1];
  const times = [median(frames), slow, median(encodings)].map(value => value.toFixed(2));
  printRow(name, [frames.length, ...times, `  ${await describe()}`]);
  harness.destroy();
}

async function timeRefits(device, mesh, binding) {
  const spheres = getPoints(mesh).map(point => [...point, 0.05]);
  for (const [name, options] of [
    ['refit', {instances: 1, maxVertices: 256}],
    ['refit, cap 64', {instances: 1, maxVertices: 64}],
    ['refit 100', {instances: 100, maxVertices: 256}],
    ['refit 100, cap 64', {instances: 100, maxVertices: 64}],
    ['refit and query', {instances: 1, maxVertices: 256, spheres}]
  ]) {
    const {harness, results, hulls} = createRefitScene(device, mesh, binding, options);
    await timeFrames(name, harness, async () => {
      const rows = await harness.read(results);
      if (rows.some(({status}) => status !== RefitStatus.ok)) throw new Error(`${name} failed`);
      const sizes = (await harness.read(hulls)).filter((_, word) => word % 4 === 1);
      return `${rows.length} hulls of ${mean(sizes).toFixed(0)} vertices`;
    });
  }
}

async function timeQueries(device, mesh, binding) {
  const hulls = await refit(device, mesh.positions, {...binding, maxVertices: 32});
  const vertices = mean(hulls.map(hull => hull.positions.length / 3)).toFixed(0);
  for (const kind of ['rays', 'spheres']) {
    const {harness, hits, placedHulls} = createQueryScene(device, hulls, kind, QUERIES);
    await timeFrames(`${QUERIES} ${kind}`, harness, async () => {
      const statuses = (await harness.read(hits)).filter((_, word) => word % HullHit.words === 0);
      const share = statuses.filter(status => status !== HullHitStatus.miss).length / QUERIES;
      return `${placedHulls} hulls of ${vertices} vertices, ${(100 * share).toFixed(0)}% hit`;
    });
  }
}

/** Divides a harness's graph into about `steps` submissions, and makes each run so many of them. */
function divide(harness, steps, stepsARun) {
  const {device, graph} = harness;
  harness.compiled = graph.compile();
  const maximumNodeCount = Math.ceil(harness.compiled.preflight.nodes.length / steps);
  const budget = {maximumInvocationCount: Number.MAX_SAFE_INTEGER, maximumNodeCount};
  let execution = harness.compiled.createExecution(budget);
  harness.run(1);
  harness.run = () => {
    if (execution.completed) execution = harness.compiled.createExecution(budget);
    for (let step = 0; step < stepsARun && !execution.completed; step++) {
      const encoder = device.createCommandEncoder();
      execution.encodeNext(encoder, {parameters: undefined});
      device.submit(encoder.finish());
    }
  };
}

async function timeDecompositions(device) {
  const poses = [0.1, 0.2, 0.3, 0.4].map(curvature => bend(rippledTorus(5000), curvature));
  for (const [name, options, steps, stepsAFrame] of [
    ['decompose', {}, 1, 1],
    ['in 8 submissions', {}, 8, 8],
    ['8 rounds', {rounds: 8}, 1, 1],
    ['in 8 submissions', {rounds: 8}, 8, 8],
    ['over 8 frames', {rounds: 8}, 8, 1]
  ]) {
    const settings = {points: 0, threshold: 0.04, ...options};
    const {harness, views} = addDecomposition(device, [poses[0]], settings);
    const isSpread = stepsAFrame < steps;
    const front = {
      outputPositions: harness.output('float32x3', views.outputPositions.length),
      outputTriangles: harness.output('uint32x3', views.outputTriangles.length),
      hulls: harness.output('uint32', views.hulls.length),
      results: harness.output(DecompositionResult, 1)
    };
    if (isSpread) new GPUHullPublish({back: views, front}).addToGraph(harness.graph);
    await compileShaders(harness.graph);
    if (steps > 1) divide(harness, steps, stepsAFrame);
    // A spread decomposition's input must not change while it runs.
    const pose = frame =>
      isSpread || harness.write(views.positions, poses[frame % poses.length].positions);
    const describe = async () => {
      const outcomes = [];
      for (const frame of poses.keys()) {
        pose(frame);
        harness.run(1);
        const [{hullCount, status}] = await harness.read((isSpread ? front : views).results);
        if (status) throw new Error(`${name} ended with status ${status}`);
        outcomes.push(hullCount);
      }
      return `${poses[0].indices.length / 3} triangles, hulls ${outcomes.join(', ')}`;
    };
    await timeFrames(name, harness, describe, pose);
  }
}

/** A small scene, so that a software driver gets through the frames too. */
async function watchMemory(device) {
  const options = {instances: 1, maxVertices: 8, spheres: [[0, 0, 0, 1]]};
  const {harness} = createRefitScene(device, box(), bindVertices([box()]), options);
  const read = () => [
    device.statsManager.getStats('GPU Time and Memory').get('GPU Memory').count,
    device.statsManager.getStats('GPU Resource Counts').get('Buffers Active').count
  ];
  harness.run(1);
  const before = read();
  for (let batch = 0; batch < 100; batch++) {
    harness.run(100);
    await finishWork(device);
  }
  const after = read();
  console.log(
    `\nOver 10,000 frames: ${before[0]} to ${after[0]} bytes, ${before[1]} to ${after[1]} buffers`
  );
  harness.destroy();
}

/**
 * Prints, for each series of poses, the worst leak, volume ratio and drift of the uncapped refit.
 */
async function judgeAnimations(device, title, binding, rest, animations) {
  const pose = createRefit(device, rest.positions.length / 3, binding);
  const growth = (await pose(rest.positions)).map(
    ({volume}, i) => volume / binding.hulls[i].volume
  );
  const range = [Math.min(...growth), Math.max(...growth)].map(value => value.toFixed(3));
  console.log(`\n${title}: ${growth.length} hulls, ${range.join(' to ')} times as large at rest`);
  printRow('', ['leak', 'ratio', 'drift']);
  for (const {name, poses} of animations) {
    const rows = [];
    for (const mesh of poses) {
      const hulls = await pose(mesh.positions);
      const {leak, ratio} = await judgePose(device, mesh, hulls, binding);
      rows.push([leak, ratio, Math.max(...hulls.map(hull => hull.drift))]);
    }
    printRow(
      name,
      [0, 1, 2].map(k => Math.max(...rows.map(row => row[k])).toPrecision(4))
    );
  }
}

/** With a folder, judges the refit on its animated GLB files. With none, times generated scenes. */
export async function run(device, directory) {
  if (directory) {
    for (const file of readdirSync(directory).filter(name => name.endsWith('.glb'))) {
      const {rest, animations} = await readPoses(join(directory, file), 4);
      if (!animations.length) continue;
      await judgeAnimations(device, file, await bind(device, [rest]), rest, animations);
    }
    return;
  }
  const mesh = createCharacter(30);
  const binding = await bind(device, [mesh], {threshold: 0.006, maxHulls: 32});
  console.log(`Character: ${mesh.indices.length / 3} triangles, ${binding.needed} bound points\n`);
  printRow('milliseconds', ['frames', 'median', '99th', 'encoding']);
  await timeRefits(device, mesh, binding);
  await timeQueries(device, mesh, binding);
  await timeDecompositions(device);
  await watchMemory(device);
  const poses = [0.3, -0.8].map(curvature => bend(mesh, curvature));
  await judgeAnimations(device, 'Character', binding, mesh, [{name: 'bent and twisted', poses}]);
}
