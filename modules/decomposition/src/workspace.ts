import type {GPUCommandGraph, GraphDataView} from '@luma.gl/gpgpu/gpu-core';
import {
  borrowScratch,
  carveViews,
  createViews,
  getProfile,
  type Layout,
  type LayoutViews,
  type RowType
} from '../../kernel/src/index.js';
import {GPUHeap, GPUTriangleBVH, HausdorffResult, HullResult} from '../../primitives/src/index.js';
import {RepairResult} from './repair/index.js';
import * as State from './state.js';

const {Sizes} = State;

export type Capacities = {
  meshes: number;
  runs: number;
  hulls: number;
  parts: number;
  work: number;
  refines: boolean;
  looksAhead: boolean;
};

/** The decomposition's own buffers. Each inner table is one buffer, and so one binding. */
function getLayouts(capacities: Capacities, groups: number) {
  const {meshes, runs, hulls, parts, work, refines, looksAhead} = capacities;
  // A cluster's attempted move takes two more rows of clusters.
  const moves = refines ? Sizes.moves * Math.floor(parts / (1 + 2 * Sizes.waves)) : 0;
  const halfProxies = looksAhead ? 2 * Math.min(groups, Sizes.lookAheadGroups) : 0;
  const proxyRows = Math.max(
    work + halfProxies * Sizes.moveProxyRows,
    refines ? groups * Sizes.moveProxyRows : 0
  );
  const vertices = Math.ceil(work / 2);
  return {
    tables: {
      progress: [State.Progress, 1],
      meshCount: ['uint32', 1],
      frames: [State.Frame, meshes * runs],
      repairedMeshes: ['uint32x4', meshes],
      repairResults: [RepairResult, meshes],
      repairTotals: ['uint32', 2],
      deliveries: [State.Delivery, meshes * runs],
      parts: [State.Part, parts],
      partMeshes: ['uint32x4', parts],
      jobCount: ['uint32', 1],
      jobs: [State.Job, parts],
      jobMeshes: ['uint32x4', parts],
      proxies: [State.ProxyBox, parts],
      outlooks: [State.Outlook, looksAhead ? 2 * Sizes.lookAheadWidth * parts : 0],
      planes: ['float32x4', parts],
      cutStatuses: ['uint32', parts],
      cutTotals: ['uint32', 2],
      halfCount: ['uint32', 1],
      halves: ['uint32x4', 2 * parts],
      runCount: ['uint32', 1],
      // What is being measured: fresh parts, then trials, then the delivered clusters.
      measuredCount: ['uint32', 1],
      measuredMeshes: ['uint32x4', parts],
      measuredPairs: ['uint32x2', parts],
      teams: ['uint32', parts],
      thresholds: ['float32', parts],
      tolerances: ['float32', parts],
      hullMeshes: ['uint32x4', parts],
      hullResults: [HullResult, parts],
      distances: [HausdorffResult, parts],
      clusterCount: ['uint32', 1],
      clusters: [State.Cluster, parts],
      extents: ['float32x2', Sizes.extentAxes * parts],
      trials: ['uint32x2', parts],
      bids: [State.Bid, Math.max(parts, moves)],
      attemptCount: ['uint32', 1],
      attempts: [State.Attempt, parts],
      memberRanges: ['uint32x2', parts],
      shapedMeshes: ['uint32x4', parts],
      shapedResults: [HullResult, parts],
      growths: ['float32', parts],
      thickenings: ['float32', parts],
      deliveredMeshes: ['uint32x4', hulls],
      members: ['uint32', Sizes.membersPerTrial * parts],
      moves: [State.Move, moves],
      // Those to be priced, and then those that are viable.
      listedMoves: ['uint32', moves]
    },
    tallies: {
      needs: [State.Needs, 1],
      statuses: ['uint32', meshes * runs],
      leafCounts: ['uint32', meshes * runs],
      movedTriangles: ['uint32', meshes * runs],
      moveQueue: [State.WorkQueue, 1],
      trialCount: ['uint32', 1],
      offers: [State.Offer, parts],
      heap: ['uint32', GPUHeap.getStateLength(work)]
    },
    // A heap block is the same rows of each of these, and of the store's tree. Before the heap is
    // in use, they hold the repaired meshes.
    store: {
      storePositions: ['float32x3', work],
      storeTriangles: ['uint32x3', work],
      storeTags: ['uint32', work],
      // The halves' points, and in the merge those to be hulled. Here, all hulls share pipelines.
      cutPositions: ['float32x3', vertices]
    },
    'store-tree': {storeTree: ['uint32', GPUTriangleBVH.getTreeLength(work)]},
    cut: {cutTriangles: ['uint32x3', work], cutTags: ['uint32', work]},
    // No hull is in use during a sort, so these take the hulls' memory.
    sort: {
      keys: ['uint32', Math.max(parts, vertices + work)],
      sortedKeys: ['uint32', Math.max(parts, vertices + work)],
      order: ['uint32', Math.max(parts, vertices + work)]
    },
    hull: {
      hullPositions: ['float32x3', Math.max(vertices, parts)],
      hullTriangles: ['uint32x3', work],
      // Beside the keys, as the trees' sort has them, so that both sorts share a pipeline.
      runs: ['uint32x2', 4 * parts]
    },
    // The halves are stored before any hull is built, so these take their triangles' memory.
    planes: {hullPlanes: ['float32x4', work]},
    // These three are borrowed, and last only until a primitive runs.
    splitWork: {shells: [State.Shell, work]},
    searchWork: {
      candidates: [State.Candidate, Sizes.candidates * parts],
      sharpEdges: ['uint32', work],
      edgeWeights: ['float32', 3 * work],
      proxyVertices: ['uint32', proxyRows],
      proxyTriangles: ['uint32x3', proxyRows],
      supports: ['uint32', groups * Sizes.supportRows * 2 * Sizes.supportAxes]
    },
    searchCounters: {edgeTable: ['uint32', Sizes.edgeSlots * work]}
  } as const satisfies Record<string, Layout>;
}

