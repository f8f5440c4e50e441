/** Before and after the search: what each pair names, how it is shared out, and its result. */
export const JOBS_SOURCE = /* wgsl */ `
/** Squares of longer distances would overflow. */
const LARGEST_COORDINATE = 1e18;

/** Copies what the search has no bindings left for. */
fn listJobs(group: u32) {
  for (var item = gridStart(group); item < pairs_count(); item += gridStride()) {
    let pair = pairs_get(item);
    var job = Job(pair, vec2u(1u),
      vec2u(firstMeshes_length(), secondMeshes_length() + hulls_length()), vec4u(), STATUS_OK,
      select(1.0, scales_get(item), scales_present()), NONE);
    if (item < fallen_length()) {
      fallen_set(item, 0u);
      if (teams_get(item) < pairs_count()) { job.team = teams_get(item); }
    }
    var fits = true;
    ${['first', 'second']
      .map(
        (side, index) => /* wgsl */ `
    if (${side}Count_present()) {
      job.meshRows[${index}] = min(job.meshRows[${index}], ${side}Count_get(0u));
    }
    if (${side}Groups_present()) {
      var range = vec2u(NONE);
      if (pair[${index}] < ${side}Groups_length()) { range = ${side}Groups_get(pair[${index}]); }
      fits = fits && range.y <= MAX_MEMBERS && rangeFits(range.x, range.y, ${side}Members_length());
      job.offsets[${index}] = range.x;
      job.sizes[${index}] = range.y;
    }`
      )
      .join('')}
    if (hasHulls() && pair.y < job.meshRows.y) {
      job.hull = hulls_get(pair.y);
      fits = fits && rangeFits(job.hull.x, job.hull.y, secondPositions_length());
      if (job.hull.y == 0u) { job.hull.w = 0u; }
    }
    if (!fits) { job.status = STATUS_INVALID; }
    if (any(pair == vec2u(NONE))) { job.status = STATUS_SKIPPED; }
    jobs_set(item, job);
  }
  if (gridStart(group) == 0u) {
    jobCount_set(0u, pairs_count());
    cursors_set(0u, Cursors());
  }
}

fn hasFallen(team: u32) -> bool { return team != NONE && fallen_get(team) != 0u; }

fn partialsPerPair() -> u32 { return params.slices + 1u; }

/** It depends on the pair alone, so a result does not change with the rest of the batch. */
struct Plan {
  status: u32, slices: u32, rounding: f32, tolerance: f32, seamWidth: f32, seamArea: f32,
  floor: f32, pivot: f32, ceiling: f32
}

fn refusal(status: u32) -> Plan { return Plan(status, 0u, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0); }

fn planJob(job: Job) -> Plan {
  if (job.status != STATUS_OK) { return refusal(job.status); }
  var bounds = Box(vec3f(FLOAT_MAX), vec3f(-FLOAT_MAX));
  var triangles = vec2u();
  var area = 0.0;
  for (var i = 0u; i < job.sizes.x + job.sizes.y; i++) {
    let side = u32(i >= job.sizes.x);
    let mesh = meshIndex(side, job.offsets[side] + i - side * job.sizes.x);
    if (mesh >= job.meshRows[side]) { return refusal(STATUS_INVALID); }
    let range = memberRange(job, side, mesh);
    if (range.y == 0u) { continue; }
    if (!rangeFits(range.x, range.y, triangleRows(side)) || range.y > NODE_MASK / 2u) {
      return refusal(STATUS_INVALID);
    }
    triangles[side] += range.y;
    if (side == 1u && hasHulls()) {
      area *= 2.0;
      continue;
    }
    let box = nodeBox(Tree(side, range.x, range.y), 1u);
    let isSpoiled = nodeBox(Tree(side, range.x, range.y), 0u).low.x != 0.0;
    if (isSpoiled || !isFinite(box.low) || !isFinite(box.high) ||
        largestOf(max(abs(box.low), abs(box.high))) > LARGEST_COORDINATE) {
      return refusal(STATUS_INVALID);
    }
    bounds = Box(min(bounds.low, box.low), max(bounds.high, box.high));
    let size = box.high - box.low;
    area = min(area + dot(size, size.yzx), 1e37);
  }
  if (any(triangles == vec2u())) { return refusal(STATUS_EMPTY); }

  let diagonal = distance(bounds.low, bounds.high);
  let rounding = 0x1p-20f * largestOf(max(abs(bounds.low), abs(bounds.high)));
  let wanted = select(params.tolerance * job.scale, diagonal / 1000.0, params.tolerance < 0.0);
  let tolerance = max(wanted, rounding);
  let seamArea =
    select(params.seamArea * job.scale * job.scale, diagonal * diagonal / 1e4,
      params.seamArea < 0.0);
  let floor = params.floor * job.scale;
  let ceiling = select(params.ceiling * job.scale, FLOAT_MAX, params.ceiling == FLOAT_MAX);
  // Roughly the patches that it takes to cover both sides where they coincide.
  let across = sqrt(area) / max(max(floor, tolerance), 1e-30);
  let patches = u32(min(across * across, 1e6)) + (triangles.x + triangles.y) / 8u;
  let slices = clamp(patches / LANES, 1u, params.slices);
  return Plan(STATUS_OK, slices, rounding, tolerance, rounding + 0x1p-16f * diagonal, seamArea,
    floor, params.pivot * job.scale, ceiling);
}

fn publish(group: u32) {
  for (var item = gridStart(group); item < jobCount_get(0u); item += gridStride()) {
    var outcome = outcomes_get(item);
    // How far a fallen team's slices got is a matter of timing, so only the probe counts.
    if (outcome.y > 0u && hasFallen(jobs_team(item))) { outcome = vec2u(STATUS_ABOVE_CEILING, 1u); }
    var result = HausdorffResult(-1.0, 0.0, vec3f(), vec3f(), 0u, 0u);
    var upperBound = 0.0;
    var status = outcome.x;
    for (var slice = 0u; slice < outcome.y; slice++) {
      let partial = partials_get(item * partialsPerPair() + slice);
      if (partial.distance > result.distance) { result = partial; }
      upperBound = max(upperBound, partial.upperBound);
      status = max(status, partial.status);
    }
    // Two groups whose every sample is buried have no surface.
    if (result.distance < 0.0 && status < STATUS_ABOVE_CEILING) { status = STATUS_EMPTY; }
    result.distance = max(result.distance, 0.0);
    result.upperBound = select(upperBound, FLOAT_MAX, status >= STATUS_ABOVE_CEILING);
    result.status = status;
    results_set(item, result);
  }
}
`;
