/**
 * Finds corners that a point can see, with one lane per edge: first the edge that a ray leaves the
 * polygon through, then on each hand the corner that hides that edge's end. Lanes compete for a
 * Sight by exact total orders, so the winner does not depend on their timing.
 */
export const RAYS = /* wgsl */ `
const LEFT = 1;
const RIGHT = -1;
const EXIT = 0;
/** Added to a winding for an edge so near the origin that rounding decides which is in front. */
const DOUBT = 0x10000u;
/** An exchange fails when another lane has won one, or now and then for no reason. */
const MOST_EXCHANGES = 65536u;

/** As in Slot, or else the linked loops, where a corner is a node. */
struct Polygon { first: u32, size: u32, failures: u32, linked: bool }
const LINKED_LOOPS = Polygon(0u, 0u, 0u, true);

struct Ray { sight: u32, polygon: Polygon, origin: vec2i, direction: vec2i }

/** Relative to a ray's origin. */
struct Edge { start: vec2i, end: vec2i }

/** The table that lists the polygons' corners in this round. */
var<private> cornerTable: u32;

fn getCornerNode(polygon: Polygon, corner: u32) -> u32 {
  return getWord(cornerTable, 3u *
    polygon.first + select(corner, corner - polygon.size, corner >= polygon.size));
}

/** A polygon that is taken as clockwise is mirrored. Corners may run up to twice its size. */
fn getCorner(polygon: Polygon, corner: u32) -> vec2i {
  if (polygon.linked) { return getPoint(corner); }
  return getPoint(getCornerNode(polygon, corner)) * vec2i(1, 1 - 2 * i32(polygon.failures % 2u));
}

fn getFollowing(polygon: Polygon, corner: u32) -> u32 {
  if (polygon.linked) { return getNext(corner); }
  return select(corner + 1u, 0u, corner + 1u == polygon.size);
}

fn getEdge(ray: Ray, corner: u32) -> Edge {
  return Edge(getCorner(ray.polygon, corner) - ray.origin,
    getCorner(ray.polygon, getFollowing(ray.polygon, corner)) - ray.origin);
}

fn clearSight(sight: u32) { sights_set(sight, Sight(NONE, NONE, 0u, NONE, NONE)); }

/** Splits two values from 0 to 2^58 into 29-bit limbs: both low ones, then both high ones. */
fn getLimbs(a: Wide, b: Wide) -> vec4i {
  let low = vec2u(a.x, b.x);
  return vec4i(vec4u(low & vec2u(0x1fffffffu), (low >> vec2u(29u)) |
    (vec2u(a.y, b.y) << vec2u(3u))));
}

fn dropLimb(a: Wide) -> Wide {
  return Wide((a.x >> 29u) | (a.y << 3u), bitcast<u32>(bitcast<i32>(a.y) >> 29u));
}

/** The sign of a's distance along the ray less b's. Both are exits ahead of it. */
fn compareExits(ray: Ray, a: Edge, b: Edge) -> i32 {
  let areas = getLimbs(wideCross(a.start, a.end), wideCross(b.start, b.end));
  let widths = getLimbs(wideCross(ray.direction, a.end - a.start),
    wideCross(ray.direction, b.end - b.start));
  let low = wideCross(areas.xy, widths.xy);
  let middle = wideAdd(wideAdd(wideCross(areas.xy, widths.zw), wideCross(areas.zw, widths.xy)),
    dropLimb(low));
  let high = wideSign(wideAdd(wideCross(areas.zw, widths.zw), dropLimb(middle)));
  return select(high, i32(((low.x | middle.x) & 0x1fffffffu) != 0u), high == 0);
}

/** The same for their tips on one hand: by angle from the ray, then by distance. */
fn compareBlockers(hand: i32, a: Edge, b: Edge) -> i32 {
  let u = select(a.end, a.start, hand == LEFT);
  let v = select(b.end, b.start, hand == LEFT);
  let turn = hand * wideSign(wideCross(v, u));
  return select(turn, sign(dot(abs(u) - abs(v), vec2i(1))), turn == 0);
}

fn getHolder(ray: Ray, contest: i32) -> u32 {
  if (contest == EXIT) { return sights_exit(ray.sight); }
  if (contest == LEFT) { return sights_left(ray.sight); }
  return sights_right(ray.sight);
}

fn replaceHolder(ray: Ray, contest: i32, holder: u32, corner: u32) -> bool {
  if (contest == EXIT) { return sights_exit_swapIf(ray.sight, holder, corner); }
  if (contest == LEFT) { return sights_left_swapIf(ray.sight, holder, corner); }
  return sights_right_swapIf(ray.sight, holder, corner);
}

fn compete(ray: Ray, contest: i32, corner: u32, edge: Edge) {
  for (var attempt = 0u; attempt < MOST_EXCHANGES; attempt++) {
    let holder = getHolder(ray, contest);
    if (holder != NONE) {
      let rival = getEdge(ray, holder);
      var order = 0;
      if (contest == EXIT) {
        order = compareExits(ray, edge, rival);
      } else {
        order = compareBlockers(contest, edge, rival);
      }
      if (order == 0) {
        // Of edges through one point, the one that turns most towards the origin is in front.
        order = select(-1, 1, contest == LEFT) *
          wideSign(wideCross(edge.end - edge.start, rival.end - rival.start));
      }
      if (order > 0 || (order == 0 && holder < corner)) { return; }
    }
    if (replaceHolder(ray, contest, holder, corner)) { return; }
  }
}

/** A point on the ray counts as on its left. */
fn offerExit(ray: Ray, corner: u32, edge: Edge) {
  let sides = vec2f(orient(ray.direction, edge.start), orient(ray.direction, edge.end));
  let leaves = sides.x < 0.0;
  if (leaves == (sides.y < 0.0) || all(edge.start == vec2i()) || all(edge.end == vec2i())) {
    return;
  }
  let distance = orient(edge.start, edge.end) / (sides.y - sides.x) * measure(ray.direction);
  if (distance > SLACK) {
    sights_winding_add(ray.sight, select(NONE, 1u, leaves));
    if (leaves) { compete(ray, EXIT, corner, edge); }
  } else if (distance >= -SLACK) {
    if (leaves) {
      sights_contact_min(ray.sight, corner);
    } else {
      sights_winding_add(ray.sight, DOUBT);
    }
  }
}

/**
 * Enters an edge that faces the origin if its tip is between the ray, the exit and the exit's end.
 */
fn offerBlocker(ray: Ray, corner: u32, edge: Edge) {
  let exitCorner = sights_exit(ray.sight);
  if (exitCorner == NONE || orient(edge.start, edge.end) <= 0.0) { return; }
  let exit = getEdge(ray, exitCorner);
  let along = exit.end - exit.start;
  for (var turn = 0u; turn < rolled(2u); turn++) {
    let hand = select(RIGHT, LEFT, turn == 1u);
    let tip = select(edge.end, edge.start, hand == LEFT);
    let limit = select(exit.start, exit.end, hand == LEFT);
    let within = f32(hand) * orient(tip, limit);
    if (within < 0.0 || (within == 0.0 && align(tip, limit) < 0.0) || all(tip == limit) ||
        (orient(ray.direction, tip) >= 0.0) != (hand == LEFT)) { continue; }
    // A tip that touches the exit is on the side that its edge comes from.
    let slack = SLACK * measure(along);
    var depth = orient(along, tip - exit.start);
    if (abs(depth) <= slack) {
      depth = orient(along, select(edge.start, edge.end, hand == LEFT) - exit.start);
    }
    if (depth > slack) { compete(ray, hand, corner, edge); }
  }
}

fn getExitEnd(ray: Ray, hand: i32) -> u32 {
  let exit = sights_exit(ray.sight);
  return select(exit, getFollowing(ray.polygon, exit), hand == LEFT);
}

/** The corner seen on one hand of a ray that has an exit. */
fn getSeenCorner(ray: Ray, hand: i32) -> u32 {
  let blocker = getHolder(ray, hand);
  if (blocker == NONE) { return getExitEnd(ray, hand); }
  return select(getFollowing(ray.polygon, blocker), blocker, hand == LEFT);
}
`;
