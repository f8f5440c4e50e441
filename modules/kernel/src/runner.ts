import {Buffer, type CommandEncoder, type Device, type QuerySet} from '@luma.gl/core';
import {
  type CompiledGPUCommandGraph,
  GPUCommandGraph,
  type GPUCommandGraphEncoding
} from '@luma.gl/gpgpu/gpu-core';
import {createBufferView} from './buffer-view.js';
import {compileShaders, getGraphPipelines} from './compile.js';
import {getNativeDevice} from './native.js';
import {getRowWords} from './program.js';
import type {Layout, LayoutViews} from './scratch.js';
import {Stepper} from './stepper.js';

/** Several arrays go end to end. */
export type Uploads<L extends Layout> = {[Name in keyof L]?: ArrayBufferView | ArrayBufferView[]};

export type Pace = {
  /** Most dispatches in one submission, unless a single node has more. */
  dispatches: number;
  signal?: AbortSignal;
  onProgress?: (progress: number) => void;
};

/** Dawn makes a staging buffer for each larger write, and reuses one for smaller ones. */
const UPLOAD_BYTES = 2 ** 21;
const STEPS_AHEAD = 8;
/** By then, other threads have the shaders in hand and this one is idle. */
const WAIT_MILLISECONDS = 300;

function upload(target: Buffer, arrays: ArrayBufferView[]): void {
  let end = 0;
  for (const {buffer, byteOffset, byteLength} of arrays) {
    for (let start = 0; start < byteLength; start += UPLOAD_BYTES) {
      const size = Math.min(UPLOAD_BYTES, byteLength - start);
      target.write(new Uint8Array(buffer, byteOffset + start, size), end);
      end += size;
    }
  }
}

/** Runs synchronous WebGPU calls, and rejects with the first error that they cause. */
export async function catchGPUErrors<Result>(device: Device, calls: () => Result): Promise<Result> {
  const native = getNativeDevice(device);
  // A failed allocation goes on to cause validation errors, so it is reported first.
  const filters = ['out-of-memory', 'internal', 'validation'] as const;
  for (const filter of filters.toReversed()) native.pushErrorScope(filter);
  let result: Result;
  let scopes: Promise<GPUError | null>[];
  try {
    result = calls();
  } finally {
    scopes = filters.map(() => native.popErrorScope());
  }
  const errors = await Promise.all(scopes);
  const index = errors.findIndex(error => error);
  if (index >= 0) {
    throw new Error(`WebGPU ${filters[index]} error: ${errors[index]?.message.split('\n')[0]}`, {
      cause: errors[index]
    });
  }
  return result;
}

/** What the promise helpers share: a compiled graph with a buffer for each input and output. */
export class Runner<L extends Layout = Layout> {
  readonly device: Device;
  readonly layout: L;
  #compiled: CompiledGPUCommandGraph<void> | undefined;
  /** The last read's staging buffer, while no read is using it. */
  #staging: Buffer | undefined;
  /** Between two runs in steps, with the first step of the next. */
  #stepper: Stepper | undefined;
  readonly #buffers = new Map<keyof L, Buffer>();

  private constructor(device: Device, layout: L) {
    this.device = device;
    this.layout = layout;
  }

  static async create<const L extends Layout>(
    device: Device,
    id: string,
    layout: L,
    record: (graph: GPUCommandGraph<void>, views: LayoutViews<L>) => void
  ): Promise<Runner<L>> {
    const runner = new Runner(device, layout);
    try {
      const graph = new GPUCommandGraph<void>(device, {id});
      await catchGPUErrors(device, () => {
        const views = Object.entries(layout).map(([name, [type, rows]]) => {
          const {buffer, view} = createBufferView(graph, `${id}-${name}`, type, rows);
          runner.#buffers.set(name, buffer);
          return [name, view];
        });
        record(graph, Object.fromEntries(views));
      });
      // A long wait for the shaders is the time to allocate.
      const compiling = compileShaders(graph);
      await new Promise(resolve => {
        const timer = setTimeout(resolve, WAIT_MILLISECONDS);
        void compiling.finally(() => clearTimeout(timer)).then(resolve, resolve);
      });
      // Or `compile` would block on those that are not done.
      getGraphPipelines(graph).clear();
      await catchGPUErrors(device, () => {
        runner.#compiled = graph.compile();
      }).finally(() => compiling);
    } catch (error) {
      runner.destroy();
      throw error;
    }
    return runner;
  }

  get compiled(): CompiledGPUCommandGraph<void> {
    return this.#compiled as CompiledGPUCommandGraph<void>;
  }

