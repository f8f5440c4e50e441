import {expect, test} from 'vitest';
import {
  DecompositionHull,
  DecompositionSummary,
  HullHit,
  HullHitStatus,
  MassProperties
} from '../modules/index.js';
import {dot, getVolume, isClosed, subtract} from './oracles/geometry.js';
import {getHeight, getPlanes} from './oracles/hull.js';
import {hasHue, Picture} from './oracles/picture.js';
import {getSignedDistance} from './oracles/proxies.js';
import {distanceToSurface, isInside, sampleSurface} from './oracles/solid.js';
import {readCaption, readPixels, useExamples} from './support/browser.js';
import {createRandom} from './support/random.js';
import {box, getPoints, getTriangles, translate, unpack} from './support/shapes.js';

const context = useExamples();

const getPaletteHue = number => 0.618 * number;
const split = (array, size) =>
  Array.from({length: array.length / size}, (_, i) => [...array.slice(size * i, size * (i + 1))]);

/** Waits for the pause after `frame`, and takes the caption, the buffers and a screenshot. */
async function capture(name, frame) {
  const {page} = context;
  const caption = await readCaption(page, frame);
  const bytes = await page.evaluate(async () => {
    const read = async ([id, buffer]) => [id, (await buffer.readAsync()).slice()];
    return Object.fromEntries(await Promise.all(Object.entries(window.buffers).map(read)));
  });
  const words = id => new Uint32Array(Uint8Array.from(bytes[id]).buffer);
  const floats = id => new Float32Array(words(id).buffer);
  const pixels = await readPixels(page.locator('canvas'), `out/${name}.png`);
  const readMeshes = (positions, indices, rows) => {
    const packed = {positions: floats(positions), indices: words(indices), rows};
    return Array.from({length: rows.length / 4}, (_, row) => unpack(packed, row));
  };
  return {caption, words, floats, readMeshes, picture: new Picture(pixels, floats('scene'))};
}

async function open(name, frames, settings) {
  await context.page.goto(`${context.url}${name}/?frames=${frames}&${settings}`);
  return capture(name, frames);
}

async function play(name, lastFrame) {
  await context.page.getByRole('button', {name: 'Play'}).click();
  return capture(name, lastFrame);
}

/** The farthest that one of the points is outside all the hulls. */
function getLeak(points, hulls) {
  const planes = hulls.map(getPlanes);
  return Math.max(...points.map(at => Math.min(...planes.map(faces => getHeight(faces, at)))));
}

test('the character wears its hulls, and particles bounce off them', async () => {
  const {caption, words, floats, readMeshes, picture} = await open(
    'character',
    14,
    'rate=12&cells=10&particles=1000'
  );
  const hulls = readMeshes('outputPositions', 'outputTriangles', words('outputMeshes')).filter(
    hull => hull.indices.length
  );
  expect(hulls.length).toBeGreaterThan(8);
  expect(caption).toContain(`${hulls.length} hulls follow`);
  expect(getLeak(split(floats('skinned'), 3), hulls)).toBeLessThan(1e-4);
  expect(getLeak(split(floats('positions'), 3), hulls)).toBeGreaterThan(0.1);

  const spheres = split(floats('spheres'), 4);
  const hits = HullHit.decode(words('hits'));
  const planes = hulls.map(getPlanes);
  spheres.forEach(([x, y, z, radius], i) => {
    const near = hulls.filter((_, row) => getHeight(planes[row], [x, y, z]) < 0.05);
    const gap = Math.min(...near.map(hull => getSignedDistance(hull, [x, y, z]) - radius));
    const found = hits[i].status === HullHitStatus.miss ? 0 : hits[i].distance;
    expect(found).toBeCloseTo(Math.min(0, gap), 3);
  });

  hulls.forEach((hull, row) => {
    picture.fill(hull, getPaletteHue(row), {isGlass: true});
  });
  const touched = words('touched');
  const shown = spheres
    .map((sphere, i) => ({center: sphere.slice(0, 3), hull: touched[i] - 1}))
    .filter(({center, hull}) => hull >= 0 && picture.isEmpty(center));
  const tinted = shown.filter(({center, hull}) =>
    hasHue(picture.getColor(center), getPaletteHue(hull))
  );
  expect(shown.length).toBeGreaterThan(15);
  expect(tinted.length).toBeGreaterThan(0.8 * shown.length);
  for (const sphere of spheres) picture.ignore(sphere.slice(0, 3), 3);
  picture.expectMatch(8000);

  // Particles are let fall straight down, so only a hull can have sent one sideways.
  const speeds = split(floats('motions'), 4).map(([x, , z]) => Math.hypot(x, z));
  expect(speeds.filter((speed, i) => speed > 0 && !touched[i])).toEqual([]);
  expect(speeds.filter(speed => speed > 0.3).length).toBeGreaterThan(20);
});

