import type {GPUCommandGraph} from '@luma.gl/gpgpu/gpu-core';
import {borrowScratch, getProfile} from '../../../kernel/src/index.js';
import type {PassProps} from '../../../kernel/src/pass.js';
import type {Batch} from '../clouds/batch.js';
import {PointCloud, PointTotals} from '../clouds/layout.js';
import {getTableParams} from '../clouds/table.js';
import {
  CELLS_PER_POINT,
  CellGrid,
  type SEARCH_PARAMS,
  type SEARCH_VIEWS,
  Ticket,
  Together
} from './layout.js';
import type {GPUPointQueryProps} from './queries.js';

/** With fewer queries a GPU is not full, and a sort's dispatches cost more than they save. */
const LEAST_SORTED_QUERIES = 16_384;

/** A grid costs time for every point, which fewer queries would not win back. */
const MOST_POINTS_PER_QUERY = 64;

const QUERIES_PER_BIN = 16;

/** The bits of the least squared distance that is too far. */
function getBound(maxRadius: number): number {
  const [bits] = new Uint32Array(Float32Array.of(maxRadius ** 2).buffer);
  return Math.min(bits + 1, 0x7f800000);
}

type SearchPlan = Required<
  Pick<PassProps<typeof SEARCH_VIEWS, typeof SEARCH_PARAMS>, 'views' | 'params' | 'steps'>
>;

/**
 * A node of `getSearchSource` that checks the queries' table, indexes the tree with grids, sorts
 * the queries, and then runs `entry` with a lane for each. On a GPU that this would leave idle, a
 * workgroup finds each query's neighbours: in `togetherEntry` if there is one, else for `entry`.
 */
export function planSearch<Parameters>(
  graph: GPUCommandGraph<Parameters>,
  [entry, togetherEntry]: [string, string?],
  batch: Batch,
  {bvh, queries, k, maxRadius = Infinity, sortQueries, results}: GPUPointQueryProps
): SearchPlan {
  const {offsets, count, cloudCount} = batch;
  const rows = batch.points.length;
  const {lanes} = getProfile(graph.device);
  const pointCount = bvh.props.points.length;
  const together =
    lanes > Together.lanes &&
    k <= Together.lanes &&
    pointCount <= Together.points &&
    rows <= Together.queries;
  const hasGrids = !together && pointCount > 0 && pointCount <= MOST_POINTS_PER_QUERY * rows;
  const sorts = !together && Boolean(queries) && (sortQueries ?? rows >= LEAST_SORTED_QUERIES);
  const handsOn = together && !togetherEntry;
  const binBits = Math.floor(
    Math.log2(Math.max(1, Math.min(QUERIES_PER_BIN / rows, 1) * pointCount))
  );
  const binCount = (pointCount >> binBits) + 1;
  const {clouds, totals, grids, cells, foundRows, ...sorting} = borrowScratch(graph, 'work', {
    totals: [PointTotals, 1],
    clouds: [PointCloud, cloudCount],
    grids: [CellGrid, hasGrids ? cloudCount : 0],
    cells: ['uint32', hasGrids ? CELLS_PER_POINT * pointCount : 0],
    foundRows: ['uint32', handsOn ? k * rows : 0],
    binnedCount: ['uint32', 1],
    binnedRows: ['uint32', sorts ? rows : 0],
    tickets: [Ticket, sorts ? rows : 0]
  });
  // Every load from a buffer with atomics is slow. Filling `cells` therefore reads the grids from
  // here, where the search has no binding to spare for them.
  const {gridCopies, bins} = borrowScratch(graph, 'counters', {
    gridCopies: [CellGrid, hasGrids ? cloudCount : 0],
    bins: ['uint32', sorts ? binCount : 0]
  });
  const tree = bvh.getTreeViews(graph);
  const byQuery = {groups: rows / lanes, crowded: true};
  const byPoint = {groups: pointCount / lanes, crowded: true};
  const byWorkgroup = {
    entry: togetherEntry ?? 'findRows',
    groups: rows,
    crowded: true,
    lanes: Together.lanes
  };
  const prepare = {
    entry: 'prepare',
    groups: hasGrids ? cloudCount + byPoint.groups : binCount / lanes
  };
  const sortSteps = [
    {entry: 'countQueries', ...byQuery},
    {entry: 'placeBins', groups: binCount / lanes},
    {entry: 'placeQueries', ...byQuery}
  ];
  return {
    views: {
      ...tree,
      ...(hasGrids && {grids, gridCopies, cells}),
      ...(sorts && {...sorting, bins}),
      ...(handsOn && {foundRows}),
      clouds,
      totals,
      results,
      offsets,
      count,
      pointClouds: tree.treeClouds,
      queries
    },
    params: {...getTableParams(batch), k, bound: getBound(maxRadius), binBits},
    steps: [
      ...(hasGrids || sorts || offsets || count || results ? [prepare] : []),
      ...(hasGrids ? [{entry: 'fillCells', ...byPoint}] : []),
      ...(sorts ? sortSteps : []),
      ...(together ? [byWorkgroup] : []),
      ...(together && togetherEntry ? [] : [{entry, ...byQuery}])
    ]
  };
}
