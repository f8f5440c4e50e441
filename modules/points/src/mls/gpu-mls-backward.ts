import type {GPUCommandGraph, GraphDataView} from '@luma.gl/gpgpu/gpu-core';
import {
  addPass,
  borrowScratch,
  getProfile,
  requireProps,
  validateViews
} from '../../../kernel/src/index.js';
import type {GPUPointsView} from '../clouds/batch.js';
import {PointCloud, PointTotals} from '../clouds/layout.js';
import {addTablePass} from '../clouds/table.js';
import {checkQueries, getQueryInputs} from '../nearest-neighbors/queries.js';
import {type GPUMLSInterpolation, getMLSSettings} from './gpu-mls-interpolation.js';
import {FeatureSum, getBackwardProgram} from './program.js';

export type GPUMLSBackwardProps = {
  /** Prefix of the graph nodes' ids and of error messages. */
  id?: string;
  /** The forward pass. It must have `neighbors`, and have run on the same inputs. */
  interpolation: GPUMLSInterpolation;
  /** The loss's gradient with respect to `values`. Default: zero. */
  valueGradients?: GraphDataView<'float32'>;
  /** The loss's gradient with respect to `gradients`, the fitted slopes. Default: zero. */
  gradientGradients?: GPUPointsView;
  /** Receives the loss's gradient with respect to `features`. */
  featureGradients?: GraphDataView<'float32'>;
  /** Receives the loss's gradient with respect to `queries`. */
  queryGradients?: GPUPointsView;
};

/** Carries a loss's gradient back through `GPUMLSInterpolation`, with the neighbours held fixed. */
export class GPUMLSBackward {
  readonly id: string;
  readonly props: Readonly<GPUMLSBackwardProps>;

  constructor(props: GPUMLSBackwardProps) {
    const id = props.id ?? 'gpu-mls-backward';
    requireProps(id, props, ['interpolation']);
    const {interpolation, valueGradients, gradientGradients, featureGradients, queryGradients} =
      props;
    const {features, neighbors} = interpolation.props;
    if (!neighbors) throw new Error(`${id} needs an interpolation that was given neighbors`);
    if (!valueGradients && !gradientGradients) {
      throw new Error(`${id} needs valueGradients or gradientGradients`);
    }
    if (!featureGradients && !queryGradients) {
      throw new Error(`${id} needs featureGradients or queryGradients`);
    }
    const {format, length} = checkQueries(id, interpolation.props).points;
    const rows = length * getMLSSettings(id, interpolation.props).channels;
    validateViews(
      id,
      {
        ...getQueryInputs(interpolation.props),
        features: [features, 'float32'],
        neighbors: [neighbors, 'uint32'],
        valueGradients: [valueGradients, 'float32', rows],
        gradientGradients: [gradientGradients, format, rows]
      },
      {
        featureGradients: [featureGradients, 'float32', features.length],
        queryGradients: [queryGradients, format, length]
      }
    );
    this.id = id;
    this.props = {...props};
  }

  addToGraph<Parameters>(graph: GPUCommandGraph<Parameters>): void {
    const {id: _, interpolation, ...gradients} = this.props;
    const {bvh, features, neighbors} = interpolation.props;
    const batch = checkQueries(this.id, interpolation.props);
    const settings = getMLSSettings(this.id, interpolation.props);
    const {points: queries, cloudCount, dimension} = batch;
    const operation = 'GPUMLSBackward';
    const {clouds, totals, pointOffsets} = borrowScratch(graph, 'work', {
      totals: [PointTotals, 1],
      clouds: [PointCloud, cloudCount],
      pointOffsets: ['uint32', cloudCount]
    });
    const {sums} = borrowScratch(graph, 'counters', {
      sums: [FeatureSum, gradients.featureGradients ? features.length : 0]
    });
    addTablePass(graph, `${this.id}-clouds`, operation, batch, {clouds, totals});

    const {lanes} = getProfile(graph.device);
    const [byQuery, byFeature] = [queries.length / lanes, features.length / lanes];
    const toFeatures = [
      {entry: 'scatterFeatures', groups: byQuery, params: {measures: 1}},
      {entry: 'scatterFeatures', groups: byQuery},
      {entry: 'writeFeatureGradients', groups: byFeature}
    ];
    addPass(graph, {
      id: `${this.id}-gradients`,
      operation,
      program: getBackwardProgram(settings.k),
      views: {
        ...bvh.getTreeViews(graph),
        ...gradients,
        clouds,
        totals,
        pointOffsets,
        sums,
        points: bvh.props.points,
        queries,
        neighbors,
        features
      },
      params: {...settings, dimension, measures: 0},
      steps: [
        {entry: 'prepare', groups: byFeature},
        ...(gradients.featureGradients ? toFeatures : []),
        ...(gradients.queryGradients ? [{entry: 'writeQueryGradients', groups: byQuery}] : [])
      ]
    });
  }
}
