import type {Buffer, ComputePass, Device} from '@luma.gl/core';
import {Access} from './accessors.js';
import {getProfile} from './profile.js';
import type {Kernel} from './shader.js';

// The only file that reaches through luma.gl to WebGPU. luma.gl's compute pipelines rescan their
// source and share one mutable set of bindings, which is too slow for hundreds of dispatches.

export type BufferRange = {buffer: Buffer; offset: number; size: number};

export function getNativeDevice(device: Device): GPUDevice {
  return device.handle as GPUDevice;
}

/** Plain data, from which any device of the same kind can compile a pipeline. */
export type PipelineSource = {label: string; entries: GPUBindGroupLayoutEntry[]; code: string};

export function describePipeline(
  native: GPUDevice,
  {label, entries, code}: PipelineSource
): GPUComputePipelineDescriptor {
  const bindGroupLayouts = [native.createBindGroupLayout({entries})];
  return {
    label,
    layout: native.createPipelineLayout({bindGroupLayouts}),
    compute: {module: native.createShaderModule({label, code})}
  };
}

/** A kernel with its bindings, compiled when it is first asked for. */
export class Pipeline {
  readonly entries: GPUBindGroupLayoutEntry[];
  readonly layout: GPUBindGroupLayout;
  readonly #native: GPUDevice;
  #handle: GPUComputePipeline | undefined;
  #pending: Promise<void> | undefined;
  #code: string | undefined;

  constructor(
    device: Device,
    readonly label: string,
    accesses: readonly number[],
    readonly getCode: () => string
  ) {
    const types = accesses.map(
      (access): GPUBufferBindingType => (access <= Access.read ? 'read-only-storage' : 'storage')
    );
    this.entries = ['uniform' as const, ...types].map((type, binding) => ({
      binding,
      visibility: GPUShaderStage.COMPUTE,
      buffer: {type}
    }));
    this.#native = getNativeDevice(device);
    this.layout = this.#native.createBindGroupLayout({entries: this.entries});
  }

  get isCompiled(): boolean {
    return Boolean(this.#handle);
  }

  getSource(): PipelineSource {
    this.#code ??= this.getCode();
    return {label: this.label, entries: this.entries, code: this.#code};
  }

  compile(): GPUComputePipeline {
    this.#handle ??= this.#native.createComputePipeline(
      describePipeline(this.#native, this.getSource())
    );
    return this.#handle;
  }

  /** Never rejects: after a failure, `compile` tries again and reports it as a WebGPU error. */
  async compileAsync(): Promise<void> {
    if (this.#handle) return;
    this.#pending ??= this.#native
      .createComputePipelineAsync(describePipeline(this.#native, this.getSource()))
      .then(
        handle => {
          this.#handle ??= handle;
        },
        () => {}
      );
    await this.#pending;
  }
}

const pipelines = new WeakMap<Device, Map<Kernel, Map<string, Pipeline>>>();

/** One pipeline per device, kernel and way of sharing buffers among its views. */
export function getPipeline(
  device: Device,
  kernel: Kernel,
  bindingOf: ReadonlyMap<string, number>,
  accesses: readonly number[]
): Pipeline {
  const byKernel = pipelines.get(device) ?? new Map<Kernel, Map<string, Pipeline>>();
  pipelines.set(device, byKernel);
  const variants = byKernel.get(kernel) ?? new Map<string, Pipeline>();
  byKernel.set(kernel, variants);
  const key = `${[...bindingOf]} ${accesses}`;
  const pipeline =
    variants.get(key) ??
    new Pipeline(device, kernel.label, accesses, () =>
      (getProfile(device).rewrite ?? String)(kernel.getSource(bindingOf, accesses))
    );
  variants.set(key, pipeline);
  return pipeline;
}

export function createBindGroup(
  device: Device,
  {layout}: Pipeline,
  ranges: readonly BufferRange[]
): GPUBindGroup {
  return getNativeDevice(device).createBindGroup({
    layout,
    entries: ranges.map(({buffer, offset, size}, binding) => ({
      binding,
      resource: {buffer: buffer.handle as GPUBuffer, offset, size}
    }))
  });
}

export function dispatch(
  pass: ComputePass,
  pipeline: Pipeline,
  bindGroup: GPUBindGroup,
  groups: number
): void {
  const native = (pass as ComputePass & {handle: GPUComputePassEncoder}).handle;
  native.setPipeline(pipeline.compile());
  native.setBindGroup(0, bindGroup);
  native.dispatchWorkgroups(groups);
}
