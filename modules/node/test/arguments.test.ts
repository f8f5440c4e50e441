import {linkSync, rmSync, symlinkSync} from 'node:fs';
import {sep} from 'node:path';
import {afterEach, expect, test} from 'vitest';
import {parseArguments} from '../src/command/arguments.js';
import {UsageError} from '../src/command/messages.js';
import {planJobs} from '../src/command/plan.js';
import {createFolder, ROOT} from './workspace.js';

afterEach(() => process.chdir(ROOT));

function enterFolder() {
  const names = [
    'a.obj',
    'a.off',
    'a.hulls/hull_0.obj',
    'set/[x].ply',
    'set/b.OFF',
    'set/deep/b.v2.stl',
    'set/._b.obj',
    'set/notes.txt',
    'set/out/old.obj',
    'text/a.txt'
  ];
  process.chdir(createFolder(Object.fromEntries(names.map(name => [name, '']))));
}

const plan = line => planJobs(parseArguments(line.split(' ')));
const listJobs = line =>
  plan(line).jobs.map(job => `${job.input} ${job.output}`.replaceAll(sep, '/'));

test('options take every usual form', () => {
  const request = {inputs: ['a', '-b'], output: 'out', options: {threshold: 0.1}};
  expect(parseArguments(['--threshold=1e-1', 'a', '-oout', '--', '-b'])).toMatchObject(request);
  expect(parseArguments(['a', '--output', 'out', '--format', 'OBJ']).format.name).toBe('obj');
  expect(parseArguments(['a', '-h'])).toBe('help');
});

test('every setting has a flag', () => {
  const line = [
    'a -o out --tolerance 2 --effort Best --max-hulls 3 --max-vertices 16 --margin -0.5',
    '--min-thickness 0.1 --max-slenderness 9 --engine jolt --interior sheet --sheet-thickness 0.01',
    '--fill-cavities --seed 7'
  ].join(' ');
  expect(parseArguments(line.split(' ')).options).toEqual({
    tolerance: 2,
    effort: 'best',
    maxHulls: 3,
    maxVertices: 16,
    margin: -0.5,
    minThickness: 0.1,
    maxSlenderness: 9,
    engine: 'jolt',
    interior: 'sheet',
    sheetThickness: 0.01,
    fillCavities: true,
    seed: 7
  });
});

test.each([
  ...['0', '-1', 'NaN', '1e9', 'Infinity', '0,05', '0.05x'].map(value => [
    `a.obj -o out --threshold ${value}`,
    `--threshold ${value}: threshold must be a number from 0.001 to 2`
  ]),
  ['a.obj -o out --max-vertices 7', '--max-vertices 7: maxVertices must be'],
  ['a.obj -o out --engine havok', '--engine havok: engine must be one of rapier, jolt'],
  ['a.obj -o out --threshold 1 --tolerance 1', 'not both'],
  ['a.obj -o out --density 0', '--density 0:'],
  ...['0/2', '3/2', '1', '1/2/3'].map(value => [`a.obj -o out --shard ${value}`, 'from 1 to N']),
  ['a.obj -o out --report a.obj', 'give a .jsonl file'],
  ['a.obj -o out --preview a.obj', 'give a .png file'],
  ['set -o out --preview a.png', 'for one mesh'],
  ['*.off -o hulls.obj', 'several meshes need a folder'],
  ['a.* -o out --shard 1/2', 'would both be written'],
  ['a.hulls/hull_0.obj -o a.hulls', 'holds an input'],
  ['a.obj -o out --treshold=1', 'unknown option --treshold=1'],
  ['a.obj -o out --constructor', 'unknown option --constructor'],
  ['a.obj -o out --format fbx', '--format fbx: the formats are obj'],
  ['a.obj -o out --threshold', '--threshold needs a value'],
  ['a.obj -o --format obj', '-o needs a value, got --format'],
  ['a.obj -o x -o y', '-o is given twice, as x and y'],
  ['--help=1', '--help takes no value, got 1'],
  ['-o out', 'no input'],
  ['a.obj', 'no output'],
  ['a.obj -o hulls.fbx', '-o hulls.fbx: the formats are obj'],
  ['a.obj -o hulls.stl --format obj', '-o hulls.stl does not match --format obj'],
  ['set -o hulls.obj', 'several meshes need a folder'],
  ['set -o text/a.txt', 'a.txt is not a folder'],
  ['a.obj a.off -o out', 'a.obj and a.off would both be written to'],
  ['a.obj -o ./set/../a.obj', 'would overwrite the input a.obj'],
  ['a.obj -o .', 'would overwrite the input a.obj'],
  ['set/out -o set/out', 'would overwrite the input']
])('%s is refused', (line, message) => {
  enterFolder();
  expect(() => plan(line)).toThrow(UsageError);
  expect(() => plan(line)).toThrow(message);
});

test.each([
  ['a.off -o new/Hulls.OBJ', ['a.off new/Hulls.OBJ']],
  ['a.off -o hulls.txt --format obj', ['a.off hulls.txt']],
  ['a.off -o out', ['a.off out/a.obj']],
  ['a.off -o hulls.obj/', ['a.off hulls.obj/a.obj']],
  ['a.off ./a.off set/b.OFF -o run.one', ['a.off run.one/a.obj', 'set/b.OFF run.one/b.obj']],
  ['a.off -o a.hulls', ['a.off a.hulls']],
  ['a.off -o out --format mjcf', ['a.off out/a.xml']],
  ['set/[x].ply -o out', ['set/[x].ply out/[x].obj']],
  ['set/**/*.{stl,obj,txt} -o set/out', ['set/deep/b.v2.stl set/out/deep/b.v2.obj']],
  ['text/../*/*.OFF -o out', ['set/b.OFF out/set/b.obj']],
  [
    'set -o set/out',
    [
      'set/[x].ply set/out/[x].obj',
      'set/b.OFF set/out/b.obj',
      'set/deep/b.v2.stl set/out/deep/b.v2.obj'
    ]
  ]
])('%s names its outputs', (line, jobs) => {
  enterFolder();
  expect(listJobs(line)).toEqual(jobs);
});

test('an input is known under any name, and a loop of links ends', () => {
  enterFolder();
  linkSync('a.obj', 'hard.obj');
  symlinkSync(process.cwd(), 'set/deep/top', 'junction');
  for (const output of ['hard.obj', 'set/deep/top/a.obj']) {
    expect(() => plan(`a.obj -o ${output}`)).toThrow('would overwrite the input a.obj');
  }
  rmSync('a.off');
  expect(listJobs('set/deep -o new')).toContain('set/deep/top/set/b.OFF new/top/set/b.obj');
  expect(listJobs('set/deep -o new')).toHaveLength(7);
});

test('a folder with no meshes is a fault, and the rest go on', () => {
  enterFolder();
  const {jobs, faults} = plan('text a.off *.fbx -o out');
  expect(jobs).toHaveLength(1);
  expect(faults).toEqual([
    expect.stringMatching(/^text: the folder has no mesh files/),
    '*.fbx: no mesh file matches'
  ]);
});
