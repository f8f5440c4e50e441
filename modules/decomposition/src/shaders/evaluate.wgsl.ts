/** Prices each job's candidates, and chooses its plane. */
export const EVALUATE = /* wgsl */ `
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
  var cost = FLOAT_MAX;
  if (lane < select(1u, params.cutPlanes, swept)) {
    cost = priceCut(part, lane, select(1u, lane, swept));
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
    let kind = uniformU32(candidates_kind(task % jobs * SIZE_CANDIDATES + task / jobs));
    if (kind != UNUSED) { evaluateCandidate(group, task % jobs, task / jobs, kind == SWEPT); }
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
    planes_set(job, best.plane);
    if (best.kind == ALONG_FACE) { jobs_strategy_set(job, STRATEGY_ALONG_FACE); }
  }
}
`;
