import type {GPUCommandGraph, GraphDataView} from '@luma.gl/gpgpu/gpu-core';
import {
  addPass,
  borrowScratch,
  getLayoutByteLength,
  getProfile,
  requireProps,
  validateNumber,
  validateViews
} from '../../../kernel/src/index.js';
import {
  Job,
  Marks,
  Node,
  Outline,
  Row,
  SectionSizes,
  Segment,
  Sight,
  Slot,
  Tally,
  Tile,
  Workload
} from './layout.js';
import {PLANE_CLIPPER} from './program.js';

export type GPUPlaneClipperProps = {
  /** Name of the graph node, and prefix of error messages. */
  id?: string;
  /** Vertices of all the meshes. */
  positions: GraphDataView<'float32x3'>;
  /** Counter-clockwise from outside, with indices local to their mesh. */
  triangles: GraphDataView<'uint32x3'>;
  /** A word per triangle, which its pieces inherit. Default: its index in its mesh. */
  tags?: GraphDataView<'uint32'>;
  /** Each job's (vertexOffset, vertexCount, triangleOffset, triangleCount). Rows may repeat. */
  meshes: GraphDataView<'uint32x4'>;
  /** Each job's (nx, ny, nz, d). A point p is below when dot(n, p) < d. */
  planes: GraphDataView<'float32x4'>;
  /** One word: how many jobs to run. Default: every row of `meshes`. */
  count?: GraphDataView<'uint32'>;
  /** A vertex this near a plane is taken to be on it. Default 0: only within rounding. */
  tolerance?: number;
  /** Receives the vertices of all the halves. */
  outputPositions: GraphDataView<'float32x3'>;
  /** Receives the triangles of all the halves, with indices local to their half. */
  outputTriangles: GraphDataView<'uint32x3'>;
  /** Receives each output triangle's tag, or `CAP_TAG`. */
  outputTags?: GraphDataView<'uint32'>;
  /** Receives job j's half below in row 2j, and its half above in row 2j + 1. */
  outputMeshes: GraphDataView<'uint32x4'>;
  /** Receives `PlaneClipperStatus` bits per job. */
  statuses: GraphDataView<'uint32'>;
  /** Receives the vertices and triangles written or, after an overflow, enough for every job. */
  totals: GraphDataView<'uint32'>;
};

/** Cuts closed meshes by planes, each into two closed, capped halves. */
export class GPUPlaneClipper {
  readonly id: string;
  readonly props: Readonly<GPUPlaneClipperProps>;

  constructor(props: GPUPlaneClipperProps) {
    const id = props.id ?? 'gpu-plane-clipper';
    requireProps(id, props, [
      'positions',
      'triangles',
      'meshes',
      'planes',
      'outputPositions',
      'outputTriangles',
      'outputMeshes',
      'statuses',
      'totals'
    ]);
    const jobs = props.meshes.length;
    validateViews(
      id,
      {
        positions: [props.positions, 'float32x3'],
        triangles: [props.triangles, 'uint32x3'],
        tags: [props.tags, 'uint32', props.triangles.length],
        meshes: [props.meshes, 'uint32x4'],
        planes: [props.planes, 'float32x4', jobs],
        count: [props.count, 'uint32', 1]
      },
      {
        outputPositions: [props.outputPositions, 'float32x3'],
        outputTriangles: [props.outputTriangles, 'uint32x3'],
        outputTags: [props.outputTags, 'uint32', props.outputTriangles.length],
        outputMeshes: [props.outputMeshes, 'uint32x4', 2 * jobs],
        statuses: [props.statuses, 'uint32', jobs],
        totals: [props.totals, 'uint32', 2]
      }
    );
    validateNumber(`${id} tolerance`, props.tolerance ?? 0, 0, 1e38);
    this.id = id;
    this.props = {...props};
  }

  addToGraph<Parameters>(graph: GPUCommandGraph<Parameters>): void {
    const {id: _, tolerance = 0, ...views} = this.props;
    const {lanes} = getProfile(graph.device);
    const jobs = views.meshes.length;
    const rows =
      views.outputTriangles.length +
      Math.max(views.outputPositions.length, views.positions.length, views.triangles.length);
    const tiles = Math.ceil(rows / lanes) + jobs;
    const blocks = (tiles * lanes) / SectionSizes.verticesPerBlock;
    const getWork = (groups: number) =>
      ({
        workload: [Workload, 1],
        jobs: [Job, jobs],
        rows: [Row, rows],
        tiles: [Tile, tiles],
        blockStarts: ['uint32x2', blocks],
        segments: [Segment, groups * SectionSizes.segmentsPerGroup],
        nodes: [Node, groups * SectionSizes.nodesPerGroup],
        slots: [Slot, groups * SectionSizes.nodesPerGroup],
        tables: ['uint32', groups * SectionSizes.nodesPerGroup * SectionSizes.wordsPerNode]
      }) as const;

    // Sections rarely need their share, so large outputs get less of it rather than an error.
    const {maxBufferSize, maxStorageBufferBindingSize} = graph.device.limits;
    const [oneGroup, twoGroups] = [1, 2].map(groups => getLayoutByteLength(getWork(groups)));
    const room = Math.min(maxBufferSize, maxStorageBufferBindingSize) - oneGroup;
    const groups =
      SectionSizes.spareGroups +
      Math.max(
        0,
        Math.min(
          Math.ceil(views.outputTriangles.length / SectionSizes.trianglesPerGroup),
          Math.floor(room / (twoGroups - oneGroup)) - SectionSizes.spareGroups
        )
      );

    addPass(graph, {
      id: this.id,
      operation: 'GPUPlaneClipper',
      program: PLANE_CLIPPER,
      views: {
        ...views,
        ...borrowScratch(graph, 'work', getWork(groups)),
        ...borrowScratch(graph, 'counters', {
          tallies: [Tally, jobs],
          marks: [Marks, blocks],
          buckets: ['uint32', groups * SectionSizes.segmentsPerGroup],
          outlines: [Outline, groups],
          sights: [Sight, groups * SectionSizes.nodesPerGroup]
        })
      },
      params: {tolerance},
      steps: [
        {entry: 'plan', groups: 1},
        {entry: 'classifyVertices', groups: tiles},
        {entry: 'markLeanings', groups: tiles},
        {entry: 'countPieces', groups: tiles},
        {entry: 'outlineCaps', groups: jobs},
        {entry: 'bridgeCaps', groups: jobs},
        {entry: 'fillCaps', groups: jobs, lanes: 512},
        {entry: 'pack', groups: 1},
        {entry: 'emit', groups: tiles}
      ]
    });
  }
}
