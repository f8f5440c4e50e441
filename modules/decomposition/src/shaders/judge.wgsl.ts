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

fn listJob(job: u32, part: u32, strategy: u32, worst: HausdorffResult) {
  jobs_set(job, Job(part, parts_mesh(part), strategy, worst.point, worst.point - worst.nearest, 0.0,
    vec2u(), 0u, 0u, 0u));
  jobMeshes_set(job, partMeshes_get(part));
}

/** One lane's work. Returns where to store the hull's vertices, if they are worth keeping. */
fn recordVerdict(fresh: u32, job: u32) -> u32 {
  let index = freshPart(fresh);
  var part = parts_get(index);
  if (params.unjudged != 0u) {
    if (needsCut(fresh) != 0u) { listJob(job, index, STRATEGY_SEARCH, HausdorffResult()); }
    return HEAP_FAILED;
  }
  let hull = hullResults_get(fresh);
  let concavity = freshConcavity(fresh);
  // Far past the threshold the distance has no upper bound, and the lower one has to do.
  let estimate = max(distances_distance(fresh), volumeConcavity(hull, part.volume));
  let stalled = estimate > 0.9 * part.estimate && hull.area > 0.85 * part.hullArea;
  part.stalls = select(0u, part.stalls + 1u, stalled);
  part.concavity = concavity;
  part.estimate = estimate;
  part.hullArea = hull.area;
  part.hullVolume = hull.volume;

  var offset = HEAP_FAILED;
  if (needsCut(fresh) != 0u) {
    let worst = distances_get(fresh);
    listJob(job, index, chooseStrategy(part, worst.distance > thresholds_get(fresh)), worst);
    needs_rounds_max(0u, params.round + 1u);
    if (params.round == params.rounds) { statuses_or(part.mesh, STATUS_OUT_OF_ROUNDS); }
  } else if (hull.status < HULL_EMPTY) {
    if (isTooConcave(fresh)) { statuses_or(part.mesh, STATUS_CAPPED); }
    offset = heapAllocate(hullMeshes_get(fresh).y);
    if (offset != HEAP_FAILED) { part.points = vec2u(offset, hullMeshes_get(fresh).y); }
  }
  if (part.isLeaf != 0u && offset == HEAP_FAILED && needsCut(fresh) == 0u) {
    runOutOfMemory(part.mesh);
    needWork(0u, storeTriangles_length() + 1u);
  }
  // Field by field, because other workgroups are reading the volume.
  parts_stalls_set(index, part.stalls);
  parts_concavity_set(index, part.concavity);
  parts_estimate_set(index, part.estimate);
  parts_hullArea_set(index, part.hullArea);
  parts_hullVolume_set(index, part.hullVolume);
  parts_points_set(index, part.points);
  return offset;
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
    var reserved = 0u;
    if (lane == 0u) { reserved = recordVerdict(fresh, job); }
    let offset = uniformU32(reserved);
    let hull = hullMeshes_get(fresh);
    for (var i = lane; i < hull.y && offset != HEAP_FAILED; i += LANES) {
      storePositions_set(offset + i, hullPositions_get(hull.x + i));
    }
  }
}
`;
