import {CLOUDS_SOURCE, defineVectorAccess} from '../clouds/common.wgsl.js';
import {TABLE_SOURCE} from '../clouds/table.wgsl.js';
import {definePointSearch, POINT_TREE_SOURCE} from '../point-bvh/tree.wgsl.js';
import {BINS_SOURCE} from './bins.wgsl.js';
import {GRID_BUILD_SOURCE, GRID_SOURCE} from './grid.wgsl.js';
import {GRID_SEARCH_SOURCE} from './grid-search.wgsl.js';
import {getListSource} from './list.wgsl.js';
import {TOGETHER_SOURCE} from './together.wgsl.js';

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

/** A query. Its row is in the caller's order, or NONE if the task has no query. */
struct Asked { cloud: u32, row: u32, position: vec3f, isFinite: bool }

/** Without these, all clouds are live and have equal shares of the queries. */
fn hasTable() -> bool { return offsets_present() || count_present() || results_present(); }

fn countTasks() -> u32 {
  if (binnedRows_present()) { return binnedCount_get(0u); }
  return select(params.rows, totals_rows(0u), hasTable());
}

/** Tasks run in the order that suits the search. */
fn ask(task: u32) -> Asked {
  let row = select(task, binnedRows_get(task), binnedRows_present());
  var item = row / max(1u, params.cloudSize);
  var offset = item * params.cloudSize;
  if (hasTable()) {
    item = findCloud(row);
    offset = clouds_offset(item);
    if (!holdsRow(clouds_get(item), row)) { return Asked(item, NONE, vec3f(), true); }
  }
  var query = toSortedPoint(queries_load(row), row - offset);
  if (!queries_present()) { query = treePoints_get(row); }
  return Asked(item, offset + (query.index & ~NON_FINITE), query.position,
    query.index < NON_FINITE);
}

/** One lane finds the neighbours of a task's query. */
fn answer(task: u32, list: ptr<function, Neighbors>) -> Asked {
  let asked = ask(task);
  if (asked.row == NONE) { return asked; }
  list.query = asked.position;
  resetList(list, params.bound);
  let tree = pointTree(asked.cloud);
  let grid = grids_get(asked.cloud);
  if (!asked.isFinite) {
    countNonFinite(asked.cloud);
  } else if (foundRows_present()) {
    takeRows(list, task);
  } else if (grid.cells.x == 0u || !searchGrid(list, tree, grid)) {
    // What the grid found still bounds the search.
    resetList(list, min(boundOf(list) + 1u, params.bound));
    var place = task - tree.offset;
    if (queries_present()) { place = findPlace(tree, asked.position); }
    searchTree(tree, walkFromPlace(tree, place), list);
  }
  return asked;
}

fn findRows(group: u32) {
  let tasks = uniformU32(countTasks());
  for (var task = group; task < tasks; task += groupCount()) {
    let neighbor = findTogether(ask(task));
    if (lane < params.k) { foundRows_set(task * params.k + lane, neighbor.y); }
  }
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
    TOGETHER_SOURCE,
    SOURCE
  ].join('\n');
}
