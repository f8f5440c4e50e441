import {WALK_SOURCE} from '../../../primitives/src/segmented-bvh/walk.wgsl.js';
import {defineCloudSearch, POINTS_SOURCE} from '../clouds/common.wgsl.js';
import {PointBox, PointCloud, PointTotals, SortedPoint} from '../clouds/layout.js';
import {MORTON_SOURCE} from '../clouds/morton.wgsl.js';

/** The views that `POINT_TREE_SOURCE` needs. They share one buffer, and so one binding. */
export const POINT_TREE_VIEWS = {
  treeTotals: PointTotals,
  treeClouds: PointCloud,
  treePoints: SortedPoint,
  treeNodes: PointBox
} as const;

/**
 * Reads a tree. The root is node 1, the children of node n are 2n and 2n + 1, and the leaves start
 * at node 2^depth. Nodes with no leaf under them take no row (Chitalu, Dubach and Komura, 2020).
 */
export const POINT_TREE_SOURCE = /* wgsl */ `
${POINTS_SOURCE}
${MORTON_SOURCE}
${WALK_SOURCE}
${defineCloudSearch('findTreeCloud', 'treeClouds_offset', 'treeTotals')}

struct PointTree { offset: u32, size: u32, nodeOffset: u32, leaves: u32, depth: u32 }

fn pointTree(cloud: u32) -> PointTree {
  let size = treeClouds_size(cloud);
  let leaves = divideUp(size, LEAF_POINTS);
  return PointTree(treeClouds_offset(cloud), size, treeClouds_nodeOffset(cloud), leaves,
    ceilLog2(leaves));
}

fn emptyPointBox() -> PointBox { return PointBox(vec3f(FLOAT_MAX), vec3f(-FLOAT_MAX)); }

fn holdsPoints(box: PointBox) -> bool { return box.low.x <= box.high.x; }

fn boxGapSquared(point: vec3f, box: PointBox) -> f32 {
  return distanceSquared(min(max(point, box.low), box.high), point);
}

fn nodeHeight(tree: PointTree, node: u32) -> u32 { return tree.depth - floorLog2(node); }

/** The places [x, y) in Morton order of the points under a node. */
fn nodePlaces(tree: PointTree, node: u32) -> vec2u {
  let leaves = (vec2u(node, node + 1u) << vec2u(nodeHeight(tree, node))) - (1u << tree.depth);
  return min(leaves * LEAF_POINTS, vec2u(tree.size));
}

fn isRealNode(tree: PointTree, node: u32) -> bool { return nodePlaces(tree, node).x < tree.size; }

fn nodeRow(tree: PointTree, node: u32) -> u32 {
  let missingAbove = ((1u << tree.depth) - tree.leaves) >> (nodeHeight(tree, node) + 1u);
  return tree.nodeOffset + node - 1u - (2u * missingAbove - countOneBits(missingAbove));
}

fn pointNodeBox(tree: PointTree, node: u32) -> PointBox {
  if (!isRealNode(tree, node)) { return emptyPointBox(); }
  return treeNodes_get(nodeRow(tree, node));
}

/** The last place that does not follow a position in Morton order, or 0. */
fn findPlace(tree: PointTree, position: vec3f) -> u32 {
  let wanted = toSortedPoint(position, NON_FINITE - 1u);
  var place = 0u;
  for (var size = tree.size; size > 1u; size -= size / 2u) {
    if (precedes(treePoints_get(tree.offset + place + size / 2u), wanted)) { place += size / 2u; }
  }
  return place;
}

/** Covers the whole tree, but climbs from one point's leaf and so meets its neighbours first. */
fn walkFromPlace(tree: PointTree, place: u32) -> Walk {
  return Walk((1u << tree.depth) + place / LEAF_POINTS, (2u << tree.depth) - 1u);
}
`;

/**
 * Defines `fn name(tree: PointTree, start: Walk, state: ptr<function, State>)`, one lane's
 * branch-and-bound search, from two functions of the program:
 * - `score(state, box: PointBox) -> f32`: FLOAT_MAX or more skips the box; of two siblings the
 *   lower goes first. It never sees an empty box, and a box that waited is scored again.
 * - `visit(state, rows: vec2u)`: the rows of `treePoints` in each leaf that is reached.
 */
export function definePointSearch(
  name: string,
  {state, score, visit}: {state: string; score: string; visit: string}
): string {
  return /* wgsl */ `
fn ${name}Score(box: PointBox, isReal: bool, state: ptr<function, ${state}>) -> f32 {
  if (!(isReal & holdsPoints(box))) { return FLOAT_MAX; }
  return ${score}(state, box);
}

fn ${name}(tree: PointTree, start: Walk, state: ptr<function, ${state}>) {
  var walk = start;
  while (walk.trail != 0u) {
    // Lanes meet again before a leaf, so that they test points together.
    while (walk.trail != 0u &&
        ${name}Score(pointNodeBox(tree, walk.node), true, state) >= FLOAT_MAX) {
      walk = backtrack(walk);
    }
    var reached = walk.trail != 0u;
    while (reached && walk.node < 1u << tree.depth) {
      // Siblings are adjacent rows, and only the right one can be missing.
      let row = nodeRow(tree, 2u * walk.node);
      let isPair = isRealNode(tree, 2u * walk.node + 1u);
      let boxes = array(treeNodes_get(row), treeNodes_get(row + u32(isPair)));
      let left = ${name}Score(boxes[0], true, state);
      let right = ${name}Score(boxes[1], isPair, state);
      let reaches = vec2f(left, right) < vec2f(FLOAT_MAX);
      reached = any(reaches);
      if (reached) { walk = descend(walk, reaches, right < left); }
    }
    if (reached) { ${visit}(state, tree.offset + nodePlaces(tree, walk.node)); }
    if (walk.trail != 0u) { walk = backtrack(walk); }
  }
}`;
}