test('the slice shows a whole decomposition of each cut, though its work is spread', async () => {
  const counts = [];
  let plane = [];
  for (const frame of [1, 2, 3, 4]) {
    const {caption, words, floats, readMeshes, picture} = await (frame === 1
      ? open('slice', 1, 'spread=2&rate=1&cells=6&tolerance=20&rounds=5')
      : play('slice', frame));
    const [{hullCount}] = DecompositionSummary.decode(words('summary'));
    counts.push(hullCount);
    expect(caption).toMatch(new RegExp(`: ${hullCount} hulls cover .* Status: ok`));
    const table = DecompositionHull.decode(words('hulls')).slice(0, hullCount);
    const rows = table.flatMap(row => Object.values(row).slice(0, 4));
    const hulls = readMeshes('outputPositions', 'outputTriangles', rows);
    const masses = MassProperties.decode(words('hullMasses'));
    hulls.forEach((hull, row) => {
      picture.fill(hull, dot(masses[row].center, [0.7, 0.5, 0.6]));
    });
    if (frame > 1) picture.expectMatch(8000);
    if (frame % 2) {
      // The work on this plane has begun, and ends in the next frame.
      plane = floats('planes');
      continue;
    }
    const [knot] = readMeshes('positions', 'triangles', words('meshes'));
    const height = point => dot(plane, point) - plane[3];
    const below = getPoints(knot).filter(point => height(point) < 0);
    expect(below.length).toBeLessThan(0.9 * getPoints(knot).length);
    expect(getLeak(below, hulls)).toBeLessThan(1e-4);
    expect(Math.max(...hulls.flatMap(getPoints).map(height))).toBeCloseTo(0, 4);
    const triangles = getTriangles(knot);
    const gaps = sampleSurface(hulls.flatMap(getTriangles), 200, createRandom(1))
      .filter(point => !isInside(point, triangles))
      .map(point => distanceToSurface(point, triangles));
    expect(Math.max(...gaps)).toBeLessThan(0.2);
  }
  expect(counts).toEqual([0, counts[1], counts[1], counts[3]]);
  expect(Math.min(counts[1], counts[3])).toBeGreaterThan(1);
});

test('the hierarchy keeps its leaves and fits its moving boxes', async () => {
  const [depth, level] = [7, 2];
  const size = 2 ** depth;
  const first = await open('boxes', 1, `rate=1&depth=${depth}&level=${level}`);
  const {words, floats, picture} = await play('boxes', 2);
  const leafIds = [...words('leafIds')];
  expect(leafIds).toEqual([...first.words('leafIds')]);
  expect(leafIds).not.toEqual(leafIds.toSorted((a, b) => a - b));
  expect(new Set(leafIds).size).toBe(size);
  expect(floats('minima').filter((value, i) => value === first.floats('minima')[i])).toHaveLength(
    0
  );

  const [lows, highs] = [
    ['minima', 'nodeMinima', Math.min],
    ['maxima', 'nodeMaxima', Math.max]
  ].map(([sourceId, nodeId, pick]) => {
    const sources = split(floats(sourceId), 3);
    const nodes = split(floats(nodeId), 3);
    const unite = (left, right) => left.map((value, k) => pick(value, right[k]));
    const parents = nodes
      .slice(0, size - 1)
      .map((_, i) => unite(nodes[2 * i + 1], nodes[2 * i + 2]));
    expect(nodes).toEqual([...parents, ...leafIds.map(id => sources[id])]);
    return nodes;
  });

  for (let leaf = 0; leaf < size; leaf++) {
    const node = size - 1 + leaf;
    picture.fill(box(lows[node], highs[node]), getPaletteHue(leaf >> (depth - level)));
  }
  for (let group = 0; group < 2 ** level; group++) {
    const node = 2 ** level - 1 + group;
    const corners = getPoints(box(lows[node], highs[node]));
    const outline = corners.flatMap(from =>
      corners
        .map(to => subtract(to, from))
        .filter(edge => edge.filter(Boolean).length === 1 && Math.max(...edge) > 0)
        .flatMap(edge =>
          Array.from({length: 200}, (_, i) => from.map((c, k) => c + (edge[k] * i) / 200))
        )
    );
    const colors = outline.filter(at => picture.isEmpty(at)).map(at => picture.getColor(at));
    const drawn = colors.filter(color => hasHue(color, getPaletteHue(group)));
    expect(drawn.length).toBeGreaterThan(0.6 * colors.length);
    for (const point of outline) picture.ignore(point, 2);
  }
  picture.expectMatch(4000);
});

