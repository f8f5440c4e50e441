/** One lane takes each query down the hierarchy, the nearer child first. */
export const SEARCH = /* wgsl */ `
// Planes that are read together, so that their loads overlap.
const BATCH = 4u;

var<private> start: vec3f;
var<private> heading: vec3f;
var<private> inverse: vec3f;
/**
 * The best so far: how far along the ray, or the centre's signed distance. Its hull is a number.
 */
var<private> best: HullHit;
/** The node to try next, numbered from 1 so that its bits spell its path. Zero when done. */
var<private> place: u32;
/** Bit k: the sibling of the ancestor k levels up is still to be tried. */
var<private> trail: u32;

/** A tie goes to the lower number, whatever the order of the leaves. */
fn offer(leaf: QueryLeaf, gap: f32, normal: vec3f, inside: bool) {
  if (gap < best.distance || (gap == best.distance && leaf.number < best.hull)) {
    best = HullHit(select(HIT_HIT, HIT_INSIDE, inside), 0u, leaf.number, gap,
      turn(leaf.rotation, normal));
  }
}

fn startWithin(leaf: QueryLeaf) -> vec3f {
  return turnBack(leaf.rotation, start - leaf.translation) / leaf.scale;
}

fn traceHull(leaf: QueryLeaf) {
  let origin = startWithin(leaf);
  // Scaled like the origin, so that distances stay the world's.
  let direction = turnBack(leaf.rotation, heading) / leaf.scale;
  var entry = 0.0;
  var exit = best.distance;
  var face = NONE;
  let last = leaf.mesh.z + leaf.mesh.w - 1u;
  for (var first = leaf.mesh.z; first <= last; first += BATCH) {
    for (var k = 0u; k < BATCH; k++) {
      let row = min(first + k, last);
      let plane = planes_get(row);
      let height = dot(plane.xyz, origin) - plane.w;
      let approach = -dot(plane.xyz, direction);
      let along = height / select(approach, 1.0, approach == 0.0);
      let enters = approach > 0.0 && along > entry;
      entry = select(entry, along, enters);
      face = select(face, row, enters);
      exit = select(exit, min(exit, along), approach < 0.0);
      exit = select(exit, -1.0, height > 0.0 && approach <= 0.0);
    }
    if (entry > exit) { return; }
  }
  var normal = -direction * leaf.scale;
  if (face != NONE) { normal = planes_get(face).xyz; }
  offer(leaf, entry, normal, face == NONE);
}

fn measureHull(leaf: QueryLeaf) {
  let point = startWithin(leaf);
  let reach = best.distance / leaf.scale;
  var gap = -FLOAT_MAX;
  var normal = vec3f();
  var away = vec4f(FLOAT_MAX);
  let last = leaf.mesh.z + leaf.mesh.w - 1u;
  for (var start = leaf.mesh.z; start <= last; start += 64u) {
    // The nearest point is on a triangle that faces this one. Lanes take theirs at the same time.
    var facing = vec2u();
    for (var first = 0u; first < 64u && start + first <= last; first += BATCH) {
      var bits = 0u;
      for (var k = 0u; k < BATCH; k++) {
        let plane = planes_get(min(start + first + k, last));
        let height = dot(plane.xyz, point) - plane.w;
        // A triangle with no area has no normal.
        let higher = height > gap && any(plane.xyz != vec3f());
        gap = select(gap, height, higher);
        normal = select(normal, plane.xyz, higher);
        bits |= u32(height > 0.0) << k;
      }
      if (gap > reach) { return; }
      facing |= select(vec2u(bits, 0u), vec2u(0u, bits), first >= 32u) << vec2u(first % 32u);
    }
    for (var turn = 0u; turn < 64u; turn++) {
      if (all(facing == vec2u())) { break; }
      let early = facing.x != 0u;
      let bit = select(32u + firstTrailingBit(facing.y), firstTrailingBit(facing.x), early);
      facing &= facing - vec2u(u32(early), u32(!early));
      let rows = leaf.mesh.x + min(triangles_get(min(start + bit, last)), vec3u(leaf.mesh.y - 1u));
      let offset = point -
        closestOnTriangle(point, positions_get(rows.x), positions_get(rows.y),
          positions_get(rows.z));
      if (dot(offset, offset) < away.w) { away = vec4f(offset, dot(offset, offset)); }
    }
  }
  if (gap == -FLOAT_MAX) { return; }
  let inside = gap <= 0.0;
  // Over a face, its plane is more exact than the difference of two points.
  if (!inside && away.w < FLOAT_MAX && sqrt(away.w) > gap + 3e-7 * largestOf(abs(point))) {
    gap = sqrt(away.w);
    normal = away.xyz / gap;
  }
  offer(leaf, gap * leaf.scale, normal, inside);
}

/** The least distance that a hull in a node can have, or FLOAT_MAX if the query misses it. */
fn nodeDistance(index: u32) -> f32 {
  let node = nodes_get(index);
  if (node.low.x > node.high.x) { return FLOAT_MAX; }
  let low = node.low - start;
  let high = node.high - start;
  if (rays_present()) {
    let entry = max(0.0, largestOf(min(low * inverse, high * inverse)));
    return select(FLOAT_MAX, entry, entry <= 1.000001 * least(max(low * inverse, high * inverse)));
  }
  let gaps = max(low, -high);
  return length(max(gaps, vec3f())) + min(0.0, largestOf(gaps));
}

/** Goes to the deepest node that was put off. */
fn backtrack() {
  let levels = firstTrailingBit(trail);
  place = select((place >> levels) ^ 1u, 0u, trail == 0u);
  trail = (trail >> levels) ^ 1u;
}

/** The next leaf that may beat the best, or NONE. */
fn findLeaf() -> u32 {
  for (var i = 0u; i < nodes_length() && place != 0u; i++) {
    if (place >= leaves_length()) {
      let index = place - 1u;
      backtrack();
      if (nodeDistance(index) <= best.distance) { return index + 1u - leaves_length(); }
      continue;
    }
    let gaps = vec2f(nodeDistance(2u * place - 1u), nodeDistance(2u * place));
    if (min(gaps.x, gaps.y) <= best.distance) {
      place = 2u * place + u32(gaps.y < gaps.x);
      trail = 2u * trail + u32(max(gaps.x, gaps.y) <= best.distance);
    } else {
      backtrack();
    }
  }
  return NONE;
}

/** Returns the query's radius. */
fn beginQuery(i: u32) -> f32 {
  // Two of the three views are absent, and read as zero.
  let ray = rays_get(i);
  let sphere = spheres_get(i) + vec4f(points_get(i), 0.0);
  start = ray.origin + sphere.xyz;
  var reach = sphere.w + params.maxDistance;
  var valid = isFinite(start) && isFinite(sphere.www) && sphere.w >= 0.0;
  if (rays_present()) {
    heading = unitVector(ray.direction);
    inverse = 1.0 / select(heading, vec3f(1e-20), abs(heading) < vec3f(1e-20));
    reach = ray.maxDistance;
    let bits = bitcast<u32>(reach);
    valid = valid && isFinite(ray.direction) && any(heading != vec3f()) &&
      (bits <= 0x7f800000u || bits == 0x80000000u);
  }
  best = HullHit(select(HIT_INVALID, HIT_MISS, valid), NONE, NONE, min(reach, 1e30), vec3f());
  place = u32(valid);
  trail = 0u;
  return sphere.w;
}

fn endQuery(i: u32, radius: f32) {
  var hit = HullHit(best.status, NONE, NONE, 0.0, vec3f());
  if (best.hull != NONE) {
    hit = HullHit(best.status, best.hull / params.hullsPerInstance,
      best.hull % params.hullsPerInstance, best.distance - radius, best.normal);
  }
  hits_set(i, hit);
}

fn queryCount() -> u32 { return rays_count() + points_count() + spheres_count(); }

fn search(group: u32) {
  let total = select(queryCount(), min(queryCount(), binStarts_get(BIN_COUNT)), order_present());
  for (var turn = gridStart(group); turn < total; turn += gridStride()) {
    let i = select(turn, order_get(turn), order_present());
    let radius = beginQuery(i);
    // Lanes meet again at their leaves, which cost far more than the nodes.
    for (var visit = 0u; visit < leaves_length(); visit++) {
      let found = findLeaf();
      if (found == NONE) { break; }
      let leaf = leaves_get(found);
      if (leaf.mesh.y == 0u || leaf.mesh.w == 0u) { continue; }
      if (rays_present()) { traceHull(leaf); } else { measureHull(leaf); }
    }
    endQuery(i, radius);
  }
}
`;
