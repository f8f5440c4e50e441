import {definePacketSearch} from '../point-bvh/packet.wgsl.js';

/**
 * The linear program of search.wgsl.ts in plain floats, which settles nearly every side. Its pivots
 * need not be right: a triangle is accepted only after a whole pass has shown, with error bounds,
 * that its circle is empty. The other sides are listed for the exact search.
 *
 * Points are taken from the middle corner, in units of about the local spacing, and lifted to
 * (x, y, x² + y²). The circle is the plane through the lifted corners.
 */
export const NEARBY_SOURCE = /* wgsl */ `
const NEARBY_PASSES = 10u;
/** Leaves that a side may ask for, so that it does not hold up its packet. */
const NEARBY_LEAVES = 64u;
/** Offsets are clamped to this, far beyond any accepted circle, so that nothing overflows. */
const FARTHEST_OFFSET = 0x1p20f;
const LARGEST_RADIUS = 0x1p16f;
/** More than flushing to zero can change a determinant of such offsets. */
const FLUSHED = 0x1p-60f;

struct Guess {
  row: u32,
  middle: vec2f,
  /** A power of two, negative for the side below. */
  scale: f32,
  limit: f32,
  left: vec3f,
  right: vec3f,
  /** Rows of left and right, or NONE for the stand-ins that a guess starts with. */
  corners: vec2u,
  /** Its product with a lifted point is negative inside the circle. */
  plane: vec3f,
  /** Bounds the error of that product, per unit of |x| + |y| and of x² + y². */
  error: vec2f,
  /** A disc that holds the true circle. */
  center: vec2f,
  radius: f32,
  /** The square of how far from the middle this pass looks. Negative once the side has stopped. */
  horizon: f32,
  leaves: u32,
  flags: u32
}

/** What a pass met: a new corner, a box beyond the horizon, a point that floats cannot place. */
const PIVOTED = 1u;
const CUT_SHORT = 2u;
const UNSURE = 4u;

fn offsetOf(guess: ptr<function, Guess>, point: vec2f) -> vec2f {
  return clamp(point - guess.middle, vec2f(-guess.limit), vec2f(guess.limit)) * guess.scale;
}

fn fitPlane(guess: ptr<function, Guess>) {
  let left = guess.left;
  let right = guess.right;
  guess.plane = cross(right, left);
  guess.error = FLUSHED + ROUNDING * vec2f(
    (abs(left.x) + abs(left.y)) * right.z + (abs(right.x) + abs(right.y)) * left.z,
    abs(left.x * right.y) + abs(left.y * right.x));
}

fn fitDisc(guess: ptr<function, Guess>) {
  let inverse = 1.0 / max(guess.plane.z, FLUSHED);
  guess.center = clamp(-0.5 * inverse * guess.plane.xy, vec2f(-0x1p30f), vec2f(0x1p30f));
  let radius = length(guess.center);
  let drift = min((guess.error.x + 2.0 * radius * guess.error.y) * inverse, 0x1p30f);
  guess.radius = select(0x1p32f, radius * (1.0 + ROUNDING) + 2.0 * drift + 0x1p-40f,
    guess.plane.z > 2.0 * guess.error.y);
}

fn scoreNearby(guess: ptr<function, Guess>, box: PointBox) -> f32 {
  let ends = array(offsetOf(guess, box.low.xy), offsetOf(guess, box.high.xy));
  let low = min(ends[0], ends[1]);
  let high = max(ends[0], ends[1]);
  let gap = max(max(low, -high), vec2f());
  let toCenter = max(max(low - guess.center, guess.center - high), vec2f());
  let touches = holdsPoints(box) & (dot(toCenter, toCenter) <= guess.radius * guess.radius);
  let inSight = dot(gap, gap) <= guess.horizon;
  guess.flags |= select(0u, CUT_SHORT, touches & !inSight);
  return select(FLOAT_MAX, dot(gap, gap), touches & inSight);
}

/**
 * Decides the ties that need no arithmetic: a copy of a corner, and the fourth corner of an upright
 * rectangle, as in a grid. The rule for cocircular points then takes the higher left corner.
 */
fn winsTie(guess: ptr<function, Guess>, point: vec2f) -> bool {
  let middle = guess.middle;
  if (all(point == middle) || any(guess.corners == vec2u(NONE))) { return false; }
  let left = treePoints_position(guess.corners.x).xy;
  let right = treePoints_position(guess.corners.y).xy;
  if (all(point == left) || all(point == right)) { return false; }
  if (right.x == middle.x && point.x == left.x) {
    if (left.y == middle.y && point.y == right.y) { return true; }
    if (left.y == right.y && point.y == middle.y) { return false; }
  }
  guess.flags |= UNSURE;
  return false;
}

fn visitNearby(guess: ptr<function, Guess>, wanted: bool, rows: vec2u) {
  for (var row = rows.x; row < rows.y; row++) {
    let point = treePoints_position(row).xy;
    let offset = offsetOf(guess, point);
    let lifted = vec3f(offset, dot(offset, offset));
    let height = dot(guess.plane, lifted);
    let slack = dot(guess.error, vec2f(abs(offset.x) + abs(offset.y), lifted.z)) + FLUSHED;
    if (!wanted | (height > slack) | (row == guess.row) | any(guess.corners == vec2u(row))) {
      continue;
    }
    if (height < -slack || winsTie(guess, point)) {
      let before = select(point.x < guess.middle.x, point.y < guess.middle.y,
        point.x == guess.middle.x);
      let onLeft = before == (guess.scale > 0.0);
      guess.left = select(guess.left, lifted, onLeft);
      guess.right = select(lifted, guess.right, onLeft);
      guess.corners = select(guess.corners, vec2u(row), vec2(onLeft, !onLeft));
      guess.flags |= PIVOTED;
      fitPlane(guess);
    }
  }
  fitDisc(guess);
  guess.leaves += u32(wanted);
  if (guess.leaves > NEARBY_LEAVES) { guess.horizon = -1.0; }
}

${definePacketSearch('searchNearby', {state: 'Guess', score: 'scoreNearby', visit: 'visitNearby'})}

/** The smallest width among a place's leaf and the two beside it, which may straddle a gap. */
fn localWidth(tree: PointTree, place: u32) -> f32 {
  var width = 0x1p99f;
  for (var step = 0u; step < 3u; step++) {
    let leaf = min(max(place / LEAF_POINTS + step, 1u), tree.leaves) - 1u;
    let box = pointNodeBox(tree, (1u << tree.depth) + leaf);
    if (holdsPoints(box) && any(box.low != box.high)) {
      width = min(width, largestOf(box.high - box.low));
    }
  }
  return max(width, 0x1p-99f);
}

fn startGuess(tree: PointTree, row: u32, below: bool) -> Guess {
  let width = rescale(vec2f(localWidth(tree, row - tree.offset)));
  var guess = Guess();
  guess.row = row;
  guess.middle = treePoints_position(row).xy;
  guess.scale = select(1.0, -1.0, below) * powerOfTwo(-width.exponent);
  guess.limit = FARTHEST_OFFSET * powerOfTwo(width.exponent);
  guess.left = vec3f(-1.0, 1.0, 0x1p12f);
  guess.right = vec3f(1.0, 1.0, 0x1p12f);
  guess.corners = vec2u(NONE);
  guess.horizon = 0.5 * width.unit.x * width.unit.x;
  fitPlane(&guess);
  fitDisc(&guess);
  return guess;
}

/** Whether the guess ends as the side's triangle. */
fn settleGuess(tree: PointTree, guess: ptr<function, Guess>) -> bool {
  for (var round = 0u; round < NEARBY_PASSES; round++) {
    guess.flags = 0u;
    searchNearby(tree, guess.row - tree.offset, guess);
    if (guess.horizon < 0.0) { return false; }
    if ((guess.flags & (PIVOTED | CUT_SHORT)) == 0u) {
      return guess.flags == 0u && guess.radius < LARGEST_RADIUS &&
        all(guess.corners != vec2u(NONE));
    }
    guess.horizon *= 9.0;
  }
  return false;
}

fn guessSides(group: u32) {
  for (var side = gridStart(group); side < 2u * liveRows(); side += gridStride()) {
    let row = side / 2u;
    let below = side % 2u == 1u;
    let cloud = findTreeCloud(row);
    let tree = pointTree(cloud);
    let flags = surveys_flags(cloud);
    var corners = vec2u(NONE);
    if (row - tree.offset < finiteCount(cloud) && (flags & REFUSED) == 0u &&
        (!below || (flags & HAS_AREA) != 0u) && indexAt(tree, row) == treePoints_index(row)) {
      var guess = startGuess(tree, row, below);
      if ((flags & (HAS_AREA | HAS_TINY)) == HAS_AREA && settleGuess(tree, &guess)) {
        corners = vec2u(indexAt(tree, guess.corners.x), indexAt(tree, guess.corners.y));
      } else {
        // The exact search starts from these rows.
        corners = guess.corners;
        openSides_set(openCount_add(0u, 1u), side);
      }
    }
    sides_set(side, corners);
  }
}
`;
