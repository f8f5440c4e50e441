import {spawnSync} from 'node:child_process';
import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {findParallel, MISSING_PARALLEL} from '../../../scripts/parallel.js';
import {box} from '../../../test/support/shapes.js';
import {writeOBJ} from '../../io/src/index.js';
import {createFolder, listFiles, ROOT, TSX} from './workspace.js';

test('GNU parallel spreads a set over two shards that share a report', () => {
  const parallel = findParallel();
  expect(parallel, MISSING_PARALLEL).toBeDefined();
  const names = ['a', 'b', 'c', 'deep/d', 'deep/e', 'f'];
  const meshes = names.map((name, at) => [
    `in/${name}.obj`,
    writeOBJ({hulls: [box([0, 0, 0], [1, 1, 1 + at])]})
  ]);
  const folder = createFolder(Object.fromEntries(meshes));
  const command = [process.execPath, TSX, join(ROOT, 'modules/node/src/bin.ts')];
  const args = 'in -o out --effort fast --shard {}/2 ::: 1 2'.split(' ');
  const options = {cwd: folder, encoding: 'utf8', timeout: 280_000};
  const {status, stdout} = spawnSync(parallel, ['--quote', ...command, ...args], options);
  expect(status).toBe(0);
  expect(stdout.match(/^Adapter: /gm)).toHaveLength(2);
  expect(listFiles(join(folder, 'out'))).toEqual([
    ...names.map(name => `${name}.obj`),
    'report.jsonl'
  ]);
  const lines = readFileSync(join(folder, 'out/report.jsonl'), 'utf8').trimEnd().split('\n');
  expect(lines.map(line => JSON.parse(line).name).sort()).toEqual(names);
});