  /** Uploads the first rows of some buffers, and submits the graph. */
  submit(uploads: Uploads<L>, timeProfilingQuerySet?: QuerySet): Promise<GPUCommandGraphEncoding> {
    return catchGPUErrors(this.device, () => {
      this.#upload(uploads);
      return this.#send(
        encoder => this.compiled.encode(encoder, {parameters: undefined}),
        timeProfilingQuerySet
      );
    });
  }

  /** The same in several submissions, so that none runs long enough for a watchdog to stop it. */
  async submitInSteps(uploads: Uploads<L>, pace: Pace): Promise<void> {
    const kept = this.#stepper;
    this.#stepper = undefined;
    const stepper =
      kept?.dispatches === pace.dispatches ? kept : new Stepper(this.compiled, pace.dispatches);
    if (kept !== stepper) kept?.destroy();
    const {queue} = getNativeDevice(this.device);
    // Steps wait behind the one that is awaited, so a GPU has work while this thread is busy.
    const ahead = this.device.info.gpuType === 'cpu' ? 1 : STEPS_AHEAD;
    const running: Promise<number>[] = [];
    for (let sent = 0; sent < 1 || running.length > 1; ) {
      pace.signal?.throwIfAborted();
      // Error scopes cost as much as a few dozen dispatches, so the steps of one turn share theirs.
      if (sent < 1) {
        await catchGPUErrors(this.device, () => {
          if (sent === 0) this.#upload(uploads);
          while (sent < 1 && running.length <= ahead) {
            const progress = stepper.submit();
            const report = (): number => progress;
            running.push(queue.onSubmittedWorkDone().then(report, report));
            sent = progress;
          }
          if (sent < 1) return;
          // While the GPU works, so that the next run need not keep it waiting.
          stepper.prepare();
          this.#stepper = stepper;
        });
      }
      if (running.length > 1) {
        const done = await (running.shift() as Promise<number>);
        pace.onProgress?.(done);
      }
    }
  }

  #send<Result>(
    encode: (encoder: CommandEncoder) => Result,
    timeProfilingQuerySet?: QuerySet
  ): Result {
    const encoder = this.device.createCommandEncoder({timeProfilingQuerySet});
    const result = encode(encoder);
    this.device.submit(encoder.finish());
    return result;
  }

  #upload(uploads: Uploads<L>): void {
    for (const [name, data] of Object.entries(uploads)) {
      if (data) upload(this.#buffers.get(name) as Buffer, [data].flat());
    }
  }

  /** Maps the first rows of some buffers at once, for as long as `take` runs. */
  async peek<Name extends keyof L, Result>(
    rows: Record<Name, number>,
    take: (mapped: Record<Name, Uint8Array>) => Result
  ): Promise<Result> {
    let byteLength = 0;
    const ranges = (Object.entries(rows) as [Name, number][]).map(([name, count]) => {
      const start = byteLength;
      byteLength += this.getByteLength(name, count);
      return {name, start, end: byteLength};
    });
    const staging = this.#takeStaging(byteLength);
    try {
      const copy = (encoder: CommandEncoder): void => {
        for (const {name, start, end} of ranges.filter(range => range.end > range.start)) {
          encoder.copyBufferToBuffer({
            sourceBuffer: this.#buffers.get(name) as Buffer,
            destinationBuffer: staging,
            destinationOffset: start,
            size: end - start
          });
        }
      };
      await catchGPUErrors(this.device, () => this.#send(copy));
      let isMapped = false;
      const takeAll = (bytes: ArrayBuffer): Result => {
        isMapped = true;
        const entries = ranges.map(({name, start, end}) => [
          name,
          new Uint8Array(bytes, start, end - start)
        ]);
        return take(Object.fromEntries(entries));
      };
      const result = await staging
        .mapAndReadAsync(takeAll, 0, Math.max(4, byteLength))
        .catch((cause: unknown) => {
          if (isMapped) throw cause;
          throw new Error('The GPU device was lost before the results could be read', {cause});
        });
      this.#staging?.destroy();
      this.#staging = staging;
      return result;
    } catch (error) {
      // luma.gl leaves it mapped if `take` throws.
      staging.destroy();
      throw error;
    }
  }

  getByteLength(name: keyof L, rows: number): number {
    return 4 * getRowWords(this.layout[name][0]) * rows;
  }

  #takeStaging(byteLength: number): Buffer {
    const kept = this.#staging;
    this.#staging = undefined;
    if (kept && kept.byteLength >= byteLength) return kept;
    kept?.destroy();
    const usage = Buffer.MAP_READ | Buffer.COPY_DST;
    return this.device.createBuffer({usage, byteLength: Math.max(4, byteLength)});
  }

  destroy(): void {
    this.#stepper?.destroy();
    this.#compiled?.destroy();
    this.#staging?.destroy();
    for (const buffer of this.#buffers.values()) buffer.destroy();
  }
}
