/** The start of a hull: the grid, the extreme points that prefilter the rest, and a simplex. */
export const HULL_SEED = /* wgsl */ `
const EXTREME_AXES = 13u;
var<workgroup> extremeReach: array<atomic<i32>, 2u * EXTREME_AXES>;
var<workgroup> extremePoints: array<atomic<u32>, 2u * EXTREME_AXES>;

/** The exponent bits of the largest coordinate: 255 if one is not finite. */
fn findExponent(range: vec2u) -> u32 {
  var largest = vec3u();
  for (var i = lane; i < range.y; i += LANES) {
    largest = max(largest, bitcast<vec3u>(positions_get(range.x + i)) & vec3u(0x7fffffffu));
  }
  return groupMax(max(largest.x, max(largest.y, largest.z))) >> 23u;
}

/** Lists in picks the farthest point in each of the 26 cube directions. */
fn pickExtremes() {
  if (lane < 2u * EXTREME_AXES) {
    atomicStore(&extremeReach[lane], -0x7fffffff);
    atomicStore(&extremePoints[lane], NONE);
  }
  workgroupBarrier();
  var reach: array<vec2i, EXTREME_AXES>;
  var best: array<vec2u, EXTREME_AXES>;
  for (var k = 0u; k < EXTREME_AXES; k++) { reach[k] = vec2i(-0x7fffffff); }
  for (var i = lane; i < cloudSize; i += LANES) {
    let point = vec3i(round(gridPoint(i)));
    for (var k = 0u; k < EXTREME_AXES; k++) {
      let along = dot(vec3i(vec3u(k, k / 3u, k / 9u) % 3u) - 1, point) * vec2i(1, -1);
      best[k] = select(best[k], vec2u(i), along > reach[k]);
      reach[k] = max(reach[k], along);
    }
  }
  for (var k = 0u; k < rolled(2u * EXTREME_AXES); k++) {
    atomicMax(&extremeReach[k], reach[k / 2u][k % 2u]);
  }
  workgroupBarrier();
  for (var k = 0u; k < rolled(2u * EXTREME_AXES); k++) {
    if (reach[k / 2u][k % 2u] == atomicLoad(&extremeReach[k])) {
      atomicMin(&extremePoints[k], best[k / 2u][k % 2u]);
    }
  }
  workgroupBarrier();
  if (lane < 2u * EXTREME_AXES) { picks_set(pointBase + lane, atomicLoad(&extremePoints[lane])); }
  groupSync();
}

/** The points in play: the first \`picked\` rows of picks, or with none picked the whole cloud. */
fn sourceSize(picked: u32) -> u32 { return select(picked, cloudSize, picked == 0u); }
fn sourcePoint(picked: u32, index: u32) -> u32 {
  if (picked == 0u) { return index; }
  return picks_get(pointBase + index);
}

var<private> simplex: vec4u;
/** The plane of its first three points, and whether the fourth is above that. */
var<private> basePlane: vec4f;
var<private> isTopAbove: bool;
/** The distance between its first two points. */
var<private> diameter: f32;

/**
 * Chooses up to four independent points, each farthest from those before, and returns how many.
 * The first search only leaves the interior, so its start is replaced.
 */
fn findSimplex(picked: u32) -> u32 {
  simplex = vec4u(sourcePoint(picked, 0u));
  for (var search = 0u; search < rolled(4u); search++) {
    let a = gridPoint(simplex.x);
    let b = gridPoint(simplex.y);
    diameter = distance(a, b);
    if (search == 3u) { basePlane = planeThrough(a, b, gridPoint(simplex.z)); }
    var farthest = 0.0;
    var best = NONE;
    for (var i = lane; i < sourceSize(picked); i += LANES) {
      let point = sourcePoint(picked, i);
      let position = gridPoint(point);
      var score = distance(position, a);
      if (search == 2u) { score = length(roundNormal(exactNormal(a, b, position))); }
      if (search == 3u) {
        score = sureHeight(roughHeight(basePlane, position), simplex.xyz, position);
      }
      if (abs(score) > farthest) { farthest = abs(score); best = 2u * point + u32(score > 0.0); }
    }
    let winner = groupArgMax(farthest, best);
    if (winner == NONE) { return max(1u, search); }
    simplex[search] = winner / 2u;
    isTopAbove = winner % 2u == 1u;
  }
  return 4u;
}

fn raiseVirtualApex() {
  let a = gridPoint(simplex.x);
  let size = abs(basePlane.xyz);
  let axis = select(select(2u, 1u, size.y > size.z), 0u, size.x > max(size.y, size.z));
  virtualApex = a;
  virtualApex[axis] += select(4194304.0, -4194304.0, a[axis] > 0.0);
  isTopAbove = (basePlane[axis] > 0.0) != (a[axis] > 0.0);
  simplex.w = cloudSize;
}

/** Falls back on the whole cloud if the picks are flat. A line or a point needs no build. */
fn chooseSimplex(built: ptr<function, Built>) {
  var spanned = 0u;
  let tries = uniformU32((*built).passes);
  for (var turn = 0u; turn < tries && spanned < 4u; turn++) {
    if (turn > 0u) {
      (*built).picked = 0u;
      (*built).passes = 1u;
    }
    spanned = findSimplex((*built).picked);
  }
  if (spanned == 3u) {
    raiseVirtualApex();
    (*built).virtualApex = virtualApex;
    (*built).status = HULL_COPLANAR;
    // Near the pyramid is not near the polygon.
    (*built).tolerance = 0.0;
  } else if (spanned - 1u < 2u) {
    if (lane < spanned) { picks_set(pointBase + lane, simplex[lane]); }
    (*built).size = vec2u(spanned, 0u);
    (*built).status = select(HULL_COLLINEAR, HULL_COINCIDENT, spanned == 1u);
    (*built).passes = 0u;
  }
  (*built).simplex = select(simplex, simplex.xzyw, isTopAbove);
}
`;
