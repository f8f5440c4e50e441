import {CLOUDS_SOURCE, defineVectorAccess} from '../clouds/common.wgsl.js';
import {TABLE_SOURCE} from '../clouds/table.wgsl.js';
import {definePointSearch, POINT_TREE_SOURCE} from '../point-bvh/tree.wgsl.js';
import {BINS_SOURCE} from './bins.wgsl.js';
import {GRID_BUILD_SOURCE, GRID_SOURCE} from './grid.wgsl.js';
import {GRID_SEARCH_SOURCE} from './grid-search.wgsl.js';
import {getListSource} from './list.wgsl.js';

const SOURCE = /* wgsl */ `
fn prepare(group: u32) {
  if (group == 0u) { checkClouds(group); }
  if (grids_present()) { chooseGrids(group); }
  if (bins_present()) { clearBins(group); }
}

fn scoreBox(list: ptr<function, Neighbors>, box: PointBox) -> f32 {
  let gap = boxGapSquared(list.query, box);
  return select(FLOAT_MAX, gap, bitcast<u32>(gap) < boundOf(list));
}

fn offerLeaf(list: ptr<function, Neighbors>, rows: vec2u) {
  for (var first = rows.x; first < rows.y; first += BATCH_POINTS) {
    offerRows(list, first, rows.y - first, false);
  }
}

${definePointSearch('searchTree', {state: 'Neighbors', score: 'scoreBox', visit: 'offerLeaf'})}

/** A query's cloud, and its row in the caller's order, or NONE if the task has no query. */
struct Asked { cloud: u32, row: u32 }

fn countTasks() -> u32 {
  return select(totals_rows(0u), binnedCount_get(0u), binnedRows_present());
}

/** Finds the neighbours of a task's query. Tasks run in the order that suits the search. */
fn answer(task: u32, list: ptr<function, Neighbors>) -> Asked {
  let row = select(task, binnedRows_get(task), binnedRows_present());
  let item = findCloud(row);
  let cloud = clouds_get(item);
  if (!holdsRow(cloud, row)) { return Asked(item, NONE); }
  var query = toSortedPoint(queries_load(row), row - cloud.offset);
  if (!queries_present()) { query = treePoints_get(row); }
  list.query = query.position;
  resetList(list, params.bound);

  let tree = pointTree(item);
  let grid = grids_get(item);
  if (query.index >= NON_FINITE) {
    countNonFinite(item);
  } else if (grid.cells.x == 0u || !searchGrid(list, tree, grid)) {
    // What the grid found still bounds the search.
    resetList(list, min(boundOf(list) + 1u, params.bound));
    var place = row - cloud.offset;
    if (queries_present()) { place = findPlace(tree, query.position); }
    searchTree(tree, walkFromPlace(tree, place), list);
  }
  return Asked(item, cloud.offset + (query.index & ~NON_FINITE));
}
`;

/**
 * Defines the steps of `planSearch`, and `countTasks` and `answer` for its last, in a program with
 * `SEARCH_VIEWS` and `SEARCH_PARAMS`.
 */
export function getSearchSource(slots: number): string {
  return [
    POINT_TREE_SOURCE,
    CLOUDS_SOURCE,
    defineVectorAccess('queries'),
    TABLE_SOURCE,
    GRID_SOURCE,
    GRID_BUILD_SOURCE,
    BINS_SOURCE,
    getListSource(slots),
    GRID_SEARCH_SOURCE,
    SOURCE
  ].join('\n');
}
