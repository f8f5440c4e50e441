/** Clusters: lists of parts that share a hull, with their extents along 31 axes. */
export const CLUSTERS = /* wgsl */ `
fn touchingGap(mesh: u32) -> f32 { return 0.2 * frames_threshold(mesh); }

fn keyLeaves(group: u32) {
  let total = progress_partCount(0u);
  if (gridStart(group) == 0u) { runs_set(0u, vec2u(0u, total)); runCount_set(0u, 1u); }
  for (var part = gridStart(group); part < total; part += gridStride()) {
    keys_set(part, select(meshCount_get(0u), parts_mesh(part), parts_isLeaf(part) != 0u));
  }
}

/** The first cluster of a mesh. Leaves are sorted by mesh, and each starts as a cluster. */
fn firstCluster(mesh: u32) -> u32 { return countBelow(0u, progress_partCount(0u), mesh); }

fn startClusters(group: u32) {
  let total = firstCluster(meshCount_get(0u));
  if (gridStart(group) == 0u) { clusterCount_set(0u, total); }
  for (var mesh = gridStart(group); mesh < meshCount_get(0u); mesh += gridStride()) {
    deliveries_clusters_set(mesh, vec2u(firstCluster(mesh), firstCluster(mesh + 1u)));
  }
  for (var row = gridStart(group); row < min(total * SIZE_MOVES, moves_length());
      row += gridStride()) {
    moves_kind_set(row, MOVE_NONE);
  }
  for (var row = gridStart(group); row < total * SIZE_EXTENT_AXES; row += gridStride()) {
    let index = order_get(row / SIZE_EXTENT_AXES);
    let part = parts_get(index);
    let axis = extentAxes_get(row % SIZE_EXTENT_AXES);
    var reach = vec2f(-FLOAT_MAX);
    for (var i = 0u; i < part.points.y; i++) {
      reach = max(reach, dot(axis, storePositions_get(part.points.x + i)) * vec2f(1.0, -1.0));
    }
    extents_set(row, reach);
    if (row % SIZE_EXTENT_AXES == 0u) {
      clusters_set(row / SIZE_EXTENT_AXES, Cluster(part.mesh, 1u, index, index, part.points.y,
        partMeshes_get(index).y, part.volume, part.concavity, part.hullVolume, part.hullArea, 0u,
          1u,
        select(-1.0, touchingGap(part.mesh), part.concavity <= frames_threshold(part.mesh)),
        vec3u(), 0u));
    }
  }
}

fn takesPart(cluster: u32) -> bool {
  return clusters_memberCount(cluster) > 0u && clusters_reach(cluster) >= 0.0;
}

/** The (farthest, −nearest) of a cluster along an axis. */
fn extentOf(cluster: u32, axis: u32) -> vec2f {
  return extents_get(cluster * SIZE_EXTENT_AXES + axis);
}

/** At most the distance between two clusters. It stops looking once that is past enough. */
fn gapBetween(a: u32, b: u32, enough: f32) -> f32 {
  var gap = 0.0;
  for (var axis = 0u; axis < rolled(SIZE_EXTENT_AXES) && gap <= enough; axis++) {
    let overlaps = extentOf(a, axis) + extentOf(b, axis).yx;
    gap = max(gap, -min(overlaps.x, overlaps.y));
  }
  return gap;
}

/** Appends the members of one cluster to those of another. Either may have none. */
fn joinClusters(first: Cluster, second: Cluster) -> Cluster {
  if (first.memberCount == 0u) { return second; }
  var joined = first;
  if (second.memberCount > 0u) {
    parts_next_set(first.tail, second.head);
    joined.tail = second.tail;
  }
  joined.memberCount += second.memberCount;
  joined.pointCount += second.pointCount;
  joined.vertexCount += second.vertexCount;
  joined.volume += second.volume;
  return joined;
}

/** Stores a cluster that a trial has measured. */
fn replaceCluster(index: u32, members: Cluster, trial: u32) {
  var cluster = members;
  cluster.concavity = measuredConcavity(trial, members.volume, 2.0);
  cluster.hullVolume = hullResults_volume(trial);
  cluster.hullArea = hullResults_area(trial);
  cluster.version = clusters_version(index) + 1u;
  cluster.reach = clusters_reach(index);
  cluster.untried = 1u;
  clusters_set(index, cluster);
}

fn mergeClusters(pair: vec2u, trial: u32) {
  replaceCluster(pair.x, joinClusters(clusters_get(pair.x), clusters_get(pair.y)), trial);
  clusters_memberCount_set(pair.y, 0u);
  for (var axis = 0u; axis < rolled(SIZE_EXTENT_AXES); axis++) {
    extents_set(pair.x * SIZE_EXTENT_AXES + axis,
      max(extentOf(pair.x, axis), extentOf(pair.y, axis)));
  }
}
`;
