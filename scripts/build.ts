// Compiles the modules into `dist`, and minifies the templates that are marked `/* wgsl */`.
// An argument names the package folder to build into, in place of this one.
import {spawnSync} from 'node:child_process';
import {readFileSync, rmSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {globSync} from 'tinyglobby';
import {type ESTree, parseSync, Visitor} from 'vite';
import {HOLE, minifyWGSL} from './minify-wgsl.js';

function minifyTemplates(path: string): void {
  let code = readFileSync(path, 'utf8');
  const edits: {start: number; end: number; text: string}[] = [];
  const TemplateLiteral = ({start, quasis}: ESTree.TemplateLiteral): void => {
    if (!code.slice(0, start).trimEnd().endsWith('/* wgsl */')) return;
    const texts = minifyWGSL(quasis.map(({value}) => value.raw).join(HOLE)).split(HOLE);
    edits.push(...quasis.map(({start, end}, at) => ({start, end, text: texts[at]})));
  };
  new Visitor({TemplateLiteral}).visit(parseSync(path, code).program);
  for (const {start, end, text} of edits.sort((a, b) => b.start - a.start)) {
    code = code.slice(0, start) + text + code.slice(end);
  }
  writeFileSync(path, code);
}

const dist = join(process.argv[2] ?? '.', 'dist');
// The compiler leaves the output of a source file that is gone.
rmSync(dist, {recursive: true, force: true});
const tsc = ['node_modules/typescript/bin/tsc', '--outDir', dist];
if (spawnSync(process.execPath, tsc, {stdio: 'inherit'}).status !== 0) process.exit(1);
for (const path of globSync('**/*.wgsl.js', {cwd: dist, absolute: true})) minifyTemplates(path);
