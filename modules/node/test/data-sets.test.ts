// The command around the GPU: each mesh is given two hulls that fill its bounding box.
import {appendFileSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {decode} from 'fast-png';
import {afterEach, expect, test, vi} from 'vitest';
import {box, getPoints} from '../../../test/support/shapes.js';
import {readJSON, writeGLB, writeOBJ} from '../../io/src/index.js';
import {boxDecomposition} from '../../io/test/decompositions.js';
import {OUTPUT_FORMATS} from '../src/command/formats.js';
import {runCommand} from '../src/command/run-command.js';
import {createFolder, listFiles, ROOT} from './workspace.js';

afterEach(() => {
  process.chdir(ROOT);
  vi.unstubAllEnvs();
});

const boxOBJ = (length = 1) => writeOBJ({hulls: [box([0, 0, 0], [length, 1, 1])]});
const enter = files => process.chdir(createFolder(files));
const enterSet = (size, files) => {
  const entries = Array.from({length: size}, (_, at) => [`in/${100 + at}.obj`, boxOBJ(100 + at)]);
  enter({...Object.fromEntries(entries), ...files});
};
const readReport = () =>
  readFileSync('out/report.jsonl', 'utf8')
    .trimEnd()
    .split('\n')
    .map(line => JSON.parse(line));

function boundMesh(mesh) {
  const [min, max] = [Math.min, Math.max].map(pick =>
    [0, 1, 2].map(axis => pick(...getPoints(mesh).map(point => point[axis])))
  );
  if (min[2] === max[2]) return {status: 'rejected', reason: new Error('it is flat')};
  return {status: 'fulfilled', value: boxDecomposition(min, max)};
}

async function run(line, {isTTY = false, onBatch = () => {}, threads = undefined} = {}) {
  const result = {stdout: '', stderr: '', batches: []};
  const [stdout, stderr] = ['stdout', 'stderr'].map(name => ({
    isTTY,
    on() {},
    write(text) {
      result[name] += text;
    }
  }));
  const decompose = async (meshes, options) => {
    const results = meshes.map(boundMesh);
    result.batches.push(meshes.length);
    await onBatch(result.batches.length, options, results);
    return results;
  };
  const status = await runCommand(line.split(' '), {stdout, stderr, decompose, threads});
  return {...result, status};
}

test('the solid is measured only for the formats that give it', async () => {
  enterSet(1);
  const measured = [];
  for (const {name} of OUTPUT_FORMATS) {
    const onBatch = (_, {measureSolid}) => measureSolid && measured.push(name);
    expect((await run(`in -o out --format ${name}`, {onBatch})).status).toBe(0);
  }
  expect(measured).toEqual(['mjcf', 'urdf', 'json']);
});

test('meshes are packed, written while the next batch runs, and reported', async () => {
  enterSet(134, {
    'in/100-bad.obj': 'v 1,5 0 0',
    'in/flat.obj': 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3'
  });
  const onBatch = async batch => {
    if (batch === 2) await vi.waitFor(() => expect(readReport()).toHaveLength(129), 60_000);
  };
  const {status, batches, stdout, stderr} = await run('in -o out --format json', {onBatch});
  expect({status, batches}).toEqual({status: 1, batches: [128, 7]});
  expect(stdout).toMatch(/134 of 136 meshes written\n$/);
  expect(stderr).toMatch(/^in.100-bad.obj: line 1: .*comma.*\nin.flat.obj: it is flat\n$/);
  const report = readReport();
  expect(report).toHaveLength(136);
  expect(report.find(({name}) => name === 'flat')).toMatchObject({
    status: 'failed',
    cause: 'it is flat'
  });
  for (const line of report.filter(({status}) => status === 'ok')) {
    expect(line).toMatchObject({hulls: 2, error: 0.05, repairs: {sheets: 0}, warnings: []});
    expect(line.seconds).toBeGreaterThan(0);
    expect(readJSON(readFileSync(line.output, 'utf8'))[0].solid.volume).toBe(Number(line.name));
  }
});

test.each(['glb', 'urdf'])('threads change neither the %s files nor the messages', async format => {
  enterSet(3, {'in/101-bad.obj': 'v 1,5 0 0'});
  const outcomes = [];
  for (const threads of [0, 2]) {
    const folder = `out${threads}`;
    const line = `in gone.obj -o ${folder} --format ${format} --preview ${folder} --per-object`;
    const {status, stderr} = await run(line, {threads});
    const names = listFiles(folder).filter(name => name !== 'report.jsonl');
    const files = names.map(name => [name, readFileSync(`${folder}/${name}`, 'base64')]);
    outcomes.push({status, stderr, files});
  }
  expect(outcomes[0].files.length).toBeGreaterThanOrEqual(6);
  expect(outcomes[0].stderr).toMatch(/comma.*\ngone.obj: no such file or directory\n$/);
  expect(outcomes[1]).toEqual(outcomes[0]);
});

test('a run that lost its device resumes with nothing lost or repeated', async () => {
  enterSet(130, {'in/100-bad.obj': ''});
  const onBatch = batch => {
    if (batch === 2) throw new Error('The device was lost');
  };
  expect(await run('in -o out', {onBatch})).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('luma-convex: The device was lost')
  });
  // As if it was killed between a rename and its line.
  const lines = readReport().slice(0, -1);
  writeFileSync('out/report.jsonl', lines.map(line => `${JSON.stringify(line)}\n`).join(''));

  const {batches, stdout} = await run('in -o out --skip-existing');
  expect(batches).toEqual([2]);
  expect(stdout).toContain('2 of 3 meshes written, 128 skipped');
  const report = readReport();
  expect(report).toHaveLength(131);
  expect(new Set(report.map(({name}) => name)).size).toBe(131);
  expect(report.filter(({status}) => status === 'existing')).toHaveLength(1);

  appendFileSync('out/report.jsonl', '{"name":"to');
  writeFileSync('in/100-bad.obj', boxOBJ());
  expect(await run('in -o out --skip-existing')).toMatchObject({status: 0, batches: [1]});
  expect(readFileSync('out/report.jsonl', 'utf8')).toMatch(/"to\n\{"name":"100-bad".*"ok".*\n$/);
});

