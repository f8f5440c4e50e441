import {spawnSync} from 'node:child_process';
import {dirname, join} from 'node:path';
import {getSoftwareDrivers} from '../modules/node/src/software-driver.js';

/** Where GNU parallel is put on a machine that has none. */
export const PARALLEL_FOLDER = join(dirname(getSoftwareDrivers().lavapipe.folder), 'parallel');

export const MISSING_PARALLEL =
  'The test of sharding needs GNU parallel. Install it (Debian: `sudo apt-get install parallel`; ' +
  'macOS: `brew install parallel`).';

/** The system's, or else the cached one. Another program of that name comes with moreutils. */
export function findParallel(): string | undefined {
  const cached = ['bin', 'usr/bin'].map(folder => join(PARALLEL_FOLDER, folder, 'parallel'));
  return ['parallel', ...cached].find(command =>
    spawnSync(command, ['--version'], {encoding: 'utf8'}).stdout?.startsWith('GNU parallel')
  );
}
