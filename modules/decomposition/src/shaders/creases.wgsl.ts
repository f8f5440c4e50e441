/** A job's concave edges, and the flat faces that meet at the sharp ones. */
export const CREASES = /* wgsl */ `
const MOST_PROBES = 256u;
/** The cosine of the least turn, about 50 degrees, that makes an edge a notch. */
const SHARP = 0.64;
/** How far from a face's plane its other triangles may seem, before the plane is fitted. */
const COPLANAR = 1e-4;

fn edgeEnds(mesh: vec4u, edge: u32) -> vec2u {
  let corners = storeTriangles_get(mesh.z + edge / 3u);
  return vec2u(corners[edge % 3u], corners[(edge + 1u) % 3u]);
}

/**
 * Each part has a hash table of its half-edges that run from a lower vertex to a higher. Returns
 * the least half-edge with these ends, after adding the given one unless that is NONE.
 */
fn probeEdges(mesh: vec4u, ends: vec2u, added: u32) -> u32 {
  let slots = SIZE_EDGE_SLOTS * mesh.w;
  var slot = mixBits(mixBits(ends.x) + ends.y) % slots;
  for (var probe = 0u; probe < MOST_PROBES; probe++) {
    let row = SIZE_EDGE_SLOTS * mesh.z + slot;
    let held = edgeTable_get(row);
    if (held == NONE) {
      if (added == NONE || edgeTable_swapIf(row, NONE, added)) { return added; }
    } else if (all(edgeEnds(mesh, held) == ends)) {
      if (added == NONE) { return held; }
      return min(added, edgeTable_min(row, added));
    } else {
      slot = (slot + 1u) % slots;
    }
  }
  return NONE;
}

/** The two faces' unit normals at a concave edge. Any other edge has no weight. */
struct Crease { first: vec3f, second: vec3f, point: vec3f, weight: f32 }

fn creaseAt(mesh: vec4u, edge: u32) -> Crease {
  let ends = edgeEnds(mesh, edge);
  if (ends.x <= ends.y || storeTags_get(mesh.z + edge / 3u) == CAP_TAG) { return Crease(); }
  let twin = probeEdges(mesh, ends.yx, NONE);
  if (twin == NONE || storeTags_get(mesh.z + twin / 3u) == CAP_TAG) { return Crease(); }
  let point = storePositions_get(mesh.x + ends.x);
  let along = storePositions_get(mesh.x + ends.y) - point;
  let a = scaledNormal(storedTriangle(mesh, edge / 3u));
  let b = scaledNormal(storedTriangle(mesh, twin / 3u));
  // The normal of a sliver is noise.
  let span = length(along);
  if (span < 1e-5 || min(length(a), length(b)) < 1e-5 * span) { return Crease(); }
  let first = normalize(a);
  let second = normalize(b);
  if (dot(cross(first, second), along) >= 0.0) { return Crease(); }
  let angle = acos(clamp(dot(first, second), -1.0, 1.0));
  return Crease(first, second, point + along / 2.0,
    select(0.0, angle * angle * span, angle > 0.01));
}

${[
  [
    'clearEdges',
    'measured',
    'SIZE_EDGE_SLOTS',
    'edgeTable_set(SIZE_EDGE_SLOTS * mesh.z + i, NONE);'
  ],
  ['insertEdges', 'job', '3u', 'insertEdge(mesh, i);'],
  ['weighEdges', 'job', '3u', 'weighEdge(mesh, i);']
]
  .map(
    ([name, list, perTriangle, body]) => /* wgsl */ `