test('dragging turns a paused example, and moves nothing in it', async () => {
  const {page} = context;
  const before = await open('boxes', 1, 'depth=4');
  const {x, y} = await page.locator('canvas').boundingBox();
  await page.mouse.move(x + 100, y + 100);
  await page.mouse.down();
  await page.mouse.move(x + 300, y + 100);
  await page.mouse.up();
  const isTurned = async () =>
    (await capture('dragged', 1)).floats('scene')[0] !== before.floats('scene')[0];
  await expect.poll(isTurned, {timeout: 60_000}).toBe(true);
  expect((await capture('dragged', 1)).floats('minima')).toEqual(before.floats('minima'));
});

test('the search ranks its cuts by the distance between halves and hulls', async () => {
  const {caption, words, floats, readMeshes, picture} = await open('search', 1, 'rate=1&cells=5');
  const [[hook], halves, hulls] = ['', 'half-', 'hull-'].map(id =>
    readMeshes(`${id}positions`, `${id}triangles`, words(`${id}meshes`))
  );
  const planes = split(floats('planes'), 4);
  const standings = split(floats('standings'), 4);
  const ranked = standings.toSorted((a, b) => a[3] - b[3]);
  const scores = ranked.map(([, , score]) => score);
  expect(ranked.map(([, , , rank]) => rank)).toEqual([...Array(12).keys()]);
  expect(scores).toEqual(scores.toSorted((a, b) => a - b));
  expect(scores[0]).toBeLessThan(0.7 * scores[11]);
  expect(caption).toContain(`a gap of ${scores[0].toFixed(3)}`);
  expect(ranked).toEqual(ranked.toSorted((a, b) => Math.round(b[1] - a[1]) || a[0] - b[0]));

  const random = createRandom(1);
  const getFarthest = (from, to) =>
    Math.max(...sampleSurface(from, 500, random).map(point => distanceToSurface(point, to)));
  standings.forEach(([x, y, score, rank], cut) => {
    expect(getVolume(halves[2 * cut]) + getVolume(halves[2 * cut + 1])).toBeCloseTo(
      getVolume(hook),
      4
    );
    const gaps = [-1, 1].flatMap((sign, side) => {
      const [half, hull] = [halves, hulls].map(meshes => meshes[2 * cut + side]);
      const heights = getPoints(half).map(
        point => sign * (dot(planes[cut], point) - planes[cut][3])
      );
      expect(Math.min(...heights)).toBeCloseTo(0, 4);
      expect(isClosed(half)).toBe(true);
      expect(getLeak(getPoints(half), [hull])).toBeLessThan(1e-4);
      const place = [x, y, 0].map((value, k) => value + 0.08 * sign * planes[cut][k]);
      picture.fill(translate(hull, place), 0.4 - (0.4 * rank) / 11);
      const [inner, outer] = [half, hull].map(getTriangles);
      return [getFarthest(inner, outer), getFarthest(outer, inner)];
    });
    // Samples fall short of the true distance, and the score by at most its tolerance.
    expect(Math.max(...gaps)).toBeLessThan(score + 0.005);
    expect(Math.max(...gaps)).toBeGreaterThan(score - 0.05);
  });
  picture.expectMatch(50_000);
});

test('the index leads to every example, and a bad setting is named', async () => {
  const {page, url} = context;
  for (const name of ['character', 'slice', 'boxes', 'search', 'lloyd']) {
    await page.goto(url);
    const link = await page.locator(`a[href^=${name}]`).evaluate(({href}) => href);
    await page.goto(`${link}?frames=0`);
    await page.getByText('frames must be a whole number from 1 to 1000000, not 0').waitFor();
  }
});
