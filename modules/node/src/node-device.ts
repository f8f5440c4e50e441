import type {Device, DeviceProps} from '@luma.gl/core';
import {WebGPUDevice} from '@luma.gl/webgpu';
import {compilers} from '../../kernel/src/compile.js';
import {getProfile, setProfile} from '../../kernel/src/profile.js';
import {convertByShifting} from './conversions.wgsl.js';
import {ADAPTER_OPTIONS, getDawn} from './dawn.js';
import {napWhileBusy} from './nap.js';
import {createParallelCompiler} from './parallel-compiler.js';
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

  const request = (copy?: number): ReturnType<typeof requestDevice> =>
    requestDevice({...options, subgroups, limits}, flags, copy);
  const {adapter, handle} = await request();
  const props: DeviceProps = {debug: false, featureLevel: limits, ...(onError && {onError})};
  const device = new WebGPUDevice(props, handle, adapter, adapter.info);

  // These drivers are known to share a cache among devices.
  const isLavapipe = adapter.info.device.startsWith('llvmpipe');
  if (isLavapipe || adapter.info.vendor === 'nvidia') {
    // One instance of lavapipe compiles one shader at a time.
    const createHelper = async (index: number): Promise<GPUDevice> =>
      (await request(isLavapipe ? index + 1 : 0)).handle;
    compilers.set(device, createParallelCompiler(handle, isLavapipe, createHelper));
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

async function requestDevice(
  {adapter: name, subgroups, limits}: NodeDeviceOptions,
  flags: readonly string[],
  copy?: number
): Promise<{adapter: GPUAdapter; handle: GPUDevice}> {
  // An adapter gives one device, so each call asks for its own.
  const adapter = await (await getDawn(name, flags, copy)).requestAdapter(ADAPTER_OPTIONS);
  if (!adapter) throw new Error('The WebGPU adapter is no longer available');

  // luma.gl's own factory cannot give the adapter's limits without all of its features.
  const features: GPUFeatureName[] = subgroups
    ? ['timestamp-query', 'subgroups']
    : ['timestamp-query'];
  const handle = await adapter.requestDevice({
    requiredFeatures: features.filter(feature => adapter.features.has(feature)),
    requiredLimits: limits === 'max' ? copyLimits(adapter.limits) : {}
  });
  napWhileBusy(handle, adapter.info.isFallbackAdapter);
  return {adapter, handle};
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

function copyLimits(limits: GPUSupportedLimits): Record<string, number> {
  const copy: Record<string, number> = {};
  // The limits are getters on the prototype, which `Object.entries` would miss.
  for (const name in limits) {
    const value = limits[name as keyof GPUSupportedLimits];
    if (typeof value === 'number') copy[name] = value;
  }
  return copy;
}
