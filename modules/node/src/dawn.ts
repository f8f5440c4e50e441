import {readdirSync} from 'node:fs';
import {getSoftwareDrivers, LAVAPIPE_PACKAGES, withSoftwareDriver} from './software-driver.js';

export const ADAPTER_OPTIONS: GPURequestAdapterOptions = {powerPreference: 'high-performance'};

/** Never released: Dawn's devices must not outlive their instance. */
const instances = new Map<string, Promise<GPU>>();

/**
 * Dawn on the adapter so named, else on a GPU if there is one, else on a cached software driver.
 * `flags` are Dawn's own. Each `copy` is an instance of its own.
 */
export function getDawn(
  adapter?: string,
  flags: readonly string[] = [],
  copy: number = 0
): Promise<GPU> {
  const key = JSON.stringify([adapter, flags, copy]);
  const instance =
    instances.get(key) ??
    startDawn(adapter, flags).catch((error: unknown) => {
      instances.delete(key);
      throw error;
    });
  instances.set(key, instance);
  return instance;
}

/** The variable by which the user chose a Vulkan driver, if any. No other driver is then tried. */
export function getChosenDriverVariable(): string | undefined {
  return ['VK_DRIVER_FILES', 'VK_ICD_FILENAMES'].find(name => process.env[name]);
}

async function startDawn(adapter: string | undefined, flags: readonly string[]): Promise<GPU> {
  // Imported late, so that the command's help and usage errors need no native library.
  const {create, globals} = await import('webgpu');
  Object.assign(globalThis, globals);

  const others = new Set<string>();
  const probe = async (): Promise<GPU | undefined> => {
    const gpu = create(adapter ? [`adapter=${adapter}`, ...flags] : [...flags]);
    try {
      return (await gpu.requestAdapter(ADAPTER_OPTIONS)) ? gpu : undefined;
    } catch (error) {
      if (!adapter) throw error;
      // Dawn lists its adapters only in the error for a name that matches none.
      for (const [, name] of (error as Error).message.matchAll(/name: ('.*')/g)) others.add(name);
      return undefined;
    }
  };

  const chosen = getChosenDriverVariable();
  const probeSystemFirst = chosen !== undefined || mayHaveGPU();
  let gpu = probeSystemFirst ? await probe() : undefined;
  if (!gpu && chosen && others.size === 0) {
    throw new Error(
      `No WebGPU adapter with ${chosen}=${process.env[chosen]}. Unset it, or check that file ` +
        'and that a Vulkan loader (libvulkan.so.1) is installed.'
    );
  }
  for (const driver of chosen ? [] : Object.values(getSoftwareDrivers())) {
    gpu ??= await withSoftwareDriver(driver, probe);
  }
  if (!probeSystemFirst) gpu ??= await probe();
  if (!gpu && others.size) {
    throw new Error(
      `No adapter has "${adapter}" in its name. There are: ${[...others].join(', ')}`
    );
  }
  if (!gpu) throw new Error(describeMissingAdapter());

  // luma.gl reads `navigator.gpu`, and Node 20 has no `navigator`.
  const scope = globalThis as {navigator?: {gpu?: GPU}};
  scope.navigator ??= {};
  scope.navigator.gpu ??= gpu;
  return gpu;
}

/** Dawn prints alarming warnings when it finds no driver, so look for a GPU's device file first. */
function mayHaveGPU(): boolean {
  if (process.platform !== 'linux') return true;
  return readdirSync('/dev').some(name => /^(dri|nvidia|nvhost|nvgpu|dxg|mali|kgsl)/.test(name));
}

function describeMissingAdapter(): string {
  if (process.platform !== 'linux') {
    return 'No WebGPU adapter. Install or update the driver of a Metal or Direct3D 12 GPU.';
  }
  return (
    "No WebGPU adapter. Install your GPU's Vulkan driver and loader (libvulkan1), or a software " +
    `driver with micromamba or conda: micromamba create -y -p "${getSoftwareDrivers().lavapipe.folder}" ` +
    `-c conda-forge ${LAVAPIPE_PACKAGES.join(' ')}`
  );
}
