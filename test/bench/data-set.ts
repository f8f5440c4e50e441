// The command from files to files, on distinct generated meshes of about 10,000 triangles.
// A bundle needs modules/node/src/command/file-worker.ts as a second entry point.
import {existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {Writable} from 'node:stream';
import {Matrix4} from '@math.gl/core';
import {localize} from '../../modules/decomposition/src/localize.js';
import {decomposeBatch} from '../../modules/index.js';
import {runCommand} from '../../modules/node/src/command/run-command.js';
import {getWorkerScript} from '../../modules/node/src/worker-script.js';
import {getPoints} from '../support/shapes.js';
import {createRing} from './meshes.js';

function generate(folder, count) {
  const shape = createRing(10_000);
  const points = getPoints({positions: [...shape.positions]});
  const faces = getPoints({positions: [...shape.indices]}).map(
    corners => `f ${corners.map(corner => corner + 1).join(' ')}\n`
  );
  const faceText = faces.join('');
  // Exporters write about six decimals.
  const round = value => Math.round(1e6 * value) / 1e6;
  mkdirSync(folder);
  for (let index = 0; index < count; index++) {
    const [stretch, bend] = [0.618034, 0.414214].map(step => (index * step) % 1);
    const turn = new Matrix4()
      .rotateZ(3 * index)
      .rotateY(2 * index)
      .rotateX(index);
    let text = '';
    for (const [x, y, z] of points) {
      const point = turn.transformAsVector([x * (1 + 0.05 * stretch), y, z + 0.3 * bend * x * y]);
      text += `v ${round(point[0])} ${round(point[1])} ${round(point[2])}\n`;
    }
    writeFileSync(join(folder, `${index}.obj`), text + faceText);
  }
}

/**
 * `options` are settings, and: `count`, how many meshes to generate if no folder is given; `format`,
 * the output's; and `hostOnly`, which decomposes only the first mesh, to time all but the GPU's part.
 */
export async function run(device, meshDirectory, {options = {}} = {}) {
  const {count = 2000, format = 'obj', hostOnly = false, ...settings} = options;
  const folder = mkdtempSync(join(tmpdir(), 'luma-convex-'));
  try {
    const input = meshDirectory ?? join(folder, 'in');
    if (!meshDirectory) generate(input, count);
    const batches = [];
    let replayed = null;
    const decomposeFirst = async (meshes, options) => {
      replayed ??= (await decomposeBatch(device, meshes.slice(0, 1), options))[0];
      return meshes.map(mesh => localize(mesh) && replayed);
    };
    const decompose = async (meshes, options) => {
      const start = performance.now();
      const mebibytes = Math.round(process.memoryUsage.rss() / 2 ** 20);
      const merged = {...options, ...settings};
      const results = await (hostOnly
        ? decomposeFirst(meshes, merged)
        : decomposeBatch(device, meshes, merged));
      const load = performance.eventLoopUtilization();
      batches.push({size: meshes.length, start, end: performance.now(), mebibytes, load});
      return results;
    };
    const stdout = new Writable({write: (_chunk, _encoding, done) => done()});
    const args = [input, '-o', join(folder, 'out'), '--format', format];
    const {script, isCode} = getWorkerScript(import.meta.url, 'file-worker');
    const threads = isCode || existsSync(script) ? undefined : 0;
    if (threads === 0) console.log('No threads: bundle file-worker.ts into the same folder too.');
    const start = performance.now();
    const status = await runCommand(args, {stdout, decompose, threads});
    const seconds = (performance.now() - start) / 1000;
    const {active} = performance.eventLoopUtilization(batches[0]?.load);
    if (status !== 0) throw new Error(`The command ended with status ${status}`);

    const report = readFileSync(join(folder, 'out/report.jsonl'), 'utf8').trimEnd().split('\n');
    const lines = report.map(line => JSON.parse(line));
    const hulls = lines.map(line => line.hulls).sort((a, b) => a - b);
    if (hostOnly) {
      console.log(
        `${lines.length} meshes with ${hulls[0]} hulls each: the main thread was busy for ` +
          `${(active / (lines.length - batches[0].size)).toFixed(2)} ms a mesh after the first batch`
      );
    } else {
      console.log(
        `${lines.length} meshes in ${seconds.toFixed(1)} s with shader compilation: ` +
          `${(lines.length / seconds).toFixed(2)} a second, ${hulls[0]} to ${hulls.at(-1)} hulls each, ` +
          `${lines.filter(line => line.warnings.length).length} with warnings`
      );
      const times = batches.map(batch => Math.round(batch.end - batch.start));
      console.log(`Milliseconds in each batch of up to ${batches[0].size}: ${times.join(' ')}`);
    }
    const memory = batches.map(batch => batch.mebibytes);
    console.log(`Resident MiB at the start of each batch: ${memory.join(' ')}`);
  } finally {
    rmSync(folder, {recursive: true});
  }
}
