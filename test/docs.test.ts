// The manual against the built package. docs/architecture.md gives the rules for samples.
import {execFile, spawnSync} from 'node:child_process';
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync
} from 'node:fs';
import {basename, join, posix} from 'node:path';
import {promisify} from 'node:util';
import loadMuJoCo from '@mujoco/mujoco';
import {beforeAll, describe, expect, test} from 'vitest';
import {writeMJCF} from '../modules/io/src/index.js';
import {boxDecomposition} from '../modules/io/test/decompositions.js';
import {OBJ} from '../modules/io/test/samples.js';
import {addPass, defineProgram} from '../modules/kernel/src/index.js';
import {parseArguments} from '../modules/node/src/command/arguments.js';
import {GPUPointBVH} from '../modules/points/src/index.js';
import {
  definePointSearch,
  POINT_TREE_SOURCE,
  POINT_TREE_VIEWS
} from '../modules/points/src/point-bvh/tree.wgsl.js';
import {scripts} from '../package.json';
import {useDevice} from './support/devices.js';
import {Harness} from './support/harness.js';

const OUT = 'out/docs';
const BUILT_KERNEL = './node_modules/luma-convex/dist/kernel/';
const PAGES = ['README.md', ...readdirSync('docs').map(name => `docs/${name}`)].filter(page =>
  page.endsWith('.md')
);
const FENCE = /^```(\w*)\n(.*?)^```/gms;
const read = page => readFileSync(page, 'utf8');
const getBlocks = (page, language) =>
  [...read(page).matchAll(FENCE)].filter(match => match[1] === language).map(match => match[2]);

