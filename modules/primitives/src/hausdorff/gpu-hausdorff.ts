import type {GPUCommandGraph, GraphDataView} from '@luma.gl/gpgpu/gpu-core';
import {
  addPass,
  borrowScratch,
  getProfile,
  requireProps,
  validateInteger,
  validateNumber,
  validateViews
} from '../../../kernel/src/index.js';
import {GPUTriangleBVH} from '../triangle-bvh/index.js';
import {
  Cursors,
  HausdorffResult,
  Job,
  MAX_SLICED_PAIRS,
  MAX_SLICES,
  Patch,
  QUEUE_ROWS
} from './layout.js';
import {nameSide, program} from './program.js';

/** The meshes that one index of a pair chooses from. */
export type GPUHausdorffSide = {
  /** vertexOffset, vertexCount, triangleOffset and triangleCount of each mesh. */
  meshes: GraphDataView<'uint32x4'>;
  /** Vertices of all meshes. */
  positions: GraphDataView<'float32x3'>;
  /** Vertex indices, local to each mesh. */
  triangles: GraphDataView<'uint32x3'>;
  /** The meshes' trees, from `GPUTriangleBVH`. Default: built on every encoding. */
  tree?: GraphDataView<'uint32'>;
  /** Number of meshes in use, and to build trees for. Default: all. */
  meshCount?: GraphDataView<'uint32'>;
  /** memberOffset and memberCount (at most 128) of each union of closed meshes that pairs name. */
  groups?: GraphDataView<'uint32x2'>;
  /** Rows of `meshes`, for `groups`. */
  members?: GraphDataView<'uint32'>;
};

/** Convex meshes, each of which encloses what it is paired with. They need no tree. */
export type GPUHausdorffHulls = Pick<
  GPUHausdorffSide,
  'meshes' | 'positions' | 'triangles' | 'meshCount'
> & {
  /** Per triangle: its outward unit normal and offset, as `GPUHull` writes them. */
  planes: GraphDataView<'float32x4'>;
};

export type GPUHausdorffProps = {
  /** Prefix of the graph's node ids. */
  id?: string;
  /** Side 0. */
  first: GPUHausdorffSide;
  /** Side 1. */
  second: GPUHausdorffSide | GPUHausdorffHulls;
  /** A mesh or group of each side. A pair that holds 0xffffffff is skipped. */
  pairs: GraphDataView<'uint32x2'>;
  /** Number of pairs in use. Default: all. */
  count?: GraphDataView<'uint32'>;
  /** Receives a `HausdorffResult` for each pair. */
  results: GraphDataView<'uint32'>;
  /** Accepted gap between the bounds. Default: 1/1000 of the diagonal of the pair's box. */
  tolerance?: number;
  /** Accepted gap as a share of how far the distance is from `pivot`, if more. Default 0. */
  relativeTolerance?: number;
  /** The distance near which precision matters most. Default: `floor`. */
  pivot?: number;
  /** An upper bound that is good enough, whatever the distance. Default 0. */
  floor?: number;
  /** A pair stops once its distance is known to exceed this. Default: none. */
  ceiling?: number;
  /** Per pair: a number below the pair count. Pairs that share one pass the ceiling together. */
  teams?: GraphDataView<'uint32'>;
  /** Largest patch of a group that is judged buried by its centre. Default: (diagonal / 100)². */
  seamArea?: number;
  /** Per pair: a factor on the lengths that the props above give. */
  scales?: GraphDataView<'float32'>;
  /** Nearest-point queries after which a pair stops as `unconverged`. Default 2²². */
  maxSamples?: number;
};

const FLOAT_MAX = 3.4028234663852886e38;
const SIDES = ['first', 'second'] as const;

type Side = (typeof SIDES)[number];
type SideViews = Record<string, GraphDataView | undefined>;

function isHulls(side: GPUHausdorffProps['second']): side is GPUHausdorffHulls {
  return Boolean((side as GPUHausdorffHulls).planes);
}

function getSideViews(
  name: Side,
  side: GPUHausdorffSide,
  tree: GraphDataView<'uint32'>
): SideViews {
  const {boxes, corners} = GPUTriangleBVH.getTreeViews(tree);
  return nameSide(name, {
    Meshes: side.meshes,
    Count: side.meshCount,
    Groups: side.groups,
    Members: side.members,
    Boxes: boxes,
    Corners: corners
  });
}

/** Bounds the two-sided distance between the surfaces of many pairs of meshes. */
export class GPUHausdorff {
  readonly id: string;
  readonly props: Readonly<GPUHausdorffProps>;

