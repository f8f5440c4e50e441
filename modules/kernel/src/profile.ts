import type {Device} from '@luma.gl/core';

/** The shape of every dispatch on one device. */
export type Profile = {
  /** Invocations in a workgroup: a power of two from 32 to 256, and at least a subgroup. */
  readonly lanes: number;
  /** The most, up to 1,024, for a step in which one workgroup may have a large item to itself. */
  readonly wideLanes: number;
  /** Most workgroups in a dispatch. Shaders stride over their work. */
  readonly groups: number;
  readonly workgroupBytes: number;
  readonly subgroups: boolean;
  /** WGSL in place of `GROUP_OPERATIONS`. */
  readonly groupOperations?: string;
  /** Turns a shader into one that does the same, and suits the driver better. */
  readonly rewrite?: (source: string) => string;
};

/** The most workgroup memory that a wide step takes for each lane. */
const WIDE_BYTES_PER_LANE = 48;

const profiles = new WeakMap<Device, Profile>();

function getWideLanes({limits}: Device): number {
  const most = Math.min(
    limits.maxComputeInvocationsPerWorkgroup,
    limits.maxComputeWorkgroupSizeX,
    limits.maxComputeWorkgroupStorageSize / WIDE_BYTES_PER_LANE
  );
  return [1024, 512].find(lanes => lanes <= most) ?? 256;
}

/** A software driver pays for every lane at a barrier and for every idle workgroup. */
export function getProfile(device: Device): Profile {
  const shape =
    device.info.gpuType === 'cpu'
      ? {lanes: 32, wideLanes: 32, groups: 16}
      : {lanes: 256, wideLanes: getWideLanes(device), groups: 512};
  const subgroups =
    device.features.has('subgroups') && navigator.gpu.wgslLanguageFeatures.has('subgroup_id');
  const workgroupBytes = device.limits.maxComputeWorkgroupStorageSize;
  return profiles.get(device) ?? {...shape, workgroupBytes, subgroups};
}

/** Overrides the profile. With `lanes`, a software driver runs the shaders that a GPU would. */
export function setProfile(device: Device, profile: Partial<Profile>): void {
  const asOnGPU = profile.lanes && {
    wideLanes: profile.lanes,
    groupOperations: undefined,
    rewrite: undefined
  };
  profiles.set(device, {...getProfile(device), ...asOnGPU, ...profile});
}
