import {expect} from 'vitest';
import {getTriangles} from '../support/shapes.js';

const [GREY, UNKNOWN] = ['grey', 'unknown'];
/** Backgrounds are nearly grey, and white light adds no chroma. */
const MOST_GREY_CHROMA = 14;

/** A colour's angle round the colour wheel, in turns from red, and its distance from grey. */
function getHue([red, green, blue]) {
  const [x, y] = [red - (green + blue) / 2, (Math.sqrt(3) / 2) * (green - blue)];
  return {turns: Math.atan2(y, x) / (2 * Math.PI), chroma: Math.hypot(x, y)};
}

export function hasHue(color, expected) {
  const {turns, chroma} = getHue(color);
  if (expected === GREY) return chroma <= MOST_GREY_CHROMA;
  const difference = turns - expected;
  return chroma > MOST_GREY_CHROMA && Math.abs(difference - Math.round(difference)) < 0.025;
}

/** The hue that each pixel of a screenshot should have, found by drawing its meshes again. */
export class Picture {
  constructor(pixels, viewProjection) {
    this.pixels = pixels;
    this.matrix = viewProjection;
    this.hues = pixels.map(row => row.map(() => GREY));
    this.depths = pixels.map(row => row.map(() => Infinity));
  }

  /** Pixel x, pixel y and depth. */
  project(point) {
    const [x, y, z, w] = [0, 1, 2, 3].map(row =>
      [...point, 1].reduce((sum, value, column) => sum + value * this.matrix[4 * column + row], 0)
    );
    const [width, height] = [this.pixels[0].length, this.pixels.length];
    return [((1 + x / w) * width) / 2, ((1 - y / w) * height) / 2, z / w];
  }

  /** Undefined outside the picture. */
  getColor(point) {
    const [x, y] = this.project(point).map(Math.floor);
    return this.pixels[y]?.[x];
  }

  isEmpty(point) {
    const [x, y] = this.project(point).map(Math.floor);
    return this.depths[y]?.[x] === Infinity;
  }

  #visit(points, margin, visit) {
    const range = (k, size) => [
      Math.max(0, Math.floor(Math.min(...points.map(point => point[k])) - margin)),
      Math.min(size - 1, Math.max(...points.map(point => point[k])) + margin)
    ];
    const [[left, right], [top, bottom]] = [
      range(0, this.pixels[0].length),
      range(1, this.pixels.length)
    ];
    for (let y = top; y <= bottom; y++) for (let x = left; x <= right; x++) visit(x, y);
  }

  /** The nearest mesh wins a pixel, but glass over another hue makes it unknown. */
  fill(mesh, hue, {isGlass = false} = {}) {
    for (const triangle of getTriangles(mesh)) {
      const [a, b, c] = triangle.map(point => this.project(point));
      const area = (p, q, x, y) => (q[0] - p[0]) * (y - p[1]) - (q[1] - p[1]) * (x - p[0]);
      const whole = area(a, b, c[0], c[1]);
      this.#visit([a, b, c], 0, (x, y) => {
        const [u, v] = [area(b, c, x + 0.5, y + 0.5) / whole, area(c, a, x + 0.5, y + 0.5) / whole];
        if (!(u >= 0 && v >= 0 && u + v <= 1)) return;
        const depth = u * a[2] + v * b[2] + (1 - u - v) * c[2];
        if (isGlass && ![GREY, hue].includes(this.hues[y][x])) this.hues[y][x] = UNKNOWN;
        else if (depth < this.depths[y][x]) [this.hues[y][x], this.depths[y][x]] = [hue, depth];
      });
    }
  }

  /** Leaves out the pixels round a point. */
  ignore(point, pixels) {
    this.#visit([this.project(point)], pixels, (x, y) => {
      this.hues[y][x] = UNKNOWN;
    });
  }

  /** Checks every pixel that is clear of an outline. At least `least` must be coloured. */
  expectMatch(least) {
    const counts = {colored: 0, grey: 0, wrongColored: 0, wrongGrey: 0};
    this.hues.forEach((row, y) => {
      row.forEach((hue, x) => {
        const isClear = [-2, 0, 2].every(i =>
          [-2, 0, 2].every(j => this.hues[y + i]?.[x + j] === hue)
        );
        if (hue === UNKNOWN || !isClear) return;
        counts[hue === GREY ? 'grey' : 'colored']++;
        if (!hasHue(this.pixels[y][x], hue)) counts[hue === GREY ? 'wrongGrey' : 'wrongColored']++;
      });
    });
    expect(counts.colored).toBeGreaterThan(least);
    expect(counts.grey).toBeGreaterThan(least);
    expect(counts.wrongColored).toBeLessThan(0.002 * counts.colored);
    expect(counts.wrongGrey).toBeLessThan(0.002 * counts.colored);
  }
}