test('shards share the work out once, and keep their meshes when the set changes', async () => {
  enterSet(12);
  const runs = await Promise.all([1, 2, 3].map(shard => run(`in -o out --shard ${shard}/3`)));
  expect(runs.map(({batches}) => batches.length)).toEqual([1, 1, 1]);
  expect(readReport()).toHaveLength(12);
  expect(listFiles('out')).toHaveLength(13);
  const getNames = ({stdout}) => stdout.match(/\d+(?=.obj:)/g).sort();
  const [gone, ...kept] = getNames(runs[0]);
  rmSync(`in/${gone}.obj`);
  expect(getNames(await run('./in/*.obj -o other --shard 1/3'))).toEqual(kept);
});

test('repairs and warnings are told, and only a terminal gets a bar', async () => {
  enter({'a.obj': boxOBJ()});
  vi.stubEnv('TERM', 'xterm');
  const onBatch = (_, {onProgress, maxHulls}, [{value}]) => {
    onProgress(0.5);
    Object.assign(value.repairs, {weldedVertices: 2, closedHoles: 1});
    value.warnings.push(`over ${maxHulls}`);
  };
  const plain = await run('a.obj -o b.glb --max-hulls 3', {onBatch});
  expect(plain.stderr).toBe('a.obj: warning: over 3\n');
  expect(plain.stdout).toMatch(
    /^a.obj: 2 hulls, .* -> b.glb \(welded 2 vertices, closed 1 hole\)\n$/
  );
  expect(listFiles('.')).toEqual(['a.obj', 'b.glb']);
  const {stderr} = await run('a.obj -o b.glb', {onBatch, isTTY: true});
  expect(stderr).toContain(`[${'#'.repeat(15)}${'-'.repeat(15)}] 50%`);
  expect(stderr.endsWith('\r\x1b[K')).toBe(true);
});

test('objects keep their names and transforms, and their files stay in the folder', async () => {
  const transform = [0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 5, 0, 0, 1];
  const one = {hulls: [box()], name: 'lid', transform};
  const faces = boxOBJ().replace(/^[ov].*\n/gm, '');
  enter({'a.glb': writeGLB(one), 'b.obj': `${boxOBJ()}o ../../<up>\n${faces}`});
  await run('a.glb -o a.json --per-object');
  expect(readJSON(readFileSync('a.json', 'utf8'))).toMatchObject([
    {name: 'lid_hull_0', transform: transform.map(value => expect.closeTo(value))}
  ]);
  expect(await run('b.obj -o out --format urdf --per-object')).toMatchObject({
    status: 0,
    batches: [2]
  });
  const hulls = listFiles('out').filter(name => /^b\.meshes\/\w+\.obj$/.test(name));
  expect(hulls).toHaveLength(4);
  expect(listFiles('.')).toHaveLength(9);
  for (const hull of hulls) expect(readFileSync('out/b.urdf', 'utf8')).toContain(`"${hull}"`);
});

test("a folder of hulls is replaced whole, unless it holds someone's file", async () => {
  enter({'a.obj': boxOBJ(), 'a.hulls/hull_7.obj': 'old', 'b.hulls/notes.txt': 'mine'});
  expect(await run('a.obj -o a.hulls')).toMatchObject({status: 0});
  expect(await run('a.obj -o b.hulls')).toMatchObject({
    status: 1,
    stderr: 'a.obj: cannot write b.hulls: it holds notes.txt, which is not a hull\n'
  });
  expect(listFiles('.')).toEqual([
    'a.hulls/hull_0.obj',
    'a.hulls/hull_1.obj',
    'a.obj',
    'b.hulls/notes.txt'
  ]);
});

test('the preview has a grey mesh, and coloured hulls of the same outline', async () => {
  enter({'a.obj': boxOBJ(4)});
  await run('a.obj -o b.obj --preview b.png');
  const {width, height, data} = decode(readFileSync('b.png'));
  const counts = [0, 1].map(() => ({grey: 0, colored: 0}));
  for (let pixel = 0; pixel < width * height; pixel++) {
    const [red, green] = data.subarray(3 * pixel, 3 * pixel + 2);
    if (green < 255)
      counts[Number(pixel % width >= width / 2)][red === green ? 'grey' : 'colored']++;
  }
  expect(counts[0].grey).toBeGreaterThan(50_000);
  expect([counts[0].colored, counts[1].grey]).toEqual([0, 0]);
  expect(counts[1].colored / counts[0].grey).toBeCloseTo(1, 2);
});
