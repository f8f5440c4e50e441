// The decomposition on large inputs: one shape at several sizes, a scene, and a folder as a batch.
import {localize} from '../../modules/decomposition/src/localize.js';
import {DEFAULT_THRESHOLD} from '../../modules/decomposition/src/options.js';
import {decompose, decomposeBatch} from '../../modules/index.js';
import {join, rippledTorus, toTypedMesh} from '../support/shapes.js';
import {checkHulls, reportChecks} from './check.js';
import {median, printRow, time} from './measure.js';
import {createObjects, createRing, loadMeshes} from './meshes.js';

/** Memory is what the device holds after the last run, which reuses the graph of the one before. */
async function measure(device, name, meshes, {runs, check, options: given}, own = {}) {
  const options = {...own, ...given};
  const task = () => decomposeBatch(device, meshes, options);
  const first = await time(task);
  const times = [];
  while (times.length < runs) times.push((await time(task)).milliseconds);
  const failed = first.result.find(({reason}) => reason);
  if (failed) throw failed.reason;
  const results = first.result.map(({value}) => value);
  const bytes = device.statsManager.getStats('GPU Time and Memory').get('GPU Memory').count;
  printRow(name, [
    meshes.reduce((sum, mesh) => sum + mesh.indices.length / 3, 0),
    results.reduce((sum, {hulls}) => sum + hulls.length, 0),
    Math.max(...results.map(({concavity}) => concavity)).toFixed(4),
    ...[median(times), first.milliseconds, bytes / 2 ** 20].map(value => value.toFixed(0))
  ]);
  for (const warning of results.flatMap(({warnings}) => warnings)) console.log(`  ${warning}`);
  if (!check) return;
  const checks = meshes.map((mesh, index) => checkHulls(mesh, results[index]));
  reportChecks(checks, options.threshold ?? DEFAULT_THRESHOLD);
}

export async function run(device, directory, settings) {
  await decompose(device, toTypedMesh(rippledTorus(100)), settings.options);
  printRow('', ['triangles', 'hulls', 'concavity', 'warm ms', 'first ms', 'MiB']);
  if (directory) {
    const meshes = [];
    for await (const [, mesh] of loadMeshes(directory)) meshes.push(mesh);
    return measure(device, `batch of ${meshes.length}`, meshes, settings);
  }
  const isSoftware = device.info.gpuType === 'cpu';
  // In rising order, so that no run inherits a larger graph.
  for (const size of isSoftware ? [1e3, 1e4] : [1e4, 1e5, 1e6, 2e6]) {
    await measure(device, 'ring', [createRing(size)], settings);
  }
  const side = isSoftware ? 2 : 10;
  const threshold = 0.05 / side;
  const objects = createObjects(side);
  const scene = toTypedMesh(join(...objects));
  // The scene's threshold for the largest object, and so a finer one for the rest.
  const sideOf = mesh => localize(mesh).longestSide;
  const own = (threshold * sideOf(scene)) / Math.max(...objects.map(sideOf));
  await measure(device, `${side ** 3} objects`, objects, settings, {threshold: own});
  await measure(device, 'as one mesh', [scene], settings, {threshold});
}
