import {expect, test} from 'vitest';
import {HOLE, minifyWGSL, shortenGlobals} from '../scripts/minify-wgsl.js';

test.each([
  ['comments', 'const A = 1u; // one\nconst/* two */B = 2u;', 'const A=1u;const B=2u;'],
  ['operators that would join', 'x = y - -z / *w & &v > = 1;', 'x=y- -z/ *w& &v> =1;'],
  ['numbers', 'fn f(e: f32, f: f32) { 1e-3 * e + 1.f; }', 'fn f(a:f32,b:f32){1e-3*a+1.f;}'],
  ['zeros by a point', 'x = 10.0 * 0.05 - 0.0 + 0.5e3 + 1.05;', 'x=10.*.05-0.+0.5e3+1.05;'],
  [
    'brackets around a condition',
    'if (a(b)) {} else if (!a) {} while (a) {} if (a) || (b) {}',
    'if a(b){}else if!a{}while a{}if(a)||(b){}'
  ],
  ['members', 'fn f(size: S) { size.size + g().size; }', 'fn f(a:S){a.size+g().size;}'],
  ['outer names', 'fn f(x: u32) { a(x, b); }', 'fn f(c:u32){a(c,b);}'],
  [
    'a name in its own initialiser',
    'fn f() { let min = min(1, 2); { let min = min + 1; } }',
    'fn f(){let a=min(1,2);{let b=a+1;}}'
  ],
  [
    'the end of a scope',
    'fn f() { for (var lane = 0; lane < 2; lane++) { let x = lane; } let y = lane + x; }',
    'fn f(){for(var a=0;a<2;a++){let b=a;}let a=lane+x;}'
  ],
  ['a parameter named as a type', 'fn f(T: T) -> T { return T; }', 'fn f(a:T)->T{return a;}'],
  ['a declared type', 'fn f() { var sum: u32; }', 'fn f(){var a:u32;}'],
  ['a function with a hole', `fn f(x: u32) { ${HOLE}\n x; }`, `fn f(x:u32){ ${HOLE}\nx;}`],
  ['a function that ends elsewhere', '\n  fn f(x: u32) { x;\n', '\nfn f(x:u32){x;\n']
])('minifying WGSL minds %s', (_, source, expected) => {
  expect(minifyWGSL(source)).toBe(expected);
});

test('a comment that would swallow an interpolation is refused', () => {
  expect(() => minifyWGSL(`// ${HOLE}`)).toThrow('interpolated');
});

test('a private name is shortened alike in every source, to one that is not in use', () => {
  const sources = ['const MOST_ROWS = 1; fn getRow() { Aa(); }', 'x = getRow() + MOST_ROWS;'];
  const globals = shortenGlobals(sources, 'Ab');
  expect(sources.map(source => minifyWGSL(source, globals))).toEqual([
    'const Ac=1;fn Ad(){Aa();}',
    'x=Ad()+Ac;'
  ]);
});

test('a name needs no capital to be shortened', () => {
  expect([...shortenGlobals(['fn nominate() {}'], '').keys()]).toEqual(['nominate']);
});

test('an interpolation does not keep a name that it could complete only in mid-word', () => {
  const outside = `\`$\{count}s\\n$\{line}\``;
  expect([...shortenGlobals(['fn nextRows() {}'], outside).keys()]).toEqual(['nextRows']);
});

test.each([
  ['host code mentions', 'fn getRow() {}', "steps: ['getRow']"],
  ['is also a member', 'fn rowCount() { params.rowCount; }', ''],
  ['an interpolation may start', `fn firstRows() {} ${HOLE}Rows();`, ''],
  ['an interpolation may end', `fn getLeft() {} get${HOLE}();`, ''],
  ['is only the start of one', `fn getRow${HOLE}() {} getRowLeft();`, ''],
  ['host code may complete', 'fn firstRows() {}', `\`$\{side}Rows()\``],
  ['host code may declare by its prefix', 'const SIZE_ROWS = 1;', "declareConstants('SIZE')"],
  ['may be a builtin elsewhere', 'fn step() {} var<private> distance: f32;', ''],
  ['asks for subgroups', 'var<private> subgroupWidth: u32;', '']
])('a name is kept that %s', (_, source, outside) => {
  expect(shortenGlobals([source], outside).size).toBe(0);
});
