import {Together} from './layout.js';

/**
 * A workgroup answers one query, in a few wide steps where one lane would take a hundred. The
 * points about the query in Morton order give a limit, and all within that are then listed and
 * ranked. A neighbour is (key, row), so no two are equal. A sheaf is the subtree of LANES points,
 * and a block that of SHEAVES sheaves. All lanes call each function that takes a tree.
 */
export const TOGETHER_SOURCE = /* wgsl */ `
const MOST_POINTS = ${Together.points}u;
const SHEAVES = 8u;
const ROOM = 4u * LANES;

/** A block's number, above a bit for each of its sheaves that is near too. */
var<workgroup> nearBlocks: array<atomic<u32>, MOST_POINTS / (SHEAVES * LANES)>;
var<workgroup> listed: array<vec2u, ROOM>;
var<workgroup> ranked: array<vec2u, LANES>;

// Counters only grow, which spares the barriers of a reset. No two in a row are the same one.
var<workgroup> counters: array<atomic<u32>, 4>;
var<private> counted: vec4u;

fn countOne(counter: u32) -> u32 { return atomicAdd(&counters[counter], 1u) - counted[counter]; }

fn takeCount(counter: u32) -> u32 {
  workgroupBarrier();
  let before = counted[counter];
  counted[counter] = atomicLoad(&counters[counter]);
  return counted[counter] - before;
}

fn isBefore(a: vec2u, b: vec2u) -> bool { return (a.x < b.x) | ((a.x == b.x) & (a.y < b.y)); }

fn isNear(row: u32, query: vec3f, limit: vec2u) -> bool {
  let box = treeNodes_get(row);
  return holdsPoints(box) & (bitcast<u32>(boxGapSquared(query, box)) <= limit.x);
}

/** Its key is NONE for a row past the end, or a point that is not finite. */
fn neighborAt(row: u32, end: u32, query: vec3f) -> vec2u {
  let point = treePoints_get(min(row, end - 1u));
  let key = bitcast<u32>(distanceSquared(point.position, query));
  return vec2u(select(NONE, key, (row < end) & (point.index < NON_FINITE)), row);
}

/** Lists the ROOM points about the query's place. */
fn listNearby(tree: PointTree, query: vec3f) {
  let end = tree.offset + tree.size;
  var place = tree.offset;
  var stride = tree.size;
  for (var step = 0u; step < 2u; step++) {
    // An odd stride keeps the loads in different banks.
    stride = (stride / LANES + 1u) | 1u;
    let row = place + (lane + 1u) * stride;
    let point = treePoints_get(min(row, end - 1u));
    if ((row < end) & precedes(point, SortedPoint(query, NONE))) { countOne(step); }
    place += stride * takeCount(step);
  }
  let start = max(min(place + (stride + ROOM) / 2u, end), tree.offset + ROOM) - ROOM;
  for (var i = 0u; i < ROOM; i += LANES) {
    listed[i + lane] = neighborAt(start + i + lane, end, query);
  }
}

/** The row of the first node that has room for so many points. */
fn firstNodeOf(tree: PointTree, points: u32) -> u32 {
  return nodeRow(tree, max(1u, (LEAF_POINTS << tree.depth) / points));
}

/** Lists the points at or before the limit. Returns how many, or more than ROOM if it gave up. */
fn listWithin(tree: PointTree, query: vec3f, limit: vec2u) -> u32 {
  let sheaves = divideUp(tree.size, LANES);
  let firstBlock = firstNodeOf(tree, SHEAVES * LANES);
  for (var block = lane; block * SHEAVES < sheaves; block += LANES) {
    if (isNear(firstBlock + block, query, limit)) {
      atomicStore(&nearBlocks[countOne(2u)], block << SHEAVES);
    }
  }
  let near = takeCount(2u);
  let firstSheaf = firstNodeOf(tree, LANES);
  for (var i = lane; i < near * SHEAVES; i += LANES) {
    let sheaf = (atomicLoad(&nearBlocks[i / SHEAVES]) >> SHEAVES) * SHEAVES + i % SHEAVES;
    if (sheaf < sheaves && isNear(firstSheaf + sheaf, query, limit)) {
      atomicOr(&nearBlocks[i / SHEAVES], 1u << (i % SHEAVES));
    }
  }
  workgroupBarrier();
  var slot = 0u;
  for (var i = 0u; i < near && slot < ROOM; i++) {
    let word = atomicLoad(&nearBlocks[i]);
    let first = tree.offset + (word >> SHEAVES) * SHEAVES * LANES + lane;
    for (var bits = word % (1u << SHEAVES); bits != 0u; bits &= bits - 1u) {
      let row = first + countOneBits(~bits & (bits - 1u)) * LANES;
      let neighbor = neighborAt(row, tree.offset + tree.size, query);
      if (isBefore(limit, neighbor)) { continue; }
      slot = countOne(3u);
      if (slot < ROOM) { listed[slot] = neighbor; }
    }
  }
  return uniformU32(takeCount(3u));
}

fn rankListed(size: u32) {
  for (var i = lane; i < size; i += LANES) {
    let own = listed[i];
    var rank = 0u;
    for (var first = 0u; first < size; first += 8u) {
      for (var j = 0u; j < 8u; j++) {
        rank += u32((first + j < size) & isBefore(listed[first % ROOM + j], own));
      }
    }
    if (rank < LANES) { ranked[rank] = own; }
  }
  workgroupBarrier();
}

/** The k-th of the lanes' nearest in a full list, which leaves out some of that list. */
fn chooseLimit() -> vec2u {
  var nearest = listed[lane];
  for (var i = LANES; i < ROOM; i += LANES) {
    nearest = select(nearest, listed[i + lane], isBefore(listed[i + lane], nearest));
  }
  listed[lane] = nearest;
  workgroupBarrier();
  rankListed(LANES);
  let limit = ranked[params.k - 1u];
  return select(limit, vec2u(params.bound - 1u, NONE), limit.x >= params.bound);
}

/** All lanes call it, and lane i gets neighbour i, whose row is NONE if there is none. */
fn findTogether(asked: Asked) -> vec2u {
  let tree = pointTree(asked.cloud);
  var size = 0u;
  if (uniformBool(asked.row != NONE && asked.isFinite && tree.size - 1u < MOST_POINTS)) {
    listNearby(tree, asked.position);
    for (var turn = 0u; turn < MOST_POINTS; turn++) {
      size = listWithin(tree, asked.position, chooseLimit());
      if (size <= ROOM) { break; }
    }
    rankListed(size);
  }
  return select(vec2u(INFINITY_BITS, NONE), ranked[lane], lane < size);
}
`;
