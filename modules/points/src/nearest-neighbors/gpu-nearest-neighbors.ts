import type {GPUCommandGraph, GraphDataView} from '@luma.gl/gpgpu/gpu-core';
import {addPass, defineProgram, requireProps, validateViews} from '../../../kernel/src/index.js';
import type {Batch} from '../clouds/batch.js';
import {PointCloudResult} from '../clouds/layout.js';
import {SEARCH_PARAMS, SEARCH_VIEWS} from './layout.js';
import {planSearch} from './plan.js';
import {checkQueries, type GPUPointQueryProps, getQueryInputs} from './queries.js';
import {getSearchSource} from './search.wgsl.js';
import {defineBySlots} from './slots.js';
import {getWriteSource} from './write.wgsl.js';

const getProgram = defineBySlots(slots =>
  defineProgram({
    name: `nearest-neighbors-${slots}`,
    views: {...SEARCH_VIEWS, indices: 'uint32', distancesSquared: 'uint32'},
    params: SEARCH_PARAMS,
    source: getSearchSource(slots) + getWriteSource(slots)
  })
);

export type GPUNearestNeighborsProps = GPUPointQueryProps & {
  /** Receives `k` point indices a query, local to the cloud and nearest first, or `NO_POINT`. */
  indices: GraphDataView<'uint32'>;
  /** Receives `k` squared distances a query, in ascending order. Infinity goes with `NO_POINT`. */
  distancesSquared?: GraphDataView<'float32'>;
};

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
    const {k, indices, distancesSquared} = this.props;
    const {views, ...search} = planSearch(
      graph,
      ['search', 'searchTogether'],
      this.#queries,
      this.props
    );
    addPass(graph, {
      ...search,
      id: this.id,
      operation: 'GPUNearestNeighbors',
      program: getProgram(k),
      views: {...views, indices, distancesSquared}
    });
  }
}
