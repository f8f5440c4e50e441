import {expect, test} from 'vitest';
import {describeOnDevices} from '../../../test/support/devices.js';
import {Harness, SENTINEL} from '../../../test/support/harness.js';
import {createRandom} from '../../../test/support/random.js';
import {getProfile} from '../../kernel/src/index.js';
import {GPUWarpSort, WarpSortStatus} from '../src/warp-sort/index.js';
import {LANE_ITEMS} from '../src/warp-sort/tile.wgsl.js';
import {getSortedOrder} from './oracles/warp-sort.js';

const FORMATS = ['uint32', 'uint32x2', 'uint32x3', 'uint32x4'];
const GAP = 3;

const createKeys = (length, getKey) => Array.from({length}, (_, index) => getKey(index));

function expectWords(actual, expected) {
  expect(actual.length).toBe(expected.length);
  const row = expected.findIndex((word, index) => word !== actual[index]);
  expect(actual[row], `word ${row}`).toBe(expected[row]);
}

describeOnDevices('GPUWarpSort', context => {
  /** Sorts lists of keys, with gaps between them, and compares every output word. */
  async function check(lists, {words = 1, carry = 'values'} = {}) {
    const random = createRandom(7);
    const gap = createKeys(GAP, () => new Array(words).fill(SENTINEL));
    const keys = lists.flatMap(list => [...gap, ...list]);
    const values = keys.map(() => Math.floor(random() * 2 ** 32));
    const expectedKeys = [...keys];
    const expectedValues = keys.map(() => SENTINEL);
    let end = 0;
    const segments = lists.map(list => {
      const offset = end + GAP;
      end = offset + list.length;
      getSortedOrder(list).forEach((index, place) => {
        expectedKeys[offset + place] = list[index];
        expectedValues[offset + place] = carry === 'values' ? values[offset + index] : index;
      });
      return [offset, list.length];
    });

    const harness = new Harness(context.device);
    const props = {
      keys: harness.input(FORMATS[words - 1], keys.flat()),
      values: carry === 'values' ? harness.input('uint32', values) : undefined,
      segments: harness.input('uint32x2', segments.reverse().flat()),
      count: harness.input('uint32', [lists.length]),
      outputKeys: harness.output(FORMATS[words - 1], keys.length),
      outputValues: carry === 'nothing' ? undefined : harness.output('uint32', keys.length),
      statuses: harness.output('uint32', lists.length)
    };
    new GPUWarpSort(props).addToGraph(harness.graph);
    harness.run();
    expectWords(await harness.read(props.outputKeys), expectedKeys.flat());
    if (props.outputValues) expectWords(await harness.read(props.outputValues), expectedValues);
    expect([...(await harness.read(props.statuses))]).toEqual(lists.map(() => 0));
    harness.destroy();
  }

  test.each([1, 2, 3, 4])('keys of %i words, at lengths around every tile size', async words => {
    const random = createRandom(words);
    // Few distinct words, so that later words and stability decide.
    const pool = [0, 1, 2 ** 31, 2 ** 32 - 1, ...createKeys(5, () => (random() * 2 ** 32) >>> 0)];
    const getKey = () => createKeys(words, () => pool[Math.floor(random() * pool.length)]);
    const tile = getProfile(context.device).lanes * LANE_ITEMS;
    const edges = [1, LANE_ITEMS, 32 * LANE_ITEMS, ...[0.5, 1, 2, 3, 4].map(tiles => tiles * tile)];
    const lengths = edges.flatMap(n => [n - 1, n, n + 1]);
    await check(
      lengths.map(length => createKeys(length, getKey)),
      {words}
    );
  });

  test('a segment of 150,001 keys beside short ones', async () => {
    const random = createRandom(5);
    const getKey = () => [Math.floor(random() * 2 ** 32)];
    await check([5, 150_001, 0, 700].map(length => createKeys(length, getKey)));
  });

  test('a lone segment is shared out, even when its keys are nearly all equal', async () => {
    const random = createRandom(9);
    const tile = getProfile(context.device).lanes * LANE_ITEMS;
    for (const tiles of [1.25, 2, 5]) {
      await check([createKeys(tiles * tile, () => [(random() * 2 ** 32) >>> 0])]);
      await check([createKeys(tiles * tile, () => [2 ** 32 - 1 - Number(random() < 0.01)])]);
      await check([createKeys(tiles * tile, index => [index >> 1])]);
    }
  });

  test('any one word may be the only one that varies', async () => {
    const random = createRandom(6);
    const getKey = varied =>
      createKeys(4, word => (word === varied ? random() * 2 ** 32 : 0) >>> 0);
    const lists = createKeys(4, varied => createKeys(4000, () => getKey(varied)));
    await check(lists, {words: 4});
  });

  test('equal, sorted, reversed and nearly sorted keys keep their order in ties', async () => {
    const oneDescent = at => index => (index === at ? [index - 2, 9999] : [index, 0]);
    const patterns = [
      () => [7, 7],
      index => [index >> 4, 5000 - (index >> 4)],
      index => [0, 5000 - index],
      index => [index % 3, 0],
      index => [0, Number(index === 0)],
      ...[2, 256, 1024, 4299].map(oneDescent)
    ];
    const lists = patterns.flatMap(pattern => [20, 4300].map(size => createKeys(size, pattern)));
    const joined = lists.map(list => list.map(([high, low]) => [high * 2 ** 16 + low]));
    await check(joined, {carry: 'indices'});
    await check(lists, {words: 2});
  });

  test('keys alone, in more segments than there are workgroups', async () => {
    const random = createRandom(8);
    const getList = () => createKeys(Math.floor(random() ** 6 * 400), () => [(random() * 999) | 0]);
    await check(createKeys(600, getList), {carry: 'nothing'});
  });

  test('no keys, and no segments', async () => {
    await check([]);
  });

  test('count limits the table, and a row out of range spoils no other', async () => {
    const harness = new Harness(context.device);
    const props = {
      keys: harness.input('uint32', [3, 2, 1, 9, 8, 7]),
      segments: harness.input('uint32x2', [4, 3, 0, 3, 2 ** 32 - 1, 2, 3, 3]),
      count: harness.input('uint32', [0]),
      outputKeys: harness.output('uint32', 6),
      statuses: harness.output('uint32', 4)
    };
    new GPUWarpSort(props).addToGraph(harness.graph);
    const {ok, invalidRange} = WarpSortStatus;
    for (const [count, keys, statuses] of [
      [0, [], []],
      [3, [1, 2, 3], [invalidRange, ok, invalidRange]],
      [99, [1, 2, 3, 7, 8, 9], [invalidRange, ok, invalidRange, ok]]
    ]) {
      harness.write(props.count, [count]);
      harness.run();
      const pad = (words, length) => createKeys(length, index => words[index] ?? SENTINEL);
      expectWords(await harness.read(props.outputKeys), pad(keys, 6));
      expectWords(await harness.read(props.statuses), pad(statuses, 4));
    }
  });

  test('a row out of range takes no workgroup from a long segment that it covers', async () => {
    const harness = new Harness(context.device);
    const sorted = createKeys(5000, index => index);
    const props = {
      keys: harness.input('uint32', sorted.toReversed()),
      segments: harness.input('uint32x2', [0, 5001, 0, 5000, 0, 2 ** 32 - 1]),
      count: harness.input('uint32', [3]),
      outputKeys: harness.output('uint32', 5000),
      statuses: harness.output('uint32', 3)
    };
    new GPUWarpSort(props).addToGraph(harness.graph);
    harness.run();
    expectWords(await harness.read(props.outputKeys), sorted);
  });

  test('sorts a table of segments that an earlier node wrote', async () => {
    const harness = new Harness(context.device);
    const segments = harness.output('uint32x2', 2);
    const outputKeys = harness.output('uint32', 5);
    new GPUWarpSort({
      id: 'table',
      keys: harness.input('uint32x2', [2, 3, 0, 2]),
      segments: harness.input('uint32x2', [0, 2]),
      outputKeys: segments
    }).addToGraph(harness.graph);
    const keys = harness.input('uint32', [5, 4, 3, 2, 1]);
    new GPUWarpSort({keys, segments, outputKeys}).addToGraph(harness.graph);
    harness.run(1);
    expect([...(await harness.read(outputKeys))]).toEqual([4, 5, 1, 2, 3]);
  });

  test('bad props are refused by name', () => {
    const harness = new Harness(context.device);
    const words = length => harness.output('uint32', length);
    const good = {keys: words(8), segments: harness.output('uint32x2', 2), outputKeys: words(8)};
    for (const [props, message] of [
      [{segments: undefined}, /needs segments/],
      [{keys: harness.output('float32', 8)}, /keys must be one of .*not float32/],
      [{outputKeys: harness.output('uint32x2', 8)}, /outputKeys must be packed/],
      [{outputKeys: words(7)}, /outputKeys needs at least 8 rows/],
      [{outputKeys: good.keys}, /outputKeys must not overlap keys/],
      [{values: words(8)}, /values but no outputValues/],
      [{statuses: words(1)}, /statuses needs at least 2 rows/]
    ]) {
      expect(() => new GPUWarpSort({...good, ...props})).toThrow(message);
    }
  });
});
