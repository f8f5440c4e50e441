// Decomposes on a device of its own, since building a graph would stall the page's thread.
import type {Device} from '@luma.gl/core';
import {expose} from 'comlink';
import {type Decomposition, decompose, type Hull} from 'luma-convex';
import {createDevice, describeAdapter, LOST_DEVICE} from '../device.js';
import type {Surface} from '../pack-meshes.js';
import type {Settings} from '../settings.js';
import {type LoadedMesh, placeHulls} from '../unit-space.js';
import {ShaderClock} from './shader-clock.js';
import {findWorstError, repair, type WorstError} from './worst-error.js';

export type Outcome = {
  result: Decomposition;
  unitHulls: Hull[];
  settings: Settings;
  adapter: string;
  /** Without the wait for shaders, which is `compileMilliseconds`. */
  milliseconds: number;
  compileMilliseconds: number;
};

export type Report =
  {kind: 'compiling'} | {kind: 'decomposing'; progress: number} | {kind: 'hulls'; outcome: Outcome};

type Context = {device: Device; shaders: ShaderClock; fault?: Error};

let context: Context | undefined;
let subject: {mesh: LoadedMesh; solid?: Surface};
let controller = new AbortController();
let queue: Promise<unknown> = Promise.resolve();

async function getContext(): Promise<Context> {
  if (context && !context.device.isLost) return context;
  const onError = (error: Error): boolean => {
    created.fault ??= error;
    return true;
  };
  const device = await createDevice({onError});
  const created: Context = {device, shaders: new ShaderClock(device.handle as GPUDevice)};
  context = created;
  return created;
}

async function run(settings: Settings, signal: AbortSignal, report: (report: Report) => unknown) {
  signal.throwIfAborted();
  const [current, gpu] = [subject, await getContext()];
  const {device, shaders} = gpu;
  const onProgress = (progress: number) => report({kind: 'decomposing', progress});
  shaders.onStart = () => report({kind: 'compiling'});
  shaders.milliseconds = 0;
  try {
    gpu.fault = undefined;
    const start = performance.now();
    const result = await decompose(device, current.mesh, {...settings, signal, onProgress});
    const compileMilliseconds = shaders.milliseconds;
    const times = {
      milliseconds: performance.now() - start - compileMilliseconds,
      compileMilliseconds
    };
    const unitHulls = placeHulls(result, current.mesh);
    const adapter = describeAdapter(device);
    // Reports have a channel of their own, so the last is awaited to keep them before the reply.
    await report({
      kind: 'hulls',
      outcome: {result, unitHulls, settings, adapter, ...times}
    });

    signal.throwIfAborted();
    shaders.onStart = undefined;
    current.solid ??= await repair(device, current.mesh);
    signal.throwIfAborted();
    const worst = await findWorstError(device, current.solid, unitHulls);
    if (gpu.fault) throw gpu.fault;
    return worst;
  } catch (error) {
    throw device.isLost ? new Error(LOST_DEVICE) : error;
  }
}

const api = {
  setMesh(mesh: LoadedMesh): void {
    subject = {mesh};
  },

  cancel: (): void => controller.abort(),

  /** Reports the hulls as soon as it has them, and then resolves with their worst error. */
  decompose(
    settings: Settings,
    report: (report: Report) => unknown
  ): Promise<WorstError | undefined> {
    controller.abort();
    controller = new AbortController();
    const {signal} = controller;
    // Taking turns lets a request that was overtaken while it waited skip building its graph.
    const done = queue.then(() => run(settings, signal, report));
    queue = done.catch(() => {});
    return done;
  }
};

export type GPUApi = typeof api;
expose(api);
