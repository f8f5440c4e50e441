// Compiles the modules into `dist`, and minifies the templates that are marked `/* wgsl */`.
// An argument names the package folder to build into, in place of this one.
import {spawnSync} from 'node:child_process';
import {readFileSync, rmSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {globSync} from 'tinyglobby';
import {type ESTree, parseSync, Visitor} from 'vite';
import {HOLE, minifyWGSL, shortenGlobals} from './minify-wgsl.js';

/** The marked templates of a module, each as the stretches of text between its interpolations. */
function findTemplates(path: string, code: string): ESTree.TemplateElement[][] {
  const templates: ESTree.TemplateElement[][] = [];
  const TemplateLiteral = ({start, quasis}: ESTree.TemplateLiteral): void => {
    if (code.slice(0, start).trimEnd().endsWith('/* wgsl */')) templates.push(quasis);
  };
  if (path.endsWith('.wgsl.js'))
    new Visitor({TemplateLiteral}).visit(parseSync(path, code).program);
  return templates;
}

function getSource(template: ESTree.TemplateElement[]): string {
  return template.map(({value}) => value.raw).join(HOLE);
}

/** A module's strings and property names, which are all of it that can reach a shader's text. */
function listTexts(path: string, code: string): string[] {
  const texts: string[] = [];
  const add = ({start, end}: ESTree.Span): void => void texts.push(code.slice(start, end));
  new Visitor({
    Literal: add,
    TemplateLiteral: add,
    Property: ({key}) => add(key),
    MemberExpression: ({property}) => add(property)
  }).visit(parseSync(path, code).program);
  return texts;
}

function readModule(path: string) {
  const code = readFileSync(path, 'utf8');
  const templates = findTemplates(path, code);
  /** The module's code, with each template's source changed. */
  const rewrite = (change: (source: string) => string): string =>
    templates
      .flatMap(template => {
        const texts = change(getSource(template)).split(HOLE);
        return template.map(({start, end}, at) => ({start, end, text: texts[at] ?? ''}));
      })
      .sort((a, b) => b.start - a.start)
      .reduce(
        (result, {start, end, text}) => result.slice(0, start) + text + result.slice(end),
        code
      );
  const hostCode = rewrite(() => '');
  return {path, sources: templates.map(getSource), texts: listTexts(path, hostCode), rewrite};
}

const dist = join(process.argv[2] ?? '.', 'dist');
// The compiler leaves the output of a source file that is gone.
rmSync(dist, {recursive: true, force: true});
const tsc = ['node_modules/typescript/bin/tsc', '--outDir', dist];
if (spawnSync(process.execPath, tsc, {stdio: 'inherit'}).status !== 0) process.exit(1);

const modules = globSync('**/*.js', {cwd: dist, absolute: true}).sort().map(readModule);
// Users' shaders call these, so every name in them stays.
const shared = ['primitives/src/heap/heap', 'primitives/src/triangle-bvh/triangle-distance'].map(
  name => readFileSync(join(dist, `${name}.wgsl.js`), 'utf8')
);
const globals = shortenGlobals(
  modules.flatMap(({sources}) => sources),
  [...shared, ...modules.flatMap(({texts}) => texts)].join('\n')
);
for (const {path, rewrite} of modules) {
  writeFileSync(
    path,
    rewrite(source => minifyWGSL(source, globals))
  );
}
