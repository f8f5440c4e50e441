import type {GPUCommandGraph, GraphDataView} from '@luma.gl/gpgpu/gpu-core';
import {
  addPass,
  borrowScratch,
  getProfile,
  requireProps,
  validateInteger,
  validateViews
} from '../../../kernel/src/index.js';
import {type Batch, getBatch} from '../clouds/batch.js';
import {PointCloudResult} from '../clouds/layout.js';
import {GPUPointBVH} from '../point-bvh/index.js';
import {CloudSurvey, DelaunayResult} from './layout.js';
import {getProgram} from './program.js';

export const DEFAULT_SEARCH_LIMIT = 2 ** 20;

export type GPUDelaunayProps = {
  /** Prefix of the graph nodes' ids and of error messages. */
  id?: string;
  /** The points of every cloud. */
  points: GraphDataView<'float32x2'>;
  /** A ragged batch: cloud i is rows `offsets[i]` to `offsets[i + 1]` of `points`. */
  offsets?: GraphDataView<'uint32'>;
  /** A fixed-size batch: how many equal clouds `points` holds. Default 1. */
  batchSize?: number;
  /** One word: how many clouds are live. Default: all. */
  count?: GraphDataView<'uint32'>;
  /**
   * Receives three point indices a triangle, from six times the cloud's offset. Six rows a point.
   */
  triangles: GraphDataView<'uint32'>;
  /** Receives each half-edge's twin, or −1 on the hull. Laid out like `triangles`. */
  halfedges: GraphDataView<'sint32'>;
  /** Receives the hull's point indices, from the cloud's offset. One row a point. */
  hull: GraphDataView<'uint32'>;
  /** Receives a `DelaunayResult` per cloud. */
  results: GraphDataView<'uint32'>;
  /** Receives for each point the first with its coordinates, or `NO_POINT` if it is not finite. */
  representatives?: GraphDataView<'uint32'>;
  /** Most boxes and points that one exact search may test before it gives up. Default 2^20. */
  searchLimit?: number;
};

/** Triangulates each cloud of a batch of 2D points, with exact predicates. */
export class GPUDelaunay {
  readonly id: string;
  readonly props: Readonly<GPUDelaunayProps>;
  readonly #batch: Batch;

  constructor(props: GPUDelaunayProps) {
    const id = props.id ?? 'gpu-delaunay';
    requireProps(id, props, ['points', 'triangles', 'halfedges', 'hull', 'results']);
    const {points, offsets, count} = props;
    validateViews(id, {points: [points, 'float32x2']}, {});
    this.#batch = getBatch({id, props});
    validateViews(
      id,
      {points: [points, 'float32x2'], offsets: [offsets, 'uint32'], count: [count, 'uint32']},
      {
        triangles: [props.triangles, 'uint32', 6 * points.length],
        halfedges: [props.halfedges, 'sint32', 6 * points.length],
        hull: [props.hull, 'uint32', points.length],
        results: [props.results, DelaunayResult, this.#batch.cloudCount],
        representatives: [props.representatives, 'uint32', points.length]
      }
    );
    validateInteger(`${id} searchLimit`, props.searchLimit ?? DEFAULT_SEARCH_LIMIT, 1, 2 ** 31);
    this.id = id;
    this.props = {...props};
  }

  addToGraph<Parameters>(graph: GPUCommandGraph<Parameters>): void {
    const {points, offsets, batchSize, count, triangles, halfedges, hull, results} = this.props;
    const {representatives, searchLimit = DEFAULT_SEARCH_LIMIT} = this.props;
    const {cloudCount} = this.#batch;
    const {lanes, groups, subgroups} = getProfile(graph.device);
    const rows = points.length;

    const {tree} = borrowScratch(graph, 'delaunay-tree', {
      tree: ['uint32', GPUPointBVH.getTreeLength(rows, cloudCount)]
    });
    const counters = borrowScratch(graph, 'delaunay-counters', {
      treeResults: [PointCloudResult, cloudCount],
      surveys: [CloudSurvey, cloudCount],
      openCount: ['uint32', 1],
      edgeTable: ['uint32', 6 * rows]
    });
    const bvh = new GPUPointBVH({
      id: `${this.id}-tree`,
      points,
      offsets,
      batchSize,
      count,
      tree,
      results: counters.treeResults
    });
    bvh.addToGraph(graph);

    // The tree is built, so its scratch is free again.
    const work = borrowScratch(graph, 'work', {
      sides: ['uint32x2', 2 * rows],
      openSides: ['uint32', 2 * rows],
      starts: ['uint32', rows + 1],
      chunkSums: ['uint32', groups],
      hullPoints: ['uint32', rows],
      hullLinks: ['uint32x2', 2 * rows],
      representatives: ['uint32', representatives ? 0 : rows]
    });
    const perPoint = (entry: string, tasks: number) => ({entry, groups: (tasks * rows) / lanes});
    addPass(graph, {
      id: `${this.id}-triangulate`,
      operation: 'GPUDelaunay',
      program: getProgram(subgroups),
      views: {
        ...bvh.getTreeViews(graph),
        ...counters,
        ...work,
        representatives: representatives ?? work.representatives,
        triangles,
        halfedges,
        hull,
        results
      },
      params: {searchLimit},
      steps: [
        perPoint('reset', 6),
        perPoint('surveyPoints', 1),
        {...perPoint('guessSides', 2), crowded: true},
        perPoint('searchSides', 2),
        perPoint('sumChunks', 1),
        perPoint('scanChunks', 1),
        {entry: 'finishClouds', groups: cloudCount},
        perPoint('writeTriangles', 2),
        perPoint('pairEdges', 6)
      ]
    });
  }
}
