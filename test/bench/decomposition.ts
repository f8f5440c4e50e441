import {mkdirSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {isDeepStrictEqual} from 'node:util';
import {CompiledPlan} from '../../modules/decomposition/src/compiled-plan.js';
import {MOST_WORK} from '../../modules/decomposition/src/gpu-convex-decomposition.js';
import {localize} from '../../modules/decomposition/src/localize.js';
import {DEFAULT_THRESHOLD} from '../../modules/decomposition/src/options.js';
import {getFirstPlan, getNextPlan} from '../../modules/decomposition/src/plan.js';
import {decompose} from '../../modules/index.js';
import {writeOBJ} from '../../modules/io/src/index.js';
import {box, toTypedMesh} from '../support/shapes.js';
import {checkHulls, reportChecks} from './check.js';
import {mean, median, printRow, time} from './measure.js';
import {loadMeshes} from './meshes.js';

/** The first graph, of those that `decompose` would try, that has room for this mesh alone. */
async function createPlan(device, local, options) {
  for (let wanted = getFirstPlan([local], options); ; ) {
    const {result: plan, milliseconds: build} = await time(() =>
      CompiledPlan.create(device, wanted)
    );
    await plan.runner.submit(CompiledPlan.getUploads([local]));
    const {summary, meshes} = await plan.read([local]);
    wanted = meshes[0].status && getNextPlan(wanted, summary, MOST_WORK);
    if (!wanted) return {plan, build};
    plan.destroy();
  }
}

/** One more run, with a timestamp around every node. */
async function profile(device, mesh, options) {
  const local = localize(mesh);
  const {plan, build} = await createPlan(device, local, options);
  const {stats, preflight} = plan.runner.compiled;
  const queries = device.features.has('timestamp-query')
    ? device.createQuerySet({type: 'timestamp', count: 2 * stats.nodeOrder.length + 2})
    : undefined;
  const encoding = await plan.runner.submit(CompiledPlan.getUploads([local]), queries);
  const {nodes} = await encoding.readTimings();
  const stages = {};
  for (const {id, gpuTimeMilliseconds = Number.NaN} of nodes) {
    const stage = id.split('-')[1];
    stages[stage] = (stages[stage] ?? 0) + gpuTimeMilliseconds;
  }
  queries?.destroy();
  plan.destroy();
  const mebibytes = (stats.physicalTransientBytes + stats.importedBufferBytes) / 2 ** 20;
  return {build, stages, mebibytes, dispatches: preflight.commandCount};
}

export async function run(device, directory, {runs, output, options, check, profile: every}) {
  const cold = await time(() => decompose(device, toTypedMesh(box()), options));
  const [call, whole] = [cold.milliseconds, performance.now()].map(value => value.toFixed(0));
  console.log(
    `Cold start to the first result: ${call} ms, or ${whole} with the process and device`
  );
  console.log(
    `Options ${JSON.stringify(options)}; warm times are the median of ${runs}, upload to readback\n`
  );
  printRow('mesh', ['triangles', 'hulls', 'concavity', 'warm ms', 'graph ms', 'MiB', 'repeats']);

  const rows = [];
  for await (const [name, mesh] of loadMeshes(directory)) {
    const first = await decompose(device, mesh, options).catch(error => {
      console.log(`${name.padEnd(20)} refused: ${error.message}`);
    });
    if (!first) continue;
    const timed = [];
    while (timed.length < runs) timed.push(await time(() => decompose(device, mesh, options)));
    const row = {
      ...(rows.length % every === 0 && (await profile(device, mesh, options))),
      hulls: first.hulls.length,
      warm: median(timed.map(({milliseconds}) => milliseconds))
    };
    rows.push(row);
    const repeats = timed.every(({result}) => isDeepStrictEqual(result, first));
    printRow(name, [
      mesh.indices.length / 3,
      row.hulls,
      first.concavity.toFixed(4),
      ...[row.warm, row.build, row.mebibytes].map(value => value?.toFixed(1) ?? ''),
      repeats ? 'same' : 'DIFFER'
    ]);
    for (const warning of first.warnings) console.log(`  ${warning}`);
    if (check) reportChecks([checkHulls(mesh, first)], options.threshold ?? DEFAULT_THRESHOLD);
    if (!repeats) process.exitCode = 1;
    if (output) {
      mkdirSync(output, {recursive: true});
      writeFileSync(join(output, `${name}.obj`), writeOBJ(first));
    }
  }
  if (rows.length === 0) throw new Error('No mesh was decomposed');

  const average = pick => mean(rows.flatMap(row => pick(row) ?? [])).toFixed(2);
  const [hulls, ...rest] = ['hulls', 'warm', 'build', 'mebibytes'].map(key =>
    average(row => row[key])
  );
  printRow(`mean of ${rows.length}`, ['', hulls, '', ...rest]);
  console.log(`\nDispatches: ${rows[0].dispatches}. Mean GPU time per stage, in ms:`);
  for (const stage of Object.keys(rows[0].stages)) {
    printRow(stage, [average(row => row.stages?.[stage])]);
  }
}
