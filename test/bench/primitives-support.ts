// Timing and printing for the benchmark of the primitives.
import {spawnSync} from 'node:child_process';
import {mkdtempSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {fileURLToPath} from 'node:url';
import {GPUCommandGraph} from '@luma.gl/gpgpu/gpu-core';
import {
  catchGPUErrors,
  compileShaders,
  createBufferView,
  getNativeDevice
} from '../../modules/kernel/src/index.js';
import {median, time} from './measure.js';
import {raiseClocks} from './points-clocks.js';

/** A run repeats short work for about this long, so that waking the card is not what is timed. */
const RUN_MILLISECONDS = 10;
const MAX_REPEATS = 500;
/** An idle card runs at a fraction of its clock, and is slow to speed up. */
const WAKE_MILLISECONDS = 400;
/** Slow work gets fewer runs. */
const PATIENCE_MILLISECONDS = 1000;

/** Runs a row. If it fails, prints why and returns nothing. */
export async function attempt(name, task) {
  try {
    return await task();
  } catch (error) {
    console.log(`  ${name}: not run (${error.message.trim().split('\n')[0].slice(0, 200)})`);
  }
}

async function getMedian(runs, timeOnce) {
  const times = [];
  for (let total = 0; times.length < runs && total < PATIENCE_MILLISECONDS; total += times.at(-1)) {
    times.push(await timeOnce());
  }
  return median(times);
}

const countRepeats = milliseconds =>
  Math.min(MAX_REPEATS, Math.ceil(RUN_MILLISECONDS / milliseconds));

/** Times a task on the CPU after a warm-up. */
export async function timeCPU(runs, task) {
  const result = task();
  return {result, milliseconds: await getMedian(runs, async () => (await time(task)).milliseconds)};
}

/**
 * Times the operations that `record(graph, create)` adds, where `create(type, contents)` gives a view.
 * `record` returns the views to read afterwards by name, and they come back as words.
 */
export async function timeGPU({device, runs}, record) {
  const graph = new GPUCommandGraph(device, {id: 'bench'});
  const buffers = new Map();
  const create = (type, contents) => {
    const {view, buffer} = createBufferView(graph, `buffer-${buffers.size}`, type, contents);
    buffers.set(view, buffer);
    return view;
  };
  let compiled = null;
  const submit = async repeats => {
    const encoder = device.createCommandEncoder();
    for (let index = 0; index < repeats; index++) compiled.encode(encoder, {parameters: undefined});
    const commands = encoder.finish();
    const start = performance.now();
    device.submit(commands);
    await getNativeDevice(device).queue.onSubmittedWorkDone();
    return (performance.now() - start) / repeats;
  };
  try {
    const views = await catchGPUErrors(device, () => record(graph, create));
    await compileShaders(graph);
    await catchGPUErrors(device, () => {
      compiled = graph.compile();
    });
    await catchGPUErrors(device, () => submit(1));
    const outputs = {};
    if (runs > 0) {
      await raiseClocks(device, WAKE_MILLISECONDS);
      // One submission alone is mostly the wait for its answer, so it gives too few repeats.
      const repeats = countRepeats(await submit(countRepeats(await submit(1))));
      outputs.milliseconds = await getMedian(runs, () => submit(repeats));
    }
    for (const [name, view] of Object.entries(views)) {
      outputs[name] = asWords(await buffers.get(view).readAsync());
    }
    return outputs;
  } finally {
    compiled?.destroy();
    for (const buffer of buffers.values()) buffer.destroy();
  }
}

export const asWords = bytes => new Uint32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
export const asFloats = words => new Float32Array(words.buffer, words.byteOffset, words.length);
export const asBytes = words => Buffer.from(words.buffer, words.byteOffset, words.byteLength);
export const isSame = (first, second) => asBytes(first).equals(asBytes(second));
export const format = count => count.toLocaleString('en');

/** A table of `count` rows of (offset, `length`), end to end. */
export function createRanges(count, length) {
  return Uint32Array.from({length: 2 * count}, (_, i) => (i % 2 ? length : (i / 2) * length));
}

/** Runs a peer of primitives-peers.py on jobs of [length of an item, array], one result each. */
export function runPython(peer, runs, jobs) {
  const directory = mkdtempSync(join(tmpdir(), 'primitives-'));
  try {
    const pairs = jobs.flatMap(([length, array], index) => {
      writeFileSync(join(directory, `${index}`), array);
      return [`${length}`, join(directory, `${index}`)];
    });
    const script = fileURLToPath(new URL('primitives-peers.py', import.meta.url));
    const child = spawnSync(process.env.PYTHON ?? 'python3', [script, peer, `${runs}`, ...pairs], {
      encoding: 'utf8'
    });
    if (child.status !== 0) throw child.error ?? new Error(child.stderr.trim().split('\n').at(-1));
    return JSON.parse(child.stdout);
  } finally {
    rmSync(directory, {recursive: true});
  }
}

export function printTime(name, {milliseconds}, note = '') {
  console.log(`  ${name.padEnd(44)}${milliseconds.toFixed(3).padStart(11)} ms  ${note}`.trimEnd());
}

/** `what` names the results that were compared. A disagreement fails the run, once it has ended. */
export function printPeer(name, peer, ours, agrees, what) {
  if (!agrees) process.exitCode = 1;
  const ratio = (peer.milliseconds / ours.milliseconds).toFixed(2);
  printTime(name, peer, `${ratio} × our time; ${agrees ? 'agree' : 'DISAGREE'}: ${what}`);
}
