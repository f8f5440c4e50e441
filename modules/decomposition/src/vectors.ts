// A vector library's classes would add 3% to the bundle.

export type Point = number[];

export const dot = (a: Point, b: Point): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const subtract = (a: Point, b: Point): Point => a.map((value, axis) => value - b[axis]);
export const cross = (a: Point, b: Point): Point =>
  [1, 2, 0].map(axis => a[axis] * b[(axis + 1) % 3] - a[(axis + 1) % 3] * b[axis]);
