// The tests share one page, so that shaders compile once. Each goes on from the one before.
import {execFileSync} from 'node:child_process';
import {readdirSync} from 'node:fs';
import {strFromU8, unzipSync} from 'fflate';
import {expect, test} from 'vitest';
import {readJSON, readMesh, splitObjects, writeOBJ} from '../modules/io/src/index.js';
import {exportGLTF} from '../modules/io/test/gltf-samples.js';
import {getVolume} from './oracles/geometry.js';
import {expectStrictlyConvex, getHeight, getPlanes} from './oracles/hull.js';
import {hasHue} from './oracles/picture.js';
import {readPixels} from './support/browser.js';
import {cells, ELL, getPoints, scale, translate} from './support/shapes.js';
import {download, dropFiles, readFigures, useWebsite} from './website-support.js';

const site = useWebsite();

const PATIENCE = {timeout: 60_000};
const HOSTILE = `-<img src=x onerror=alert(1)> '$(echo x)" {{1+1}}`;
/** Far from the origin and not of unit size, so that every change of frame is tried. */
const FAR_ELL = translate(scale(ELL, 10), [1000, 0, 0]);
/** Three cells wide and two high, with one cell missing from the middle of its top. */
const CUP = cells([3, 2, 3], (x, y, z) => x !== 1 || y !== 1 || z !== 1);

const getButton = name => site.page.getByRole('button', {name, exact: true});
const getSlider = name => site.page.getByRole('slider', {name});
const readHulls = async (bytes, name) => splitObjects(await readMesh(bytes, name));

async function press(locator, ...keys) {
  for (const key of keys) await locator.press(key);
}

/** The share of the view that hulls colour. */
async function measureHulls() {
  const pixels = await readPixels(site.page.locator('canvas'), 'out/website-view.png');
  // Leaves out the messages and the focus ring.
  const inner = pixels.slice(60, -10).flatMap(row => row.slice(10, -10));
  return inner.filter(color => !hasHue(color, 'grey')).length / inner.length;
}

test('a dropped file overtakes the sample, and its names stay text', async () => {
  const {page, url} = site;
  await page.goto(url);
  await page.getByRole('status').filter({hasText: 'Compiling shaders'}).waitFor();
  expect(await page.getByRole('progressbar').count()).toBe(1);
  const text = writeOBJ({hulls: [FAR_ELL]}).replace('hull_0', '<b>leg</b>');
  await dropFiles(page, {[`${HOSTILE}.obj`]: text});
  expect(await readFigures(page)).toMatchObject({
    Hulls: '2',
    'Worst error': 'none',
    Repairs: 'none needed',
    Time: expect.stringMatching(/\d m?s$/),
    Adapter: expect.stringMatching(/swiftshader.*subgroups/)
  });
  const line = await page.locator('.mesh-name').textContent();
  expect(line).toBe(`${HOSTILE}.obj, 28 triangles: <b>leg</b>`);
  expect(await page.locator('.playground :is(img, b)').count()).toBe(0);
});

test('every format downloads the same hulls, which fill the mesh', async () => {
  const {page} = site;
  const stem = 'img_src_x_onerror_alert_1_echo_x_1_1-hulls';
  const files = [];
  for (const label of await page.getByLabel('Format').locator('option').allTextContents()) {
    files.push(await download(page, label));
  }
  const extensions = ['obj', 'zip', 'glb', 'xml', 'zip', 'json'];
  expect(files.map(({name}) => name)).toEqual(extensions.map(end => `${stem}.${end}`));
  const [obj, folder, glb, mjcf, urdf, json] = files.map(({bytes}) => bytes);

  const hulls = await readHulls(obj, 'a.obj');
  for (const hull of hulls) expectStrictlyConvex(hull);
  for (const point of getPoints(FAR_ELL)) {
    expect(Math.min(...hulls.map(hull => getHeight(getPlanes(hull), point)))).toBeLessThan(1e-3);
  }
  const robot = unzipSync(urdf);
  const named = [...strFromU8(robot[`${stem}.urdf`]).matchAll(/filename="(.*?)"/g)];
  const readEach = list => Promise.all(list.map(bytes => readMesh(bytes, 'a.obj')));
  for (const copy of [
    hulls,
    await readEach(Object.values(unzipSync(folder))),
    await readHulls(glb, 'a.glb'),
    await readEach([...new Set(named.map(([, path]) => robot[path]))]),
    readJSON(String(json))[0].hulls
  ]) {
    const volumes = copy.map(getVolume).sort((a, b) => a - b);
    expect(volumes).toHaveLength(2);
    expect(volumes[0] + volumes[1]).toBeCloseTo(3000, -1);
  }
  expect(String(mjcf).match(/<geom /g)).toHaveLength(2);
});

