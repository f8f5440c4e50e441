// A browser compiles `createComputePipeline` on the thread that also paints its pages, so even a
// worker's shaders would freeze the page for seconds. This moves them to its background threads.

/** With more, the shaders take every background thread, and painting waits for one. */
const AT_ONCE = Math.min(4, Math.ceil(navigator.hardwareConcurrency / 4));

/** Stands for a pipeline, and gives it when a pass needs it. */
class StandIn {
  constructor(public resolve: () => GPUComputePipeline) {}
}

const {setPipeline} = GPUComputePassEncoder.prototype;
GPUComputePassEncoder.prototype.setPipeline = function (pipeline) {
  return setPipeline.call(this, pipeline instanceof StandIn ? pipeline.resolve() : pipeline);
};

export class Compiler {
  /** Spent waiting for shaders so far. */
  milliseconds = 0;
  onProgress?: (progress: number) => void;
  readonly #pending: Promise<unknown>[] = [];

  constructor(device: GPUDevice) {
    const create = device.createComputePipeline.bind(device);
    device.createComputePipeline = descriptor => {
      // With no layout of its own, the caller will ask the pipeline for it.
      if (descriptor.layout === 'auto') return create(descriptor);
      let pipeline: GPUComputePipeline | undefined;
      const compiling = Promise.resolve(this.#pending.at(-AT_ONCE)).then(async () => {
        pipeline ??= await device.createComputePipelineAsync(descriptor);
      });
      // One that failed or is not ready is made the usual way, which reports its errors.
      this.#pending.push(compiling.catch(() => {}));
      return new StandIn(() => (pipeline ??= create(descriptor))) as unknown as GPUComputePipeline;
    };
    // `decompose` awaits an error scope between building its graph and running it.
    const popErrorScope = device.popErrorScope.bind(device);
    device.popErrorScope = async () => (await Promise.all([popErrorScope(), this.finish()]))[0];
  }

  /** Waits for every pipeline that has been asked for. */
  async finish(): Promise<void> {
    const pending = this.#pending.splice(0);
    const start = performance.now();
    for (const [index, compiling] of pending.entries()) {
      this.onProgress?.(index / pending.length);
      await compiling;
    }
    if (pending.length) this.milliseconds += performance.now() - start;
  }
}
