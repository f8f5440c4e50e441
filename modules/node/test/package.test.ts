// Uses the package as its users do: installed by npm, outside the checkout.
import {execFileSync, spawnSync} from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync
} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {pathToFileURL} from 'node:url';
import {gzipSync} from 'node:zlib';
import {build as bundle} from 'esbuild';
import {chromium} from 'playwright-core';
import {build, createLogger, preview} from 'vite';
import {afterAll, beforeAll, expect, onTestFinished, test} from 'vitest';
import {name, version} from '../../../package.json';
import {findChromium} from '../../../scripts/chromium.js';
import {torus} from '../../../test/support/shapes.js';
import {GPUHeap, TRIANGLE_DISTANCE_SOURCE} from '../../index.js';
import {exportGLTF} from '../../io/test/gltf-samples.js';
import {SOLID} from '../../io/test/samples.js';
import {createFolder, listFiles, ROOT, runNode, runStart} from './workspace.js';

const work = mkdtempSync(join(tmpdir(), 'luma-convex-package-'));
const [repository, app, tarball] = ['repository', 'app', `${name}-${version}.tgz`].map(path =>
  join(work, path)
);

/** A user's shell has neither the variables of `npm test` nor those of a git hook. */
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([key]) => !/^(npm_(?!config_(registry|cache)$)|GIT_(DIR|INDEX|WORK)|NODE_ENV$)/.test(key)
  )
);

/** Gives a command line's standard output, and fails with all its output. */
function run(command, cwd, variables = {}) {
  const options = {cwd, env: {...env, ...variables}, shell: true, encoding: 'utf8'};
  const {status, stdout, stderr} = spawnSync(command, options);
  expect(status, `${command}\n${stdout}${stderr}`).toBe(0);
  return stdout;
}

function install(source, folder) {
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), '{"type": "module"}');
  run(`npm install --prefer-offline --no-audit "${source}"`, folder);
}

function write(files) {
  for (const [path, text] of Object.entries(files)) writeFileSync(join(app, path), text);
}

function checkTypes(file, compilerOptions) {
  const options = {strict: true, noEmit: true, skipLibCheck: true, ...compilerOptions};
  write({'tsconfig.json': JSON.stringify({files: [file], compilerOptions: options})});
  run(`npx --no -- tsc -p "${app}"`, ROOT);
}

beforeAll(() => {
  // A repository of the working tree, so that what is not yet committed is tested too.
  const list = ['ls-files', '-z', '--cached', '--others', '--exclude-standard'];
  for (const path of execFileSync('git', list, {cwd: ROOT, encoding: 'utf8'}).split('\0')) {
    if (path && existsSync(join(ROOT, path))) cpSync(join(ROOT, path), join(repository, path));
  }
  const commit = 'git -c user.name=test -c user.email=test -c commit.gpgsign=false commit -nm test';
  run(`git init && git add . && ${commit}`, repository);
  symlinkSync(join(ROOT, 'node_modules'), join(repository, 'node_modules'), 'junction');
  run(`npm pack --pack-destination "${work}"`, repository);
  install(tarball, app);
});
afterAll(() => rmSync(work, {recursive: true}));

test('publint and attw find nothing', () => {
  expect(run(`npx --no -- publint --strict "${tarball}"`, ROOT)).toContain('All good');
  expect(run(`npx --no -- attw "${tarball}"`, ROOT)).toContain('"luma-convex/node"');
});

test('a git URL installs the same files as the tarball', () => {
  const other = join(work, 'from-git');
  install(`git+${pathToFileURL(repository)}`, other);
  const read = folder => {
    const installed = join(folder, 'node_modules', name);
    return listFiles(installed).map(path => [path, readFileSync(join(installed, path), 'utf8')]);
  };
  expect(read(other)).toEqual(read(app));
  expect(run('npx --no -- luma-convex --version', other)).toBe(`${version}\n`);
});

test('the command, with its minified shaders, writes the bytes that the source does', () => {
  const {positions, indices} = torus(1, 0.3, 8, 5);
  const rows = (values, prefix) =>
    Array.from(
      {length: values.length / 3},
      (_, at) => prefix + values.slice(3 * at, 3 * at + 3).join(' ')
    );
  const counts = `${positions.length / 3} ${indices.length / 3} 0`;
  write({
    'mesh.off': ['OFF', counts, ...rows(positions, ''), ...rows(indices, '3 '), ''].join('\n')
  });
  run('npx --no -- luma-convex mesh.off -o hulls.obj', app);
  expect(runStart(['mesh.off', '-o', 'source.obj'], app).status).toBe(0);
  const hulls = readFileSync(join(app, 'hulls.obj'), 'utf8');
  expect(hulls).toContain('o hull_3\n');
  expect(hulls).toBe(readFileSync(join(app, 'source.obj'), 'utf8'));
});

test('the other operations pass their tests with minified shaders', () => {
  const command = 'npx --no -- vitest run --root . --config test/built.config.ts';
  expect(run(command, repository, {BUILT: join(repository, 'dist'), NO_COLOR: '1'})).toMatch(
    /Test Files +8 passed \(8\)/
  );
});

test('the WGSL that users paste declares the names that its source does', () => {
  write({
    'paste.js': `import {GPUHeap, TRIANGLE_DISTANCE_SOURCE} from 'luma-convex';
      console.log(GPUHeap.getShaderSource({group: 0, binding: 0}) + TRIANGLE_DISTANCE_SOURCE);`
  });
  const listNames = code => code.match(/\bfn \w+|\bconst [A-Z_]+\b/g);
  const source = GPUHeap.getShaderSource({group: 0, binding: 0}) + TRIANGLE_DISTANCE_SOURCE;
  expect(listNames(run('node paste.js', app))).toEqual(listNames(source));
});

