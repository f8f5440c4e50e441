// Compares the public API with test/api.snapshot.txt, which `npm run api` rewrites.
import {resolve} from 'node:path';
import {SyntaxKind} from 'typescript/ast';
import {API, SignatureKind, SymbolFlags, TypeFormatFlags} from 'typescript/sync';
import {afterAll, expect, test} from 'vitest';
import {HELP} from '../modules/node/src/command/arguments.js';
import {OUTPUT_FORMATS} from '../modules/node/src/command/formats.js';
import {compilerOptions} from '../tsconfig.json';

const api = new API();
afterAll(() => api.close());
const [{program, checker}] = api
  .createSnapshot({openProjects: [resolve('tsconfig.json')]})
  .getProjects();

const FORMAT = TypeFormatFlags.NoTruncation | TypeFormatFlags.UseAliasDefinedOutsideCurrentScope;
const indent = lines => lines.map(line => `  ${line}`);
const follow = symbol =>
  symbol.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
const getNodes = symbol => symbol.declarations.map(handle => handle.resolve());
const isOurs = symbol => symbol.declarations.some(({path}) => !path.includes('node_modules'));
const isPrivate = node =>
  node.name?.kind === SyntaxKind.PrivateIdentifier ||
  node.modifiers?.some(({kind}) => kind === SyntaxKind.PrivateKeyword);

/** Our own types that a declaration names outside its bodies and its private members. */
function findTypes(node, found) {
  if (node.kind === SyntaxKind.Block || isPrivate(node)) return;
  if (node.kind === SyntaxKind.TypeReference) {
    const symbol = follow(checker.getSymbolAtLocation(node.typeName));
    if (symbol.flags & SymbolFlags.TypeAlias && isOurs(symbol)) found.add(symbol);
  }
  node.forEachChild(child => findTypes(child, found));
}

function listMembers(type, prefix = '') {
  return checker
    .getPropertiesOfType(type)
    .filter(member => isOurs(member) || member.declarations.length === 0)
    .filter(member => member.name !== 'prototype' && !getNodes(member).some(isPrivate))
    .map(member => {
      const text = checker.typeToString(checker.getTypeOfSymbol(member), undefined, FORMAT);
      const mark = member.flags & SymbolFlags.Optional ? '?' : '';
      return `${prefix}${member.name}${mark}: ${mark ? text.replace(/ \| undefined$/, '') : text}`;
    })
    .sort();
}

function listSignatures(name, type, kind) {
  return checker
    .getSignaturesOfType(type, kind)
    .map(signature => name + checker.signatureToString(signature, undefined, FORMAT));
}

function describeValue(name, value) {
  if (typeof value === 'string') {
    // WGSL, of which callers see the functions.
    const functions = value.match(/\bfn [^{]*(?= \{)/g).map(text => text.replace(/\s+/g, ' '));
    return [`wgsl ${name}`, ...indent(functions)];
  }
  if (typeof value !== 'object' || Array.isArray(value)) return [`const ${name} = ${value}`];
  if (!value.fields) {
    return [`const ${name}`, ...indent(Object.entries(value).map(pair => pair.join(' = ')))];
  }
  const fields = Object.entries(value.fields).map(
    ([field, type]) => `${value.offsets[field]}: ${field} ${type}`
  );
  return [`struct ${name}, ${value.words} words`, ...indent(fields)];
}

function describe(symbol, value) {
  const {name, flags} = symbol;
  const declared = checker.getDeclaredTypeOfSymbol(symbol);
  if (flags & SymbolFlags.TypeAlias) {
    const members = declared.isUnionType() ? [] : listMembers(declared);
    if (members.length) return [`type ${name}`, ...indent(members)];
    const format = FORMAT | TypeFormatFlags.InTypeAlias;
    return [`type ${name} = ${checker.typeToString(declared, undefined, format)}`];
  }
  const type = checker.getTypeOfSymbol(symbol);
  if (flags & SymbolFlags.Class) {
    const constructors = listSignatures('', type, SignatureKind.Construct);
    const members = [...constructors, ...listMembers(type, 'static '), ...listMembers(declared)];
    return [`class ${name}`, ...indent(members)];
  }
  if (typeof value !== 'function') return describeValue(name, value);
  return listSignatures(`function ${name}`, type, SignatureKind.Call);
}

const sortByName = symbols => [...symbols].sort((a, b) => a.name.localeCompare(b.name, 'en'));

test('the public API is that of the snapshot: `npm run api` accepts a change', async () => {
  const sections = {};
  const exported = new Set();
  for (const [entry, [path]] of Object.entries(compilerOptions.paths)) {
    const values = await import(resolve(path));
    const module = checker.getSymbolAtLocation(program.getSourceFile(resolve(path)));
    const symbols = sortByName(checker.getExportsOfModule(module).map(follow));
    for (const symbol of symbols) exported.add(symbol);
    sections[entry] = symbols.flatMap(symbol => describe(symbol, values[symbol.name]));
  }

  const reached = new Set(exported);
  for (const symbol of reached) {
    if (symbol.flags & SymbolFlags.Variable) continue;
    for (const node of getNodes(symbol)) findTypes(node, reached);
  }
  const unnamed = sortByName(reached).filter(symbol => !exported.has(symbol));
  sections['Types that these use, which cannot be imported'] = unnamed.flatMap(describe);
  sections['The command'] = [
    ...HELP.match(/(?<=^ {2})(-\w, )?--[\w-]+( [A-Z/]+\b)?/gm).sort(),
    ...OUTPUT_FORMATS.map(({name, extension}) => `--format ${name}: ${extension}`)
  ];
  const text = Object.entries(sections).map(
    ([title, lines]) => `# ${title}\n\n${lines.join('\n')}\n`
  );
  await expect(text.join('\n').replaceAll('<ArrayBufferLike>', '')).toMatchFileSnapshot(
    'api.snapshot.txt'
  );
});
