import {spawnSync} from 'node:child_process';
import {mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync} from 'node:fs';
import {dirname, join} from 'node:path';

export function isOnPath(command: string): boolean {
  return !spawnSync(command, ['--version']).error;
}

/** Shows a command's output only if it fails. */
export function run(command: string, words: string[], cwd?: string): boolean {
  const result = spawnSync(command, words, {cwd, encoding: 'utf8', maxBuffer: 2 ** 28});
  if (result.status === 0) return true;
  console.error(`${command} failed: ${result.error?.message ?? (result.stderr || result.stdout)}`);
  return false;
}

/** Replaces a folder with an environment of conda-forge's packages, if conda or the like is here. */
export function installConda(folder: string, packages: readonly string[]): boolean {
  const manager = ['micromamba', 'mamba', 'conda'].find(isOnPath);
  if (!manager) return false;
  console.error(`Installing ${packages.join(' ')} from conda-forge into ${folder}`);
  // A conda environment cannot be moved, so it is made in place.
  rmSync(folder, {recursive: true, force: true});
  const channel = ['--override-channels', '-c', 'conda-forge'];
  return run(manager, ['create', '-y', '-p', folder, ...channel, ...packages]);
}

/**
 * Replaces a folder with the files of the packages that `apt-get ...fetch` downloads, without root.
 */
export function unpackDebian(folder: string, fetch: string[]): boolean {
  mkdirSync(dirname(folder), {recursive: true});
  const work = mkdtempSync(`${folder}-`);
  try {
    // The system's package lists may be stale or absent, and only root can update them.
    mkdirSync(join(work, 'lists/partial'), {recursive: true});
    const apt = [
      `Dir::State::Lists=${join(work, 'lists')}`,
      `Dir::Cache=${work}`,
      `Dir::Cache::Archives=${work}`,
      // Nothing is installed, so the lock on the system's packages is not needed.
      'Debug::NoLocking=true'
    ].flatMap(option => ['-o', option]);
    if (!run('apt-get', [...apt, 'update']) || !run('apt-get', [...apt, ...fetch], work)) {
      return false;
    }
    const archives = readdirSync(work).filter(name => name.endsWith('.deb'));
    const extract = (archive: string) => run('dpkg-deb', ['--extract', archive, 'files'], work);
    if (archives.length === 0 || !archives.every(extract)) return false;
    rmSync(folder, {recursive: true, force: true});
    renameSync(join(work, 'files'), folder);
    return true;
  } finally {
    rmSync(work, {recursive: true, force: true});
  }
}
