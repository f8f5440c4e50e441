/** Puts hulls in the world, for their boxes and for the leaves of a query. */
export const PLACE = /* wgsl */ `
fn turn(rotation: vec4f, value: vec3f) -> vec3f {
  return value + 2.0 * cross(rotation.xyz, cross(rotation.xyz, value) + rotation.w * value);
}

fn turnBack(rotation: vec4f, value: vec3f) -> vec3f {
  return turn(vec4f(-rotation.xyz, rotation.w), value);
}

/** Its mesh is empty if there is no such hull, or if its transform is none. */
fn placeHull(number: u32) -> QueryLeaf {
  if (number >= params.placedHulls) { return QueryLeaf(); }
  var pose = HullTransform(vec4f(0.0, 0.0, 0.0, 1.0), vec3f(), 1.0);
  if (transforms_present()) { pose = transforms_get(number / params.hullsPerInstance); }
  let size = length(pose.rotation);
  let valid = isFinite(pose.rotation.xyz) && isFinite(vec3f(pose.rotation.w, pose.scale, size)) &&
    isFinite(pose.translation) && size > 0.0 && pose.scale > 0.0;
  if (!valid) { return QueryLeaf(); }
  return QueryLeaf(number, hullAt(number % hullRows()), pose.rotation / size, pose.translation,
    pose.scale);
}

fn boundHulls(group: u32) {
  for (var number = group; number < params.placedHulls; number += groupCount()) {
    let leaf = placeHull(number);
    var low = vec3f(FLOAT_MAX);
    var high = -low;
    for (var i = lane; i < leaf.mesh.y; i += LANES) {
      let point =
        leaf.translation + turn(leaf.rotation, leaf.scale * positions_get(leaf.mesh.x + i));
      low = min(low, point);
      high = max(high, point);
    }
    let box = groupBox(low, high);
    if (lane == 0u) {
      minima_set(number, box[0]);
      maxima_set(number, box[1]);
    }
  }
}

fn gatherTree(group: u32) {
  for (var i = gridStart(group); i < binSizes_length(); i += gridStride()) { binSizes_set(i, 0u); }
  for (var i = gridStart(group); i < nodes_length(); i += gridStride()) {
    var node = QueryNode(nodeMinima_get(i), nodeMaxima_get(i));
    if (all(node.low <= node.high)) {
      // So that rounding cannot cull a query that the hull's own planes would accept.
      let padding = 1e-6 * largestOf(max(abs(node.low), abs(node.high)));
      node = QueryNode(node.low - padding, node.high + padding);
    }
    nodes_set(i, node);
    if (i < leaves_length()) { leaves_set(i, placeHull(leafIds_get(i))); }
  }
}
`;
