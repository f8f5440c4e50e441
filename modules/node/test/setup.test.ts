import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {createFolder, listFiles, ROOT, runNode, TSX} from './workspace.js';

test('the lock file names no private registry', () => {
  const urls = Object.values(
    JSON.parse(readFileSync(join(ROOT, 'package-lock.json'), 'utf8')).packages
  ).flatMap(entry => entry.resolved ?? []);
  expect(urls.filter(url => !new URL(url).hostname.endsWith('.npmjs.org'))).toEqual([]);
});

test('set-up names the adapter, or else says what to install', () => {
  const cache = createFolder();
  const {status, stdout, errors} = runNode([TSX, 'scripts/install-driver.ts'], ROOT, {
    XDG_CACHE_HOME: cache,
    PATH: cache
  });
  // With no cache and no package manager, only a driver of the system's can be found.
  if (status === 0) {
    expect(stdout).toMatch(/^Adapter: \w/);
  } else {
    expect(errors).toEqual([expect.stringContaining(`micromamba create -y -p "${cache}`)]);
    expect(listFiles(cache)).toEqual([]);
  }
});
