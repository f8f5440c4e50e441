/** Corrects the signed integrals along a grid of rays, where space is not counted exactly once. */
export const MASS_OVERLAP = /* wgsl */ `
const RAYS_PER_SIDE = RAY_TILE_SIDE * RAY_TILES_PER_SIDE;
const TILES = RAY_TILES_PER_SIDE * RAY_TILES_PER_SIDE;
const RAYS_PER_LANE = max(1u, RAY_TILE_SIDE * RAY_TILE_SIDE / LANES);
const GRID = 8388608.0;
// Rays run along the cross product of these, which is oblique to the usual faces of a model.
const ACROSS = vec3i(29, -11, -4);
const UPWARD = vec3i(7, 26, -23);
// Faces that touch may be found this far out of order.
const DEPTH_ERROR = 2e-6;
// A software driver's lanes have many rays each, and it compiles a store to clear each crossing.
const KEPT_CROSSINGS = select(24u, 8u, IS_SOFTWARE);
const BATCH = 32u;

/** How far along z a ray has been followed, and the winding number there. */
struct Ray { depth: f32, winding: i32, kept: u32 }
struct Crossing { depth: f32, turn: i32 }
struct Shadow { corners: array<vec2i, 3>, depths: array<f32, 3>, first: vec2i, last: vec2i }

var<private> rays: array<Ray, RAYS_PER_LANE>;
var<private> crossings: array<array<Crossing, KEPT_CROSSINGS>, RAYS_PER_LANE>;
var<workgroup> shadows: array<Shadow, LANES>;

fn snap(point: vec3f) -> vec3i { return vec3i(round(point * GRID)); }

/** In integers, so that triangles agree on a shared vertex and no ray slips between them. */
fn project(point: vec3f) -> vec2i {
  return vec2i(dot(snap(point), ACROSS), dot(snap(point), UPWARD));
}

fn rayInTile(slot: u32) -> vec2i {
  let index = slot * LANES + lane;
  return vec2i(vec2u(index % RAY_TILE_SIDE, index / RAY_TILE_SIDE));
}

/** A triangle seen from a tile's first ray, with the first and last rays in its bounds. */
fn castShadow(triangle: u32, start: vec2i) -> Shadow {
  let corners = cornersOf(triangle);
  var shadow: Shadow;
  for (var k = 0u; k < 3u; k++) {
    let point = toFrame(corners[k]);
    shadow.corners[k] = project(point) - start;
    shadow.depths[k] = point.z;
  }
  let low = min(shadow.corners[0], min(shadow.corners[1], shadow.corners[2]));
  let high = max(shadow.corners[0], max(shadow.corners[1], shadow.corners[2]));
  let pitch = vec2f(frame.pitch);
  shadow.first = max(vec2i(ceil(vec2f(low) / pitch - 0.001)), vec2i());
  shadow.last = min(vec2i(floor(vec2f(high) / pitch + 0.001)), vec2i(i32(RAY_TILE_SIDE) - 1));
  return shadow;
}

/** Keeps a ray's nearest crossings in order. Equal depths merge, so arrival order is immaterial. */
fn keep(slot: u32, crossing: Crossing) {
  let kept = rays[slot].kept;
  var place = 0u;
  while (place < kept && crossings[slot][place].depth < crossing.depth) { place++; }
  if (place == KEPT_CROSSINGS) { return; }
  if (place < kept && crossings[slot][place].depth == crossing.depth) {
    crossings[slot][place].turn += crossing.turn;
    return;
  }
  let last = min(kept, KEPT_CROSSINGS - 1u);
  for (var i = last; i > place; i--) { crossings[slot][i] = crossings[slot][i - 1u]; }
  crossings[slot][place] = crossing;
  rays[slot].kept = last + 1u;
}

fn meet(slot: u32, listed: u32) {
  let ray = rayInTile(slot);
  if (any(ray < shadows[listed].first) || any(ray > shadows[listed].last)) { return; }
  let at = ray * vec2i(frame.pitch);
  var weights: vec3f;
  var sides = 0;
  for (var k = 0u; k < 3u; k++) {
    let a = shadows[listed].corners[(k + 1u) % 3u] - at;
    let b = shadows[listed].corners[(k + 2u) % 3u] - at;
    weights[k] = wideToFloat(wideCross(a, b));
    // A ray on an edge is moved off it, the same way for every triangle.
    let nudged = select(a.y - b.y, b.x - a.x, a.y == b.y);
    sides += select(i32(sign(weights[k])), sign(nudged), weights[k] == 0.0);
  }
  if (abs(sides) != 3) { return; }
  let depths = shadows[listed].depths;
  let depth = dot(weights, vec3f(depths[0], depths[1], depths[2])) / dot(weights, vec3f(1.0));
  if (depth > rays[slot].depth) { keep(slot, Crossing(depth, -sides / 3)); }
}

/** Follows a ray through its kept crossings. Returns whether more may lie beyond them. */
fn follow(slot: u32, start: vec2i) -> bool {
  let axis = cross(vec3f(ACROSS), vec3f(UPWARD));
  let at = vec2f(start + rayInTile(slot) * vec2i(frame.pitch)) / GRID;
  let foot = (at.x * vec2f(vec2i(UPWARD.y, -UPWARD.x)) + at.y * vec2f(vec2i(-ACROSS.y, ACROSS.x)));
  let section = f32(frame.pitch.x) * f32(frame.pitch.y) / (GRID * GRID * axis.z);
  var ray = rays[slot];
  for (var i = 0u; i < ray.kept; i++) {
    let crossing = crossings[slot][i];
    let missing = select(frame.orientation, 0, ray.winding == 0) - ray.winding;
    let run = crossing.depth - ray.depth;
    if (missing != 0 && run > DEPTH_ERROR) {
      let middle = (vec3f(foot, 0.0) + axis * (ray.depth + 0.5 * run)) / axis.z;
      let span = axis * (run / axis.z);
      addPiece(
        f32(missing) * run * section,
        middle,
        middle * middle + span * span / 12.0,
        mixedProducts(middle) + mixedProducts(span) / 12.0
      );
    }
    ray.depth = crossing.depth;
    ray.winding += crossing.turn;
  }
  rays[slot] = Ray(ray.depth, ray.winding, 0u);
  return ray.kept == KEPT_CROSSINGS;
}

/** Few triangles fall on a tile, so each lane sifts many of them before the lanes meet. */
fn meetBatch(first: u32, size: u32, start: vec2i) {
  var falling = 0u;
  for (var k = 0u; k < BATCH && first + k * LANES < size; k++) {
    let shadow = castShadow(first + k * LANES, start);
    falling |= u32(all(shadow.first <= shadow.last)) << k;
  }
  for (var turn = 0u; turn < BATCH; turn++) {
    var listed: u32;
    // The scan's barriers also keep the last list until every lane is done with it.
    let place = groupScan(u32(falling != 0u), &listed);
    if (listed == 0u) { break; }
    if (falling != 0u) {
      shadows[place] = castShadow(first + firstTrailingBit(falling) * LANES, start);
    }
    falling &= falling - 1u;
    workgroupBarrier();
    for (var i = 0u; i < listed * RAYS_PER_LANE; i++) {
      meet(i % RAYS_PER_LANE, i / RAYS_PER_LANE);
    }
  }
}

fn traceTile(start: vec2i) {
  let size = uniformU32(mesh.w);
  for (var slot = 0u; slot < RAYS_PER_LANE; slot++) { rays[slot] = Ray(-2.0, 0, 0u); }
  for (var sweep = 0u; sweep <= size / KEPT_CROSSINGS; sweep++) {
    for (var first = 0u; first < size; first += BATCH * LANES) {
      meetBatch(first + lane, size, start);
    }
    var more = false;
    for (var slot = 0u; slot < RAYS_PER_LANE; slot++) { more |= follow(slot, start); }
    if (!groupAny(more)) { break; }
  }
}

fn correct(group: u32) {
  let tasks = uniformU32(meshes_count()) * TILES;
  for (var task = group; task < tasks; task += groupCount()) {
    let row = task / TILES;
    mesh = meshes_get(row);
    frame = frames_get(row);
    if (uniformBool(frame.status >= MASS_EMPTY)) { continue; }
    let tile = vec2u(task, task / RAY_TILES_PER_SIDE) % RAY_TILES_PER_SIDE;
    traceTile(bitcast<vec2i>(frame.firstRay + tile * RAY_TILE_SIDE * frame.pitch));
    let sum = collectSums();
    if (any(sum != Wide())) {
      let before = sums_add(sumAt(row, lane), sum.x);
      sums_add(sumAt(row, lane) + 1u, sum.y + u32(before + sum.x < before));
    }
  }
}
`;