test('the hulls are drawn, exploded, cut and faded, by keyboard', async () => {
  const whole = await measureHulls();
  expect(whole).toBeGreaterThan(0.15);
  const poll = () => expect.poll(async () => (await measureHulls()) / whole, PATIENCE);
  await getSlider('Hull opacity').press('Home');
  await poll().toBeLessThan(0.05);
  await getSlider('Hull opacity').press('End');
  await site.page.getByLabel('Cut along').selectOption({label: 'x'});
  await getSlider('Section').fill('35');
  await poll().toSatisfy(share => share > 0.3 && share < 0.75);
  await getSlider('Section').press('Home');
  await site.page.getByRole('checkbox', {name: 'Mesh'}).press('Space');
  await getSlider('Explode').press('End');
  // The camera draws back to keep them in view.
  await poll().toSatisfy(share => share > 0.2 && share < 0.5);
  await getSlider('Explode').press('Home');
  await site.page.getByRole('checkbox', {name: 'Mesh'}).press('Space');
});

test('the last move of a slider wins, and the worst error is marked where it lies', async () => {
  const {page} = site;
  await getSlider('Hull cap').press('ArrowLeft');
  await page.locator('progress[value]').waitFor();
  expect(await getButton('Download').isDisabled()).toBe(true);
  await getSlider('Hull cap').press('Home');
  const figures = await readFigures(page);
  expect(figures.Hulls).toBe('1');
  const [hull] = await readHulls((await download(page, 'OBJ')).bytes, 'a.obj');
  expect(getVolume(hull)).toBeCloseTo(3500, -1);

  // The hull bridges the notch. The middle of that face is half a cell from the mesh, and from the
  // front it is as far right of the centre as above it.
  expect(Number(figures['Worst error'])).toBeCloseTo(0.5, 1);
  const turns = ['ArrowRight', 'ArrowUp'].flatMap(key => [key, key, key]);
  await press(page.locator('canvas'), ...turns);
  const view = await page.locator('canvas').boundingBox();
  async function locateMarker() {
    const {x, y, width, height} = await page.locator('.marker .halo').boundingBox();
    const right = x + width / 2 - view.x - view.width / 2;
    const above = view.y + view.height / 2 - y - height / 2;
    return [right / view.height, above / view.height];
  }
  // Half a cell, of a view that spans about 3.3 cells.
  const isThere = offsets => offsets.every(offset => Math.abs(offset - 0.15) < 0.025);
  await expect.poll(locateMarker, PATIENCE).toSatisfy(isThere);
  await page.screenshot({path: 'out/website-playground.png'});
});

test('balls fall into a cup that was chosen from disk, and repaired', async () => {
  const {page} = site;

  // One face is turned over, for repair to report.
  const indices = [...CUP.indices.slice(0, 3).toReversed(), ...CUP.indices.slice(3)];
  const buffer = Buffer.from(writeOBJ({hulls: [{...CUP, indices}]}));
  await page.getByLabel('Open or drop').setInputFiles({name: 'cup.obj', mimeType: '', buffer});
  await page.getByText('cup.obj, ').waitFor();
  await getSlider('Hull cap').press('End');
  expect((await readFigures(page)).Repairs).toBe('flipped 1 triangle');
  await getButton('Drop balls').press('Enter');
  const summary = await page.getByRole('status').filter({hasText: 'balls'}).textContent();
  expect(summary).toContain('the lowest at 50%');
});

test('a bad file is named, and the result before it stays', async () => {
  const {page} = site;
  const before = await readFigures(page);
  for (const [files, message] of [
    [{'<i>a.obj': 'v 0 0 0\nv 1,5 0 0\n'}, '<i>a.obj: line 2: "1,5" has a decimal comma'],
    [{'a.txt': 'words'}, 'a.txt: its extension is not one of'],
    [{'a.obj': '', 'b.off': ''}, 'Open one at a time']
  ]) {
    await dropFiles(page, files);
    expect(await page.getByRole('alert').textContent()).toContain(message);
  }
  await getButton('Dismiss').press('Enter');
  expect(await page.getByRole('alert').count()).toBe(0);
  expect(await readFigures(page)).toEqual(before);
});

test('at phone width nothing overflows, and Tab reaches every control', async () => {
  const {page} = site;
  await page.setViewportSize({width: 360, height: 700});
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  const controls = await page.locator('.playground :is(canvas, button, input, select)').all();
  expect(controls.length).toBeGreaterThan(20);
  await controls[0].focus();
  for (const control of controls) {
    const isReached = element =>
      element === document.activeElement && element.getBoundingClientRect().right <= innerWidth;
    expect(await control.evaluate(isReached)).toBe(true);
    await page.keyboard.press('Tab');
  }
  await page.screenshot({path: 'out/website-phone.png', fullPage: true});
});

test('a canvas that loses its height for a while is no failure', async () => {
  const {page} = site;
  await page.locator('canvas').evaluate(async canvas => {
    canvas.style.height = '0';
    await new Promise(resolve => setTimeout(resolve, 1000));
    canvas.style.height = '';
  });
  expect(await page.getByRole('alert').count()).toBe(0);
  await expect.poll(measureHulls, PATIENCE).toBeGreaterThan(0.15);
});

