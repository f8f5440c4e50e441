import {defineProgram} from '../../../kernel/src/index.js';
import {CLOUDS_SOURCE, defineVectorAccess, unroll} from '../clouds/common.wgsl.js';
import {LEAF_POINTS, SortedPoint} from '../clouds/layout.js';
import {CLOUD_VIEWS} from '../clouds/order.js';
import {definePointSearch, POINT_TREE_SOURCE, POINT_TREE_VIEWS} from '../point-bvh/tree.wgsl.js';
import {defineBySlots} from './slots.js';

/**
 * A lane keeps its neighbours in ascending order, as the bits of their squared distances. Every
 * index into the list is a constant, so that it stays in registers. With fewer neighbours than
 * slots, the first slots hold zero and never move: the bound is always in the last.
 */
function getSource(slots: number): string {
  return /* wgsl */ `
const SLOTS = ${slots}u;

struct Neighbors { query: vec3f, keys: array<u32, SLOTS>, indices: array<u32, SLOTS> }

fn scoreBox(list: ptr<function, Neighbors>, box: PointBox) -> f32 {
  let gap = boxGapSquared(list.query, box);
  return select(FLOAT_MAX, gap, bitcast<u32>(gap) < list.keys[SLOTS - 1u]);
}

fn offerPoint(list: ptr<function, Neighbors>, point: SortedPoint) {
  var key = bitcast<u32>(distanceSquared(point.position, list.query));
  if ((key >= list.keys[SLOTS - 1u]) | (point.index >= NON_FINITE)) { return; }
  var index = point.index;
  var moves = false;
  ${unroll(
    slots,
    slot => `{
    let held = vec2u(list.keys[${slot}], list.indices[${slot}]);
    moves = moves | (key < held.x);
    list.keys[${slot}] = select(held.x, key, moves);
    list.indices[${slot}] = select(held.y, index, moves);
    key = select(key, held.x, moves);
    index = select(index, held.y, moves);
  }`
  )}
}

/** Tests the whole leaf first, so that its loads overlap and lanes then insert together. */
fn offerLeaf(list: ptr<function, Neighbors>, rows: vec2u) {
  var hits = 0u;
  ${unroll(
    LEAF_POINTS,
    i => `{
    let position = treePoints_position(min(rows.x + ${i}u, rows.y - 1u));
    let key = bitcast<u32>(distanceSquared(position, list.query));
    hits |= select(0u, ${1 << i}u, key < list.keys[SLOTS - 1u]);
  }`
  )}
  for (hits &= (1u << (rows.y - rows.x)) - 1u; hits != 0u; hits &= hits - 1u) {
    offerPoint(list, treePoints_get(rows.x + firstTrailingBit(hits)));
  }
}

${definePointSearch('searchTree', {state: 'Neighbors', score: 'scoreBox', visit: 'offerLeaf'})}

fn writeNeighbor(row: u32, slot: u32, key: u32, index: u32) {
  if (slot + params.k < SLOTS) { return; }
  let at = (row + 1u) * params.k + slot - SLOTS;
  indices_set(at, index);
  distancesSquared_set(at, select(key, INFINITY_BITS, index == NONE));
}

fn search(group: u32) {
  for (var row = gridStart(group); row < totals_rows(0u); row += gridStride()) {
    let item = findCloud(row);
    let cloud = clouds_get(item);
    if (!holdsRow(cloud, row)) { continue; }
    var query = sortedQueries_get(row);
    if (!sortedQueries_present()) { query = toSortedPoint(queries_load(row), row - cloud.offset); }

    var list: Neighbors;
    list.query = query.position;
    ${unroll(
      slots,
      slot => `list.keys[${slot}] = select(params.bound, 0u, ${slot}u + params.k < SLOTS);
    list.indices[${slot}] = NONE;`
    )}
    if (query.index < NON_FINITE) {
      let tree = pointTree(item);
      var place = row - cloud.offset;
      if (queries_present()) { place = findPlace(tree, query.position); }
      searchTree(tree, walkFromPlace(tree, place), &list);
    } else {
      countNonFinite(item);
    }
    let home = cloud.offset + (query.index & ~NON_FINITE);
    ${unroll(slots, slot => `writeNeighbor(home, ${slot}u, list.keys[${slot}], list.indices[${slot}]);`)}
  }
}
`;
}

export const getSearchProgram = defineBySlots(slots =>
  defineProgram({
    name: `nearest-neighbors-${slots}`,
    views: {
      ...POINT_TREE_VIEWS,
      ...CLOUD_VIEWS,
      queries: 'float32',
      sortedQueries: SortedPoint,
      indices: 'uint32',
      distancesSquared: 'uint32'
    },
    params: {dimension: 'u32', k: 'u32', bound: 'u32'},
    source: POINT_TREE_SOURCE + CLOUDS_SOURCE + defineVectorAccess('queries') + getSource(slots)
  })
);
