import {ADAPTER_OPTIONS, getDawn} from './dawn.js';
import {napWhileBusy} from './nap.js';

/** Plain data, so that another thread can open a device of the same kind. */
export type DeviceRequest = {
  /** Part of the adapter's name. */
  name?: string;
  subgroups: boolean;
  limits: 'core' | 'max';
  /** Dawn's own. */
  flags: readonly string[];
};

export async function requestDevice(
  {name, subgroups, limits, flags}: DeviceRequest,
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

function copyLimits(limits: GPUSupportedLimits): Record<string, number> {
  const copy: Record<string, number> = {};
  // The limits are getters on the prototype, which `Object.entries` would miss.
  for (const name in limits) {
    const value = limits[name as keyof GPUSupportedLimits];
    if (typeof value === 'number') copy[name] = value;
  }
  return copy;
}
