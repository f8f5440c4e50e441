import type {Device} from '@luma.gl/core';
import {RunnerCache} from '../../kernel/src/index.js';
import {type Chunk, splitBatch} from './chunks.js';
import {CompiledPlan, type Outcome} from './compiled-plan.js';
import {CopyStore} from './copy-store.js';
import {type Engine, findBrokenLimits} from './engines.js';
import {MOST_WORK} from './gpu-convex-decomposition.js';
import {DecompositionStatus} from './layout.js';
import {type LocalMesh, localize} from './localize.js';
import {type DecomposeOptions, readSettings, validateDecomposeOptions} from './options.js';
import type {MeshOutcome} from './outputs.js';
import {covers, getNextPlan, type Plan} from './plan.js';
import type {Decomposition, Mesh} from './types.js';

const {outOfMemory, outOfRounds, outputOverflow, unresolved, empty} = DecompositionStatus;
const SHORTAGES = outOfMemory | outOfRounds | outputOverflow;

const WARNINGS = [
  [
    outOfMemory | outputOverflow,
    'GPU memory ran out, so the hulls may be coarser or more than they need be'
  ],
  [outOfRounds, 'Some hulls exceed the threshold: the cuts did not converge'],
  [unresolved, 'Some hulls exceed the threshold: a part could not be cut']
] as const;

/** A graph takes meshes until their work would pass this, or half of what the device binds. */
const MOST_BATCH_WORK = 8_000_000;
/** Bytes of the largest scratch buffer for each unit of work. */
const BYTES_PER_WORK = 128;

const cache = new RunnerCache<CompiledPlan>();

function getMostWork({limits}: Device): number {
  const bytes = Math.min(limits.maxStorageBufferBindingSize, limits.maxBufferSize);
  return Math.min(MOST_WORK, Math.floor(bytes / BYTES_PER_WORK));
}

function getMostBatchWork(device: Device): number {
  return Math.min(MOST_BATCH_WORK, getMostWork(device) / 2);
}

function runPlan(
  device: Device,
  wanted: Plan,
  meshes: LocalMesh[],
  options: DecomposeOptions
): Promise<Outcome> {
  const uploads = CompiledPlan.getUploads(meshes);
  return cache.use(
    device,
    ({plan}) => covers(plan, wanted),
    () => CompiledPlan.create(device, wanted),
    async compiled => {
      // The GPU is idle until the first submission has been encoded.
      const dispatches = Math.min(64, Math.ceil(2e7 / wanted.triangles));
      await compiled.runner.submitInSteps(uploads, {...options, dispatches});
      return compiled.read(meshes);
    }
  );
}

/** Runs meshes in one graph, and those that run short again in a larger one. */
async function runChunk(
  device: Device,
  {meshes, plan: first}: Chunk,
  options: DecomposeOptions
): Promise<PromiseSettledResult<Decomposition>[]> {
  const outcomes = new Map<LocalMesh, MeshOutcome>();
  let failure: string[] = [];
  let short = meshes;
  let plan: Plan | undefined = first;
  // Each plan raises a capacity that has a limit, by a fifth or more, or to that limit.
  while (plan && short.length) {
    try {
      const outcome: Outcome = await runPlan(device, plan, short, options);
      for (const [at, mesh] of short.entries()) outcomes.set(mesh, outcome.meshes[at]);
      short = short.filter((_, at) => outcome.meshes[at].status & SHORTAGES);
      plan = getNextPlan(outcome.plan, outcome.summary, getMostWork(device));
    } catch (error) {
      if (!outcomes.size) throw error;
      options.signal?.throwIfAborted();
      failure = [`A larger run failed: ${(error as Error).message}`];
      break;
    }
  }
  const results: PromiseSettledResult<Decomposition>[] = [];
  for (const [mesh, outcome] of outcomes) {
    // Alone, a mesh has all the room that there is.
    if (outcome.status & outOfMemory && meshes.length > 1) {
      const [alone] = splitBatch([mesh], first.settings, getMostBatchWork(device));
      results.push(...(await runChunk(device, alone, options)));
    } else results.push(settle(outcome, failure, options.engine));
  }
  return results;
}

function settle(
  {status, ...result}: MeshOutcome,
  failure: string[],
  engine?: Engine
): PromiseSettledResult<Decomposition> {
  if (result.hulls.length === 0) {
    const cause = status & empty ? 'no triangle has any area' : 'it is too large once repaired';
    return {status: 'rejected', reason: new RangeError(`The mesh has no hulls: ${cause}`)};
  }
  const warnings: string[] = WARNINGS.flatMap(([bit, warning]) => (status & bit ? [warning] : []));
  if (warnings.length) warnings.push(...failure);
  if (engine) warnings.push(...findBrokenLimits(result.hulls, engine));
  return {status: 'fulfilled', value: {...result, warnings}};
}

async function runBatch(
  device: Device,
  sound: LocalMesh[],
  options: DecomposeOptions
): Promise<PromiseSettledResult<Decomposition>[]> {
  const results: PromiseSettledResult<Decomposition>[] = [];
  let reported = 0;
  const settings = {...readSettings(options), measureSolid: options.measureSolid ?? true};
  let chunks = splitBatch(sound, settings, getMostBatchWork(device));
  for (let chunk = chunks.shift(); chunk; chunk = chunks.shift()) {
    const {meshes: taken, plan, isShared} = chunk;
    // A retry starts over, but the progress never falls.
    const onProgress = (progress: number): void => {
      reported = Math.max(reported, (results.length + progress * taken.length) / sound.length);
      options.onProgress?.(reported);
    };
    try {
      results.push(...(await runChunk(device, chunk, {...options, onProgress})));
    } catch (reason) {
      if (options.signal?.aborted) throw reason;
      if (isShared && reason instanceof Error && reason.cause instanceof GPUOutOfMemoryError) {
        // This ends, at the latest when each mesh has a plan of its own.
        chunks = splitBatch(sound.slice(results.length), settings, plan.workCapacity / 2);
      } else if (reason instanceof RangeError) {
        // Only a mesh that is alone in its graph can be too large for the device.
        results.push(...taken.map(() => ({status: 'rejected' as const, reason})));
      } else throw reason;
    }
  }
  options.onProgress?.(1);
  return results;
}

/**
 * Decomposes many meshes, as many to a graph as fit. Like `Promise.allSettled`, it gives each mesh
 * its own result or error. It rejects only for a bad option, an abort or a failing device.
 */
export async function decomposeBatch(
  device: Device,
  meshes: readonly Mesh[],
  options: DecomposeOptions = {}
): Promise<PromiseSettledResult<Decomposition>[]> {
  validateDecomposeOptions(options);
  options.signal?.throwIfAborted();
  const store = new CopyStore();
  const checked = await Promise.allSettled(
    meshes.map(async mesh => localize(mesh, options.tolerance, store))
  );
  const sound = checked.flatMap(result => (result.status === 'fulfilled' ? [result.value] : []));
  const results = await runBatch(device, sound, options);
  store.close();
  let next = 0;
  return checked.map(result => (result.status === 'rejected' ? result : results[next++]));
}

/** Decomposes one mesh: sizes the buffers, and runs again with larger ones if need be. */
export async function decompose(
  device: Device,
  mesh: Mesh,
  options: DecomposeOptions = {}
): Promise<Decomposition> {
  const [result] = await decomposeBatch(device, [mesh], options);
  if (result.status === 'rejected') throw result.reason;
  return result.value;
}
