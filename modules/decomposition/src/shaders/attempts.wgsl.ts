/**
 * Tries the most promising moves by really cutting, and keeps those whose two trials pass.
 * Attempt m builds its sides as clusters after the real ones, and they are
 * trials 2m and 2m + 1. The round's merges are the trials after those.
 */
export const ATTEMPTS = /* wgsl */ `
fn emptyCluster() -> u32 { return clusterCount_get(0u); }
fn sideCluster(trial: u32) -> u32 { return emptyCluster() + 1u + trial; }

/** Lists the rows of the moves that are worth trying, in order. Returns how many. */
fn listViableMoves(rows: u32) -> u32 {
  let share = (rows + LANES - 1u) / LANES;
  let end = min(rows, (lane + 1u) * share);
  var viable = 0u;
  for (var row = lane * share; row < end; row++) { viable += u32(isViable(row)); }
  var total: u32;
  var place = groupScan(viable, &total);
  for (var row = lane * share; row < end; row++) {
    if (!isViable(row)) { continue; }
    listedMoves_set(place, row);
    place++;
  }
  storageBarrier();
  return total;
}

fn isViable(row: u32) -> bool {
  return (moves_kind(row) != MOVE_NONE) & (moves_cost(row) < FLOAT_MAX);
}

/**
 * Cuts multiply the triangles of a scene of small objects. Of a large mesh's winning moves only a
 * random share is tried, which keeps to its budget. The rest bid again in the next round.
 */
fn thinWinners(total: u32) {
  for (var mesh = lane; mesh < meshCount_get(0u); mesh += LANES) { movedTriangles_set(mesh, 0u); }
  for (var phase = 0u; phase < rolled(2u); phase++) {
    storageBarrier();
    for (var i = lane; i < total; i += LANES) {
      if (bids_won(i) == 0u) { continue; }
      let c = bids_clusters(i);
      let mesh = clusters_mesh(c.x);
      if (phase == 0u) {
        let vertices = vec3u(clusters_vertexCount(c.x), clusters_vertexCount(c.y),
          clusters_vertexCount(c.z));
        movedTriangles_add(mesh, 2u * dot(vertices, vec3u(vec3(true, c.yz != c.xx))));
      } else {
        let chance = unitRandom(params.round, c.x - deliveries_clusters(mesh).x);
        bids_won_set(i, u32(chance * f32(movedTriangles_get(mesh)) < f32(frames_mostMoved(mesh))));
      }
    }
  }
}

/** Each cluster is cut by at most one attempt of each wave, which bounds the memory. */
fn selectMoves(group: u32) {
  let rows = movableClusters() * SIZE_MOVES;
  if (lane == 0u) {
    needs_parts_max(0u, rowsForMoves() + 1u);
    moveQueue_set(0u, WorkQueue());
  }
  for (var i = lane; i < clusterCount_get(0u) && rows == 0u; i += LANES) {
    runOutOfMemory(clusters_mesh(i));
  }
  let total = listViableMoves(rows);
  for (var wave = 0u; wave < rolled(SIZE_WAVES); wave++) {
    for (var i = lane; i < total; i += LANES) {
      let planned = moves_get(listedMoves_get(i));
      let clusters = planned.clusters;
      let bids = wave == 0u || frames_mostMoved(clusters_mesh(clusters.x)) == NONE;
      bids_set(i, Bid(select(clusters, clusters.xxx, planned.kind == MOVE_ABSORB),
        select(NONE, bitcast<u32>(planned.cost), bids), select(0u, bids_won(i), wave > 0u)));
    }
    runAuction(total);
  }
  thinWinners(total);

  var next = vec3u();
  for (var start = 0u; start < total; start += LANES) {
    let won = start + lane < total && bids_won(start + lane) != 0u;
    let row = listedMoves_get(min(start + lane, total - 1u));
    var planned = Move();
    if (won) { planned = moves_get(row); }
    let cut = select(0u, cutClusters(planned.kind), won);
    var size = vec3u(u32(won), 0u, 0u);
    for (var k = 0u; k < rolled(3u) && won; k++) { size.y += memberCountIn(planned, k, cut); }
    let at = groupScanVector(size, &next);
    if (won) {
      attempts_set(at.x, Attempt(row, vec2u(at.y, size.y)));
      // Where one plane fails, another nearly always does too.
      moves_cost_set(row, FLOAT_MAX);
    }
    var job = at.y;
    for (var k = 0u; k < rolled(3u) && won; k++) {
      var part = clusters_head(planned.clusters[k]);
      for (var m = 0u; m < memberCountIn(planned, k, cut); m++) {
        jobs_part_set(job, part);
        jobs_mesh_set(job, parts_mesh(part));
        jobMeshes_set(job, partMeshes_get(part));
        planes_set(job, planned.plane);
        job++;
        part = parts_next(part);
      }
    }
  }
  if (lane == 0u) {
    attemptCount_set(0u, next.x);
    setJobCount(next.y);
  }
}

fn asCluster(part: u32) -> Cluster {
  var cluster = Cluster();
  cluster.mesh = parts_mesh(part);
  cluster.memberCount = 1u;
  cluster.head = part;
  cluster.tail = part;
  cluster.pointCount = parts_points(part).y;
  cluster.vertexCount = partMeshes_get(part).y;
  cluster.volume = parts_volume(part);
  return cluster;
}

/** The children on one side of an attempt's plane; none if any of its cuts failed. */
fn collectSide(attempt: Attempt, side: u32) -> Cluster {
  var cluster = Cluster();
  for (var index = attempt.jobs.x; index < attempt.jobs.x + attempt.jobs.y; index++) {
    let job = jobs_get(index);
    if (job.firstChild == NONE) { return Cluster(); }
    let range =
      select(vec2u(0u, job.lowerChildren), vec2u(job.lowerChildren, job.children), side == 1u);
    for (var child = range.x; child < range.y; child++) {
      cluster = joinClusters(cluster, asCluster(job.firstChild + child));
    }
  }
  return cluster;
}

fn listSides(group: u32) {
  let total = uniformU32(2u * attemptCount_get(0u));
  if (lane == 0u) {
    trialCount_set(0u, total);
    if (total > 0u) { clusters_set(emptyCluster(), Cluster()); }
  }
  var next = vec3u();
  for (var start = 0u; start < total; start += LANES) {
    let trial = start + lane;
    var size = vec3u();
    var partner = emptyCluster();
    var mesh = 0u;
    if (trial < total) {
      let attempt = attempts_get(trial / 2u);
      let planned = moves_get(attempt.row);
      let side = collectSide(attempt, trial % 2u);
      clusters_set(sideCluster(trial), side);
      mesh = clusters_mesh(planned.clusters.x);
      size = vec3u(1u, side.pointCount, side.memberCount);
      if (planned.kind == MOVE_ABSORB && side.memberCount > 0u) {
        partner = planned.clusters[1u + trial % 2u];
        size += vec3u(0u, clusters_pointCount(partner), clusters_memberCount(partner));
      }
    }
    let at = groupScanVector(size, &next);
    if (trial < total) {
      let fits = claimTrialRoom(at + size, mesh);
      setTrial(at, select(vec3u(), size, fits), vec2u(sideCluster(trial), partner), mesh);
    }
  }
  if (lane == 0u) { progress_sideTrials_set(0u, next); }
}

/** Whether an attempt saves a hull, or else tightens two. */
fn isWorthwhile(index: u32) -> bool {
  let c = moves_clusters(attempts_row(index));
  return moves_kind(attempts_row(index)) != MOVE_TWO_TO_TWO ||
    hullResults_volume(2u * index) + hullResults_volume(2u * index + 1u) <
      0.995 * (clusters_hullVolume(c.y) + clusters_hullVolume(c.z));
}

fn bidForAttempt(index: u32) -> Bid {
  let row = attempts_row(index);
  let concavity = max(trialConcavity(2u * index), trialConcavity(2u * index + 1u));
  let value = concavity + select(0.0, DIAGONAL, moves_kind(row) == MOVE_TWO_TO_TWO);
  let passes = concavity <= thresholds_get(2u * index);
  return Bid(moves_clusters(row), select(NONE, bitcast<u32>(value), passes), 0u);
}

/** Frees an attempt's parents if it won, and its children if it did not. */
fn releaseLosers(attempt: Attempt, won: bool) {
  for (var index = attempt.jobs.x; index < attempt.jobs.x + attempt.jobs.y; index++) {
    let job = jobs_get(index);
    if (job.firstChild == NONE) { continue; }
    let range = select(vec2u(job.firstChild, job.children), vec2u(job.part, 1u), won);
    for (var part = range.x; part < range.x + range.y; part++) { freeMesh(partMeshes_get(part)); }
  }
}

/** Gives a side's tentative parts lasting rows, from first on. */
fn keepSide(trial: u32, first: u32) -> Cluster {
  var kept = Cluster();
  var part = clusters_head(sideCluster(trial));
  for (var row = first; row < first + clusters_memberCount(sideCluster(trial)); row++) {
    parts_set(row, parts_get(part));
    partMeshes_set(row, partMeshes_get(part));
    kept = joinClusters(kept, asCluster(row));
    part = parts_next(part);
  }
  return joinClusters(kept, clusters_get(trials_get(trial).y));
}

fn commitMoves(group: u32) {
  let total = uniformU32(attemptCount_get(0u));
  for (var i = lane; i < total; i += LANES) { bids_set(i, bidForAttempt(i)); }
  matchMerges(total);
  var next = vec3u(uniformU32(progress_partCount(0u)));
  for (var start = 0u; start < 2u * total; start += LANES) {
    let trial = start + lane;
    let won = trial < 2u * total && bids_won(trial / 2u) != 0u;
    var members = 0u;
    if (won) { members = clusters_memberCount(sideCluster(trial)); }
    let first = groupScanVector(vec3u(members), &next).x;
    if (trial < 2u * total && trial % 2u == 0u) { releaseLosers(attempts_get(trial / 2u), won); }
    if (won) {
      let planned = moves_get(attempts_row(trial / 2u));
      replaceCluster(planned.clusters[1u + trial % 2u], keepSide(trial, first), trial);
      if (planned.kind != MOVE_TWO_TO_TWO) { clusters_memberCount_set(planned.clusters.x, 0u); }
    }
  }
  storageBarrier();
  if (lane == 0u) { progress_partCount_set(0u, next.x); }
}

/** Deals a hull's vertices out to a side's parts, unless they have fewer of their own. */
fn keepSidePoints(trial: u32, cluster: u32) {
  let side = clusters_get(sideCluster(trial));
  let head = clusters_head(cluster);
  var left = hullMeshes_get(trial).xy;
  var room = 0u;
  for (var part = head; part < head + side.memberCount; part++) { room += spareRows(part); }
  if (left.y > room) { return; }
  if (lane == 0u) {
    clusters_pointCount_set(cluster, clusters_pointCount(cluster) - side.pointCount + left.y);
  }
  for (var part = head; part < head + side.memberCount; part++) {
    let taken = min(left.y, spareRows(part));
    keepPoints(part, vec2u(left.x, taken));
    left = vec2u(left.x + taken, left.y - taken);
  }
}

/**
 * Each new cluster takes its extents from its hull, whose vertices also stand for those of its new
 * parts. That holds until it is cut again, when its parts' children bring all of theirs.
 */
fn keepHulls(group: u32) {
  for (var trial = group; trial < 2u * attemptCount_get(0u); trial += groupCount()) {
    if (bids_won(trial / 2u) == 0u) { continue; }
    let cluster = moves_clusters(attempts_row(trial / 2u))[1u + trial % 2u];
    let hull = hullMeshes_get(trial);
    keepSidePoints(trial, cluster);
    for (var axis = lane; axis < SIZE_EXTENT_AXES; axis += LANES) {
      var extent = vec2f(-FLOAT_MAX);
      for (var i = 0u; i < hull.y; i++) {
        let along = dot(extentAxes_get(axis), hullPositions_get(hull.x + i));
        extent = max(extent, along * vec2f(1.0, -1.0));
      }
      extents_set(cluster * SIZE_EXTENT_AXES + axis, extent);
    }
  }
}
`;
