import type {GPUCommandGraph, GraphDataView} from '@luma.gl/gpgpu/gpu-core';
import {
  addPass,
  borrowScratch,
  carveViews,
  getLayoutByteLength,
  getProfile,
  requireProps,
  validateInteger,
  validateViews
} from '../../../kernel/src/index.js';
import {type Batch, type GPUPointsView, getBatch, MAX_POINTS} from '../clouds/batch.js';
import {
  LEAF_POINTS,
  PointBox,
  PointCloud,
  PointCloudResult,
  PointTotals,
  SortedPoint,
  SortKey
} from '../clouds/layout.js';
import {getSortSteps} from '../clouds/sort.js';
import {getTableParams} from '../clouds/table.js';
import {PROGRAM} from './program.js';
import type {POINT_TREE_VIEWS} from './tree.wgsl.js';

export type GPUPointBVHProps = {
  /** Name of the graph node, and prefix of error messages. */
  id?: string;
  /** The 2D or 3D points of every cloud. They stay in place. */
  points: GPUPointsView;
  /** A ragged batch: cloud i is rows `offsets[i]` to `offsets[i + 1]` of `points`. */
  offsets?: GraphDataView<'uint32'>;
  /** A fixed-size batch: how many equal clouds `points` holds. Default 1. */
  batchSize?: number;
  /** One word: how many clouds are live. Default: all. */
  count?: GraphDataView<'uint32'>;
  /** Receives the trees. It needs `GPUPointBVH.getTreeLength` words. */
  tree: GraphDataView<'uint32'>;
  /** Receives, at each cloud's offset, its points' indices in Morton order. */
  sortedIndices?: GraphDataView<'uint32'>;
  /** Receives a `PointCloudResult` per cloud. */
  results?: GraphDataView<'uint32'>;
  /** Keeps the order that `tree` holds, and fits its boxes to moved points. Default false. */
  refit?: boolean;
};

/** Up to this, fitting each node of a crown to its points takes less time than a dispatch. */
const MOST_SMALL_TILES = 8;

export type PointTreeViews = Record<keyof typeof POINT_TREE_VIEWS, GraphDataView<'uint32'>>;

function getTreeLayout(pointCount: number, cloudCount: number) {
  // A tree has at most 9/4 nodes a leaf, and each cloud has at most one leaf that is not full.
  const nodes = Math.ceil(2.25 * (pointCount / LEAF_POINTS + cloudCount));
  return {
    treeTotals: [PointTotals, 1],
    treeClouds: [PointCloud, cloudCount],
    treePoints: [SortedPoint, pointCount],
    treeNodes: [PointBox, nodes]
  } as const;
}

/** Builds or refits a bounding volume hierarchy over each cloud of a batch of points. */
export class GPUPointBVH {
  readonly id: string;
  readonly props: Readonly<GPUPointBVHProps>;
  readonly #batch: Batch;

  /** Words that `tree` needs for so many points in so many clouds, in 2D or 3D. */
  static getTreeLength(pointCount: number, cloudCount: number = 1): number {
    validateInteger('pointCount', pointCount, 0, MAX_POINTS);
    validateInteger('cloudCount', cloudCount, 0, MAX_POINTS);
    return getLayoutByteLength(getTreeLayout(pointCount, cloudCount)) / 4;
  }

  constructor(props: GPUPointBVHProps) {
    const id = props.id ?? 'gpu-point-bvh';
    requireProps(id, props, ['points', 'tree']);
    const {points, offsets, count, tree, sortedIndices, results} = props;
    this.#batch = getBatch({id, props});
    const {cloudCount} = this.#batch;
    validateViews(
      id,
      {points: [points, points.format], offsets: [offsets, 'uint32'], count: [count, 'uint32']},
      {
        tree: [tree, 'uint32', GPUPointBVH.getTreeLength(points.length, cloudCount)],
        sortedIndices: [sortedIndices, 'uint32', points.length],
        results: [results, PointCloudResult, cloudCount]
      }
    );
    this.id = id;
    this.props = {...props};
  }

  /** The four parts of `tree`, for a kernel that searches it. */
  getTreeViews<Parameters>(graph: GPUCommandGraph<Parameters>): PointTreeViews {
    const {tree, points} = this.props;
    if (tree.buffer.graph !== graph) throw new Error(`${this.id} tree belongs to another graph`);
    const layout = getTreeLayout(points.length, this.#batch.cloudCount);
    return carveViews(graph, tree.buffer, layout, tree.byteOffset);
  }

  addToGraph<Parameters>(graph: GPUCommandGraph<Parameters>): void {
    const {points, offsets, count, sortedIndices, results, refit} = this.props;
    const {cloudCount} = this.#batch;
    const profile = getProfile(graph.device);
    const tree = this.getTreeViews(graph);
    const table = {offsets, count, results, clouds: tree.treeClouds, totals: tree.treeTotals};
    const scratch = refit
      ? {}
      : borrowScratch(graph, 'work', {sorting: [SortKey, 2 * points.length]});
    const tiles = points.length / (LEAF_POINTS * profile.lanes);
    const isSmall = !refit && cloudCount === 1 && tiles <= MOST_SMALL_TILES;
    const crownNodes = isSmall ? 2 ** Math.ceil(Math.log2(Math.max(1, tiles))) - 1 : 0;
    addPass(graph, {
      id: this.id,
      operation: 'GPUPointBVH',
      program: PROGRAM,
      views: {...tree, ...table, ...scratch, points, sortedIndices},
      params: {
        ...getTableParams(this.#batch),
        level: 0,
        levels: 0,
        half: 0,
        tileLeaves: 0,
        crownNodes
      },
      steps: [
        // The sort lists equal clouds itself.
        ...(offsets || refit ? [{entry: 'checkClouds', groups: 1}] : []),
        ...(refit ? [] : getSortSteps(points.length, profile)),
        {entry: 'fitTiles', groups: tiles + cloudCount + crownNodes},
        ...(tiles > 1 && !isSmall ? [{entry: 'fitCrowns', groups: cloudCount}] : [])
      ]
    });
  }
}

export type ViewRules = Parameters<typeof validateViews>[1];

/** The views that an operation on a tree reads, which its outputs must not overlap. */
export function getTreeInputs({props}: GPUPointBVH): ViewRules {
  return {
    points: [props.points, props.points.format],
    offsets: [props.offsets, 'uint32'],
    count: [props.count, 'uint32'],
    tree: [props.tree, 'uint32']
  };
}
