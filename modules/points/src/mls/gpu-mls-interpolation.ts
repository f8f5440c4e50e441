import type {GPUCommandGraph, GraphDataView} from '@luma.gl/gpgpu/gpu-core';
import {addPass, requireProps, validateViews} from '../../../kernel/src/index.js';
import type {Batch, GPUPointsView} from '../clouds/batch.js';
import {PointCloudResult} from '../clouds/layout.js';
import {planSearch} from '../nearest-neighbors/plan.js';
import {
  checkQueries,
  type GPUPointQueryProps,
  getQueryInputs
} from '../nearest-neighbors/queries.js';
import {checkMLSOptions, countChannels, type MLSOptions} from './options.js';
import {getForwardProgram} from './program.js';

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

type MLSSettings = Required<MLSOptions> & {k: number; channels: number};

/** The options with their defaults, and the number of channels. */
export function getMLSSettings(id: string, props: GPUMLSInterpolationProps): MLSSettings {
  const {bvh, k, features} = props;
  const channels = countChannels(`${id} features`, features.length, bvh.props.points.length);
  return {...checkMLSOptions(`${id} `, props), k, channels};
}

/** Interpolates features by fitting a linear field to each query's nearest points. */
export class GPUMLSInterpolation {
  readonly id: string;
  readonly props: Readonly<GPUMLSInterpolationProps>;
  readonly #queries: Batch;
  readonly #settings: MLSSettings;

  constructor(props: GPUMLSInterpolationProps) {
    const id = props.id ?? 'gpu-mls-interpolation';
    requireProps(id, props, ['features', 'values']);
    this.#queries = checkQueries(id, props);
    const {k, features, values, gradients, neighbors, results} = props;
    const {points: queries, cloudCount} = this.#queries;
    this.#settings = getMLSSettings(id, props);
    const {channels} = this.#settings;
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
    const {k, features, values, gradients, neighbors} = this.props;
    const {views, params, steps} = planSearch(graph, ['interpolate'], this.#queries, this.props);
    addPass(graph, {
      id: this.id,
      operation: 'GPUMLSInterpolation',
      program: getForwardProgram(k),
      views: {...views, neighbors, features, values, gradients},
      params: {...params, ...this.#settings},
      steps
    });
  }
}
