// The quick ways to print and parse numbers, against JavaScript's own.
import {expect, test} from 'vitest';
import {createRandom} from '../../../test/support/random.js';
import {readMesh} from '../src/index.js';
import {printNumbers} from '../src/write/numbers.js';

const read = text => readMesh(Buffer.from(text), 'a.obj');

test('printed numbers read back as the same doubles', () => {
  const random = createRandom(1);
  const bits = Uint32Array.from({length: 100_000}, () => (100 + 55 * random()) * 2 ** 23);
  const edges = Array.from({length: 20}, (_, power) => 10 ** (power - 9)).flatMap(edge =>
    [-2, -1, 0, 1, 2].map(step => Math.fround(edge * (1 + step * 2 ** -24)))
  );
  const sizes = [
    ...new Float32Array(bits.buffer),
    ...edges,
    0.1,
    1e8 + 0.1,
    2 ** 32,
    5e-324,
    1e300
  ];
  const values = sizes.flatMap(size => [size, -size]);
  const words = printNumbers(values, [' ']).split(' ');
  expect(words).toHaveLength(values.length);
  expect(words.filter((word, at) => JSON.parse(word) !== values[at])).toEqual([]);
  expect(printNumbers([0, -0, 1200, -0.5, 0.1, 10_000], [' ', '\n'])).toBe(
    '0 0\n1200 -0.5\n0.1 10000'
  );
});

test('decimals of any length are read as JavaScript reads them', async () => {
  const random = createRandom(2);
  const digits = most =>
    Array.from({length: 1 + most * random()}, () => Math.floor(10 * random())).join('');
  const words = Array.from(
    {length: 30_000},
    (_, at) => `${at % 2 ? '-' : ''}${digits(5)}.${digits(13)}`
  );
  const lines = words.map((word, at) => (at % 3 ? ` ${word}` : `\nv ${word}`));
  const {positions} = await read(`${lines.join('')}\nf 1 2 3\n`);
  expect(words.filter((word, at) => Number(word) !== positions[at])).toEqual([]);
});

// A comment after a line makes the reader take it word by word.
test.each([
  ...[
    'v .5 5. -0',
    'v 1 2',
    'v 1 2 3 4 5',
    'v 1 2 3 4 5 6 7 8 9',
    'v 1 2 -',
    'v 1 2 .',
    'v 1 2 3-4'
  ],
  ...[
    'v 1 2 3.4.5',
    'v 1/2 3 4',
    'v 1\u00a02 3',
    'v 1 2 3e1',
    'v\t1\t2\t3\t',
    'f 1/2/3 2//3 -1/-1'
  ],
  ...['f 1/2/3/4 2 3', 'f /1 2 3', 'f 1. 2 3', 'f 1/- 2/ 3', 'f 1/2-3 2 3', 'f 0 1 2', 'f 1 2'],
  ...['f 1 2 9', 'f 1 2 3 1 2 3 1 2 3']
])('%j is read alike as a whole row and by words', async line => {
  for (const start of ['', '\ufeffo é😀\n']) {
    const [whole, byWords] = ['', ' # note'].map(comment =>
      read(`${start}v 0 0 0\nv 1 0 0\r\nv 0 1 0\n${line}${comment}\nf 1 2 3\n`).catch(String)
    );
    expect(await whole).toEqual(await byWords);
  }
});
