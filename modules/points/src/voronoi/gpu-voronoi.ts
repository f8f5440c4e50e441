import type {GPUCommandGraph, GraphDataView} from '@luma.gl/gpgpu/gpu-core';
import {
  addPass,
  borrowScratch,
  getProfile,
  requireProps,
  validateNumber,
  validateViews
} from '../../../kernel/src/index.js';
import {getBatch} from '../clouds/batch.js';
import {PointCloud, PointTotals} from '../clouds/layout.js';
import {addTablePass} from '../clouds/table.js';
import {GPUDelaunay} from '../delaunay/gpu-delaunay.js';
import {DelaunayResult} from '../delaunay/layout.js';
import {CellShape, PROGRAM} from './program.js';

/** Keeps a cell's area within float32. */
const BOUNDS_LIMIT = 1e18;

export type GPUVoronoiProps = {
  /** Prefix of the graph nodes' ids and of error messages. */
  id?: string;
  /** The triangulation, which must be added to the graph first. */
  delaunay: GPUDelaunay;
  /** The box that clips every cell: `[minX, minY, maxX, maxY]`. */
  bounds: readonly number[];
  /** Receives each triangle's circumcentre, from twice its cloud's offset. Two rows a point. */
  circumcenters?: GraphDataView<'float32x2'>;
  /** Receives the area of each point's cell. */
  areas?: GraphDataView<'float32'>;
  /** Receives the centroid of each point's cell, or the point if its cell is empty. */
  centroids?: GraphDataView<'float32x2'>;
  /** Receives for each point the first row and the number of its polygon's `vertices`. */
  cells?: GraphDataView<'uint32x2'>;
  /** Receives the polygons, packed in point order. Goes with `cells`. */
  vertices?: GraphDataView<'float32x2'>;
  /**
   * Receives for each vertex the point across the edge that leaves it, or `NO_POINT` on the box.
   */
  neighbors?: GraphDataView<'uint32'>;
  /** One word: receives how many rows `vertices` needs. */
  vertexCount?: GraphDataView<'uint32'>;
  /** One word: receives 1 if some polygons did not fit in `vertices`, else 0. */
  overflow?: GraphDataView<'uint32'>;
};

function validateBounds(id: string, bounds: readonly number[]): void {
  if (bounds.length !== 4) {
    throw new RangeError(`${id} bounds must be [minX, minY, maxX, maxY], not [${bounds}]`);
  }
  for (const value of bounds) validateNumber(`${id} bounds`, value, -BOUNDS_LIMIT, BOUNDS_LIMIT);
  const [minX, minY, maxX, maxY] = Float32Array.from(bounds);
  if (minX >= maxX || minY >= maxY) {
    throw new RangeError(`${id} bounds must have width and height in float32, not [${bounds}]`);
  }
}

/** Finds the Voronoi cell of each point of a triangulation, clipped to a box. */
export class GPUVoronoi {
  readonly id: string;
  readonly props: Readonly<GPUVoronoiProps>;

  constructor(props: GPUVoronoiProps) {
    const id = props.id ?? 'gpu-voronoi';
    requireProps(id, props, ['delaunay', 'bounds']);
    if (!(props.delaunay instanceof GPUDelaunay)) {
      throw new TypeError(`${id} delaunay must be a GPUDelaunay`);
    }
    validateBounds(id, props.bounds);
    if (props.cells || props.vertices || props.neighbors || props.vertexCount || props.overflow) {
      requireProps(id, props, ['cells', 'vertices']);
    }
    const {points, offsets, count, triangles, halfedges, hull, results} = props.delaunay.props;
    validateViews(
      id,
      {
        points: [points, 'float32x2'],
        offsets: [offsets, 'uint32'],
        count: [count, 'uint32'],
        triangles: [triangles, 'uint32'],
        halfedges: [halfedges, 'sint32'],
        hull: [hull, 'uint32'],
        results: [results, DelaunayResult]
      },
      {
        circumcenters: [props.circumcenters, 'float32x2', 2 * points.length],
        areas: [props.areas, 'float32', points.length],
        centroids: [props.centroids, 'float32x2', points.length],
        cells: [props.cells, 'uint32x2', points.length],
        vertices: [props.vertices, 'float32x2'],
        neighbors: [props.neighbors, 'uint32', props.vertices?.length],
        vertexCount: [props.vertexCount, 'uint32', 1],
        overflow: [props.overflow, 'uint32', 1]
      }
    );
    this.id = id;
    this.props = {...props, bounds: [...props.bounds]};
  }

  addToGraph<Parameters>(graph: GPUCommandGraph<Parameters>): void {
    const {id: _, delaunay, bounds, ...outputs} = this.props;
    const {points, triangles, halfedges, hull, results} = delaunay.props;
    const {lanes, groups} = getProfile(graph.device);
    const batch = getBatch(delaunay);
    const rows = points.length;
    const operation = 'GPUVoronoi';

    const {entries} = borrowScratch(graph, 'counters', {entries: ['uint32', rows]});
    const work = borrowScratch(graph, 'work', {
      totals: [PointTotals, 1],
      clouds: [PointCloud, batch.cloudCount],
      triangulations: [DelaunayResult, batch.cloudCount],
      shapes: [CellShape, rows],
      starts: ['uint32', rows + 1],
      chunkSums: ['uint32', groups],
      centers: ['float32x2', 2 * rows]
    });
    const {clouds, totals} = work;
    addTablePass(graph, `${this.id}-clouds`, operation, batch, {clouds, totals});

    const [lowX, lowY, highX, highY] = bounds;
    const perPoint = (entry: string) => ({entry, groups: rows / lanes});
    const polygonSteps = [
      perPoint('sumChunks'),
      perPoint('scanChunks'),
      {...perPoint('traceCells'), params: {writesPolygons: 1}}
    ];
    addPass(graph, {
      id: `${this.id}-cells`,
      operation,
      program: PROGRAM,
      views: {
        ...work,
        ...outputs,
        entries,
        points,
        triangles,
        halfedges,
        hull,
        delaunayResults: results
      },
      params: {lowX, lowY, highX, highY, writesPolygons: 0},
      steps: [
        ...['reset', 'findCenters', 'traceCells'].map(perPoint),
        ...(outputs.vertices ? polygonSteps : []),
        perPoint('deliver')
      ]
    });
  }
}
