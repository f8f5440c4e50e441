import type {GPUCommandGraph, GraphDataView} from '@luma.gl/gpgpu/gpu-core';
import {BoundPoint, HullBinding} from '../../../decomposition/src/index.js';
import {
  addPass,
  borrowScratch,
  declareConstants,
  defineProgram,
  getRowCount,
  requireProps,
  validateInteger,
  validateViews
} from '../../../kernel/src/index.js';
import {REDUCTIONS, VECTORS} from '../shared.wgsl.js';
import {DEFORM} from './deform.wgsl.js';
import {EMIT} from './emit.wgsl.js';
import {FIT} from './fit.wgsl.js';
import {GRID} from './grid.wgsl.js';
import {GROW} from './grow.wgsl.js';
import {Fit, Limits, RefitResult, RefitStatus} from './layout.js';
import {SURFACE} from './surface.wgsl.js';

export type GPUHullRefitProps = {
  /** Prefix of the node's id. */
  id?: string;
  /** The deformed vertices of every instance, each in the order that was decomposed. */
  positions: GraphDataView<'float32x3'>;
  /** Per instance: its first vertex and its vertex count. Default: one instance of all rows. */
  instances?: GraphDataView<'uint32x2'>;
  /** How many instances are live. Default: all. */
  count?: GraphDataView<'uint32'>;
  /** A `HullBinding` per hull, from `GPUConvexDecomposition`. */
  bindings: GraphDataView<'uint32'>;
  /** The `BoundPoint` rows that `bindings` names. */
  boundPoints: GraphDataView<'uint32'>;
  /** How many bindings are live. The decomposition's `summary` serves. Default: all. */
  bindingCount?: GraphDataView<'uint32'>;
  /** Most vertices of a hull, from 8 to 256. Default 256. */
  maxVertices?: number;
  /** `maxVertices` rows for each hull of each instance. */
  outputPositions: GraphDataView<'float32x3'>;
  /** 2 × `maxVertices` − 4 rows for each: outward triangles, with indices local to the hull. */
  outputTriangles: GraphDataView<'uint32x3'>;
  /** A mesh row for each, at instance × the rows of `bindings` + hull. */
  outputMeshes: GraphDataView<'uint32x4'>;
  /** A `RefitResult` for each. */
  results: GraphDataView<'uint32'>;
  /** Per row of `outputTriangles`: its outward unit normal and its offset. */
  outputPlanes?: GraphDataView<'float32x4'>;
  /** Each hull's low corner. */
  minima?: GraphDataView<'float32x3'>;
  /** Each hull's high corner. */
  maxima?: GraphDataView<'float32x3'>;
};

const program = defineProgram({
  name: 'hull-refit',
  views: {
    positions: 'float32x3',
    instances: 'uint32x2',
    count: 'uint32',
    bindings: HullBinding,
    boundPoints: BoundPoint,
    bindingCount: 'uint32',
    outputPositions: 'float32x3',
    outputTriangles: 'uint32x3',
    outputMeshes: 'uint32x4',
    results: RefitResult,
    outputPlanes: 'float32x4',
    minima: 'float32x3',
    maxima: 'float32x3',
    fits: Fit,
    points: 'float32x3',
    gridPoints: 'uint32',
    standings: 'uint32',
    gridVertices: 'uint32',
    gridFaces: 'uint32'
  },
  params: {maxVertices: 'u32'},
  source: [
    declareConstants('REFIT', RefitStatus),
    declareConstants('LIMIT', Limits),
    VECTORS,
    REDUCTIONS,
    DEFORM,
    GRID,
    SURFACE,
    GROW,
    FIT,
    EMIT
  ].join('\n')
});

/** Rebuilds a decomposition's hulls around the deformed vertices of its mesh. */
export class GPUHullRefit {
  readonly id: string;
  readonly props: Readonly<GPUHullRefitProps>;
  readonly maxVertices: number;
  /** Rows of `outputMeshes` that are written: each instance has one for each row of `bindings`. */
  readonly hullCapacity: number;

  constructor(props: GPUHullRefitProps) {
    const {id = 'gpu-hull-refit', maxVertices = Limits.vertices, instances} = props;
    requireProps(id, props, [
      'positions',
      'bindings',
      'boundPoints',
      'outputPositions',
      'outputTriangles',
      'outputMeshes',
      'results'
    ]);
    validateInteger(`${id} maxVertices`, maxVertices, 8, Limits.vertices);
    const rows = (instances?.length ?? 1) * getRowCount(props.bindings, HullBinding);
    const triangles = rows * (2 * maxVertices - 4);
    validateViews(
      id,
      {
        positions: [props.positions, 'float32x3'],
        instances: [instances, 'uint32x2'],
        count: [props.count, 'uint32', 1],
        bindings: [props.bindings, HullBinding],
        boundPoints: [props.boundPoints, BoundPoint],
        bindingCount: [props.bindingCount, 'uint32', 1]
      },
      {
        outputPositions: [props.outputPositions, 'float32x3', rows * maxVertices],
        outputTriangles: [props.outputTriangles, 'uint32x3', triangles],
        outputMeshes: [props.outputMeshes, 'uint32x4', rows],
        results: [props.results, RefitResult, rows],
        outputPlanes: [props.outputPlanes, 'float32x4', triangles],
        minima: [props.minima, 'float32x3', rows],
        maxima: [props.maxima, 'float32x3', rows]
      }
    );
    this.id = id;
    this.props = {...props};
    this.maxVertices = maxVertices;
    this.hullCapacity = rows;
  }

  addToGraph<Parameters>(graph: GPUCommandGraph<Parameters>): void {
    const {id, props, maxVertices, hullCapacity: rows} = this;
    const points = (props.instances?.length ?? 1) * getRowCount(props.boundPoints, BoundPoint);
    const scratch = borrowScratch(graph, 'work', {
      fits: [Fit, rows],
      points: ['float32x3', points],
      gridPoints: ['uint32', points],
      standings: ['uint32', points],
      gridVertices: ['uint32', rows * maxVertices],
      gridFaces: ['uint32', rows * (2 * maxVertices - 4)]
    });
    addPass(graph, {
      id: `${id}-fit`,
      operation: 'GPUHullRefit',
      program,
      views: {...props, ...scratch},
      params: {maxVertices},
      steps: ['deform', 'fitHulls', 'emit'].map(entry => ({entry, groups: rows, crowded: true}))
    });
  }
}
