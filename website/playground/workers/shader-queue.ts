/** With more, the shaders take all of Chromium's background threads, and painting waits for one. */
const AT_ONCE = Math.min(4, Math.ceil(navigator.hardwareConcurrency / 4));

/** Makes a device compile only a few shaders at a time, and follows its progress. */
export class ShaderQueue {
  /** Spent compiling so far. */
  milliseconds = 0;
  onProgress?: (progress: number) => void;

  constructor(device: GPUDevice) {
    const compile = device.createComputePipelineAsync.bind(device);
    let batch = {turns: [] as Promise<unknown>[], done: 0, start: 0};
    const finishOne = (): void => {
      this.onProgress?.(++batch.done / batch.turns.length);
      if (batch.done === batch.turns.length) this.milliseconds += performance.now() - batch.start;
    };
    device.createComputePipelineAsync = descriptor => {
      if (batch.done === batch.turns.length) {
        batch = {turns: [], done: 0, start: performance.now()};
        this.onProgress?.(0);
      }
      const pipeline = Promise.resolve(batch.turns.at(-AT_ONCE)).then(() => compile(descriptor));
      batch.turns.push(pipeline.then(finishOne, finishOne));
      return pipeline;
    };
  }
}
