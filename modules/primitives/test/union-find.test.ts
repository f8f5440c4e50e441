import {expect, test} from 'vitest';
import {describeOnDevices} from '../../../test/support/devices.js';
import {Harness, SENTINEL} from '../../../test/support/harness.js';
import {createRandom} from '../../../test/support/random.js';
import {GPUUnionFind, UnionFindStatus} from '../src/union-find/index.js';
import {labelComponents} from './oracles/union-find.js';

const range = (length, getItem = index => index) => Array.from({length}, (_, i) => getItem(i));

function createGraph(random, vertexCount, linkCount, corners) {
  const getLink = () => range(corners, () => Math.floor(random() * vertexCount));
  return {vertexCount, links: range(vertexCount && linkCount, getLink)};
}

describeOnDevices('GPUUnionFind', context => {
  async function run({corners = 2, links, segments, vertexRows, count}) {
    const harness = new Harness(context.device);
    const outputs = {
      labels: harness.output('uint32', vertexRows),
      componentCounts: harness.output('uint32', segments.length),
      statuses: harness.output('uint32', segments.length)
    };
    new GPUUnionFind({
      [corners === 2 ? 'edges' : 'triangles']: harness.input(`uint32x${corners}`, links),
      segments: harness.input('uint32x4', segments.flat()),
      count: harness.input('uint32', [count ?? segments.length]),
      ...outputs
    }).addToGraph(harness.graph);
    harness.run();
    const results = {};
    for (const name in outputs) results[name] = [...(await harness.read(outputs[name]))];
    harness.destroy();
    return results;
  }

  /** Labels graphs, with an unused vertex row after each, and compares with the oracle. */
  async function check(graphs, corners) {
    let vertexRows = 0;
    let linkRows = 0;
    const segments = graphs.map(({vertexCount, links}) => {
      const row = [vertexRows, vertexCount, linkRows, links.length];
      vertexRows += vertexCount + 1;
      linkRows += links.length;
      return row;
    });
    const links = graphs.flatMap(graph => graph.links.flat());
    const expected = graphs.map(graph => labelComponents(graph.vertexCount, graph.links));
    expect(await run({corners, links, segments, vertexRows})).toEqual({
      labels: expected.flatMap(labels => [...labels, SENTINEL]),
      componentCounts: expected.map(labels => new Set(labels).size),
      statuses: graphs.map(() => UnionFindStatus.ok)
    });
  }

  test.each([
    [2, 1],
    [2, 6],
    [3, 7],
    [3, 300]
  ])('links of %i vertices in %i random graphs', async (corners, count) => {
    const random = createRandom(count);
    const graphs = range(count, index => {
      const size = index ? Math.floor(random() ** 3 * 300) : 20_000;
      // Around the density at which one giant component appears.
      const density = (index ? 3 * random() : 1.2) / (corners * (corners - 1));
      return createGraph(random, size, Math.floor(size * density), corners);
    });
    await check(graphs, corners);
  });

  test('stars, loops, repeated links, lone vertices and empty graphs', async () => {
    const star = centre => ({vertexCount: 5000, links: range(5000, leaf => [centre, leaf])});
    const graphs = [
      ...[0, 2500, 4999].map(star),
      {vertexCount: 4, links: range(3000, index => (index % 2 ? [3, 1] : [2, 2]))},
      {vertexCount: 70, links: []},
      {vertexCount: 0, links: []}
    ];
    await check(graphs, 2);
    await check([], 2);
  });

  test.each(['ascending', 'descending', 'shuffled'])(
    'a path of a million vertices, %s',
    async order => {
      const size = 1_000_000;
      const path = Uint32Array.from(range(size));
      if (order === 'descending') path.reverse();
      const random = createRandom(3);
      for (let index = size - 1; order === 'shuffled' && index > 0; index--) {
        const other = Math.floor(random() * (index + 1));
        [path[index], path[other]] = [path[other], path[index]];
      }
      const links = new Uint32Array(2 * size - 2).map((_, word) => path[(word + 1) >> 1]);
      const result = await run({links, segments: [[0, size, 0, size - 1]], vertexRows: size});
      expect(result.labels.findIndex(label => label !== 0)).toBe(-1);
      expect(result.componentCounts).toEqual([1]);
    }
  );

  test('bad rows get a status and spoil no other; rows past count are left alone', async () => {
    const {ok, invalidRange, invalidIndex} = UnionFindStatus;
    const segments = [
      [0, 4, 0, 2],
      [4, 2, 2, 2],
      [2 ** 32 - 1, 3, 0, 1],
      [6, 4, 2, 1],
      [10, 2, 0, 0]
    ];
    const scene = {corners: 3, links: [3, 2, 1, 0, 1, 4, 0, 1, 1], segments, vertexRows: 12};
    expect(await run({...scene, count: 4})).toEqual({
      labels: [0, 1, 1, 1, SENTINEL, SENTINEL, 0, 0, 2, 3, SENTINEL, SENTINEL],
      componentCounts: [2, 0, 0, 3, SENTINEL],
      statuses: [invalidIndex, invalidRange, invalidRange, ok, SENTINEL]
    });
    const untouched = Object.values(await run({...scene, count: 0})).flat();
    expect(new Set(untouched)).toEqual(new Set([SENTINEL]));
  });

  test('needs only links, segments and labels, and refuses bad props by name', async () => {
    const harness = new Harness(context.device);
    const good = {
      edges: harness.input('uint32x2', [2, 1]),
      segments: harness.input('uint32x4', [0, 3, 0, 1]),
      labels: harness.output('uint32', 3)
    };
    for (const [props, message] of [
      [{edges: undefined}, /either edges or triangles, but has neither/],
      [{triangles: harness.output('uint32x3', 1)}, /but has both/],
      [{labels: undefined}, /needs labels/],
      [{segments: harness.output('uint32x2', 1)}, /segments must be packed/],
      [{componentCounts: harness.output('uint32', 0)}, /componentCounts needs at least 1 rows/],
      [{statuses: good.labels}, /must not overlap/]
    ]) {
      expect(() => new GPUUnionFind({...good, ...props})).toThrow(message);
    }
    new GPUUnionFind(good).addToGraph(harness.graph);
    harness.run();
    expect([...(await harness.read(good.labels))]).toEqual([0, 1, 1]);
  });
});
