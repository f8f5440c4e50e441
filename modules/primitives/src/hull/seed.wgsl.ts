/** The start of a hull: the grid, the extreme points that prefilter the rest, and a simplex. */
export const HULL_SEED = /* wgsl */ `
const EXTREME_AXES = 13u;
var<workgroup> extremeReach: array<atomic<i32>, 2u * EXTREME_AXES>;
var<workgroup> extremePoints: array<atomic<u32>, 2u * EXTREME_AXES>;

/** The exponent bits of the largest coordinate: 255 if one is not finite. */
fn findExponent() -> u32 {
  var largest = vec3u();
  for (var i = lane; i < cloudSize; i += LANES) {
    largest = max(largest, bitcast<vec3u>(positions_get(cloudStart + i)) & vec3u(0x7fffffffu));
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

/**
 * Chooses up to four independent points, each farthest from those before, and returns how many.
 * The first search only leaves the interior, so its start is replaced.
 */
fn findSimplex(picked: u32) -> u32 {
  simplex = vec4u(sourcePoint(picked, 0u));
  for (var search = 0u; search < rolled(4u); search++) {
    let a = gridPoint(simplex.x);
    let b = gridPoint(simplex.y);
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

/** Writes faces 0 to 3. */
fn createSimplex() {
  let base = select(simplex.xyz, simplex.xzy, isTopAbove);
  if (lane < 4u) {
    var corners = base;
    var twins = vec3u(0u, 3u, 6u);
    if (lane < 3u) {
      corners = vec3u(base[(lane + 1u) % 3u], base[lane], simplex.w);
      twins = vec3u(9u + lane, 3u * ((lane + 2u) % 3u) + 2u, 3u * ((lane + 1u) % 3u) + 1u);
    }
    cornersPutEach(lane, corners);
    startFace(lane, corners);
    twinsPutEach(lane, twins);
  }
  groupSync();
}
`;
