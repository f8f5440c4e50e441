import type {DecompositionSettings} from './options.js';
import type {Hull} from './types.js';
import {dot, type Point, subtract} from './vectors.js';

/** Says how a hull breaks one limit, if it does. */
type Limit = (hull: Hull) => string | false;

type Preset = {
  settings: Pick<DecompositionSettings, 'maxVertices' | 'minThickness' | 'maxSlenderness'>;
  limits: Limit[];
};

function getRows(values: Float32Array, size: number): Point[] {
  return Array.from({length: values.length / size}, (_, row) => [
    ...values.subarray(size * row, size * (row + 1))
  ]);
}

/** For each triangle, the first one that lies in its plane. */
function getFaces({planes}: Hull): number[] {
  const firsts = new Map<string, number>();
  return getRows(planes, 4).map((plane, triangle) => {
    const key = plane.slice(0, 3).map(value => Math.round(1e4 * value));
    if (!firsts.has(`${key}`)) firsts.set(`${key}`, triangle);
    return firsts.get(`${key}`) as number;
  });
}

function countFacesAtBusiestVertex(hull: Hull): number {
  const faces = getFaces(hull);
  const around = Array.from({length: hull.positions.length / 3}, () => new Set<number>());
  for (const [corner, vertex] of hull.indices.entries()) {
    around[vertex].add(faces[Math.floor(corner / 3)]);
  }
  return around.reduce((most, {size}) => Math.max(most, size), 0);
}

/** The largest half side of the bounds, over the radius that fits about the centre of mass. */
function getOblongness({positions, planes, centerOfMass}: Hull): number {
  const points = getRows(positions, 3);
  const sides = [0, 1, 2].map(axis => {
    const values = Float32Array.from(points, point => point[axis]).sort();
    return values[values.length - 1] - values[0];
  });
  const radius = getRows(planes, 4).reduce(
    (least, plane) => Math.min(least, plane[3] - dot(plane, centerOfMass)),
    Infinity
  );
  return Math.max(...sides) / 2 / Math.max(0, radius);
}

/** The area of a triangle of far-apart vertices, such as a hull builder starts from. */
function getSpan({positions}: Hull): number {
  const points = getRows(positions, 3);
  const findMost = (score: (point: Point) => number): Point =>
    points.reduce((best, point) => (score(point) > score(best) ? point : best));
  const first = findMost(point => dot(point, point));
  const second = findMost(point => Math.hypot(...subtract(point, first)));
  const side = subtract(second, first);
  const getArea = (point: Point): number => {
    const other = subtract(point, first);
    return Math.sqrt(Math.max(0, dot(side, side) * dot(other, other) - dot(side, other) ** 2)) / 2;
  };
  return getArea(findMost(getArea));
}

const show = (value: number): number => (Number.isInteger(value) ? value : +value.toPrecision(3));

function atMost(limit: number, what: string, measure: (hull: Hull) => number): Limit {
  return hull => measure(hull) > limit && `${what} is ${show(measure(hull))}, over ${limit}`;
}

function atLeast(limit: number, what: string, measure: (hull: Hull) => number): Limit {
  return hull => measure(hull) < limit && `${what} is ${show(measure(hull))}, under ${limit}`;
}

const vertices = (limit: number): Limit =>
  atMost(limit, 'vertex count', hull => hull.positions.length / 3);

const JOLT: Preset = {
  // A hull of least width w spans a triangle of at least w² / 4.
  settings: {maxVertices: 256, minThickness: 0.0015},
  limits: [vertices(256), atLeast(5e-7, "widest triangle's area", getSpan)]
};

/** docs/engines.md gives each figure's source. A hull of V vertices has 2V − 4 triangles. */
export const ENGINES = {
  rapier: {settings: {}, limits: []},
  jolt: JOLT,
  mujoco: {
    // A hull of least width w has a volume of at least w³ / 6.
    settings: {minThickness: 2e-5},
    limits: [atLeast(1e-15, 'volume', hull => hull.volume)]
  },
  physx: {
    // The centre of mass is at least a quarter of the least width from every face.
    settings: {maxVertices: 34, maxSlenderness: 50},
    limits: [
      vertices(64),
      atMost(64, 'face count', hull => new Set(getFaces(hull)).size),
      atMost(32, 'count of faces at one vertex', countFacesAtBusiestVertex),
      atMost(100, 'ratio of extent to inner radius', getOblongness)
    ]
  },
  unity: {
    settings: {maxVertices: 129},
    limits: [atMost(255, 'triangle count', hull => hull.indices.length / 3)]
  },
  godot: JOLT,
  bullet: {settings: {}, limits: []}
} satisfies Record<string, Preset>;

export type Engine = keyof typeof ENGINES;

/** A line for each limit of the engine that a hull breaks. */
export function findBrokenLimits(hulls: readonly Hull[], engine: Engine): string[] {
  const {limits}: Preset = ENGINES[engine];
  return hulls.flatMap((hull, index) =>
    limits
      .map(limit => limit(hull))
      .filter(Boolean)
      .map(fault => `Hull ${index} breaks a limit of ${engine}: its ${fault}`)
  );
}
