import type {GPUCommandGraph} from '@luma.gl/gpgpu/gpu-core';
import {addPass, borrowScratch, defineProgram, getProfile} from '../../../kernel/src/index.js';
import type {Batch} from '../clouds/batch.js';
import {CLOUDS_SOURCE, defineVectorAccess} from '../clouds/common.wgsl.js';
import {PointCloud, PointTotals} from '../clouds/layout.js';
import {TABLE_SOURCE} from '../clouds/table.wgsl.js';
import {POINT_TREE_SOURCE} from '../point-bvh/tree.wgsl.js';
import {BINS_SOURCE} from './bins.wgsl.js';
import {GRID_BUILD_SOURCE, GRID_SOURCE} from './grid.wgsl.js';
import {CELLS_PER_POINT, CellGrid, SEARCH_VIEWS, Ticket} from './layout.js';
import type {GPUPointQueryProps} from './queries.js';

/** With fewer queries a GPU is not full, and a sort's dispatches cost more than they save. */
const LEAST_SORTED_QUERIES = 16_384;

/** A grid costs time for every point, which fewer queries would not win back. */
const MOST_POINTS_PER_QUERY = 64;

const QUERIES_PER_BIN = 16;

const PROGRAM = defineProgram({
  name: 'point-search',
  views: {
    ...SEARCH_VIEWS,
    offsets: 'uint32',
    count: 'uint32',
    pointClouds: PointCloud,
    gridCopies: CellGrid,
    bins: 'uint32',
    tickets: Ticket
  },
  params: {
    dimension: 'u32',
    rows: 'u32',
    cloudSize: 'u32',
    spacing: 'u32',
    share: 'f32',
    binBits: 'u32'
  },
  source: [
    POINT_TREE_SOURCE,
    CLOUDS_SOURCE,
    defineVectorAccess('queries'),
    TABLE_SOURCE,
    GRID_SOURCE,
    GRID_BUILD_SOURCE,
    BINS_SOURCE,
    /* wgsl */ `
fn prepare(group: u32) {
  if (group == 0u) { checkClouds(group); }
  if (grids_present()) { chooseGrids(group); }
  if (bins_present()) { clearBins(group); }
}`
  ].join('\n')
});

/** The bits of the least squared distance that is too far. */
function getBound(maxRadius: number): number {
  const [bits] = new Uint32Array(Float32Array.of(maxRadius ** 2).buffer);
  return Math.min(bits + 1, 0x7f800000);
}

/**
 * Adds a node that checks the queries' table, indexes the tree with grids and sorts the queries.
 * Returns what the next node needs to run `getSearchSource`.
 */
export function prepareSearch<Parameters>(
  graph: GPUCommandGraph<Parameters>,
  id: string,
  operation: string,
  {points: {length: rows}, offsets, count, cloudCount, dimension}: Batch,
  {bvh, queries, k, maxRadius = Infinity, sortQueries, results}: GPUPointQueryProps
) {
  const {lanes} = getProfile(graph.device);
  const pointCount = bvh.props.points.length;
  const hasGrids = pointCount > 0 && pointCount <= MOST_POINTS_PER_QUERY * rows;
  const sorts = Boolean(queries) && (sortQueries ?? rows >= LEAST_SORTED_QUERIES);
  const binBits = Math.floor(
    Math.log2(Math.max(1, Math.min(QUERIES_PER_BIN / rows, 1) * pointCount))
  );
  const binCount = (pointCount >> binBits) + 1;
  const {clouds, totals, grids, cells, ...sorting} = borrowScratch(graph, 'work', {
    totals: [PointTotals, 1],
    clouds: [PointCloud, cloudCount],
    grids: [CellGrid, hasGrids ? cloudCount : 0],
    cells: ['uint32', hasGrids ? CELLS_PER_POINT * pointCount : 0],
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
  const views = {
    ...tree,
    ...(hasGrids && {grids, cells}),
    ...(sorts && sorting),
    clouds,
    totals,
    results,
    queries
  };
  const byQuery = {groups: rows / lanes, crowded: true};
  const byPoint = {groups: pointCount / lanes, crowded: true};
  const sortSteps = [
    {entry: 'countQueries', ...byQuery},
    {entry: 'placeBins', groups: binCount / lanes},
    {entry: 'placeQueries', ...byQuery}
  ];
  addPass(graph, {
    id: `${id}-prepare`,
    operation,
    program: PROGRAM,
    views: {
      ...views,
      ...(sorts && {bins}),
      gridCopies,
      offsets,
      count,
      pointClouds: tree.treeClouds
    },
    params: {
      dimension,
      rows,
      cloudSize: offsets ? 0 : rows / cloudCount,
      spacing: Math.min(Math.ceil(k / 4), 8),
      share: 0.35,
      binBits
    },
    steps: [
      {entry: 'prepare', groups: hasGrids ? cloudCount + byPoint.groups : binCount / lanes},
      ...(hasGrids ? [{entry: 'fillCells', ...byPoint}] : []),
      ...(sorts ? sortSteps : [])
    ]
  });
  return {views, params: {dimension, k, bound: getBound(maxRadius)}, step: byQuery};
}
