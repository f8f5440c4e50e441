import {defineCloudSearch, unroll} from '../clouds/common.wgsl.js';
import {LEAF_POINTS} from '../clouds/layout.js';

// A tile is a subtree of LANES leaves, and the crown is what lies above a cloud's tiles.
export const FIT_SOURCE = /* wgsl */ `
${defineCloudSearch('findTileCloud', 'treeClouds_tileOffset', 'treeTotals')}

const TILE_HEIGHT = firstLeadingBit(LANES);

fn unite(a: PointBox, b: PointBox) -> PointBox {
  return PointBox(min(a.low, b.low), max(a.high, b.high));
}

var<workgroup> laneBoxes: array<PointBox, LANES>;

/** Fits a subtree above the nodes that lie \`height\` levels below its root, one box a lane. */
fn fitAbove(tree: PointTree, root: u32, height: u32, own: PointBox) {
  var box = own;
  laneBoxes[lane] = box;
  for (var up = 1u; up <= height; up++) {
    workgroupBarrier();
    let node = ((root << height) + lane) >> up;
    if (lane < 1u << height && (lane & ((1u << up) - 1u)) == 0u && isRealNode(tree, node)) {
      box = unite(box, laneBoxes[lane + (1u << (up - 1u))]);
      laneBoxes[lane] = box;
      treeNodes_set(nodeRow(tree, node), box);
    }
  }
  workgroupBarrier();
}

fn loadPoint(tree: PointTree, row: u32) -> SortedPoint {
  // The bound keeps a refit of a tree that was never built inside its cloud.
  var index = min(treePoints_index(row) & ~NON_FINITE, tree.size - 1u);
  if (sorting_present()) { index = sorting_row(row) - tree.offset; }
  return toSortedPoint(points_load(tree.offset + index), index);
}

fn placePoint(cloud: u32, row: u32, point: SortedPoint) {
  treePoints_set(row, point);
  sortedIndices_set(row, point.index & ~NON_FINITE);
  if (point.index >= NON_FINITE) { countNonFinite(cloud); }
}

/** A non-finite point lies at FLOAT_MAX, so its box is empty. */
fn boxOf(point: SortedPoint) -> PointBox {
  let finite = point.index < NON_FINITE;
  return PointBox(point.position, select(vec3f(-FLOAT_MAX), point.position, finite));
}

/** Fits a node of the first cloud's crown to its points, so that it need not wait for the tiles. */
fn fitDirectly(node: u32) {
  let tree = pointTree(0u);
  let isInCrown = floorLog2(node) + TILE_HEIGHT < tree.depth && treeTotals_clouds(0u) > 0u;
  let rows = tree.offset + select(vec2u(), nodePlaces(tree, node), isInCrown);
  var box = emptyPointBox();
  for (var row = rows.x + lane; row < rows.y; row += LEAF_POINTS * LANES) {
    ${unroll(
      LEAF_POINTS,
      i => `box = unite(box, boxOf(loadPoint(tree, min(row + ${i}u * LANES, rows.y - 1u))));`
    )}
  }
  for (var half = LANES / 2u; half > 0u; half /= 2u) {
    if (lane / half == 1u) { laneBoxes[lane] = box; }
    workgroupBarrier();
    if (lane < half) { box = unite(box, laneBoxes[lane + half]); }
  }
  if (lane == 0u && rows.x < rows.y) { treeNodes_set(nodeRow(tree, node), box); }
}

/** The first workgroups take a node of the crown each. */
fn fitTiles(group: u32) {
  let others = params.crownNodes;
  if (group < others) {
    fitDirectly(group + 1u);
    return;
  }
  let tiles = uniformU32(treeTotals_tiles(0u));
  for (var tile = group - others; tile < tiles; tile += groupCount() - others) {
    let cloud = findTileCloud(tile);
    let tree = pointTree(cloud);
    let height = uniformU32(min(tree.depth, TILE_HEIGHT));
    let root = (1u << (tree.depth - height)) + tile - treeClouds_tileOffset(cloud);
    let rows = tree.offset + nodePlaces(tree, root);
    // Every load comes before the first store, so that a lane waits once.
    ${unroll(
      LEAF_POINTS,
      i => `let row${i} = rows.x + ${i}u * LANES + lane;
    let point${i} = loadPoint(tree, min(row${i}, rows.y - 1u));`
    )}
    ${unroll(LEAF_POINTS, i => `if (row${i} < rows.y) { placePoint(cloud, row${i}, point${i}); }`)}
    groupSync();
    let first = rows.x + lane * LEAF_POINTS;
    var box = emptyPointBox();
    if (first < rows.y) {
      ${unroll(
        LEAF_POINTS,
        i => `box = unite(box, boxOf(treePoints_get(min(first + ${i}u, rows.y - 1u))));`
      )}
      treeNodes_set(nodeRow(tree, (root << height) + lane), box);
    }
    fitAbove(tree, root, height, box);
  }
}

fn fitCrowns(group: u32) {
  let items = uniformU32(treeTotals_clouds(0u));
  for (var cloud = group; cloud < items; cloud += groupCount()) {
    let tree = pointTree(cloud);
    var level = uniformU32(tree.depth - min(tree.depth, TILE_HEIGHT));
    while (level > 0u) {
      let height = min(level, TILE_HEIGHT);
      level -= height;
      for (var root = 1u << level; root < 2u << level; root++) {
        var box = emptyPointBox();
        if (lane < 1u << height) { box = pointNodeBox(tree, (root << height) + lane); }
        fitAbove(tree, root, height, box);
      }
      groupSync();
    }
  }
}
`;
