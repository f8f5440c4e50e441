import {execSync} from 'node:child_process';
import {mkdtempSync, readFileSync, rmSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {context as createBundler} from 'esbuild';
import {chromium} from 'playwright-core';
import {afterAll, afterEach, beforeAll, expect} from 'vitest';
import {explainMissingChromium, findChromium} from '../scripts/chromium.js';
import {WEBGPU_FLAGS} from './support/browser.js';

const BASE = '/some/path/';

/**
 * Builds the website, serves it on loopback under a sub-path, and opens one `page`. A test fails if
 * it logs an error, misses a file, or causes any request but a GET below that path.
 */
export function useWebsite() {
  const site = {page: undefined, url: undefined};
  const faults = [];
  let [root, server, browser] = [];
  beforeAll(async () => {
    const found = findChromium();
    if (!found) throw new Error(explainMissingChromium());
    root = mkdtempSync(join(tmpdir(), 'luma-convex-website-'));
    const folder = join(root, BASE);
    execSync(`npm run --silent website:build -- --base ${BASE} --outDir "${folder}"`, {
      stdio: 'pipe',
      env: {...process.env, NODE_ENV: 'production'}
    });
    server = await createBundler({});
    const {port} = await server.serve({host: '127.0.0.1', port: 0, servedir: root});
    site.url = `http://127.0.0.1:${port}${BASE}`;
    browser = await chromium.launch({...found, args: [...WEBGPU_FLAGS, '--disable-quic']});
    const context = await browser.newContext({
      viewport: {width: 1000, height: 860},
      reducedMotion: 'reduce',
      permissions: ['clipboard-read', 'clipboard-write']
    });
    context.setDefaultTimeout(240_000);
    await context.route(/^http/, route => {
      const request = route.request();
      if (request.method() === 'GET' && request.url().startsWith(site.url)) return route.continue();
      faults.push(`${request.method()} ${request.url()}`);
      return route.abort();
    });
    context.on('response', response => response.status() >= 400 && faults.push(response.url()));
    site.page = await context.newPage();
    site.page.on('pageerror', error => faults.push(error.message));
    site.page.on('console', message => {
      if (/error|warning/.test(message.type())) faults.push(message.text());
    });
  });
  afterEach(() => expect(faults.splice(0)).toEqual([]));
  afterAll(async () => {
    await Promise.all([browser?.close(), server?.dispose()]);
    if (root) rmSync(root, {recursive: true});
  });
  return site;
}

/** Drops files, given as contents by name, and waits until they have been read or refused. */
export async function dropFiles(page, files) {
  const entries = Object.entries(files).map(([name, content]) => [name, [...Buffer.from(content)]]);
  const dataTransfer = await page.evaluateHandle(list => {
    const transfer = new DataTransfer();
    for (const [name, bytes] of list) transfer.items.add(new File([Uint8Array.from(bytes)], name));
    return transfer;
  }, entries);
  await page.locator('canvas').dispatchEvent('drop', {dataTransfer});
  await page.getByText('Reading the mesh').waitFor({state: 'detached'});
}

/** Waits for the work to end, and gives the figures by name. */
export async function readFigures(page) {
  const terms = page.locator('.figures[aria-busy=false] dt');
  await terms.first().waitFor();
  const pairs = await terms.evaluateAll(all =>
    all.map(term => [term.textContent, term.nextElementSibling.textContent])
  );
  return Object.fromEntries(pairs);
}

export async function download(page, label) {
  await page.getByLabel('Format').selectOption({label});
  const [file] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', {name: 'Download'}).press('Enter')
  ]);
  return {name: file.suggestedFilename(), bytes: readFileSync(await file.path())};
}