  constructor(props: GPUHausdorffProps) {
    const id = props.id ?? 'gpu-hausdorff';
    requireProps(id, props, ['first', 'second', 'pairs', 'results']);
    this.id = id;
    this.props = {...props, first: {...props.first}, second: {...props.second}};
    const outputs = {results: [props.results, HausdorffResult, props.pairs.length]} as const;
    validateViews(
      id,
      {
        pairs: [props.pairs, 'uint32x2'],
        count: [props.count, 'uint32', 1],
        scales: [props.scales, 'float32', props.pairs.length],
        teams: [props.teams, 'uint32', props.pairs.length]
      },
      outputs
    );
    for (const name of SIDES) {
      const side: GPUHausdorffSide & Partial<GPUHausdorffHulls> = props[name];
      if (side.planes && (name === 'first' || side.groups || side.tree)) {
        throw new RangeError(`${id} ${name} has planes: it must be second, with no groups or tree`);
      }
      requireProps(`${id} ${name}`, side, ['meshes', 'positions', 'triangles']);
      if (side.groups || side.members) requireProps(`${id} ${name}`, side, ['groups', 'members']);
      validateViews(
        `${id} ${name}`,
        {
          meshes: [side.meshes, 'uint32x4'],
          positions: [side.positions, 'float32x3'],
          triangles: [side.triangles, 'uint32x3'],
          tree: [side.tree, 'uint32', GPUTriangleBVH.getTreeLength(side.triangles.length)],
          planes: [side.planes, 'float32x4', side.triangles.length],
          meshCount: [side.meshCount, 'uint32', 1],
          groups: [side.groups, 'uint32x2'],
          members: [side.members, 'uint32']
        },
        outputs
      );
    }
    for (const name of ['tolerance', 'pivot', 'floor', 'seamArea'] as const) {
      validateNumber(`${id} ${name}`, props[name] ?? 0, 0, FLOAT_MAX);
    }
    validateNumber(`${id} relativeTolerance`, props.relativeTolerance ?? 0, 0, 1);
    validateNumber(`${id} ceiling`, props.ceiling ?? 0, 0, Infinity);
    validateInteger(`${id} maxSamples`, props.maxSamples ?? 1, 1, 0xffffffff);
  }

  addToGraph<Parameters>(graph: GPUCommandGraph<Parameters>): void {
    const {id, props} = this;
    const {pairs, count, scales, teams, results} = props;
    const profile = getProfile(graph.device);
    const sideViews = this.#addSides(graph);
    // Slices repeat some of each other's work, which pays only where workgroups would be idle.
    const share = Math.min(1, MAX_SLICED_PAIRS / pairs.length);
    const affordable = Math.min(share * MAX_SLICES, profile.groups / 32);
    const slices = Math.max(1, Math.floor(affordable));
    const groups = Math.min(profile.groups, Math.max(1, pairs.length * slices));
    const scratch = borrowScratch(graph, 'work', {
      jobCount: ['uint32', 1],
      jobs: [Job, pairs.length],
      outcomes: ['uint32x2', pairs.length],
      tasks: ['uint32', pairs.length * slices],
      partials: [HausdorffResult, pairs.length * (slices + 1)],
      queue: [Patch, groups * QUEUE_ROWS]
    });
    const counters = borrowScratch(graph, 'counters', {
      cursors: [Cursors, 1],
      fallen: ['uint32', teams ? pairs.length : 0]
    });
    // Groups mostly have their caps left out, and so too few patches for a full workgroup.
    const search = {entry: 'search', lanes: props.first.groups && (128 as const)};
    // Small workgroups serve both, so an unread view in place of members lets them share a shader.
    if (profile.lanes <= 128) sideViews.firstMembers ??= props.first.meshes;
    const pairGroups = pairs.length / profile.lanes;
    addPass(graph, {
      id: `${id}-search`,
      operation: 'GPUHausdorff',
      program,
      views: {...sideViews, ...scratch, ...counters, pairs, count, scales, teams, results},
      params: {
        firstRows: props.first.triangles.length,
        secondRows: props.second.triangles.length,
        grouped: props.first.groups ? 1 : 0,
        slices,
        probing: 0,
        maxSamples: props.maxSamples ?? 2 ** 22,
        tolerance: props.tolerance ?? -1,
        relativeTolerance: props.relativeTolerance ?? 0,
        floor: props.floor ?? 0,
        pivot: props.pivot ?? props.floor ?? 0,
        ceiling: Math.min(props.ceiling ?? FLOAT_MAX, FLOAT_MAX),
        seamArea: props.seamArea ?? -1
      },
      steps: [
        {entry: 'listJobs', groups: pairGroups},
        {...search, groups: Math.min(groups, pairs.length), params: {probing: 1}},
        {...search, groups},
        {entry: 'publish', groups: pairGroups}
      ]
    });
  }

  /** Builds each tree that is needed and not given. Sides with the same meshes share one. */
  #addSides<Parameters>(graph: GPUCommandGraph<Parameters>): SideViews {
    const {first, second} = this.props;
    const getTree = (name: Side, side: GPUHausdorffSide): GraphDataView<'uint32'> => {
      if (side.tree) return side.tree;
      const {meshes, positions, triangles, meshCount: count} = side;
      const {tree} = borrowScratch(graph, `hausdorff-${name}`, {
        tree: ['uint32', GPUTriangleBVH.getTreeLength(triangles.length)]
      });
      const id = `${this.id}-${name}`;
      new GPUTriangleBVH({id, positions, triangles, meshes, count, tree}).addToGraph(graph);
      return tree;
    };
    const firstTree = getTree('first', first);
    const firstViews = getSideViews('first', first, firstTree);
    if (isHulls(second)) {
      const {positions, triangles, planes, meshCount} = second;
      const views = {Positions: positions, Triangles: triangles, Planes: planes, Count: meshCount};
      return {...firstViews, ...nameSide('second', views), hulls: second.meshes};
    }
    const names = ['meshes', 'positions', 'triangles', 'meshCount'] as const;
    const isShared = !second.tree && names.every(name => first[name] === second[name]);
    const secondTree = isShared ? firstTree : getTree('second', second);
    return {...firstViews, ...getSideViews('second', second, secondTree)};
  }
}
