import {definePointSearch} from '../point-bvh/tree.wgsl.js';

/**
 * In order of x, then y, every triangle has one middle corner, and every point is the middle corner
 * of at most two: the one above it and the one below. So two searches a point find each triangle
 * once, with no open edges to keep and no duplicates to remove.
 *
 * The triangle above is the lowest vertex of a linear program, solved by the dual simplex method.
 * It keeps a left and a right corner, and a point inside their circle replaces the corner on its
 * own side. Each replacement lowers the circle's centre, so no pair comes back. While the three
 * corners make no triangle above the point, a point beyond the edge to a corner replaces it; if
 * none is left, those are edges of the hull. The search below is the same one, turned half a
 * circle.
 */
export const SEARCH_SOURCE = /* wgsl */ `
/** Height of the subtree around a point that is searched before the rest. */
const NEARBY_HEIGHT = 1u;

struct Search {
  middle: vec2f,
  left: vec2f,
  right: vec2f,
  /** Indices of left and right, or NONE. */
  corners: vec2u,
  below: bool,
  isTriangle: bool,
  circle: Circle,
  flags: u32,
  /** The last point tried. Its copies cannot replace a corner. */
  tried: vec2f,
  /** The row of the last point that replaced a corner in this pass, or NONE. */
  changed: u32,
  steps: u32
}

fn turned(point: vec2f, below: bool) -> vec2f {
  return bitcast<vec2f>(bitcast<vec2u>(point) ^ vec2u(u32(below) << 31u));
}

/** Whether a box may reach the edge from start to end, or the open half-plane above it. */
fn mayPassEdge(start: vec2f, end: vec2f, low: vec2f, high: vec2f, flags: u32) -> bool {
  let isBeside = all(low <= max(start, end)) && all(high >= min(start, end));
  if ((flags & HAS_AREA) == 0u) { return isBeside; }
  let edge = end - start;
  let nearer = select(start, end, gapTo(end, low, high) < gapTo(start, low, high));
  let corner = vec2f(select(high.x, low.x, isBefore(start.yx, end.yx)), high.y) - nearer;
  // Signs settle the boxes that lie along a level or upright edge, as a lattice's do.
  let signs = sign(edge) * sign(corner.yx);
  if (!isBeside && (flags & HAS_TINY) == 0u && signs.x <= 0.0 && signs.y >= 0.0) { return false; }
  let height = boundCross(rescale(edge), rescale(corner));
  return height.x >= -height.y;
}

fn mayPassHull(search: ptr<function, Search>, low: vec2f, high: vec2f) -> bool {
  let middle = search.middle;
  // Float comparisons will do, as a box is padded wherever they might be flushed.
  let reachesLeft = low.x < middle.x || (low.x == middle.x && low.y < middle.y);
  let reachesRight = high.x > middle.x || (high.x == middle.x && high.y > middle.y);
  return
    (reachesLeft && (search.corners.x == NONE ||
      mayPassEdge(search.left, middle, low, high, search.flags))) ||
    (reachesRight && (search.corners.y == NONE ||
      mayPassEdge(middle, search.right, low, high, search.flags)));
}

fn roughLog2(value: f32) -> f32 { return f32(bitcast<i32>(abs(value))) * 0x1p-23f; }

/** Prefers the box that may lower the circle most: its depth in it, over its squared distance. */
fn scoreBox(search: ptr<function, Search>, box: PointBox) -> f32 {
  search.steps++;
  let padding = select(0.0, TINY, (search.flags & HAS_TINY) != 0u);
  let low = select(box.low.xy, -box.high.xy, search.below) - padding;
  let high = select(box.high.xy, -box.low.xy, search.below) + padding;
  let onlyCopies = all(low == high) && all(low == search.tried);
  if (onlyCopies || search.steps > params.searchLimit) { return FLOAT_MAX; }
  let gaps = max(max(low - search.middle, search.middle - high), vec2f());
  let gap = roughLog2(max(gaps.x, gaps.y) + 0.5 * min(gaps.x, gaps.y));
  if (!search.isTriangle) { return select(FLOAT_MAX, gap, mayPassHull(search, low, high)); }
  let bounds = boundCircle(search.circle, search.left, search.middle, search.right, low, high);
  return select(2.0 * gap - roughLog2(bounds.x) - bounds.z, FLOAT_MAX, bounds.x > 0.0);
}

fn replacesCorner(search: ptr<function, Search>, point: vec2f, onLeft: bool) -> bool {
  var usesLeft = onLeft;
  if (search.isTriangle) {
    let bounds = boundCircle(search.circle, search.left, search.middle, search.right, point, point);
    if (bounds.x > 0.0 || bounds.y < 0.0) { return bounds.y < 0.0; }
    let inside = exactInCircle(search.left, search.middle, search.right, point);
    if (inside != 0.0) { return inside > 0.0; }
    // Of four points on a circle, the last in order (before turning) counts as just outside the
    // others' circle. If that is a corner, the circle swells on its side of the opposite edge.
    usesLeft = !search.below;
    if (select(isBefore(search.right, point), isBefore(point, search.left), search.below)) {
      return false;
    }
  } else if (select(search.corners.y, search.corners.x, onLeft) == NONE) {
    return true;
  }
  let corner = select(search.right, search.left, usesLeft);
  var side = 0.0;
  if ((search.flags & HAS_AREA) != 0u) { side = orientation(search.middle, corner, point); }
  return select(side > 0.0, side < 0.0, usesLeft) ||
    (side == 0.0 && isBefore(corner, point) == onLeft);
}

fn tryPoint(search: ptr<function, Search>, candidate: SortedPoint, row: u32) {
  search.steps++;
  let point = turned(candidate.position.xy, search.below);
  let isCopy = coincide(point, search.tried);
  search.tried = point;
  if (isCopy || coincide(point, search.middle) || coincide(point, search.left) ||
    coincide(point, search.right)) { return; }
  let onLeft = isBefore(point, search.middle);
  if (!replacesCorner(search, point, onLeft)) { return; }

  search.changed = row;
  search.left = select(search.left, point, onLeft);
  search.right = select(point, search.right, onLeft);
  search.corners = select(search.corners, vec2u(candidate.index), vec2(onLeft, !onLeft));
  if (!search.isTriangle && all(search.corners != vec2u(NONE)) && (search.flags & HAS_AREA) != 0u) {
    search.isTriangle = orientation(search.middle, search.right, search.left) > 0.0;
  }
  if (search.isTriangle) {
    search.circle = circleThrough(search.left, search.middle, search.right);
  }
}

fn tryLeaf(search: ptr<function, Search>, rows: vec2u) {
  for (var row = rows.x; row < rows.y; row++) {
    let point = treePoints_get(row);
    if (point.index < NON_FINITE) { tryPoint(search, point, row); }
  }
}

${definePointSearch('searchTree', {state: 'Search', score: 'scoreBox', visit: 'tryLeaf'})}

/** Searches until the whole tree has been seen since the last replacement. */
fn findCorners(tree: PointTree, place: u32, search: ptr<function, Search>) {
  var height = min(NEARBY_HEIGHT, tree.depth);
  var seenAbove = false;
  while (search.steps <= params.searchLimit) {
    search.changed = NONE;
    var walk = walkFromPlace(tree, place);
    walk.trail >>= tree.depth - height;
    searchTree(tree, walk, search);
    if (search.changed != NONE) {
      // A walk climbs, so it saw all that is above the last replacement after making it.
      seenAbove = height == tree.depth;
      height = ceilLog2((((search.changed - tree.offset) ^ place) / LEAF_POINTS) + 1u);
    } else if (seenAbove || height == tree.depth) {
      return;
    } else {
      height = tree.depth;
    }
  }
}

/** Links a hull point to the one before it. The first point in order links to itself. */
fn joinHull(cloud: u32, offset: u32, index: u32, before: u32) {
  hullPoints_set(offset + surveys_hullPointCount_add(cloud, 1u), index);
  hullLinks_set(2u * (offset + index), select(vec2u(before, 1u), vec2u(index, 0u), before == NONE));
}

/** The left and right corners of one side's triangle, or NONE. */
fn searchSide(row: u32, below: bool) -> vec2u {
  let cloud = findTreeCloud(row);
  let tree = pointTree(cloud);
  let place = row - tree.offset;
  let index = treePoints_index(row);
  var search = Search();
  search.flags = surveys_flags(cloud);
  if ((search.flags & REFUSED) != 0u) { return vec2u(NONE); }

  search.below = below;
  search.middle = turned(placedAt(tree, place), below);
  search.left = search.middle;
  search.right = search.middle;
  search.tried = search.middle;
  search.corners = vec2u(NONE);
  let guessed = sides_get(2u * row + u32(below));
  for (var corner = 0u; corner < 2u; corner++) {
    let known = guessed[corner];
    if (known != NONE) { tryPoint(&search, treePoints_get(known), known); }
  }
  findCorners(tree, place, &search);
  if (search.steps > params.searchLimit) {
    raiseFlags(cloud, DELAUNAY_UNFINISHED);
    return vec2u(NONE);
  }

  var corners = search.corners;
  if (corners.x != NONE) { corners.x = representatives_get(tree.offset + corners.x); }
  if (corners.y != NONE) { corners.y = representatives_get(tree.offset + corners.y); }
  if (search.isTriangle) { return corners; }
  // Both sides find the hull's two ends.
  if (!below || all(corners != vec2u(NONE))) { joinHull(cloud, tree.offset, index, corners.x); }
  return vec2u(NONE);
}

/** Long searches diverge, so while there are lanes to spare each has idle ones beside it. */
fn searchSides(group: u32) {
  let count = openCount_get(0u);
  let spacing = 1u << firstLeadingBit(clamp(gridStride() / max(count, 1u), 1u, 32u));
  if (lane % spacing != 0u) { return; }
  for (var entry = gridStart(group) / spacing; entry < count; entry += gridStride() / spacing) {
    let side = openSides_get(entry);
    sides_set(side, searchSide(side / 2u, side % 2u == 1u));
  }
}
`;
