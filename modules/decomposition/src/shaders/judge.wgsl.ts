import {defineRunningSum} from '../../../kernel/src/index.js';

/** Records each fresh part's concavity, and makes a job of each that fails. */
export const JUDGE = /* wgsl */ `
fn freshPart(fresh: u32) -> u32 { return progress_freshStart(0u) + fresh; }

fn freshConcavity(fresh: u32) -> f32 {
  return measuredConcavity(fresh, parts_volume(freshPart(fresh)), 1.0);
}

fn isTooConcave(fresh: u32) -> bool {
  return hullResults_status(fresh) < HULL_EMPTY && freshConcavity(fresh) > thresholds_get(fresh);
}

fn needsCut(fresh: u32) -> u32 {
  if (params.unjudged != 0u) { return parts_isLeaf(fresh) * u32(parts_hullVolume(fresh) == 0.0); }
  let mesh = parts_mesh(freshPart(fresh));
  return u32(isTooConcave(fresh) && leafCounts_get(mesh) < frames_mostLeaves(mesh));
}

${defineRunningSum('sumCuts', 'needsCut', 'u32')}

/**
 * The search sees only volume. When the error is a narrow feature, or the last cut changed little,
 * it would go on nibbling: cut through the worst point instead, and failing that, in half.
 */
fn chooseStrategy(part: Part, isFar: bool) -> u32 {
  if (part.stalls >= 2u) { return STRATEGY_BISECT; }
  let nearlyFull = part.hullVolume - part.volume < 0.1 * part.hullVolume;
  let focus = isFar && (part.stalls > 0u || nearlyFull);
  return select(STRATEGY_SEARCH, STRATEGY_FOCUS, focus);
}

/** One lane's work. */
fn recordVerdict(fresh: u32, job: u32) {
  let index = freshPart(fresh);
  let isCut = needsCut(fresh) != 0u;
  var strategy = STRATEGY_SEARCH;
  var worst = HausdorffResult();
  if (params.unjudged == 0u) {
    var part = parts_get(index);
    let hull = hullResults_get(fresh);
    worst = distances_get(fresh);
    // Far past the threshold the distance has no upper bound, and the lower one has to do.
    let estimate = max(worst.distance, volumeConcavity(hull, part.volume));
    let stalled = estimate > 0.9 * part.estimate && hull.area > 0.85 * part.hullArea;
    part.stalls = select(0u, part.stalls + 1u, stalled);
    part.hullVolume = hull.volume;
    strategy = chooseStrategy(part, worst.distance > thresholds_get(fresh));

    let concavity = freshConcavity(fresh);
    var status = select(0u, STATUS_CAPPED, concavity > thresholds_get(fresh));
    if (isCut) {
      needs_rounds_max(0u, params.round + 1u);
      status = select(0u, STATUS_OUT_OF_ROUNDS, params.round == params.rounds);
    } else if (hull.status >= HULL_EMPTY) {
      status = part.isLeaf * STATUS_OUT_OF_MEMORY;
      needWork(0u, part.isLeaf * (storeTriangles_length() + 1u));
    }
    statuses_or(part.mesh, status);
    // Field by field, because other workgroups are reading the volume.
    parts_stalls_set(index, part.stalls);
    parts_concavity_set(index, concavity);
    parts_estimate_set(index, estimate);
    parts_hullArea_set(index, hull.area);
    parts_hullVolume_set(index, hull.volume);
  }
  if (isCut) {
    jobs_set(job, Job(index, parts_mesh(index), strategy, worst.point, worst.point - worst.nearest,
      0.0, vec2u(), 0u, 0u, 0u));
    jobMeshes_set(job, partMeshes_get(index));
  }
}

fn judge(group: u32) {
  // For the search that follows, which is spared a dispatch.
  clearEdges(group);
  let total = uniformU32(measuredCount_get(0u));
  var job = 0u;
  for (var fresh = group; fresh <= total; fresh += groupCount()) {
    job = sumCuts(fresh, job);
    if (fresh == total) {
      if (lane == 0u) {
        setJobCount(job);
        progress_partCount_set(0u, freshPart(total));
      }
      break;
    }
    if (lane == 0u) { recordVerdict(fresh, job); }
    let hull = hullMeshes_get(fresh);
    if (params.unjudged == 0u && hull.y > 0u && hull.y <= spareRows(freshPart(fresh))) {
      keepPoints(freshPart(fresh), hull.xy);
    }
  }
}
`;
