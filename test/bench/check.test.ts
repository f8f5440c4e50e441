import {expect, test} from 'vitest';
import {box, join, toTypedMesh} from '../support/shapes.js';
import {checkHulls} from './check.js';

const SOLID = box([0, 0, 0], [4, 1, 1]);
const check = (mesh, ...hulls) =>
  checkHulls(toTypedMesh(mesh), {hulls: hulls.map(toTypedMesh), origin: [0, 0, 0]});

test('the check passes hulls that fill the solid, whatever their seams', () => {
  const halves = [box([0, 0, 0], [2.5, 1, 1]), box([1.5, 0, 0], [4, 1, 1])];
  for (const mesh of [SOLID, join(SOLID, box([1, 0.2, 0.2], [2, 0.8, 0.8]))]) {
    expect(Math.max(...Object.values(check(mesh, ...halves)))).toBeLessThan(1e-6);
  }
});

test('the check measures a hull that is too large, and notices one that is too small', () => {
  const {gap, depth, leak} = check(SOLID, box([0, 0, 0], [4, 1.2, 1]));
  expect([gap, depth, leak]).toEqual([expect.closeTo(0.1), expect.closeTo(0.1), 0]);
  expect(check(SOLID, box([0, 0, 0], [3.9, 1, 1])).leak).toBe(Infinity);
});
