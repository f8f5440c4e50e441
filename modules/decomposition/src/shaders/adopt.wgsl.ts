import {defineRunningSum} from '../../../kernel/src/index.js';

/**
 * Stores each job's children as parts. A parent stays unless all of its children find room. The
 * children of a move are tentative: they wait in the upper half of the free rows, and parents stay.
 */
export const ADOPT = /* wgsl */ `
${defineRunningSum('sumChildren', 'jobs_children', 'u32')}

fn firstFreshPart() -> u32 {
  let known = progress_partCount(0u);
  return select(known, (known + parts_length() + 1u) / 2u, params.tentative != 0u);
}

/** Parts that were never judged are all still fresh. */
fn firstMeasuredPart() -> u32 { return select(firstFreshPart(), 0u, params.unjudged != 0u); }

fn freeMesh(mesh: vec4u) { heapFree(mesh.x, max(mesh.y, mesh.w)); }

/** Gives every child its rows in the store, or none of them. */
fn reserveChildren(job: Job, firstPart: u32) -> bool {
  if (firstPart + job.children > parts_length()) { return false; }
  for (var index = job.shells.x; index < job.shells.x + job.shells.y; index++) {
    let shell = shells_get(index);
    if (shell.owner != index) { continue; }
    let size = shell.childSize;
    let offset = heapAllocate(max(size.x, size.y));
    if (offset == HEAP_FAILED) {
      for (var child = 0u; child < shell.child; child++) {
        freeMesh(partMeshes_get(firstPart + child));
      }
      // Fragments can fail a request that the total would allow.
      needWork(0u, storeTriangles_length() + 1u);
      return false;
    }
    partMeshes_set(firstPart + shell.child, vec4u(offset, size.x, offset, size.y));
  }
  return true;
}

/** Why a job has no children to store, or zero. */
fn findObstacle(index: u32, job: Job, firstPart: u32) -> u32 {
  if (job.part != NONE && job.children == 0u) {
    let overflowed = (cutStatuses_get(index) & CLIPPER_OVERFLOW) != 0u;
    return select(STATUS_UNRESOLVED, STATUS_OUT_OF_MEMORY, overflowed);
  }
  return select(STATUS_OUT_OF_MEMORY, 0u, reserveChildren(job, firstPart));
}

/** One lane's work. The rows of children that found no room are written as empty non-leaves. */
fn recordChildren(index: u32, job: Job, firstPart: u32) -> bool {
  let obstacle = findObstacle(index, job, firstPart);
  let lasting = params.tentative == 0u;
  if (lasting || obstacle == STATUS_OUT_OF_MEMORY) { statuses_or(job.mesh, obstacle); }
  if (lasting && obstacle == 0u) { leafCounts_add(job.mesh, job.children - 1u); }
  jobs_firstChild_set(index, select(NONE, firstPart, obstacle == 0u));
  var inherited = Part(job.mesh, u32(obstacle == 0u), frames_seed(job.mesh), 0.0, FLOAT_MAX,
    FLOAT_MAX, FLOAT_MAX, 0u, 0.0, vec2u(), NONE);
  if (job.part != NONE) {
    let parent = parts_get(job.part);
    inherited.seed = parent.seed;
    inherited.concavity = parent.concavity;
    inherited.estimate = parent.estimate;
    // Peeling off a wall leaves the rest as concave as it was, yet is no stall.
    if (job.strategy != STRATEGY_ALONG_FACE) { inherited.hullArea = parent.hullArea; }
    inherited.stalls = parent.stalls;
    needWork(cutTotals_get(0u), cutTotals_get(1u));
    if (obstacle == 0u && lasting) {
      parts_isLeaf_set(job.part, 0u);
      freeMesh(partMeshes_get(job.part));
      if (params.unjudged != 0u) { measuredMeshes_set(job.part, vec4u()); }
    }
  }
  for (var part = firstPart; part < min(firstPart + job.children, parts_length()); part++) {
    if (obstacle != 0u) { partMeshes_set(part, vec4u()); }
    parts_set(part, inherited);
    parts_seed_set(part, mixBits(inherited.seed + part - firstPart + 1u));
    parts_points_set(part, partMeshes_get(part).xy);
    let fresh = part - firstMeasuredPart();
    setMeasured(fresh, partMeshes_get(part), job.mesh);
    measuredPairs_set(fresh, vec2u(fresh));
  }
  return obstacle == 0u;
}

fn storeShell(shell: Shell, part: u32) {
  let half = halves_get(shell.half);
  let rows = keyRows(half);
  let start = partMeshes_get(part).xz + shell.place;
  // The unsorted vertex keys have served, and now hold each vertex's new number.
  for (var i = lane; i < shell.size.x; i += LANES) {
    let vertex = order_get(rows.x + shell.start.x + i);
    keys_set(rows.x + vertex, shell.place.x + i);
    storePositions_set(start.x + i, cutPositions_get(half.x + vertex));
  }
  storageBarrier();
  for (var i = lane; i < shell.size.y; i += LANES) {
    let triangle = half.z + order_get(rows.y + shell.start.y + i);
    let old = cutTriangles_get(triangle) + rows.x;
    let corners = vec3u(keys_get(old.x), keys_get(old.y), keys_get(old.z));
    storeTriangles_set(start.y + i, select(corners, corners.xzy, shell.flipped != 0u));
    storeTags_set(start.y + i, cutTags_get(triangle));
  }
  if (lane == 0u) {
    let volume = select(shell.volume, -shell.volume, shell.flipped != 0u);
    parts_volume_set(part, parts_volume(part) + volume);
  }
}

fn adopt(group: u32) {
  let total = uniformU32(jobCount_get(0u));
  let known = firstFreshPart();
  var before = 0u;
  for (var index = group; index <= total; index += groupCount()) {
    before = sumChildren(index, before);
    if (index == total) {
      if (lane == 0u) {
        needs_parts_max(0u, progress_partCount(0u) + (1u + params.tentative) * before);
        progress_freshStart_set(0u, firstMeasuredPart());
        measuredCount_set(0u, min(known + before, parts_length()) - firstMeasuredPart());
      }
      break;
    }
    let job = jobs_get(index);
    var stored = 0u;
    let waits = params.unjudged != 0u && job.strategy == STRATEGY_WAIT;
    if (lane == 0u && !waits && recordChildren(index, job, known + before)) {
      stored = job.shells.y;
    }
    storageBarrier();
    let shellCount = uniformU32(stored);
    for (var i = 0u; i < shellCount; i++) {
      let shell = shells_get(job.shells.x + i);
      storeShell(shell, known + before + shells_child(shell.owner));
    }
  }
}
`;
