import type {GPUCommandGraph, GraphDataView} from '@luma.gl/gpgpu/gpu-core';
import {
  addPass,
  borrowScratch,
  carveViews,
  declareConstants,
  defineProgram,
  requireProps,
  validateChoice,
  validateInteger,
  validateNumber,
  validateViews
} from '../../../kernel/src/index.js';
import {TRIANGLE_DISTANCE_SOURCE} from '../triangle-bvh/triangle-distance.wgsl.js';
import {HULL_FACES} from './faces.wgsl.js';
import {HULL_FINISH} from './finish.wgsl.js';
import {HULL_FLOOD} from './flood.wgsl.js';
import {HULL_GROW} from './grow.wgsl.js';
import {Built, HullResult, HullStatus, Mark, MOST_CLOUD_POINTS} from './layout.js';
import {HULL_OUTSIDE} from './outside.wgsl.js';
import {HULL_PREDICATES} from './predicates.wgsl.js';
import {HULL_SEED} from './seed.wgsl.js';
import {HULL_STEPS} from './steps.wgsl.js';

export type GPUHullProps = {
  /** Prefix of the node's id. */
  id?: string;
  /** The points of every cloud. */
  positions: GraphDataView<'float32x3'>;
  /** Per cloud: first point and point count. A table of mesh rows serves too. */
  clouds: GraphDataView<'uint32x2'> | GraphDataView<'uint32x4'>;
  /** How many clouds are live. Default: all. */
  count?: GraphDataView<'uint32'>;
  /** How far outside its hull a point may be left, for all clouds or for each. Default 0. */
  tolerance?: number | GraphDataView<'float32'>;
  /** False saves time, and may leave a vertex inside a face or an edge. Default true. */
  cornersOnly?: boolean;
  /** Most points in all clouds together. Default: the length of `positions`. */
  pointCapacity?: number;
  /** Most vertices that a hull has while it grows. Lower it to save memory. Default: no limit. */
  vertexCapacity?: number;
  /** Hull vertices, packed in cloud order. */
  outputPositions: GraphDataView<'float32x3'>;
  /** Outward triangles, with indices local to each hull. */
  outputTriangles: GraphDataView<'uint32x3'>;
  /** Per cloud: vertex offset, vertex count, triangle offset and triangle count. */
  outputMeshes: GraphDataView<'uint32x4'>;
  /** Per hull vertex: its index within its cloud. */
  outputIndices?: GraphDataView<'uint32'>;
  /** Per hull triangle: its outward unit normal and offset, which are sound even for a needle. */
  outputPlanes?: GraphDataView<'float32x4'>;
  /** Per cloud: a `HullResult`. */
  results: GraphDataView<'uint32'>;
  /** Two words: the vertices and triangles that all hulls need, even if they did not fit. */
  totals?: GraphDataView<'uint32'>;
};

const program = defineProgram({
  name: 'hull',
  boundsLoops: true,
  views: {
    positions: 'float32x3',
    clouds: 'uint32x2',
    meshes: 'uint32x4',
    count: 'uint32',
    tolerances: 'float32',
    outputPositions: 'float32x3',
    outputTriangles: 'uint32x3',
    outputMeshes: 'uint32x4',
    outputIndices: 'uint32',
    outputPlanes: 'float32x4',
    results: HullResult,
    totals: 'uint32',
    builtCount: 'uint32',
    built: Built,
    picks: 'uint32',
    outside: 'uint32x2',
    planes: 'float32x4',
    corners: 'uint32',
    twins: 'uint32',
    owners: 'uint32',
    losses: 'uint32',
    freed: 'uint32',
    claims: 'uint32',
    marks: Mark
  },
  params: {tolerance: 'f32', reviewing: 'u32', vertexCapacity: 'u32', mostPoints: 'u32'},
  source: [
    declareConstants('HULL', HullStatus),
    TRIANGLE_DISTANCE_SOURCE,
    HULL_PREDICATES,
    HULL_FACES,
    HULL_SEED,
    HULL_OUTSIDE,
    HULL_FLOOD,
    HULL_GROW,
    HULL_FINISH,
    HULL_STEPS
  ].join('\n')
});

