import type {Device, DeviceProps} from '@luma.gl/core';
import {WebGPUDevice} from '@luma.gl/webgpu';
import {compilers} from '../../kernel/src/compile.js';
import {getProfile, setProfile} from '../../kernel/src/profile.js';
import {convertByShifting} from './conversions.wgsl.js';
import {createLocalHelper, createThreadHelper} from './helpers.js';
import {createParallelCompiler} from './parallel-compiler.js';
import {requestDevice} from './request-device.js';
import type {Helper} from './shader-queue.js';
import {getSubgroupOperations} from './subgroup-operations.wgsl.js';

export type NodeDeviceOptions = {
  /** Part of the adapter's name, in its own case. Default: the high-performance GPU. */
  adapter?: string;
  /** Enable `subgroups` if the adapter has it. Default `true`. */
  subgroups?: boolean;
  /** WebGPU's portable limits, or the adapter's own. Default `'max'`. */
  limits?: 'core' | 'max';
  /** Receives WebGPU errors that no error scope caught. Return `true` to keep them off the log. */
  onError?: DeviceProps['onError'];
};

/** Dawn's checks of its own compiler's output. The user's WGSL and calls are still validated. */
const SELF_CHECKS = 'enable_spirv_validation,enable_tint_ir_validation_asserts';

/** Creates a luma.gl WebGPU device with no canvas, on a GPU or else on a software driver. */
export function createNodeDevice(options: NodeDeviceOptions = {}): Promise<Device> {
  return createDawnDevice(options, [`disable-dawn-features=${SELF_CHECKS}`]);
}

/**
 * For a program that reads no word of a buffer before it writes it. On a software driver, clearing
 * the buffers would touch far more memory than a decomposition does.
 */
export function createUnclearedDevice(options: NodeDeviceOptions): Promise<Device> {
  const features = `${SELF_CHECKS},lazy_clear_resource_on_first_use`;
  return createDawnDevice(options, [`disable-dawn-features=${features}`]);
}

export async function createDawnDevice(
  options: NodeDeviceOptions,
  flags: readonly string[]
): Promise<Device> {
  const {subgroups = true, limits = 'max', onError} = options;
  if (limits !== 'core' && limits !== 'max') {
    throw new Error(`limits must be 'core' or 'max', got ${JSON.stringify(limits)}`);
  }

  const request = {name: options.adapter, subgroups, limits, flags};
  const {adapter, handle} = await requestDevice(request);
  const props: DeviceProps = {debug: false, featureLevel: limits, ...(onError && {onError})};
  const device = new WebGPUDevice(props, handle, adapter, adapter.info);

  // These drivers are known to share a cache among devices.
  const isLavapipe = adapter.info.device.startsWith('llvmpipe');
  if (isLavapipe || adapter.info.vendor === 'nvidia') {
    // Finding a software driver changes the environment for a moment, which threads would race on.
    const getHelper = (index: number): Helper =>
      isLavapipe ? createLocalHelper(request, index + 1) : createThreadHelper(request);
    compilers.set(device, createParallelCompiler(handle, isLavapipe, getHelper));
  }
  if (isLavapipe) setProfile(device, {rewrite: convertByShifting});
  const width = adapter.info.subgroupMaxSize;
  if (
    isLavapipe &&
    getProfile(device).subgroups &&
    width &&
    width === adapter.info.subgroupMinSize
  ) {
    setProfile(device, {groupOperations: getSubgroupOperations(width)});
  }
  return device;
}

/** Names a device's adapter in one line, with whether it is software and its subgroup width. */
export function describeAdapter(device: Device): string {
  const {info} = device;
  const native = (device as Device & {adapterInfo?: GPUAdapterInfo}).adapterInfo;
  const names = [native?.device.replace(/-$/, ''), native?.description].filter(Boolean);
  const widths = [...new Set([info.subgroupMinSize, info.subgroupMaxSize])].join(' to ');
  const traits = [
    info.gpuType === 'cpu' ? 'software' : 'GPU',
    device.features.has('subgroups') ? `subgroup width ${widths}` : 'no subgroups'
  ];
  return `${names.join(', ') || info.vendor} (${traits.join(', ')})`;
}