fn ${name}(group: u32) {
  let items = ${list}Count_get(0u);
  for (var task = group; task < sliceTasks(items); task += groupCount()) {
    let mesh = ${list}Meshes_get(task % items);
    let size = ${perTriangle} * mesh.w;
    for (var i = sliceStart(task, items); i < size; i += sliceStride(items)) { ${body} }
  }
}`
  )
  .join('')}

fn insertEdge(mesh: vec4u, edge: u32) {
  let ends = edgeEnds(mesh, edge);
  if (ends.x < ends.y) { probeEdges(mesh, ends, edge); }
}

/** A notch's weight is stored negated. */
fn weighEdge(mesh: vec4u, edge: u32) {
  let crease = creaseAt(mesh, edge);
  let sign = select(1.0, -1.0, dot(crease.first, crease.second) < SHARP);
  edgeWeights_set(3u * mesh.z + edge, sign * crease.weight);
}

var<workgroup> drawnCreases: array<Crease, SIZE_CONCAVE_EDGES>;
var<workgroup> notchCount: atomic<u32>;

/**
 * Draws creases by weight: each gets a random key, and the lanes' best keys compete. Lists the
 * notches in the part's rows. Returns the weight of all creases, and the weight and the length
 * of the notches.
 */
fn drawCreases(mesh: vec4u, seed: u32) -> vec3f {
  if (lane == 0u) { atomicStore(&notchCount, 0u); }
  workgroupBarrier();
  var bestKey = 0.0;
  var bestEdge = 0u;
  var totals = vec3f();
  for (var edge = lane; edge < 3u * mesh.w; edge += LANES) {
    let weight = edgeWeights_get(3u * mesh.z + edge);
    if (weight == 0.0) { continue; }
    totals.x += abs(weight);
    if (weight < 0.0) {
      let ends = edgeEnds(mesh, edge) + mesh.x;
      totals.y -= weight;
      totals.z += distance(storePositions_get(ends.x), storePositions_get(ends.y));
      let row = atomicAdd(&notchCount, 1u);
      if (row < mesh.w) { sharpEdges_set(mesh.z + row, edge); }
    }
    let key = abs(weight) / max(1e-7, -log(unitRandom(seed, edge)));
    if (key > bestKey) { bestKey = key; bestEdge = edge; }
  }
  var best = Crease();
  if (bestKey > 0.0) { best = creaseAt(mesh, bestEdge); }
  for (var drawn = 0u; drawn < rolled(SIZE_CONCAVE_EDGES); drawn++) {
    if (lane == groupArgMax(bestKey, lane)) {
      if (drawn >= params.concaveEdges) { best = Crease(); }
      drawnCreases[drawn] = best;
      best.weight = 0.0;
      bestKey = 0.0;
    }
  }
  storageBarrier();
  return groupSumVector(totals);
}

/** The share of the notches' length that lies so near a plane. */
fn shareOfNotches(mesh: vec4u, plane: vec4f, near: f32, total: f32) -> f32 {
  // In integers, because the list's order varies.
  var share = 0u;
  let listed = atomicLoad(&notchCount);
  for (var i = lane; i < listed && listed <= mesh.w; i += LANES) {
    let ends = edgeEnds(mesh, sharpEdges_get(mesh.z + i)) + mesh.x;
    let points = mat2x3f(storePositions_get(ends.x), storePositions_get(ends.y));
    if (all(abs(plane.xyz * points - plane.w) < vec2f(near))) {
      share += u32(distance(points[0], points[1]) / total * 1e9);
    }
  }
  return f32(groupSum(share)) / 1e9;
}

struct FlatFace { plane: vec4f, area: f32 }

/** All the input's triangles in a plane, with that plane fitted to them. */
fn fitFace(mesh: vec4u, normal: vec3f, point: vec3f) -> FlatFace {
  var areas = vec3f();
  var moment = vec3f();
  for (var i = lane; i < mesh.w; i += LANES) {
    let corners = storedTriangle(mesh, i) - mat3x3f(point, point, point);
    let scaled = scaledNormal(corners);
    if (all(abs(normal * corners) < vec3f(COPLANAR)) && dot(scaled, normal) > 0.0 &&
        storeTags_get(mesh.z + i) != CAP_TAG) {
      areas += scaled;
      moment += corners * vec3f(dot(scaled, normal) / 3.0);
    }
  }
  let sum = groupSumVector(areas);
  let size = max(length(sum), 1e-20);
  let fitted = sum / size;
  let offset = dot(fitted, point) + dot(fitted, groupSumVector(moment)) / size;
  return FlatFace(vec4f(fitted, offset), size / 2.0);
}
`;
