/**
 * Prices a job's cheapest planes by the cuts that would follow them. Each half is clipped out of
 * the proxy and searched in its turn, and each further level goes on with the more concave half.
 */
export const LOOK_AHEAD = /* wgsl */ `
var<workgroup> sectionPoint: atomic<u32>;

/** The slot of a job's candidate that so many others are cheaper than, or NONE. */
fn rankedSlot(job: u32, rank: u32) -> u32 {
  var found = NONE;
  for (var slot = lane; slot < FACE_SLOTS; slot += LANES) {
    let own = candidates_get(job * SIZE_CANDIDATES + slot);
    var cheaper = 0u;
    for (var i = 0u; i < FACE_SLOTS; i++) {
      let other = candidates_get(job * SIZE_CANDIDATES + i);
      cheaper += u32(other.kind != UNUSED &&
        (other.cost < own.cost || (other.cost == own.cost && i < slot)));
    }
    if (own.kind != UNUSED && own.cost < FLOAT_MAX && cheaper == rank) { found = slot; }
  }
  return groupMin(found);
}

/**
 * Copies what is below a plane of the unit cube to other rows. The section is closed by a fan from
 * one of its points: that has the right signed area, and stays within the half's hull.
 */
fn clipProxy(box: ptr<function, ProxyBox>, base: u32, copy: u32, plane: vec4f) {
  let sizes = vec2u(uniformU32((*box).vertexCount), uniformU32((*box).triangleCount));
  if (lane == 0u) { atomicStore(&sectionPoint, NONE); }
  var next = vec2u();
  // The first pass only finds the fan's point.
  for (var phase = 0u; phase < 2u; phase++) {
    workgroupBarrier();
    for (var start = 0u; start < sizes.x + sizes.y; start += LANES) {
      let item = start + lane;
      let isVertex = item < sizes.x;
      var words = proxyRow(base, sizes, item);
      var corners = mat3x3f(unpackPoint(words.x), unpackPoint(words.y), unpackPoint(words.z));
      let heights = plane.xyz * corners - plane.w;
      let below = (heights < vec3f()) & vec3(item < sizes.x + sizes.y);
      let kept = dot(vec3u(below), vec3u(1u));
      let crosses = kept % 3u != 0u;
      let rise = crossingOf(corners, heights);
      let fall = crossingOf(mat3x3f(corners[0], corners[2], corners[1]), heights.xzy);
      if (phase == 0u) {
        if (crosses) { atomicMin(&sectionPoint, rise); }
        continue;
      }
      let triangles = select(select(kept / 3u, kept + 1u, crosses), 0u, isVertex);
      let hasVertex = crosses || (isVertex && kept > 0u);
      var total: u32;
      let before = groupScan(u32(hasVertex) | (triangles << 16u), &total);
      let row = next + vec2u(before & 0xffffu, before >> 16u);
      next += vec2u(total & 0xffffu, total >> 16u);
      if (max(next.x, next.y) > SIZE_MOVE_PROXY_ROWS) { continue; }
      if (hasVertex) { proxyVertices_set(copy + row.x, select(rise, words.x, isVertex)); }
      if (crosses) {
        // The kept corners come first.
        if (below.y && !below.x) { words = words.yzx; }
        if (below.z && !below.y) { words = words.zxy; }
        proxyTriangles_set(copy + row.y + 1u, vec3u(fall, rise, atomicLoad(&sectionPoint)));
        if (kept == 2u) { proxyTriangles_set(copy + row.y + 2u, vec3u(words.xy, rise)); }
        words = vec3u(words.x, rise, fall);
      }
      if (triangles > 0u) { proxyTriangles_set(copy + row.y, words); }
    }
  }
  (*box).vertexCount = next.x;
  (*box).triangleCount = next.y;
  groupSync();
}

/** The cost that is left on one side of a candidate, after the further cuts. */
fn foresee(group: u32, job: u32, slot: u32, firstSide: u32) -> f32 {
  var part = withHullVolume(parts_get(jobs_part(job)), jobs_hullVolume(job));
  var box = proxies_get(job);
  var base = jobMeshes_get(job).x;
  var best = candidates_get(job * SIZE_CANDIDATES + slot);
  var settled = 0.0;
  startSupports(group, box);
  // Each level measures the halves of the best plane so far, then sweeps the half that it keeps.
  for (var turn = 0u; turn < params.lookAheadDepth * (CUBE_NORMALS + 1u); turn++) {
    let level = turn / (CUBE_NORMALS + 1u);
    let index = turn % (CUBE_NORMALS + 1u);
    let spread = select(params.cutPlanes, 0u, index == 0u);
    let plane = select(vec4f(cubeNormal(index - 1u), 0.0), best.plane, index == 0u);
    let offset = sweep(box, base, plane, spread, part.seed + turn, false);
    if (index > 0u) {
      var cost = FLOAT_MAX;
      if (lane < spread) { cost = priceCut(part, lane, lane); }
      let found = cheapestOfLanes(vec4f(plane.xyz, offset), cost);
      if (found.cost < best.cost) { best = found; }
      continue;
    }
    let hulls = vec2f(measureOf(belowRow(0u)).x, measureOf(aboveRow(1u)).x) /
      max(measureOf(wholeRow()).x, 1.0) * part.hullVolume;
    let solids = solidShares(0u, 1u) * part.volume;
    let excess = max(vec2f(), hulls - solids);
    let side = select(u32(excess.y > excess.x), firstSide, level == 0u);
    if (level > 0u) { settled += excess[1u - side]; }
    part.hullVolume = hulls[side];
    part.volume = solids[side];
    // What stands if no cut of this half is any better.
    best.cost = 1.5 * excess[side];
    let turned = plane.xyz * proxyAxes(box);
    let inCube = vec4f(turned * box.sides, plane.w - dot(turned, box.low));
    let copy = storeTags_length() + (2u * group + level % 2u) * SIZE_MOVE_PROXY_ROWS;
    clipProxy(&box, base, copy, select(inCube, -inCube, side == 1u));
    base = copy;
    if (uniformBool(max(box.vertexCount, box.triangleCount) > SIZE_MOVE_PROXY_ROWS)) { break; }
  }
  return settled + best.cost;
}

fn lookAhead(group: u32) {
  let perJob = 2u * params.lookAheadWidth;
  let tasks = uniformU32(jobCount_get(0u)) * perJob;
  for (var task = group; task < tasks; task += groupCount()) {
    let job = task / perJob;
    var slot = NONE;
    if (!uniformBool(mustWait(job, jobs_hullVolume(job)))) {
      slot = rankedSlot(job, task % perJob / 2u);
    }
    var cost = 0.0;
    if (slot != NONE) { cost = foresee(group, job, slot, task % 2u); }
    if (lane == 0u) { outlooks_set(task, Outlook(slot, cost)); }
  }
}
`;
