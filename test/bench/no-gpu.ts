// The whole command in a process of its own, beside CoACD's on the same files.
import {spawnSync} from 'node:child_process';
import {mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {writeOBJ} from '../../modules/io/src/index.js';
import {mean, median, printRow} from './measure.js';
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
    const shaders = join(folder, 'shaders');
    const command = () =>
      timeProgram(process.execPath, ['dist/node/src/bin.js', input, '-o', output], {
        MESA_SHADER_CACHE_DIR: shaders
      });
    const hasPeer = !spawnSync('coacd', ['--help']).error;
    const [cold, results] = [[], []];
    let peer = 0;
    // A shared machine's speed drifts, so a cold run of all the files precedes CoACD's of each.
    for (const file of listMeshFiles(input)) {
      rmSync(shaders, {recursive: true, force: true});
      cold.push(command());
      if (!hasPeer) break;
      results.push(join(folder, `coacd-${results.length}.obj`));
      peer += timeProgram('coacd', ['-i', join(input, file), '-o', results.at(-1)]);
    }
    const cached = Array.from({length: runs}, command);
    const hulls = countHulls(listMeshFiles(output).map(file => join(output, file)));
    printRow('', ['seconds', 'hulls']);
    printRow(`first run, mean of ${cold.length}`, [mean(cold).toFixed(1), hulls]);
    printRow('shaders cached', [median(cached).toFixed(1), hulls]);
    if (hasPeer) printRow('CoACD', [peer.toFixed(1), countHulls(results)]);
    else console.log('coacd is not on the PATH');
  } finally {
    rmSync(folder, {recursive: true});
  }
}