test('a lost device is named, and the page gets another', async () => {
  const {page} = site;
  function loseDeviceWhenUsed() {
    const {createCommandEncoder} = GPUDevice.prototype;
    GPUDevice.prototype.createCommandEncoder = function (descriptor) {
      GPUDevice.prototype.createCommandEncoder = createCommandEncoder;
      this.destroy();
      return createCommandEncoder.call(this, descriptor);
    };
  }
  async function recover() {
    expect(await page.getByRole('alert').textContent()).toContain('The GPU device was lost');
    await getButton('Try again').press('Enter');
    await page.getByRole('alert').waitFor({state: 'detached'});
  }
  await page.evaluate(loseDeviceWhenUsed);
  await page.locator('canvas').press('ArrowLeft');
  await recover();
  await expect.poll(measureHulls, PATIENCE).toBeGreaterThan(0.15);

  const worker = page.workers().find(worker => worker.url().includes('gpu.worker'));
  await worker.evaluate(loseDeviceWhenUsed);
  await getSlider('Threshold').press('ArrowRight');
  await recover();
  await page.getByRole('status').filter({hasText: 'Compiling shaders'}).waitFor();
});

test('with no WebGPU it says so, and still reads files and gives the command', async () => {
  const {page, url} = site;
  await page.addInitScript(() => delete Navigator.prototype.gpu);
  await page.setViewportSize({width: 1280, height: 720});
  await page.goto(url);
  expect(await page.getByRole('alert').textContent()).toContain('needs WebGPU');
  const getLine = () => page.locator('.mesh-name').textContent();
  for (const name of await page.locator('.samples button').allTextContents()) {
    await getButton(name).press('Enter');
    await page.getByText(`${name.toLowerCase()}.obj, `).waitFor();
  }
  await dropFiles(page, {'draco.glb': (await exportGLTF('draco')).glb});
  expect(await getLine()).toContain('draco.glb, 20 triangles');
  const {json, resources} = await exportGLTF('meshopt');
  const file = `${HOSTILE}.gltf`;
  await dropFiles(page, {[file]: JSON.stringify(json)});
  expect(await page.getByRole('alert').first().textContent()).toContain('together with the glTF');
  await dropFiles(page, {...resources, [file]: JSON.stringify(json)});
  expect(await getLine()).toContain(`${file}, 20 triangles`);

  await getSlider('Threshold').press('ArrowRight');
  await getSlider('Hull cap').press('ArrowLeft');
  await getSlider('Vertex cap').press('Home');
  await page.getByLabel('Effort').selectOption({label: 'Best'});
  await page.getByLabel('Engine').selectOption({label: 'Jolt'});
  await page.getByLabel('Format').selectOption({label: 'JSON'});
  async function copy(name) {
    await getButton(`Copy ${name}`).press('Enter');
    await page.locator('.snippet', {has: getButton(`Copy ${name}`), hasText: 'Copied'}).waitFor();
    return page.evaluate(() => navigator.clipboard.readText());
  }
  const script = (await copy('command')).replace('npx luma-convex', "printf '%s\\n'");
  const [input, ...flags] = String(execFileSync('sh', ['-c', script]))
    .trim()
    .split('\n');
  expect(input).toBe(`./${file}`);
  expect(flags.join(' ')).toMatch(
    /^-o \w+-hulls.json --threshold 0.06 --effort best --max-hulls 256 --max-vertices 8 --engine jolt$/
  );
  const code = await copy('code');
  expect(JSON.parse(code.match(/const file = (.*);/)[1])).toBe(file);
  expect(code).toContain('0.06, effort: "best", maxHulls: 256, maxVertices: 8, engine: "jolt"}');
});

test('the manual lists every page, is searched, and holds the examples', async () => {
  const {page, url} = site;
  await page.getByRole('link', {name: 'Performance'}).click();
  await page.getByRole('heading', {level: 1, name: 'Performance'}).waitFor();
  const links = await page.locator('.VPSidebar a.link').evaluateAll(all => all.map(a => a.href));
  const pages = readdirSync('docs').filter(name => name.endsWith('.md'));
  const expected = pages.map(name => `${url}docs/${name.replace(/md$/, 'html')}`);
  expect(links).toEqual(expect.arrayContaining(expected));

  await page.keyboard.press('/');
  await page.getByRole('searchbox').fill('splitObjects');
  await page.locator('.results a[href*="io.html#splitobjects"]').click();
  await page.getByRole('heading', {level: 1, name: 'Reading and writing files'}).waitFor();

  await page.getByRole('link', {name: 'Lloyd relaxation'}).click();
  await page.frameLocator('iframe').getByText('needs a browser with WebGPU').waitFor();
  expect(await page.locator('.vp-code-group').textContent()).toContain('runExample');
});
