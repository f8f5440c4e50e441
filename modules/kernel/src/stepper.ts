import type {CommandBuffer} from '@luma.gl/core';
import type {CompiledGPUCommandGraph, GPUCommandGraphExecution} from '@luma.gl/gpgpu/gpu-core';

/** Submits a graph step by step, run after run. */
export class Stepper {
  #execution: GPUCommandGraphExecution<void> | undefined;
  #next: CommandBuffer | undefined;

  /** A step has at most so many dispatches, unless a single node has more. */
  constructor(
    readonly graph: CompiledGPUCommandGraph<void>,
    readonly dispatches: number
  ) {}

  /** Encodes the next step, unless that is done. */
  prepare(): void {
    if (this.#next) return;
    if (this.#execution?.completed !== false) {
      this.#execution = this.graph.createExecution({
        maximumInvocationCount: Number.MAX_SAFE_INTEGER,
        maximumCommandCount: this.dispatches
      });
    }
    const encoder = this.graph.device.createCommandEncoder();
    this.#execution.encodeNext(encoder, {parameters: undefined});
    this.#next = encoder.finish();
  }

  /** Returns the share of the run that has now been submitted. */
  submit(): number {
    this.prepare();
    this.graph.device.submit(this.#next);
    this.#next = undefined;
    return this.#execution?.progress as number;
  }

  destroy(): void {
    this.#next?.destroy();
  }
}
