import {parseArgs} from 'node:util';
import {validateInteger} from '../../modules/kernel/src/index.js';
import {createNodeDevice, describeAdapter} from '../../modules/node/src/index.js';

const BENCHMARKS = {
  decomposition: () => import('./decomposition.js'),
  'data-set': () => import('./data-set.js'),
  delaunay: () => import('./delaunay.js'),
  'per-frame': () => import('./per-frame.js'),
  points: () => import('./points.js'),
  primitives: () => import('./primitives.js'),
  repair: () => import('./repair.js')
};

const {values, positionals} = parseArgs({
  allowPositionals: true,
  options: {
    runs: {type: 'string', default: '5'},
    options: {type: 'string', default: '{}'},
    output: {type: 'string'}
  }
});
const [name, directory] = positionals;
if (!Object.hasOwn(BENCHMARKS, name)) {
  console.error(
    'Usage: npm run bench -- NAME [MESH_DIR] [--runs N] [--options JSON] [--output HULLS_DIR]\n' +
      `NAME is one of: ${Object.keys(BENCHMARKS).join(', ')}`
  );
  process.exit(2);
}
const runs = Number(values.runs);
validateInteger('--runs', runs, 1, 1000);

const device = await createNodeDevice();
console.log(`Adapter: ${describeAdapter(device)}`);
const options = JSON.parse(values.options);
await (await BENCHMARKS[name]()).run(device, directory, {runs, options, output: values.output});
device.destroy();
