import type {GPUCommandGraph, GraphDataView} from '@luma.gl/gpgpu/gpu-core';
import {
  addPass,
  borrowScratch,
  defineProgram,
  getProfile,
  requireProps,
  validateViews
} from '../../../kernel/src/index.js';
import {BVHSegment, GPUSegmentedBVH} from '../segmented-bvh/index.js';
import {BUILD_SOURCE} from './build.wgsl.js';
import {type GPUTriangleTreeViews, getTreeLength, getTreeViews} from './tree-layout.js';

export type GPUTriangleBVHProps = {
  /** Prefix of the graph's node ids. */
  id?: string;
  /** Vertices of all meshes. */
  positions: GraphDataView<'float32x3'>;
  /** Vertex indices, local to each mesh. */
  triangles: GraphDataView<'uint32x3'>;
  /** vertexOffset, vertexCount, triangleOffset and triangleCount of each mesh. */
  meshes: GraphDataView<'uint32x4'>;
  /** Per triangle. `CAP_TAG` marks a cap, which `GPUHausdorff` measures to but not from. */
  tags?: GraphDataView<'uint32'>;
  /** Number of meshes to build. Default: all. */
  count?: GraphDataView<'uint32'>;
  /** Receives the trees: `getTreeLength(triangles.length)` words. Other rows' trees are kept. */
  tree: GraphDataView<'uint32'>;
  /** Receives a `BVHStatus` for each mesh. */
  statuses?: GraphDataView<'uint32'>;
};

const program = defineProgram({
  name: 'triangle-bvh',
  boundsLoops: true,
  views: {
    positions: 'float32x3',
    triangles: 'uint32x3',
    meshes: 'uint32x4',
    tags: 'uint32',
    count: 'uint32',
    statuses: 'uint32',
    segments: BVHSegment,
    minima: 'float32x3',
    maxima: 'float32x3',
    owners: 'uint32',
    nodeMinima: 'float32x3',
    nodeMaxima: 'float32x3',
    leafIds: 'uint32',
    boxes: 'float32x3',
    corners: 'float32x4'
  },
  source: BUILD_SOURCE
});

/** Builds a bounding-volume hierarchy over the triangles of each of many meshes. */
export class GPUTriangleBVH {
  readonly id: string;
  readonly props: Readonly<GPUTriangleBVHProps>;

  /** Words of the `tree` view for a `triangles` view of this many rows. */
  static getTreeLength(triangleRows: number): number {
    return getTreeLength(triangleRows);
  }

  /** The parts of a `tree` view, for your own queries. */
  static getTreeViews(tree: GraphDataView<'uint32'>): GPUTriangleTreeViews {
    return getTreeViews(tree);
  }

  constructor(props: GPUTriangleBVHProps) {
    this.id = props.id ?? 'gpu-triangle-bvh';
    this.props = {...props};
    requireProps(this.id, props, ['positions', 'triangles', 'meshes', 'tree']);
    validateViews(
      this.id,
      {
        positions: [props.positions, 'float32x3'],
        triangles: [props.triangles, 'uint32x3'],
        meshes: [props.meshes, 'uint32x4'],
        tags: [props.tags, 'uint32', props.triangles.length],
        count: [props.count, 'uint32', 1]
      },
      {
        tree: [props.tree, 'uint32', getTreeLength(props.triangles.length)],
        statuses: [props.statuses, 'uint32', props.meshes.length]
      }
    );
  }

  addToGraph<Parameters>(graph: GPUCommandGraph<Parameters>): void {
    const {id} = this;
    const {positions, triangles, meshes, tags, count, tree, statuses} = this.props;
    const {boxes, corners} = getTreeViews(tree);
    // The hierarchy's sort takes less of this pool than the nodes, and ends before one is written.
    const scratch = borrowScratch(graph, 'work', {
      nodeMinima: ['float32x3', 2 * triangles.length],
      nodeMaxima: ['float32x3', 2 * triangles.length],
      segments: [BVHSegment, meshes.length],
      minima: ['float32x3', triangles.length],
      maxima: ['float32x3', triangles.length],
      owners: ['uint32', triangles.length],
      leafIds: ['uint32', triangles.length]
    });
    const {nodeMinima, nodeMaxima, segments, minima, maxima, owners, leafIds} = scratch;
    const pass = {operation: 'GPUTriangleBVH', program};
    const views = {positions, triangles, meshes, count, owners, boxes};

    addPass(graph, {
      ...pass,
      id: `${id}-boxes`,
      views: {...views, segments, minima, maxima},
      steps: [{entry: 'boxTriangles', rows: triangles.length}]
    });
    new GPUSegmentedBVH({
      id: `${id}-hierarchy`,
      ordering: 'hilbert',
      segments,
      count,
      minima,
      maxima,
      nodeMinima,
      nodeMaxima,
      leafIds
    }).addToGraph(graph);
    const report = {entry: 'report', groups: meshes.length / getProfile(graph.device).lanes};
    addPass(graph, {
      ...pass,
      id: `${id}-rows`,
      views: {...views, tags, nodeMinima, nodeMaxima, corners, leafIds, statuses},
      steps: [{entry: 'placeRows', rows: triangles.length}, ...(statuses ? [report] : [])]
    });
  }
}
