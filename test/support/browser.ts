import {execSync} from 'node:child_process';
import {mkdtempSync, rmSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {context as createBundler} from 'esbuild';
import {decode} from 'fast-png';
import {chromium} from 'playwright-core';
import {afterAll, afterEach, beforeAll, expect} from 'vitest';
import {explainMissingChromium, findChromium} from '../../scripts/chromium.js';

// WebGPU on Chromium's own software driver. With only the first two, a canvas stays blank.
export const WEBGPU_FLAGS = [
  '--enable-unsafe-webgpu',
  '--use-webgpu-adapter=swiftshader',
  '--enable-features=Vulkan',
  '--use-vulkan=swiftshader',
  '--use-angle=swiftshader'
];

/**
 * Builds the examples as a static site, serves it on loopback under a sub-path, and gives the
 * enclosing suite a `page` in headless Chromium with the site's `url`. A page error or a WebGPU
 * warning fails the test that caused it.
 */
export function useExamples() {
  const context = {page: undefined, url: undefined};
  const errors = [];
  const cleanUps = [];
  beforeAll(async () => {
    const found = findChromium();
    if (!found) throw new Error(`${explainMissingChromium()} \`npm test\` gets one where it can.`);
    const root = mkdtempSync(join(tmpdir(), 'luma-convex-site-'));
    cleanUps.push(() => rmSync(root, {recursive: true}));
    const outdir = join(root, 'some', 'path');
    execSync(`npm run --silent examples:build -- "--outdir=${outdir}"`, {stdio: 'pipe'});
    const server = await createBundler({});
    cleanUps.push(() => server.dispose());
    const {port} = await server.serve({host: '127.0.0.1', port: 0, servedir: root});
    context.url = `http://127.0.0.1:${port}/some/path/`;
    const browser = await chromium.launch({...found, args: [...WEBGPU_FLAGS, '--disable-quic']});
    cleanUps.push(() => browser.close());
    context.page = await browser.newPage();
    context.page.setDefaultTimeout(240_000);
    context.page.on('pageerror', error => {
      errors.push(error.message);
      // Otherwise the test waits out its timeout for a script that has stopped.
      context.page.close();
    });
    context.page.on('console', message => {
      if (['error', 'warning'].includes(message.type())) errors.push(message.text());
    });
  });
  afterEach(() => expect(errors.splice(0)).toEqual([]));
  afterAll(() => Promise.all(cleanUps.map(cleanUp => cleanUp())));
  return context;
}

/** Waits until an example has paused after `frame` frames, and returns its caption. */
export async function readCaption(page, frame) {
  const isRunning = new RegExp(`^(Compiling|Frame \\d+:|Frame (?!${frame},)\\d+, paused)`);
  const caption = await page.getByRole('status').filter({hasNotText: isRunning}).textContent();
  expect(caption).toContain(`Frame ${frame}, paused: `);
  return caption;
}

/** What an element shows, as rows of [red, green, blue]. The screenshot is saved at `path`. */
export async function readPixels(locator, path) {
  const {width, height, channels, data} = decode(await locator.screenshot({path}));
  return Array.from({length: height}, (_, y) =>
    Array.from({length: width}, (_, x) => [0, 1, 2].map(k => data[channels * (y * width + x) + k]))
  );
}