test("the command's file threads start", () => {
  // So many files are read on other threads, and being empty they need no device.
  const folder = createFolder(
    Object.fromEntries(Array.from({length: 40}, (_, at) => [`in/${at}.obj`, '']))
  );
  const {errors} = runNode(
    [join(app, 'node_modules', name, 'dist/node/src/bin.js'), 'in', '-o', 'out'],
    folder
  );
  expect(errors).toEqual(Array(40).fill(expect.stringMatching(/obj: the file is empty$/)));
});

test('each entry point imports in Node, with its types', async () => {
  write({
    'use.ts': `import {decompose} from 'luma-convex';
      import {readMesh} from 'luma-convex/io';
      import {createNodeDevice} from 'luma-convex/node';
      const [device, mesh] = [await createNodeDevice(), await readMesh(new Uint8Array(), 'a.obj')];
      // @ts-expect-error
      await decompose(device, mesh, {effort: 'most'});
      // @ts-expect-error
      [device.absent];
      // @ts-expect-error
      [mesh.absent];`,
    'use.js': `import {readFileSync} from 'node:fs';
      import {decompose} from 'luma-convex';
      import {readMesh} from 'luma-convex/io';
      import {createNodeDevice} from 'luma-convex/node';
      const {indices} = await readMesh(readFileSync('draco.glb'), 'draco.glb');
      console.log(decompose.name, createNodeDevice.name, indices.length / 3);`,
    'draco.glb': (await exportGLTF('draco')).glb
  });
  checkTypes('use.ts', {module: 'nodenext'});
  expect(run('node use.js', app)).toBe(`decompose createNodeDevice ${SOLID.triangles}\n`);
});

test('a Vite app builds with no warning, and runs in a browser', async () => {
  write({
    'index.html': '<link rel="icon" href="data:,"><script type="module" src="main.ts"></script>',
    'main.ts': `import {luma} from '@luma.gl/core';
      import {webgpuAdapter} from '@luma.gl/webgpu';
      import {nearestNeighbors} from 'luma-convex';
      import {readMesh, writeGLB} from 'luma-convex/io';
      async function main(): Promise<void> {
        const hull = {positions: [0, 0, 0, 1, 0, 0, 0, 5, 0], indices: [0, 1, 2]};
        const points = Float32Array.from((await readMesh(writeGLB({hulls: [hull]}), 'a.glb')).positions);
        const device = await luma.createDevice({type: 'webgpu', adapters: [webgpuAdapter]});
        const {distancesSquared} = await nearestNeighbors(device, {points, queries: Float32Array.of(0, 3, 0), k: 3});
        console.log(distancesSquared.join());
      }
      main().catch(console.error);`
  });
  checkTypes('main.ts', {module: 'preserve'});
  const warnings = [];
  const warn = text => warnings.push(text);
  const config = {root: app, customLogger: {...createLogger('error'), warn, warnOnce: warn}};
  await build({...config, logLevel: 'warn', build: {chunkSizeWarningLimit: Infinity}});
  expect(warnings).toEqual([]);

  const server = await preview({...config, preview: {host: '127.0.0.1', port: 0}});
  onTestFinished(() => server.close());
  const args = ['--enable-unsafe-webgpu', '--use-webgpu-adapter=swiftshader', '--disable-quic'];
  const browser = await chromium.launch({...findChromium(), args});
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const printed = page.waitForEvent('console', {timeout: 240_000});
  await page.goto(server.resolvedUrls.local[0]);
  expect((await printed).text()).toBe('4,9,10');
});

/** Bundles some exports for a browser, where an import of Node's is an error. */
async function measure(names) {
  const {outputFiles, metafile} = await bundle({
    stdin: {contents: `export ${names} from 'luma-convex';`, resolveDir: app},
    bundle: true,
    minify: true,
    format: 'esm',
    platform: 'browser',
    external: ['@luma.gl/*'],
    metafile: true,
    write: false
  });
  const [{inputs}] = Object.values(metafile.outputs);
  const folders = Object.entries(inputs)
    .filter(([path, {bytesInOutput}]) => bytesInOutput > 0 && path !== '<stdin>')
    .map(([path]) => path.replace(/.*node_modules\/(luma-convex\/dist\/)?|\/src|\/[^/]*$/g, ''));
  const [{contents, text}] = outputFiles;
  return {text, size: gzipSync(contents).length, folders: [...new Set(folders)].sort()};
}

test('the main entry point has nothing of Node', async () => {
  const {text, folders} = await measure('*');
  expect(text).not.toMatch(/\bnode:[a-z]+["/]|\bprocess\.|\brequire\(/);
  expect(
    folders.filter(folder => !/^(kernel|primitives|points|decomposition|proxies)\b/.test(folder))
  ).toEqual([]);
});

test('one operation bundles only what it needs', async () => {
  const {folders} = await measure('{GPUSegmentedBVH}');
  expect(folders).toEqual(['kernel', 'primitives/segmented-bvh', 'primitives/warp-sort']);
});

test('the whole decomposition is at most 100 kB gzipped', async () => {
  const {size} = await measure('{decompose, decomposeBatch, GPUConvexDecomposition}');
  expect(size).toBeLessThanOrEqual(100_000);
});
