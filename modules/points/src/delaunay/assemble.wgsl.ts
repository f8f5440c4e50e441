import {defineRowScan} from './scan.wgsl.js';

/** Packs the triangles that the searches found, pairs their half-edges, and orders the hulls. */
export const ASSEMBLE_SOURCE = /* wgsl */ `
fn countTriangles(row: u32) -> u32 {
  return u32(sides_get(2u * row).x != NONE) + u32(sides_get(2u * row + 1u).x != NONE);
}

${defineRowScan('liveRows()', 'countTriangles')}

/**
 * Jumps along the links, doubling each time, until every point knows how far it is from the first.
 */
fn orderHull(offset: u32, size: u32) {
  let rounds = ceilLog2(size);
  for (var round = 0u; round < rounds; round++) {
    for (var i = lane; i < size; i += LANES) {
      let row = 2u * (offset + hullPoints_get(offset + i));
      let link = hullLinks_get(row + round % 2u);
      let onward = hullLinks_get(2u * (offset + link.x) + round % 2u);
      hullLinks_set(row + 1u - round % 2u, vec2u(onward.x, link.y + onward.y));
    }
    groupSync();
  }
  for (var i = lane; i < size; i += LANES) {
    let index = hullPoints_get(offset + i);
    hull_set(offset + hullLinks_get(2u * (offset + index) + rounds % 2u).y, index);
  }
}

fn finishClouds(group: u32) {
  let items = uniformU32(treeTotals_clouds(0u));
  for (var cloud = group; cloud < items; cloud += groupCount()) {
    let tree = pointTree(cloud);
    let survey = surveys_get(cloud);
    var result = DelaunayResult(
      survey.flags & REFUSED, 0u, 0u, survey.duplicateCount, treeResults_nonFiniteCount(cloud));
    if (treeClouds_status(cloud) != CLOUD_OK) { result.status = DELAUNAY_INVALID_RANGE; }
    if (result.status == DELAUNAY_OK) {
      result.triangleCount = starts_get(tree.offset + tree.size) - starts_get(tree.offset);
      result.hullPointCount = survey.hullPointCount;
      if (result.triangleCount == 0u) { result.status = DELAUNAY_DEGENERATE; }
    }
    if (result.duplicateCount > 0u) { result.status |= DELAUNAY_DUPLICATES; }
    if (result.nonFiniteCount > 0u) { result.status |= DELAUNAY_NON_FINITE; }
    if (lane == 0u) { results_set(cloud, result); }
    orderHull(tree.offset, uniformU32(result.hullPointCount));
  }
}

fn firstSlot(offset: u32, low: u32, high: u32) -> u32 {
  return mixBits(mixBits(offset + low) + high) % edgeSlots();
}

/** Takes a slot and carries on with the half-edge that was there, which needs no retry. */
fn storeEdge(edge: u32, first: u32) {
  var carried = edge;
  for (var step = 0u; step < edgeSlots() && carried != NONE; step++) {
    carried = edgeTable_exchange((first + step) % edgeSlots(), carried);
  }
}

fn writeTriangles(group: u32) {
  for (var side = gridStart(group); side < 2u * liveRows(); side += gridStride()) {
    let ends = sides_get(side);
    let row = side / 2u;
    let cloud = findTreeCloud(row);
    if (ends.x == NONE || (surveys_flags(cloud) & REFUSED) != 0u) { continue; }
    let offset = treeClouds_offset(cloud);
    let rank = select(starts_get(row), starts_get(row + 1u) - 1u, side % 2u == 1u);
    let first = 3u * (2u * offset + rank - starts_get(offset));
    let corners = vec3u(treePoints_index(row), ends);
    for (var corner = 0u; corner < 3u; corner++) {
      let start = corners[corner];
      let end = corners[(corner + 1u) % 3u];
      triangles_set(first + corner, start);
      halfedges_set(first + corner, -1);
      if (start < end) { storeEdge(first + corner, firstSlot(offset, start, end)); }
    }
  }
}

/** Each half-edge that descends in index looks up the one that ascends. */
fn pairEdges(group: u32) {
  for (var edge = gridStart(group); edge < 6u * liveRows(); edge += gridStride()) {
    let cloud = findTreeCloud(edge / 6u);
    let offset = treeClouds_offset(cloud);
    let first = 6u * offset;
    let size = 3u * results_triangleCount(cloud);
    if (edge - first >= size) { continue; }
    let start = triangles_get(edge);
    let end = triangles_get(nextEdge(edge));
    if (start < end) { continue; }
    let slot = firstSlot(offset, end, start);
    for (var step = 0u; step < edgeSlots(); step++) {
      let twin = edgeTable_get((slot + step) % edgeSlots());
      if (twin == NONE) { break; }
      if (twin - first < size && triangles_get(twin) == end &&
          triangles_get(nextEdge(twin)) == start) {
        halfedges_set(edge, i32(twin - first));
        halfedges_set(twin, i32(edge - first));
        break;
      }
    }
  }
}
`;
