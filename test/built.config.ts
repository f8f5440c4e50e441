// Runs the tests of the operations that the command leaves out, on the build in $BUILT.
import {fileURLToPath} from 'node:url';
import {defineConfig} from 'vitest/config';
import base from '../vitest.config.js';

const resolveId = (id, importer) => {
  if (!id.startsWith('.') || !importer || importer.startsWith(process.env.BUILT)) return;
  const path = fileURLToPath(new URL(id, `file://${importer}`));
  const [, inside] = path.match(/\/modules\/(\w+\/src\/.*|index\.js)$/) ?? [];
  return inside && `${process.env.BUILT}/${inside}`;
};

export default defineConfig({
  plugins: [{name: 'built', enforce: 'pre', resolveId}],
  test: {
    ...base.test,
    include: [
      'modules/primitives/test/hull-shaper.test.ts',
      'modules/points/test/{farthest-point,mls,voronoi}.test.ts',
      'modules/proxies/test/{draw,publish,query,refit}.test.ts'
    ]
  }
});
