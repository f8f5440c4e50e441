/**
 * Distances to a second side that is a hull about the first. From inside, the nearest point is on
 * the nearest plane, and all lanes try every plane in step, which is far quicker than a walk.
 */
export const HULL_SOURCE = /* wgsl */ `
var<workgroup> stagedPlanes: array<vec4f, LANES>;

fn hullPlane(place: u32) -> vec4f {
  let hull = treeOf(MAX_MEMBERS);
  return secondPlanes_get(hull.offset + (place & NODE_MASK) - hull.leaves);
}

fn depthBelow(plane: vec4f, point: vec3f) -> f32 { return plane.w - dot(plane.xyz, point); }

/** All lanes call it. The result is for those that want one. */
fn nearestOnHull(point: vec3f, wanted: bool) -> Nearest {
  let hull = treeOf(MAX_MEMBERS);
  let planes = select(0u, uniformU32(hull.leaves), groupAny(wanted));
  var least = FLOAT_MAX;
  var nearest = 0u;
  for (var start = 0u; start < planes; start += LANES) {
    stagedPlanes[lane] = secondPlanes_get(hull.offset + min(start + lane, planes - 1u));
    workgroupBarrier();
    for (var i = 0u; i < select(0u, min(LANES, planes - start), wanted); i += 4u) {
      for (var k = 0u; k < 4u; k++) {
        let depth = depthBelow(stagedPlanes[i + k], point);
        nearest = select(nearest, start + i + k, depth < least);
        least = min(least, depth);
      }
    }
    workgroupBarrier();
  }
  if (!wanted) { return Nearest(point, FLOAT_MAX, NONE); }
  let place = (MAX_MEMBERS << NODE_BITS) | (hull.leaves + nearest);
  let depth = max(least, 0.0);
  return Nearest(point + depth * hullPlane(place).xyz, depth * depth, place);
}
`;