type Layouts = ReturnType<typeof getLayouts>;
type Intersection<Union> = (Union extends unknown ? (value: Union) => void : never) extends (
  value: infer Merged
) => void
  ? Merged
  : never;
type Entries = Intersection<Layouts[keyof Layouts]>;

export type Workspace = LayoutViews<Entries>;

/** The row type of every view in a workspace. */
export const WORKSPACE_ROWS = Object.fromEntries(
  Object.values(
    getLayouts(
      {meshes: 1, runs: 1, hulls: 1, parts: 1, work: 1, refines: true, looksAhead: true},
      1
    )
  )
    .flatMap((layout: Layout) => Object.entries(layout))
    .map(([name, [type]]): [string, RowType] => [name, type])
) as {[Name in keyof Entries]: Entries[Name][0]};

export function createWorkspace<Parameters>(
  graph: GPUCommandGraph<Parameters>,
  id: string,
  capacities: Capacities
): Workspace {
  const layouts = getLayouts(capacities, getProfile(graph.device).groups);
  const {splitWork, searchWork, searchCounters, sort, planes, ...owned} = layouts;
  // The most that hulls and cuts take. A pool that grew later would leave these views behind.
  const {work, parts} = capacities;
  borrowScratch(graph, 'work', {reserved: ['uint32', 30 * (work + 2) + 81 * parts]});
  borrowScratch(graph, 'counters', {reserved: ['uint32', Math.ceil(4.7 * work) + 40 * parts]});
  const views: Workspace = Object.assign(
    // First, as for a small mesh it is more than the reserve.
    borrowScratch(graph, 'work', searchWork),
    borrowScratch(graph, 'work', splitWork),
    borrowScratch(graph, 'counters', searchCounters),
    ...Object.entries(owned).map(([name, layout]) => createViews(graph, `${id}-${name}`, layout))
  );
  const overlay = ({buffer, byteOffset}: GraphDataView, layout: Layout): object =>
    carveViews(graph, buffer, layout, byteOffset);
  return {
    ...views,
    ...overlay(views.hullPositions, sort),
    ...overlay(views.cutTriangles, planes)
  };
}
