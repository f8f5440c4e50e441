import {parseArgs} from 'node:util';
import {validateInteger} from '../../modules/kernel/src/index.js';
import {createNodeDevice, describeAdapter} from '../../modules/node/src/index.js';

const BENCHMARKS = {
  decomposition: () => import('./decomposition.js'),
  'data-set': () => import('./data-set.js'),
  delaunay: () => import('./delaunay.js'),
  'no-gpu': () => import('./no-gpu.js'),
  'per-frame': () => import('./per-frame.js'),
  points: () => import('./points.js'),
  primitives: () => import('./primitives.js'),
  scale: () => import('./scale.js'),
  repair: () => import('./repair.js')
};

const {values, positionals} = parseArgs({
  allowPositionals: true,
  options: {
    runs: {type: 'string', default: '5'},
    options: {type: 'string', default: '{}'},
    profile: {type: 'string', default: '1'},
    output: {type: 'string'},
    check: {type: 'boolean'}
  }
});
const [name, directory] = positionals;
if (!Object.hasOwn(BENCHMARKS, name)) {
  console.error(
    'Usage: npm run bench -- NAME [MESH_DIR] [--runs N] [--options JSON] [--output HULLS_DIR] ' +
      '[--profile EVERY] [--check]\n' +
      `NAME is one of: ${Object.keys(BENCHMARKS).join(', ')}`
  );
  process.exit(2);
}
const runs = Number(values.runs);
const profile = Number(values.profile);
validateInteger('--runs', runs, 1, 1000);
validateInteger('--profile', profile, 1, 1e6);

const device = await createNodeDevice();
console.log(`Adapter: ${describeAdapter(device)}`);
const options = JSON.parse(values.options);
await (await BENCHMARKS[name]()).run(device, directory, {
  runs,
  profile,
  options,
  output: values.output,
  check: values.check
});
device.destroy();
