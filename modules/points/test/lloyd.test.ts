import {expect, test} from 'vitest';
import {readCaption, readPixels, useExamples} from '../../../test/support/browser.js';

const POINTS = 150;
const context = useExamples();

/** The centres of the white dots, in pixels. */
function findDots(pixels) {
  const dots = [];
  pixels.forEach((row, y) => {
    row.forEach((color, x) => {
      if (Math.min(...color) < 250) return;
      const dot = dots.find(([[nearX, nearY]]) => Math.hypot(nearX - x, nearY - y) < 4);
      if (dot) dot.push([x, y]);
      else dots.push([[x, y]]);
    });
  });
  return dots.map(dot =>
    [0, 1].map(k => dot.reduce((sum, pixel) => sum + pixel[k], 0) / dot.length)
  );
}

async function readReport(page, steps) {
  const report = await readCaption(page, steps);
  expect(report).toContain(`${POINTS} cells cover 100.000% of the square`);
  return Number(report.match(/vary by ([\d.]+)%/)[1]);
}

test('the Lloyd example evens out its cells, and draws the cells of the points it shows', async () => {
  const {page, url} = context;
  await page.goto(`${url}lloyd/?points=${POINTS}&frames=15`);
  const before = await readReport(page, 15);
  await page.getByRole('button').click();
  expect(await readReport(page, 30)).toBeLessThan(0.8 * before);

  // The screenshot may hold a line of the page, and the square's border is drawn as an edge.
  const screenshot = await readPixels(page.locator('canvas'), 'out/lloyd.png');
  const pixels = screenshot.slice(4, -4).map(row => row.slice(4, -4));
  const dots = findDots(pixels);
  expect(dots).toHaveLength(POINTS);

  // A pixel is dark only where two dots are equally near.
  const counts = {edge: 0, darkEdge: 0, inside: 0, darkInside: 0};
  for (let y = 0; y < pixels.length; y += 3) {
    for (let x = 0; x < pixels[y].length; x += 3) {
      const distances = dots.map(dot => Math.hypot(dot[0] - x, dot[1] - y));
      const [nearest, second] = distances.sort((a, b) => a - b);
      const isDark = Math.max(...pixels[y][x]) < 140;
      if (second - nearest < 0.4) {
        counts.edge++;
        counts.darkEdge += isDark;
      } else if (second - nearest > 4) {
        counts.inside++;
        counts.darkInside += isDark;
      }
    }
  }
  expect(counts.darkEdge).toBeGreaterThan(0.9 * counts.edge);
  expect(counts.inside).toBeGreaterThan(20_000);
  expect(counts.darkInside).toBe(0);
});

test('the Lloyd example names a bad setting', async () => {
  const {page, url} = context;
  await page.goto(`${url}lloyd/?points=many`);
  await page.getByText('points must be a whole number from 1 to 1000000, not many').waitFor();
  expect(await page.getByRole('button').isDisabled()).toBe(true);
});
