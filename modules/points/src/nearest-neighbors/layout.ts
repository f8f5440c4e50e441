import {defineStruct} from '../../../kernel/src/index.js';
import {TABLE_PARAMS, TABLE_VIEWS} from '../clouds/table.js';
import {POINT_TREE_VIEWS} from '../point-bvh/tree.wgsl.js';

/** Room in `cells`. A cloud that does not fill its box, such as a surface, leaves most empty. */
export const CELLS_PER_POINT = 2;

/**
 * A cloud's grid. Each side of a cell is a power of two, and `origin` counts cells from zero, so
 * all that follows from them is exact. With no cells, the cloud has no grid.
 */
export const CellGrid = defineStruct('CellGrid', {side: 'vec3f', origin: 'vec3f', cells: 'vec3u'});

/** A query's bin, and how many queries came to it earlier. */
export const Ticket = defineStruct('Ticket', {bin: 'u32', rank: 'u32'});

/** The lanes that answer a query together, and the most points and queries for which they do. */
export const Together = {lanes: 32, points: 32_768, queries: 16_384} as const;

/** The views of a program that searches. `clouds` and `totals` describe the queries. */
export const SEARCH_VIEWS = {
  ...POINT_TREE_VIEWS,
  ...TABLE_VIEWS,
  queries: 'float32',
  grids: CellGrid,
  gridCopies: CellGrid,
  cells: 'uint32',
  bins: 'uint32',
  tickets: Ticket,
  binnedCount: 'uint32',
  binnedRows: 'uint32',
  /** Per task, the tree's rows of its neighbours, if an earlier step has found them. */
  foundRows: 'uint32'
} as const;

export const SEARCH_PARAMS = {...TABLE_PARAMS, k: 'u32', bound: 'u32', binBits: 'u32'} as const;
