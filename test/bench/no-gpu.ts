// The whole command in a process of its own, beside CoACD's on the same files.
import {spawnSync} from 'node:child_process';
import {mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {writeOBJ} from '../../modules/io/src/index.js';
import {median, printRow} from './measure.js';
import {createRing, listMeshFiles} from './meshes.js';

/** Seconds that a program takes to succeed. */
function timeProgram(program, args, env = {}) {
  const start = performance.now();
  const {error, status, signal} = spawnSync(program, args, {
    env: {...process.env, ...env},
    stdio: ['ignore', 'ignore', 'inherit']
  });
  if (error) throw error;
  if (status !== 0) throw new Error(`${program} ${args.join(' ')} ended with ${signal ?? status}`);
  return (performance.now() - start) / 1000;
}

const countHulls = paths =>
  paths.reduce((sum, path) => sum + readFileSync(path, 'utf8').match(/^o /gm).length, 0);

function generate(folder) {
  mkdirSync(folder);
  for (const size of [3000, 10_000]) {
    const text = writeOBJ({hulls: [createRing(size)], origin: [0, 0, 0]});
    writeFileSync(join(folder, `ring-${size}.obj`), text);
  }
  return folder;
}

export function run(device, directory, {runs}) {
  if (device.info.gpuType !== 'cpu') throw new Error('This benchmark is for a machine with no GPU');
  const folder = mkdtempSync(join(tmpdir(), 'luma-convex-'));
  try {
    const input = directory ?? generate(join(folder, 'in'));
    const output = join(folder, 'out');
    const command = () =>
      timeProgram(process.execPath, ['dist/node/src/bin.js', input, '-o', output], {
        MESA_SHADER_CACHE_DIR: join(folder, 'shaders')
      });
    const [cold, ...cached] = Array.from({length: runs + 1}, command);
    const hulls = countHulls(listMeshFiles(output).map(file => join(output, file)));
    printRow('', ['seconds', 'hulls']);
    printRow('first run', [cold.toFixed(1), hulls]);
    printRow('shaders cached', [median(cached).toFixed(1), hulls]);

    if (spawnSync('coacd', ['--help']).error) return console.log('coacd is not on the PATH');
    const files = listMeshFiles(input);
    const results = files.map((_, index) => join(folder, `coacd-${index}.obj`));
    const seconds = files
      .map((file, index) => timeProgram('coacd', ['-i', join(input, file), '-o', results[index]]))
      .reduce((sum, each) => sum + each, 0);
    printRow('CoACD', [seconds.toFixed(1), countHulls(results)]);
  } finally {
    rmSync(folder, {recursive: true});
  }
}