const SAMPLES = PAGES.flatMap(page => {
  const codes = [];
  for (const block of getBlocks(page, 'ts')) {
    codes.push(/^import /m.test(block) ? block : `${codes.pop() ?? ''}${block}`);
  }
  return codes.map((code, at) => ({name: `${basename(page, '.md')}-${at + 1}`, code}));
});
const isSlow = code => /\b(decompose|decomposeBatch|GPUConvexDecomposition)\(/.test(code);
const RUNNABLE = SAMPLES.filter(
  ({name, code}) =>
    /^console\.log/m.test(code) && (process.env.ALL_SAMPLES || name === 'README-1' || !isSlow(code))
);

describe('TypeScript samples', () => {
  const compilation = {};
  beforeAll(() => {
    const runNode = (...args) => spawnSync(process.execPath, args, {encoding: 'utf8'});
    const installed = `${OUT}/node_modules/luma-convex`;
    rmSync(OUT, {recursive: true, force: true});
    mkdirSync(installed, {recursive: true});
    copyFileSync('package.json', `${installed}/package.json`);
    expect(runNode('--import', 'tsx', 'scripts/build.ts', installed)).toMatchObject({
      status: 0,
      stdout: ''
    });

    const compilerOptions = {module: 'nodenext', strict: true, skipLibCheck: true, types: ['node']};
    const files = {
      'package.json': '{"type": "module"}',
      'chair.obj': OBJ,
      'tsconfig.json': JSON.stringify({compilerOptions}),
      ...Object.fromEntries(
        SAMPLES.map(({name, code}) => [
          `${name}.ts`,
          code.replace('../../../kernel/', BUILT_KERNEL)
        ])
      )
    };
    for (const [name, text] of Object.entries(files)) writeFileSync(join(OUT, name), text);
    Object.assign(compilation, runNode('node_modules/typescript/bin/tsc', '-p', OUT));
  });

  test('all are well typed', () => {
    expect(compilation.stdout).toBe('');
    expect(compilation.status).toBe(0);
  });

  test.each(RUNNABLE)('$name runs', async ({name, code}) => {
    // An operation of the project's own calls WGSL functions that the build renames.
    const built = read(join(OUT, `${name}.js`));
    const script = built.replace(BUILT_KERNEL, '../../modules/kernel/');
    writeFileSync(join(OUT, `${name}.js`), script);
    const args = [...(script === built ? [] : ['--import', 'tsx']), `${name}.js`];
    const {stdout, stderr} = await promisify(execFile)(process.execPath, args, {cwd: OUT});
    expect(stderr).not.toMatch(/error/i);
    expect(stdout).toMatch(/\d/);
    // Node spreads an array over spaces and lines.
    const squeeze = text => text.replace(/(?<=[,[])\s+|\s+(?=\])/g, '');
    for (const [, value] of code.matchAll(/^console\.log.*; \/\/ ([-\d.,[\] ]+)$/gm)) {
      expect(squeeze(stdout).split('\n')).toContain(squeeze(value));
    }
  });
});

describe('other samples', () => {
  const context = useDevice();

  test('none is in a language that is not checked', () => {
    const found = PAGES.flatMap(page =>
      [...read(page).matchAll(FENCE)].map(([, language]) => `${language} in ${page}`)
    );
    expect(found.filter(text => !/^(ts|sh|text) /.test(text)).sort()).toEqual([
      'wgsl in docs/gpu-point-bvh.md',
      'xml in docs/mujoco.md'
    ]);
  });

  test('the point search finds the nearest point', async () => {
    const harness = new Harness(context.device);
    const bvh = new GPUPointBVH({
      points: harness.input('float32x2', [0, 0, 9, 9, 4, 5, 7, 1]),
      tree: harness.output('uint32', GPUPointBVH.getTreeLength(4))
    });
    bvh.addToGraph(harness.graph);
    const program = defineProgram({
      name: 'sample',
      views: {...POINT_TREE_VIEWS, found: 'uint32'},
      source: `${POINT_TREE_SOURCE}${getBlocks('docs/gpu-point-bvh.md', 'wgsl')}
        ${definePointSearch('search', {state: 'Nearest', score: 'score', visit: 'visit'})}
        fn find(group: u32) {
          var state = Nearest(vec3f(4, 4, 0), FLOAT_MAX, NONE);
          search(pointTree(0u), walkFromPlace(pointTree(0u), 0u), &state);
          found_set(0u, state.index);
        }`
    });
    const views = {...bvh.getTreeViews(harness.graph), found: harness.output('uint32', 1)};
    addPass(harness.graph, {id: 'find', operation: 'sample', program, views, steps: ['find']});
    harness.run();
    expect([...(await harness.read(views.found))]).toEqual([2]);
    harness.destroy();
  });

  test('the MuJoCo scene drops its object on the floor', async () => {
    const mujoco = await loadMuJoCo();
    const files = new mujoco.MjVFS();
    files.addBuffer('mug.xml', Buffer.from(writeMJCF(boxDecomposition(), {name: 'mug'})));
    const model = mujoco.MjModel.from_xml_string(getBlocks('docs/mujoco.md', 'xml')[0], files);
    const data = new mujoco.MjData(model);
    expect(data.qpos[2]).toBe(0.2);
    for (let step = 0; step < 1000; step++) mujoco.mj_step(model, data);
    expect(data.qpos[2]).toBeCloseTo(0, 2);
  });

  test.each(PAGES)('the commands in %s exist', page => {
    for (const [, name] of read(page).matchAll(/\bnpm run ([\w:]+)/g)) {
      expect(Object.keys(scripts)).toContain(name);
    }
    const lines = getBlocks(page, 'sh').join('').replaceAll('\\\n', '');
    for (const [, words] of lines.matchAll(
      /(?:npx luma-convex|npm start --) (.*?)(?: #| :::|$)/gm
    )) {
      // A shell or GNU parallel would put a number in each of these places.
      const args = words
        .replace(/\$\w+|\{\d\}/g, '1')
        .replace(/["']/g, '')
        .trim()
        .split(/\s+/);
      expect(parseArguments(args)).toHaveProperty('output');
    }
  });
});

test('links lead to files and headings that exist, and the README lists every page', () => {
  const getAnchors = page =>
    [
      ...read(page)
        .replace(FENCE, '')
        .matchAll(/^#+ (.*)/gm)
    ].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-')
    );
  const getLinks = page =>
    [
      ...read(page)
        .replace(FENCE, '')
        .matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)/g)
    ].map(([, path, anchor]) => ({
      page,
      path: path ? posix.join(posix.dirname(page), path) : page,
      anchor
    }));
  const isBroken = ({path, anchor}) =>
    !existsSync(path) || (anchor && !getAnchors(path).includes(anchor));
  expect(PAGES.flatMap(getLinks).filter(isBroken)).toEqual([]);
  const listed = ['README.md', ...getLinks('README.md').map(({path}) => path)];
  expect(PAGES.filter(page => !listed.includes(page))).toEqual([]);
});
