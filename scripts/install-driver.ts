// Makes sure that there is a WebGPU adapter, by putting a software driver in the user's cache if
// need be. It needs no root and changes nothing outside that cache.
import {spawnSync} from 'node:child_process';
import {fileURLToPath} from 'node:url';
import {getChosenDriverVariable} from '../modules/node/src/dawn.js';
import {getSoftwareDrivers, LAVAPIPE_PACKAGES} from '../modules/node/src/software-driver.js';
import {installConda, isOnPath, unpackDebian} from './packages.js';

const {lavapipe, swiftshader} = getSoftwareDrivers();

/** Asks a new process, as a Vulkan loader cannot be unloaded. */
function probe(): {found: boolean; text: string} {
  const script = fileURLToPath(new URL('print-adapter.ts', import.meta.url));
  const result = spawnSync(process.execPath, [...process.execArgv, script], {encoding: 'utf8'});
  return {found: result.status === 0, text: (result.stdout || result.stderr).trim()};
}

function installLavapipe(): boolean {
  return installConda(lavapipe.folder, LAVAPIPE_PACKAGES);
}

function installSwiftShader(): boolean {
  if (!isOnPath('apt-get')) return false;
  console.error(`Unpacking SwiftShader from Debian's chromium-common into ${swiftshader.folder}`);
  return unpackDebian(swiftshader.folder, ['download', 'chromium-common']);
}

let adapter = probe();
// Any other failure, such as a driver that the user chose, is not one that installing would mend.
if (process.platform === 'linux' && !getChosenDriverVariable()) {
  for (const install of [installLavapipe, installSwiftShader]) {
    if (adapter.text.startsWith('No WebGPU adapter') && install()) adapter = probe();
  }
}
if (adapter.found) {
  console.log(`Adapter: ${adapter.text}`);
} else {
  console.error(adapter.text);
  process.exitCode = 1;
}
