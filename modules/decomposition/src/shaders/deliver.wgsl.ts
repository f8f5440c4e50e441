import {defineRunningSum} from '../../../kernel/src/index.js';

/**
 * The delivered hulls. They are built anew from every vertex, in the caller's coordinates, so they
 * are exactly convex there. A mesh whose hulls do not fit gets its bounding box.
 */
export const DELIVER = /* wgsl */ `
const BOX_SIZE = vec3u(1u, 8u, 12u);

/** A flat cluster gains the corners of a small tetrahedron, so that its hull has a volume. */
fn paddingOf(index: u32) -> u32 {
  let least = frames_resolution(clusters_mesh(index)) * clusters_hullArea(index);
  return select(0u, 4u, clusters_hullVolume(index) <= least);
}

fn clusterSize(index: u32) -> u32 {
  if (clusters_memberCount(index) == 0u) { return 0u; }
  return min(clusters_vertexCount(index) + paddingOf(index), 1u << 22u);
}

${defineRunningSum('sumClusters', 'clusterSize', 'u32')}

fn gatherClusters(group: u32) {
  let total = uniformU32(clusterCount_get(0u));
  var base = 0u;
  for (var index = group; index < total; index += groupCount()) {
    base = sumClusters(index, base);
    let cluster = clusters_get(index);
    let frame = frames_get(cluster.mesh);
    let size = clusterSize(index);
    let fits = size < (1u << 22u) && base + size <= cutPositions_length();
    if (lane == 0u) {
      needWork(base + size, 0u);
      measuredMeshes_set(index, select(vec4u(), vec4u(base, size, 0u, 0u), fits));
      // Enough to drop points that only rounding moved off a face.
      tolerances_set(index, frame.resolution * frame.unit / 2.0);
    }
    var next = base;
    var part = cluster.head;
    for (var k = 0u; k < cluster.memberCount && fits; k++) {
      let mesh = partMeshes_get(part);
      let added = mesh.y + select(0u, paddingOf(index), k == 0u);
      for (var i = lane; i < added; i += LANES) {
        var point = storePositions_get(mesh.x + select(0u, i, i < mesh.y));
        if (i >= mesh.y) {
          let signs = vec3f(vec3u(i, i >> 1u, i ^ (i >> 1u)) & vec3u(1u)) * 2.0 - 1.0;
          point += 2.0 * frame.resolution * signs;
        }
        cutPositions_set(next + i, frame.center + point * frame.unit);
      }
      next += added;
      part = parts_next(part);
    }
  }
}

fn sizeDeliveries(group: u32) {
  let total = uniformU32(meshCount_get(0u));
  for (var mesh = group; mesh < total; mesh += groupCount()) {
    let range = deliveries_clusters(mesh);
    var size = vec3u();
    var failure = 0u;
    for (var i = range.x + lane; i < range.y; i += LANES) {
      if (clusters_memberCount(i) == 0u) { continue; }
      size += vec3u(1u, hullMeshes_get(i).yw);
      let status = hullResults_status(i);
      if (status != HULL_SOLID) {
        failure = select(STATUS_UNRESOLVED, STATUS_OUT_OF_MEMORY, status >= HULL_EMPTY);
      }
    }
    for (var i = 0u; i < rolled(3u); i++) { size[i] = groupSum(size[i]); }
    failure = groupMax(failure);
    if (lane == 0u) {
      if (failure == STATUS_OUT_OF_MEMORY) { needWork(cutPositions_length() + 1u, 0u); }
      let asBox = (statuses_or(mesh, failure) & REFUSED) == 0u && (failure != 0u || size.x == 0u);
      deliveries_size_set(mesh, select(size, BOX_SIZE, asBox));
      deliveries_asBox_set(mesh, u32(asBox));
    }
  }
}

fn placeDeliveries(group: u32) {
  if (lane > 0u) { return; }
  let room = vec3u(hulls_length(), outputPositions_length(), outputTriangles_length());
  let total = meshCount_get(0u);
  var used = vec3u();
  var needed = vec3u();
  var enough = vec3u();
  for (var mesh = 0u; mesh < total; mesh++) {
    var size = deliveries_size(mesh);
    // Room is kept for the box of every later mesh.
    let kept = BOX_SIZE * (total - mesh - 1u);
    needed += size;
    enough = max(enough, needed + kept);
    if (any(used + size + kept > room)) {
      size = BOX_SIZE;
      deliveries_size_set(mesh, size);
      deliveries_asBox_set(mesh, 1u);
      statuses_or(mesh, STATUS_OUTPUT_OVERFLOW);
    }
    deliveries_start_set(mesh, used);
    used += size;
  }
  let needs = needs_get(0u);
  summary_set(0u, DecompositionSummary(used.x, used.y, used.z, enough.x, enough.y, enough.z,
    max(needs.work, heapDemand()), needs.parts, needs.rounds, 0u));
}

fn writeBox(mesh: u32, start: vec3u) {
  let frame = frames_get(mesh);
  let reach = (frame.reach + frame.resolution) * frame.unit;
  if (lane < 8u) {
    let signs = vec3f(vec3u(lane, lane >> 1u, lane >> 2u) & vec3u(1u)) * 2.0 - 1.0;
    outputPositions_set(start.y + lane, frame.center + signs * reach);
  }
  if (lane < 12u) {
    // Each side is two triangles about its diagonal.
    let bits = vec3u(1u) << ((vec3u(0u, 1u, 2u) + lane / 4u) % 3u);
    let far = (lane & 2u) != 0u;
    let second = (lane & 1u) != 0u;
    let corners =
      vec3u(0u, select(bits.y, bits.z, second), bits.y + bits.z) + select(0u, bits.x, far);
    outputTriangles_set(start.z + lane, select(corners.xzy, corners, far != second));
  }
  if (lane == 0u) {
    hulls_set(start.x, DecompositionHull(start.y, 8u, start.z, 12u, mesh,
      8.0 * reach.x * reach.y * reach.z, DIAGONAL, 0.0));
    deliveredMeshes_set(start.x, vec4u(start.y, 8u, start.z, 12u));
  }
}

/** Returns the largest concavity. A mesh's hulls are adjacent in scratch, as in the outputs. */
fn writeHulls(mesh: u32, delivery: Delivery) -> f32 {
  let first = uniformU32(delivery.clusters.x);
  let end = uniformU32(delivery.clusters.y);
  let source = hullMeshes_get(first).xz;
  for (var i = lane; i < delivery.size.y; i += LANES) {
    outputPositions_set(delivery.start.y + i, hullPositions_get(source.x + i));
  }
  for (var i = lane; i < delivery.size.z; i += LANES) {
    outputTriangles_set(delivery.start.z + i, hullTriangles_get(source.y + i));
  }
  var next = delivery.start.x;
  var worst = 0.0;
  for (var start = first; start < end; start += LANES) {
    let index = min(start + lane, end - 1u);
    let live = start + lane < end && clusters_memberCount(index) > 0u;
    var written: u32;
    let row = next + groupScan(u32(live), &written);
    next += written;
    if (live) {
      let hull = hullMeshes_get(index);
      let offsets = delivery.start.yz + hull.xz - source;
      let concavity = clusters_concavity(index) + growths_get(index) / frames_unit(mesh);
      deliveredMeshes_set(row, vec4u(offsets.x, hull.y, offsets.y, hull.w));
      hulls_set(row, DecompositionHull(offsets.x, hull.y, offsets.y, hull.w, mesh,
        hullResults_volume(index), concavity, thickenings_get(index)));
      worst = max(worst, concavity);
    }
  }
  return groupMaxF32(worst);
}

fn writeDeliveries(group: u32) {
  let total = uniformU32(meshCount_get(0u));
  for (var mesh = group; mesh < total; mesh += groupCount()) {
    let delivery = deliveries_get(mesh);
    var concavity = DIAGONAL;
    if (uniformBool(delivery.asBox != 0u)) {
      writeBox(mesh, delivery.start);
    } else {
      concavity = writeHulls(mesh, delivery);
    }
    if (lane == 0u) {
      results_set(mesh,
        DecompositionResult(delivery.start.x, delivery.size.x, concavity, statuses_get(mesh)));
    }
  }
}

fn finish(group: u32) {
  if (lane == 0u) { summary_finished_set(0u, 1u); }
}
`;
