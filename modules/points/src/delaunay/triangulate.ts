import type {Device} from '@luma.gl/core';
import {
  Runner,
  RunnerCache,
  readRows,
  roundCapacity,
  validateInteger
} from '../../../kernel/src/index.js';
import {MAX_POINTS} from '../clouds/batch.js';
import {DEFAULT_SEARCH_LIMIT, GPUDelaunay} from './gpu-delaunay.js';
import {COORDINATE_LIMIT, DelaunayResult, DelaunayStatus} from './layout.js';

/** A Delaunay triangulation, as Delaunator lays it out. */
export type Triangulation = {
  /** Three point indices a triangle. */
  triangles: Uint32Array;
  /** Each half-edge's twin, or −1 on the hull. */
  halfedges: Int32Array;
  /** The points on the convex hull, in the triangles' winding. */
  hull: Uint32Array;
  /** How many points repeat an earlier one, and so are in no triangle. */
  duplicateCount: number;
};

export type TriangulateOptions = {
  /** Most boxes and points that one exact search may test. Default 2^20. */
  searchLimit?: number;
};

/** A cloud's outputs, for so many points. */
export function getTriangulationLayout(rows: number) {
  return {
    triangles: ['uint32', 6 * rows],
    halfedges: ['sint32', 6 * rows],
    hull: ['uint32', rows],
    results: [DelaunayResult, 1]
  } as const;
}

async function createPlan(device: Device, rows: number, searchLimit: number) {
  const runner = await Runner.create(
    device,
    'triangulate',
    {points: ['float32x2', rows], offsets: ['uint32', 2], ...getTriangulationLayout(rows)},
    (graph, views) => new GPUDelaunay({id: 'triangulate', ...views, searchLimit}).addToGraph(graph)
  );
  return {runner, rows, searchLimit, destroy: () => runner.destroy()};
}

const cache = new RunnerCache<Awaited<ReturnType<typeof createPlan>>>();

function refuseCoordinate(coordinates: Float32Array): never {
  const at = coordinates.findIndex(value => !(Math.abs(value) < COORDINATE_LIMIT));
  throw new RangeError(
    `Point ${at >> 1} has the coordinate ${coordinates[at]}; each must be finite and below 2^125 in size`
  );
}

/** Clears the rest, which an earlier call may have written. */
function trim<Rows extends Uint32Array | Int32Array>(rows: Rows, length: number): Rows {
  return rows.fill(0, length).subarray(0, length) as Rows;
}

/** Triangulates the points `[x0, y0, x1, y1, ...]`, which must not change until it settles. */
export async function triangulate(
  device: Device,
  coordinates: Float32Array,
  {searchLimit = DEFAULT_SEARCH_LIMIT}: TriangulateOptions = {}
): Promise<Triangulation> {
  if (!(coordinates instanceof Float32Array)) {
    throw new TypeError('coordinates must be a Float32Array of x and y for each point');
  }
  if (coordinates.length % 2 !== 0) {
    throw new RangeError(
      `coordinates must hold pairs of numbers, not ${coordinates.length} numbers`
    );
  }
  const size = coordinates.length / 2;
  validateInteger('The number of points', size, 0, MAX_POINTS);
  return cache.use(
    device,
    kept => kept.rows >= size && kept.searchLimit === searchLimit,
    () => createPlan(device, roundCapacity(Math.max(size, 256)), searchLimit),
    async ({runner}) => {
      await runner.submit({points: coordinates, offsets: Uint32Array.of(0, size)});
      // Nearly every cloud fills these rows, so they are asked for before the count is known.
      const read = await readRows(runner, {triangles: 6 * size, halfedges: 6 * size, results: 1});
      const [{status, triangleCount, hullPointCount, duplicateCount}] = DelaunayResult.decode(
        new Uint32Array(read.results)
      );
      if (status & (DelaunayStatus.nonFinite | DelaunayStatus.outOfRange)) {
        refuseCoordinate(coordinates);
      }
      if (status & DelaunayStatus.unfinished) {
        throw new Error(
          `A search passed the searchLimit of ${searchLimit}: too many points lie along one circle or line`
        );
      }
      const {hull} = await readRows(runner, {hull: hullPointCount});
      return {
        triangles: trim(new Uint32Array(read.triangles), 3 * triangleCount),
        halfedges: trim(new Int32Array(read.halfedges), 3 * triangleCount),
        hull: new Uint32Array(hull),
        duplicateCount
      };
    }
  );
}
