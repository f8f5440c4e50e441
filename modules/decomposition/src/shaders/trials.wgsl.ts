import {defineRunningSum} from '../../../kernel/src/index.js';

/** Lists trials: pairs of neighbouring clusters whose joint hull is worth measuring. */
export const TRIALS = /* wgsl */ `
/** The (trials, points, members) that trying two clusters takes: nothing unless they are near. */
fn trialSize(a: u32, b: u32) -> vec3u {
  let members = clusters_memberCount(a) + clusters_memberCount(b);
  if (!takesPart(b) || (clusters_untried(a) | clusters_untried(b)) == 0u) { return vec3u(); }
  let reach = max(clusters_reach(a), clusters_reach(b));
  if (gapBetween(a, b, reach) > reach) { return vec3u(); }
  return vec3u(1u, clusters_pointCount(a) + clusters_pointCount(b), members);
}

/** Records what trials up to this end need, and returns whether they fit. */
fn claimTrialRoom(end: vec3u, mesh: u32) -> bool {
  let room = vec3u(trials_length(), cutPositions_length(), members_length());
  needWork(end.y, 0u);
  needs_parts_max(0u, max(end.x, end.z / SIZE_MEMBERS_PER_TRIAL + 1u));
  if (any(end > room)) { runOutOfMemory(mesh); }
  return all(end <= room);
}

fn setTrial(start: vec3u, size: vec3u, pair: vec2u, mesh: u32) {
  trials_set(start.x, pair);
  setMeasured(start.x, vec4u(start.y, size.y, 0u, 0u), mesh);
  memberRanges_set(start.x, vec2u(start.z, size.z));
}

/** One past the last cluster that this one may be tried with. */
fn partnerEnd(cluster: u32) -> u32 {
  return uniformU32(select(0u, deliveries_clusters(clusters_mesh(cluster)).y, takesPart(cluster)));
}

fn countTrials(group: u32) {
  let total = uniformU32(clusterCount_get(0u));
  if (gridStart(group) == 0u) {
    trialCount_set(0u, 0u);
    progress_sideTrials_set(0u, vec3u());
  }
  for (var a = group; a < total; a += groupCount()) {
    let end = partnerEnd(a);
    var size = vec3u();
    for (var b = a + 1u + lane; b < end; b += LANES) {
      size = min(size + trialSize(a, b), vec3u(1u << 22u));
    }
    for (var i = 0u; i < rolled(3u); i++) { size[i] = min(groupSum(size[i]), 1u << 22u); }
    if (lane == 0u) { clusters_trialSize_set(a, size); }
  }
}

${defineRunningSum('sumTrials', 'clusters_trialSize', 'vec3u')}

/** A cluster's trials are listed whole, or left for the next round. */
fn listTrials(group: u32) {
  let total = uniformU32(clusterCount_get(0u));
  var base = progress_sideTrials(0u);
  for (var a = group; a < total; a += groupCount()) {
    base = sumTrials(a, base);
    let size = clusters_trialSize(a);
    var fits = false;
    if (lane == 0u) {
      // A size that was cut short cannot be placed.
      let claimed = select(size, vec3u(1u << 30u), size == vec3u(1u << 22u));
      fits = size.x > 0u && claimTrialRoom(base + claimed, clusters_mesh(a));
      clusters_postponed_set(a, u32(size.x > 0u && !fits));
      if (fits) { trialCount_max(0u, base.x + size.x); }
    }
    let end = select(0u, partnerEnd(a), uniformBool(fits));
    var next = base;
    for (var start = a + 1u; start < end; start += LANES) {
      let b = start + lane;
      var own = vec3u();
      if (b < end) { own = trialSize(a, b); }
      let at = groupScanVector(own, &next);
      if (own.x > 0u) { setTrial(at, own, vec2u(a, b), clusters_mesh(a)); }
    }
  }
}

fn gatherTrials(group: u32) {
  let total = trialCount_get(0u);
  if (gridStart(group) == 0u) { measuredCount_set(0u, total); }
  for (var trial = group; trial < total; trial += groupCount()) {
    var point = measuredMeshes_get(trial).x;
    var member = memberRanges_get(trial).x;
    for (var side = 0u; side < 2u && memberRanges_get(trial).y > 0u; side++) {
      let cluster = trials_get(trial)[side];
      var part = clusters_head(cluster);
      for (var k = 0u; k < clusters_memberCount(cluster); k++) {
        let points = parts_points(part);
        for (var i = lane; i < points.y; i += LANES) {
          cutPositions_set(point + i, storePositions_get(points.x + i));
        }
        if (lane == 0u) { members_set(member, part); }
        point += points.y;
        member++;
        part = parts_next(part);
      }
    }
  }
}

fn trialVolume(trial: u32) -> f32 {
  return clusters_volume(trials_get(trial).x) + clusters_volume(trials_get(trial).y);
}

fn trialConcavity(trial: u32) -> f32 { return measuredConcavity(trial, trialVolume(trial), 2.0); }

fn failsOnVolume(trial: u32) -> bool {
  return volumeConcavity(hullResults_get(trial), trialVolume(trial)) > thresholds_get(trial);
}

/** A trial needs no distance if it fails on volume, or if the other side of its attempt does. */
fn screenTrials(group: u32) {
  for (var trial = gridStart(group); trial < measuredCount_get(0u); trial += gridStride()) {
    let isSide = trial < progress_sideTrials(0u).x;
    let fails = (params.capping == 0u && failsOnVolume(trial)) ||
      (isSide && (failsOnVolume(trial ^ 1u) || !isWorthwhile(trial / 2u)));
    measuredPairs_set(trial, vec2u(select(trial, NONE, fails)));
    teams_set(trial, trial & ~u32(isSide));
  }
}
`;
