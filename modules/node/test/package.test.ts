import {copyFileSync, existsSync, readFileSync, symlinkSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {createFolder, listFiles, ROOT, runNode, TSX} from './workspace.js';

const readJSON = name => JSON.parse(readFileSync(join(ROOT, name), 'utf8'));

test('a build imports by name, with types, and its binary runs', () => {
  const {bin, exports, version} = readJSON('package.json');
  const folder = createFolder({
    ...Object.fromEntries(Array.from({length: 40}, (_, at) => [`in/${at}.obj`, ''])),
    'use.js': `import {decompose} from 'luma-convex';
      import {readMesh} from 'luma-convex/io';
      import {createNodeDevice} from 'luma-convex/node';
      console.log(decompose.name, readMesh.name, createNodeDevice.name);`
  });
  copyFileSync(join(ROOT, 'package.json'), join(folder, 'package.json'));
  symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'), 'junction');
  const build = runNode(
    ['node_modules/typescript/bin/tsc', '--noCheck', '--outDir', join(folder, 'dist')],
    ROOT
  );
  expect(build).toMatchObject({status: 0, stdout: ''});

  expect(runNode(['use.js'], folder)).toMatchObject({
    errors: [],
    stdout: 'decompose readMesh createNodeDevice\n'
  });
  for (const entry of ['.', './io', './node'])
    expect(existsSync(join(folder, exports[entry].types))).toBe(true);
  expect(runNode([bin['luma-convex'], '--version'], folder).stdout).toBe(`${version}\n`);
  // So many files are read on other threads, and being empty they need no device.
  const {errors} = runNode([bin['luma-convex'], 'in', '-o', 'out'], folder);
  expect(errors).toEqual(Array(40).fill(expect.stringMatching(/obj: the file is empty$/)));
});

test('the lock file names no private registry', () => {
  const urls = Object.values(readJSON('package-lock.json').packages).flatMap(
    entry => entry.resolved ?? []
  );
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
