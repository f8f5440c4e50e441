import type {GPUCommandGraph, GraphDataView} from '@luma.gl/gpgpu/gpu-core';
import {
  addPass,
  borrowScratch,
  getProfile,
  requireProps,
  validateViews
} from '../../../kernel/src/index.js';
import type {Batch, GPUPointsView} from '../clouds/batch.js';
import {PointCloudResult} from '../clouds/layout.js';
import {addNeighborSearch} from '../nearest-neighbors/gpu-nearest-neighbors.js';
import {
  checkQueries,
  type GPUPointQueryProps,
  getQueryInputs
} from '../nearest-neighbors/queries.js';
import {checkMLSOptions, countChannels, type MLSOptions} from './options.js';
import {getMLSProgram} from './program.js';

export type GPUMLSInterpolationProps = GPUPointQueryProps &
  MLSOptions & {
    /** The same number of floats for each row of the points. */
    features: GraphDataView<'float32'>;
    /** Receives each query's channels. */
    values: GraphDataView<'float32'>;
    /** Receives the fitted slope of each query and channel, in the points' format. */
    gradients?: GPUPointsView;
    /** Receives `k` neighbour indices a query. `GPUMLSBackward` needs them. */
    neighbors?: GraphDataView<'uint32'>;
  };

/** Interpolates features by fitting a linear field to each query's nearest points. */
export class GPUMLSInterpolation {
  readonly id: string;
  readonly props: Readonly<GPUMLSInterpolationProps>;
  /** The queries, with their dimension and number of clouds. */
  readonly batch: Batch;
  /** The options with their defaults, and the number of channels. */
  readonly settings: Readonly<Required<MLSOptions> & {k: number; channels: number}>;

  constructor(props: GPUMLSInterpolationProps) {
    const id = props.id ?? 'gpu-mls-interpolation';
    requireProps(id, props, ['features', 'values']);
    this.batch = checkQueries(id, props);
    const {bvh, k, features, values, gradients, neighbors, results} = props;
    const {points: queries, cloudCount} = this.batch;
    const channels = countChannels(`${id} features`, features.length, bvh.props.points.length);
    this.settings = {...checkMLSOptions(`${id} `, props), k, channels};
    validateViews(
      id,
      {...getQueryInputs(props), features: [features, 'float32']},
      {
        values: [values, 'float32', queries.length * channels],
        gradients: [gradients, queries.format, queries.length * channels],
        neighbors: [neighbors, 'uint32', queries.length * k],
        results: [results, PointCloudResult, cloudCount]
      }
    );
    this.id = id;
    this.props = {...props};
  }

  addToGraph<Parameters>(graph: GPUCommandGraph<Parameters>): void {
    const {bvh, k, features, values, gradients} = this.props;
    const {points: queries, dimension} = this.batch;
    const operation = 'GPUMLSInterpolation';
    const {neighbors} = this.props.neighbors
      ? this.props
      : borrowScratch(graph, 'mls', {neighbors: ['uint32', queries.length * k]});
    const props = {...this.props, indices: neighbors as GraphDataView<'uint32'>};
    const table = addNeighborSearch(graph, this.id, operation, this.batch, props);
    addPass(graph, {
      id: `${this.id}-fit`,
      operation,
      program: getMLSProgram(k),
      views: {
        ...bvh.getTreeViews(graph),
        ...table,
        points: bvh.props.points,
        queries,
        neighbors,
        features,
        values,
        gradients
      },
      params: {...this.settings, dimension, measures: 0},
      steps: [
        {
          entry: 'interpolate',
          groups: queries.length / getProfile(graph.device).lanes,
          crowded: true
        }
      ]
    });
  }
}
