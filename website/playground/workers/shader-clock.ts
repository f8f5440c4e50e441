/** Measures how long a device spends compiling shaders. */
export class ShaderClock {
  /** Spent compiling so far. */
  milliseconds = 0;
  /** Called when a shader starts while no other is compiling. */
  onStart?: () => void;

  constructor(device: GPUDevice) {
    const compile = device.createComputePipelineAsync.bind(device);
    let [running, start] = [0, 0];
    device.createComputePipelineAsync = descriptor => {
      if (running++ === 0) {
        start = performance.now();
        this.onStart?.();
      }
      return compile(descriptor).finally(() => {
        if (--running === 0) this.milliseconds += performance.now() - start;
      });
    };
  }
}
