/** Ties every vertex of every delivered cluster to three vertices of the caller's mesh. */
export const BIND = /* wgsl */ `
const TAG_BITS = 22u;

/** Also leaves each cluster's rows of \`boundPoints\` in \`measuredPairs\`, which has served. */
fn placeBindings(group: u32) {
  let total = uniformU32(meshCount_get(0u));
  var needed = 0u;
  for (var mesh = 0u; mesh < total; mesh++) {
    let delivery = deliveries_get(mesh);
    let end = uniformU32(delivery.clusters.y);
    var next = delivery.start.x;
    if (lane == 0u && delivery.asBox != 0u) {
      bindings_set(next, HullBinding(0u, 0u, BINDING_UNBOUND));
    }
    for (var start = uniformU32(delivery.clusters.x); start < end; start += LANES) {
      let index = min(start + lane, end - 1u);
      let live = start + lane < end && clusters_memberCount(index) > 0u && delivery.asBox == 0u;
      let size = select(0u, clusters_vertexCount(index), live);
      var sum: u32;
      let row = next + groupScan(u32(live), &sum);
      next += sum;
      let offset = needed + groupScan(size, &sum);
      needed += sum;
      let fits = live && rangeFits(offset, size, boundPoints_length());
      let rows = select(vec2u(), vec2u(offset, size), fits);
      if (start + lane < end) { measuredPairs_set(index, rows); }
      if (live) {
        bindings_set(row, HullBinding(rows.x, rows.y, select(BINDING_OVERFLOW, BINDING_OK, fits)));
      }
    }
  }
  if (lane == 0u) { neededBoundPoints_set(0u, needed); }
}

var<private> sourceRow: vec4u;
var<private> sourceFrame: Frame;

fn sourceCorners(triangle: u32) -> vec3u {
  let listed = 3u * triangle + vec3u(0u, 1u, 2u);
  return select(listed, triangles_get(sourceRow.z + triangle), triangles_present());
}

fn sourcePoint(vertex: u32) -> vec3f {
  return (positions_get(sourceRow.x + vertex) - sourceFrame.center) / sourceFrame.unit;
}

/** The source triangle with an area that has a corner nearest to a point. */
fn nearestSource(point: vec3f, total: u32) -> u32 {
  var best = -FLOAT_MAX;
  var nearest = 0u;
  for (var i = lane; i < total; i += LANES) {
    let rows = sourceCorners(i);
    let corners = mat3x3f(sourcePoint(rows.x), sourcePoint(rows.y), sourcePoint(rows.z));
    let score = -distance(corners[0], point);
    if (score > best && length(scaledNormal(corners)) > 1e-12) {
      best = score;
      nearest = i;
    }
  }
  return groupArgMax(best, nearest);
}

/**
 * Three source vertices far apart on a part's surface, for the points inside the solid: one small
 * triangle would swing them about. A part with no surface takes the nearest triangle.
 */
fn findAnchors(part: vec4u) -> vec3u {
  let inner = storePositions_get(part.x);
  var anchors = vec3u();
  var origin = inner;
  var axis = vec3f();
  var reach = 0.0;
  for (var k = 0u; k < 3u; k++) {
    var best = -1.0;
    var farthest = 0u;
    for (var i = lane; i < 3u * part.w; i += LANES) {
      let tag = storeTags_get(part.z + i / 3u);
      if (tag >= FILLING_TAG) { continue; }
      let vertex = sourceCorners(tag)[i % 3u];
      let offset = sourcePoint(vertex) - origin;
      let score = length(offset - axis * dot(offset, axis));
      if (score > best) {
        best = score;
        farthest = vertex;
      }
    }
    anchors[k] = groupArgMax(best, farthest);
    reach = groupMaxF32(best);
    let offset = sourcePoint(anchors[k]) - origin;
    if (k == 0u) { origin += offset; } else { axis = offset / max(length(offset), 1e-20); }
  }
  if (uniformBool(reach > 1e-6)) { return anchors; }
  return sourceCorners(nearestSource(inner,
    select(sourceRow.y / 3u, sourceRow.w, triangles_present())));
}

fn bindPoint(point: vec3f, triangle: u32, vertices: vec3u) -> BoundPoint {
  let origin = sourcePoint(vertices.x);
  let base = sourcePoint(vertices.y) - origin;
  let side = sourcePoint(vertices.z) - origin;
  let offset = point - origin;
  // Taking the base out of both vectors avoids the determinant, which cancels in a sliver.
  let along = vec2f(dot(offset, base), dot(side, base)) / max(dot(base, base), 1e-30);
  let rise = side - base * along.y;
  let normal = cross(base, rise);
  var across = vec2f();
  if (dot(rise, rise) > 1e-13) {
    let rest = offset - base * along.x;
    let height = dot(rest, normal) / pow(max(length(normal), 1e-20), 1.5);
    across = vec2f(dot(rest, rise) / dot(rise, rise), height);
  }
  let weights = vec2f(along.x - across.x * along.y, across.x);
  return BoundPoint(triangle, vertices, weights, across.y,
    sourceFrame.center + point * sourceFrame.unit);
}

fn bindPart(part: vec4u, first: u32) {
  for (var i = lane; i < part.y; i += LANES) { keys_set(part.x + i, 0u); }
  groupSync();
  // A vertex follows the largest piece of surface that it is a corner of.
  for (var i = lane; i < part.w; i += LANES) {
    let tag = storeTags_get(part.z + i);
    if (tag >= FILLING_TAG) { continue; }
    let size = bitcast<u32>(length(scaledNormal(storedTriangle(part, i)))) >> TAG_BITS;
    let corners = storeTriangles_get(part.z + i);
    for (var k = 0u; k < 3u; k++) {
      keys_max(part.x + corners[k], ((size + 1u) << TAG_BITS) | tag);
    }
  }
  groupSync();
  let anchors = findAnchors(part);
  for (var i = lane; i < part.y; i += LANES) {
    let key = keys_get(part.x + i);
    let tag = key & ((1u << TAG_BITS) - 1u);
    let vertices = select(sourceCorners(tag), anchors, key == 0u);
    let point = storePositions_get(part.x + i);
    boundPoints_set(first + i, bindPoint(point, select(tag, CAP_TAG, key == 0u), vertices));
  }
}

fn bindClusters(group: u32) {
  let total = uniformU32(clusterCount_get(0u));
  for (var index = group; index < total; index += groupCount()) {
    let cluster = clusters_get(index);
    let rows = measuredPairs_get(index);
    sourceFrame = frames_get(cluster.mesh);
    sourceRow = vec4u(0u, positions_length(), 0u, triangles_length());
    if (meshes_present()) { sourceRow = meshes_get(cluster.mesh); }
    var next = rows.x;
    var part = cluster.head;
    let members = uniformU32(select(0u, cluster.memberCount, rows.y > 0u));
    for (var k = 0u; k < members; k++) {
      bindPart(partMeshes_get(part), next);
      next += partMeshes_get(part).y;
      part = parts_next(part);
    }
  }
}
`;
