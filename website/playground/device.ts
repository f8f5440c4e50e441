import {type Device, type DeviceProps, luma} from '@luma.gl/core';
import {webgpuAdapter} from '@luma.gl/webgpu';

export const LOST_DEVICE = 'The GPU device was lost. Your mesh and settings are kept.';

/** `'max'` asks for the adapter's largest limits and all its features, `subgroups` among them. */
export function createDevice(props: DeviceProps): Promise<Device> {
  return luma.createDevice({
    type: 'webgpu',
    adapters: [webgpuAdapter],
    featureLevel: 'max',
    powerPreference: 'high-performance',
    ...props
  });
}

export function describeAdapter({info, features}: Device): string {
  const name = [info.vendor, info.gpuArchitecture].filter(Boolean).join(' ');
  const traits = [info.gpuType === 'cpu' && 'software', features.has('subgroups') && 'subgroups'];
  return [name, ...traits].filter(Boolean).join(', ');
}
