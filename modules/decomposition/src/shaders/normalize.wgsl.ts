import {defineRunningSum} from '../../../kernel/src/index.js';

/** Presents each repaired mesh, in the frame of its input, as the lower half of a cut. */
export const NORMALIZE = /* wgsl */ `
fn reset(group: u32) {
  if (lane > 0u) { return; }
  summary_set(0u, DecompositionSummary());
  needs_set(0u, Needs());
  moveQueue_set(0u, WorkQueue());
  progress_set(0u, Progress());
  let rows = select(1u, meshes_length(), meshes_present());
  let live = select(rows, min(rows, count_get(0u)), count_present());
  meshCount_set(0u, live * params.runs);
  setJobCount(live * params.runs);
}

fn inputOf(run: u32) -> u32 { return run % (meshCount_get(0u) / params.runs); }

fn repairedSize(run: u32) -> vec2u {
  return min(repairedMeshes_get(inputOf(run)).yw, vec2u(1u << 22u));
}

${defineRunningSum('sumMeshes', 'repairedSize', 'vec2u')}

fn statusOfRepair(mesh: u32) -> u32 {
  switch (repairResults_status(mesh)) {
    case REPAIR_OK: { return 0u; }
    case REPAIR_EMPTY: { return STATUS_EMPTY; }
    case REPAIR_NON_FINITE: { return STATUS_NON_FINITE; }
    case REPAIR_OVERFLOW: { return STATUS_OUT_OF_MEMORY; }
    default: { return STATUS_INVALID_RANGE; }
  }
}

/** Of the vertices that triangles use. The repair has checked the mesh, unless it is refused. */
fn findFrame(mesh: u32, refused: bool) -> Frame {
  var row = vec4u(0u, positions_length(), 0u, triangles_length());
  if (meshes_present()) { row = meshes_get(mesh); }
  let triangles = select(row.y / 3u, row.w, triangles_present());
  var low = vec3f(FLOAT_MAX);
  var high = -low;
  for (var i = lane; i < triangles && !refused; i += LANES) {
    let corners = select(3u * i + vec3u(0u, 1u, 2u), triangles_get(row.z + i), triangles_present());
    for (var k = 0u; k < 3u; k++) {
      let point = positions_get(row.x + corners[k]);
      low = min(low, point);
      high = max(high, point);
    }
  }
  // Halved first, because the sides of the box may be past the range of a float.
  let halfLow = groupMinVector(low) / 2.0;
  let halfHigh = -groupMinVector(-high) / 2.0;
  let unit = max(largestOf(halfHigh - halfLow), 1e-30);
  let center = halfLow + halfHigh;
  let threshold = select(params.threshold, params.tolerance / unit, params.tolerance > 0.0);
  return Frame(center, unit, (halfHigh - halfLow) / unit,
    2e-5 + 1e-6 * largestOf(abs(center)) / unit,
    clamp(threshold, LEAST_THRESHOLD, DIAGONAL / 1.01), params.seed, NONE,
    select(NONE, triangles, triangles > SIZE_LARGE_MESH));
}

fn normalizeMeshes(group: u32) {
  let total = uniformU32(meshCount_get(0u));
  var base = vec2u();
  for (var mesh = group; mesh < total; mesh += groupCount()) {
    base = sumMeshes(mesh, base);
    var status = statusOfRepair(inputOf(mesh));
    var frame = findFrame(inputOf(mesh), (status & REFUSED) != 0u);
    let run = mesh / (total / params.runs);
    frame.seed += 0x9e3779b9u * run;
    // Far past maxHulls, more cuts would only be merged again. But merging many small parts into a
    // few is short-sighted, so every other run stops cutting at the cap.
    if (params.maxHulls > 0u) {
      frame.mostLeaves = select(max(48u, 4u * params.maxHulls), params.maxHulls, run % 2u == 1u);
    }
    let row = repairedMeshes_get(inputOf(mesh));
    let end = base + row.yw;
    if (status == 0u && any(end > vec2u(cutPositions_length(), cutTriangles_length()))) {
      status = STATUS_OUT_OF_MEMORY;
    }
    if (any(row.yw > repairedSize(mesh))) { status = STATUS_INVALID_RANGE; }
    let half = select(vec4u(), vec4u(base.x, row.y, base.y, row.w), status == 0u);
    for (var i = lane; i < half.y; i += LANES) {
      cutPositions_set(half.x + i, (storePositions_get(row.x + i) - frame.center) / frame.unit);
    }
    for (var i = lane; i < half.w; i += LANES) {
      cutTriangles_set(half.z + i, storeTriangles_get(row.z + i));
      cutTags_set(half.z + i, min(storeTags_get(row.z + i), FILLING_TAG));
    }
    if (lane == 0u) {
      needWork(params.runs * repairTotals_get(0u), params.runs * repairTotals_get(1u));
      frames_set(mesh, frame);
      let tooFine = status == 0u && params.tolerance > 0.0 &&
        params.tolerance < 0.999 * LEAST_THRESHOLD * frame.unit;
      statuses_set(mesh, select(status, STATUS_UNRESOLVED, tooFine));
      leafCounts_set(mesh, 1u);
      halves_set(2u * mesh, half);
      halves_set(2u * mesh + 1u, vec4u());
      jobs_part_set(mesh, NONE);
      jobs_mesh_set(mesh, mesh);
    }
  }
}
`;