/** Convex hulls of many point clouds, with exact integer predicates. */
export class GPUHull {
  readonly id: string;
  readonly props: Readonly<GPUHullProps>;

  constructor(props: GPUHullProps) {
    const {id = 'gpu-hull', clouds, tolerance = 0, pointCapacity, vertexCapacity} = props;
    requireProps(id, props, [
      'positions',
      'clouds',
      'outputPositions',
      'outputTriangles',
      'outputMeshes',
      'results'
    ]);
    if (typeof tolerance !== 'object') validateNumber(`${id} tolerance`, tolerance, 0, 1e38);
    validateChoice(`${id} cornersOnly`, props.cornersOnly ?? true, [true, false]);
    validateInteger(`${id} pointCapacity`, pointCapacity ?? 0, 0, 2 ** 30);
    validateInteger(`${id} vertexCapacity`, vertexCapacity ?? 4, 4, 2 ** 30);
    validateViews(
      id,
      {
        positions: [props.positions, 'float32x3'],
        clouds: [clouds, clouds.format === 'uint32x4' ? 'uint32x4' : 'uint32x2'],
        count: [props.count, 'uint32', 1],
        tolerance: [typeof tolerance === 'object' ? tolerance : undefined, 'float32', clouds.length]
      },
      {
        outputPositions: [props.outputPositions, 'float32x3'],
        outputTriangles: [props.outputTriangles, 'uint32x3'],
        outputMeshes: [props.outputMeshes, 'uint32x4', clouds.length],
        outputIndices: [props.outputIndices, 'uint32', props.outputPositions.length],
        outputPlanes: [props.outputPlanes, 'float32x4', props.outputTriangles.length],
        results: [props.results, HullResult, clouds.length],
        totals: [props.totals, 'uint32', 2]
      }
    );
    this.id = id;
    this.props = {...props};
  }

  addToGraph<Parameters>(graph: GPUCommandGraph<Parameters>): void {
    const {clouds, tolerance = 0, vertexCapacity = MOST_CLOUD_POINTS, ...props} = this.props;
    // Each cloud has a spare point, for the pyramid over a flat one.
    const points = (props.pointCapacity ?? props.positions.length) + clouds.length;
    const faces = 4 * Math.min(points, (vertexCapacity + 1) * clouds.length);
    const work = borrowScratch(graph, 'work', {
      builtCount: ['uint32', 1],
      built: [Built, clouds.length],
      picks: ['uint32', points],
      marks: [Mark, points],
      planes: ['float32x4', faces],
      corners: ['uint32', 3 * faces],
      twins: ['uint32', 3 * faces],
      owners: ['uint32', 2 * faces],
      losses: ['uint32', faces],
      freed: ['uint32', faces]
    });
    // Only `build` lists the points outside, and only the other steps mark vertices.
    const {buffer, byteOffset} = work.marks;
    const listed = carveViews(graph, buffer, {outside: ['uint32x2', points]}, byteOffset);
    const counters = borrowScratch(graph, 'counters', {claims: ['uint32', faces]});
    const shape = {groups: clouds.length, rows: points, lanes: 512} as const;
    // One more build drops what is not a corner, and one before it what is a corner by rounding.
    const builds = props.cornersOnly === false ? 1 : tolerance ? 3 : 2;
    const steps = Array.from({length: builds}, (_, reviewing) => [
      {...shape, entry: 'seed', params: {reviewing}},
      {...shape, entry: 'build'}
    ]);
    const perCloud = typeof tolerance === 'object';
    addPass(graph, {
      id: `${this.id}-build`,
      operation: 'GPUHull',
      program,
      views: {
        ...props,
        ...work,
        ...listed,
        ...counters,
        [clouds.format === 'uint32x4' ? 'meshes' : 'clouds']: clouds,
        tolerances: perCloud ? tolerance : undefined
      },
      params: {
        tolerance: perCloud ? 0 : tolerance,
        reviewing: 0,
        vertexCapacity,
        mostPoints: MOST_CLOUD_POINTS
      },
      steps: [...steps.flat(), {...shape, entry: 'emit'}]
    });
  }
}
