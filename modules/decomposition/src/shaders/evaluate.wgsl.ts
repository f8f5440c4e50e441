/** Prices each job's candidates, and chooses its plane. */
export const EVALUATE = /* wgsl */ `
fn isUnjudged(part: Part) -> bool { return part.estimate == FLOAT_MAX; }

/** Until a part has a hull, the search's estimate of its volume stands in. That is some 4% low. */
fn withHullVolume(given: Part, estimate: f32) -> Part {
  var part = given;
  if (isUnjudged(part)) { part.hullVolume = 1.04 * estimate; }
  return part;
}

/**
 * Whether a job's part is to be judged before any cut, as this hull volume does not condemn it. It
 * allows for the proxy's rounding. A nearly full hull may need the plane that a distance gives.
 */
fn mustWait(job: u32, estimate: f32) -> bool {
  let part = parts_get(jobs_part(job));
  let hull = HullResult(0.99 * estimate, 0.0, HULL_SOLID);
  return isUnjudged(part) && (part.volume >= 0.9 * hull.volume ||
    volumeConcavity(hull, part.volume) <= frames_threshold(part.mesh));
}

/** The cost of keeping what is below one plane and above another. */
fn priceCut(part: Part, lower: u32, upper: u32) -> f32 {
  let shares = solidShares(lower, upper);
  if (min(shares.x, shares.y) <= 0.001) { return FLOAT_MAX; }
  let whole = max(measureOf(wholeRow()), vec2f(1.0));
  let below = measureOf(belowRow(lower)) / whole;
  let above = measureOf(aboveRow(upper)) / whole;
  let excess = max(vec2f(), vec2f(below.x, above.x) * part.hullVolume - shares * part.volume);
  // A sum alone nibbles, a maximum alone slices plates, and the area favours compact halves.
  return excess.x + excess.y + 0.5 * max(excess.x, excess.y) +
    0.2 * max(1e-9, part.hullVolume - part.volume) * (below.y + above.y);
}

fn evaluateCandidate(group: u32, job: u32, slot: u32, swept: bool) {
  let row = job * SIZE_CANDIDATES + slot;
  let candidate = candidates_get(row);
  let part = parts_get(jobs_part(job));
  let box = proxies_get(job);
  startSupports(group, box);
  let offset = sweep(box, jobMeshes_get(job).x, candidate.plane,
    select(0u, params.cutPlanes, swept),
    mixBits(part.seed + slot), false);
  let estimate = measureOf(wholeRow()).x / FIXED_ONE * box.sides.x * box.sides.y * box.sides.z;
  if (slot + lane == 0u) { jobs_hullVolume_set(job, estimate); }
  var cost = FLOAT_MAX;
  if (lane < select(1u, params.cutPlanes, swept)) {
    cost = priceCut(withHullVolume(part, estimate), lane, select(1u, lane, swept));
  }
  if (lane == groupArgMax(-cost, lane)) {
    candidates_plane_set(row, vec4f(candidate.plane.xyz, offset));
    // Until now the cost was a factor.
    candidates_cost_set(row, select(cost * candidate.cost, FLOAT_MAX, cost == FLOAT_MAX));
  }
}

fn evaluateCandidates(group: u32) {
  let jobs = uniformU32(jobCount_get(0u));
  // Slot by slot, which spreads the long sweeps evenly over the workgroups.
  for (var task = group; task < jobs * SIZE_CANDIDATES; task += groupCount()) {
    let job = task % jobs;
    let sides = proxies_sides(job);
    let isMoot = mustWait(job, sides.x * sides.y * sides.z);
    let kind =
      uniformU32(select(candidates_kind(job * SIZE_CANDIDATES + task / jobs), UNUSED, isMoot));
    if (kind != UNUSED) { evaluateCandidate(group, job, task / jobs, kind == SWEPT); }
  }
}

/**
 * The cheapest along a face, else the one with the best outlook, else the cheapest, else the middle
 * of the longest principal side.
 */
fn choosePlanes(group: u32) {
  for (var job = gridStart(group); job < jobCount_get(0u); job += gridStride()) {
    let box = proxies_get(job);
    let sides = box.sides;
    let axis = select(select(2u, 1u, sides.y > sides.z), 0u, sides.x > max(sides.y, sides.z));
    let middle = vec4f(proxyAxes(box)[axis], box.low[axis] + sides[axis] / 2.0);
    var best = Candidate(middle, UNUSED, FLOAT_MAX);
    for (var slot = 0u; slot < SIZE_CANDIDATES; slot++) {
      let candidate = candidates_get(job * SIZE_CANDIDATES + slot);
      if (candidate.kind == UNUSED || candidate.cost == FLOAT_MAX) { continue; }
      // Planes along faces come last.
      let isFirstFace = candidate.kind == ALONG_FACE && best.kind != ALONG_FACE;
      if (isFirstFace || candidate.cost < best.cost) { best = candidate; }
    }
    let looks = params.lookAheadDepth > 0u && best.kind != ALONG_FACE;
    var least = FLOAT_MAX;
    for (var rank = 0u; rank < params.lookAheadWidth && looks; rank++) {
      let row = 2u * (job * params.lookAheadWidth + rank);
      if (outlooks_slot(row) == NONE) { break; }
      let candidate = candidates_get(job * SIZE_CANDIDATES + outlooks_slot(row));
      let cost = 0.5 * candidate.cost + outlooks_cost(row) + outlooks_cost(row + 1u);
      if (cost < least) { best = candidate; }
      least = min(least, cost);
    }
    if (mustWait(job, jobs_hullVolume(job))) {
      best.kind = UNUSED;
      jobs_strategy_set(job, STRATEGY_WAIT);
      jobMeshes_set(job, vec4u());
      parts_hullVolume_set(jobs_part(job), FLOAT_MAX);
    } else if (isUnjudged(parts_get(jobs_part(job)))) {
      needs_rounds_max(0u, SIZE_UNJUDGED_ROUNDS + 1u);
    }
    planes_set(job, best.plane);
    if (best.kind == ALONG_FACE) { jobs_strategy_set(job, STRATEGY_ALONG_FACE); }
  }
}
`;
