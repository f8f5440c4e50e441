import type {GPUCommandGraph, GraphDataView} from '@luma.gl/gpgpu/gpu-core';
import {
  addPass,
  borrowScratch,
  getProfile,
  requireProps,
  validateViews
} from '../../../kernel/src/index.js';
import type {Batch} from '../clouds/batch.js';
import {PointCloud, PointCloudResult, PointTotals, SortedPoint} from '../clouds/layout.js';
import {addOrderPass} from '../clouds/order.js';
import {checkQueries, type GPUPointQueryProps, getQueryInputs} from './queries.js';
import {getSearchProgram} from './search.wgsl.js';

/** With fewer queries a GPU is not full, and a sort's dispatches cost more than they save. */
const LEAST_SORTED_QUERIES = 16_384;

export type GPUNearestNeighborsProps = GPUPointQueryProps & {
  /** Receives `k` point indices a query, local to the cloud and nearest first, or `NO_POINT`. */
  indices: GraphDataView<'uint32'>;
  /** Receives `k` squared distances a query, in ascending order. Infinity goes with `NO_POINT`. */
  distancesSquared?: GraphDataView<'float32'>;
};

/** The bits of the least squared distance that is too far. */
function getBound(maxRadius: number): number {
  const [bits] = new Uint32Array(Float32Array.of(maxRadius ** 2).buffer);
  return Math.min(bits + 1, 0x7f800000);
}

/** Finds the exact `k` nearest points of each query in its cloud. */
export class GPUNearestNeighbors {
  readonly id: string;
  readonly props: Readonly<GPUNearestNeighborsProps>;
  readonly #queries: Batch;

  constructor(props: GPUNearestNeighborsProps) {
    const id = props.id ?? 'gpu-nearest-neighbors';
    requireProps(id, props, ['indices']);
    this.#queries = checkQueries(id, props);
    const rows = this.#queries.points.length * props.k;
    validateViews(id, getQueryInputs(props), {
      indices: [props.indices, 'uint32', rows],
      distancesSquared: [props.distancesSquared, 'float32', rows],
      results: [props.results, PointCloudResult, this.#queries.cloudCount]
    });
    this.id = id;
    this.props = {...props};
  }

  addToGraph<Parameters>(graph: GPUCommandGraph<Parameters>): void {
    addNeighborSearch(graph, this.id, 'GPUNearestNeighbors', this.#queries, this.props);
  }
}

/** Returns the queries' checked table, which lasts until the pool `work` is borrowed again. */
export function addNeighborSearch<Parameters>(
  graph: GPUCommandGraph<Parameters>,
  id: string,
  operation: string,
  batch: Batch,
  props: GPUNearestNeighborsProps
): {clouds: GraphDataView; totals: GraphDataView} {
  const {bvh, queries, k, maxRadius = Infinity, indices, distancesSquared, results} = props;
  const {points, cloudCount, dimension} = batch;
  const tree = bvh.getTreeViews(graph);
  const sorts = queries && (props.sortQueries ?? queries.length >= LEAST_SORTED_QUERIES);
  const {clouds, totals, ...scratch} = borrowScratch(graph, 'work', {
    totals: [PointTotals, 1],
    clouds: [PointCloud, cloudCount],
    sorting: [SortedPoint, sorts ? 2 * points.length : 0]
  });
  const sorting = sorts ? scratch.sorting : undefined;
  addOrderPass(graph, `${id}-order`, operation, batch, {
    clouds,
    totals,
    results,
    sorting,
    pointClouds: tree.treeClouds
  });
  addPass(graph, {
    id: `${id}-search`,
    operation,
    program: getSearchProgram(k),
    views: {
      ...tree,
      clouds,
      totals,
      results,
      queries,
      sortedQueries: queries ? sorting : tree.treePoints,
      indices,
      distancesSquared
    },
    params: {dimension, k, bound: getBound(maxRadius)},
    steps: [
      {entry: 'search', groups: points.length / getProfile(graph.device).lanes, crowded: true}
    ]
  });
  return {clouds, totals};
}
