/**
 * One step of the search: each lane bounds its patch, and the lower bound rises to the farthest
 * sample. Any near triangle gives an upper bound, so lanes stop their queries early. Only a lower
 * bound needs the long proof that nothing is nearer, and the workgroup shares that out.
 */
export const EXAMINE_SOURCE = /* wgsl */ `
/** Nodes that a lane visits before the workgroup compares samples. */
const VISITS = 96u;
/** A probe only looks for a good lower bound, and need not account for every sample. */
const PROBE_ROUNDS = 2u;

struct Contender { point: vec3f, nearest: Nearest, exact: u32 }
var<workgroup> contender: Contender;

/** A patch whose bound is at most this needs no refinement. */
fn limitFor(best: f32, plan: Plan) -> f32 {
  let slack = max(plan.tolerance, params.relativeTolerance * abs(max(best, 0.0) - plan.pivot));
  return max(plan.floor, max(best, 0.0) + slack);
}

/** Area alone would not do: the slivers of a cap run from a seam far into its exposed part. */
fn isJudgedByCentre(shape: Shape, plan: Plan) -> bool {
  return !shape.isBox && max(shape.area, 0.25 * shape.radius * shape.radius) <= plan.seamArea;
}

fn firstLaneWith(holds: bool) -> bool { return lane == groupMin(select(NONE, lane, holds)); }

/** The nearest point to the chosen lane's sample, exactly. */
fn settle(chosen: bool, query: Query, nearest: Nearest, sizes: vec2u) -> Contender {
  if (chosen) { contender = Contender(query.point, nearest, u32(query.piecesLeft == 0u)); }
  let given = workgroupUniformLoad(&contender);
  if (given.exact != 0u) { return given; }
  let share = searchShare(given.point, given.nearest, sizes);
  if (firstLaneWith(share.squared == groupMinF32(share.squared))) { contender.nearest = share; }
  return workgroupUniformLoad(&contender);
}

/** Returns the new lower bound, negative if there is none yet. Seams and caps are closed. */
fn examine(
  task: u32, live: bool, region: ptr<function, Patch>, shape: Shape,
  sizes: vec2u, known: f32, plan: Plan
) -> f32 {
  let piece = region.place >> NODE_BITS;
  let side = piece / MAX_MEMBERS;
  let others = sizes[1u - side];
  let isCapLeaf = live && shape.onCap && !shape.isBox;
  if (isCapLeaf) { region.bound = 0.0; }
  var searching = live && !isCapLeaf;
  var nearest = Nearest(shape.sample, FLOAT_MAX, NONE);
  let toHull = hasHulls() && side == 0u;
  if (hasHulls()) { nearest = nearestOnHull(shape.sample, searching && toHull); }
  if (searching && region.hint == 0u) {
    region.hint = nearestRoot(shape.sample, 1u - side, others);
  }
  var query = startQuery(shape.sample, region.hint, select(others, 0u, toHull));
  var best = known;
  var mayBeBuried = hasGroups() && sizes[side] > 1u;
  // Whether this lane's sample may still raise the lower bound.
  var counts = searching && !shape.onCap;
  let probing = params.probing != 0u;
  // Every round settles one lane.
  for (var round = 0u; round < select(LANES + 1u, PROBE_ROUNDS, probing); round++) {
    let limit = limitFor(best, plan);
    // A sample that is no farther than this needs no proof: splitting its patch will close it.
    let bar = max(limit - shape.radius, select(0.5 * (best + limit), 0.0, best < 0.0));
    if (searching) {
      let enough = select(max(limit - shape.radius, 0.0), bar, round > 0u);
      advance(&query, &nearest, others, Goal(enough * enough, bar * bar),
        select(VISITS, FEW_VISITS, probing));
      region.hint = nearest.place;
      region.bound = min(region.bound, sqrt(nearest.squared) + shape.radius);
      if (region.bound > limit && !probing) {
        region.bound = min(region.bound, farthestFrom(shape, nearest.place));
      }
    }
    let gap = sqrt(nearest.squared);
    counts = counts && (best < 0.0 || gap > bar);
    let isSmall = searching && !probing && region.bound > limit && isJudgedByCentre(shape, plan);
    if (mayBeBuried && (counts || isSmall)) {
      mayBeBuried = false;
      let cover = findBurial(shape.sample, piece, sizes[side], plan.seamWidth);
      if (cover != NONE) {
        counts = false;
        // A patch that lies on one triangle of its neighbour is all seam, however large.
        if (isSmall || (cover != INSIDE && farthestFrom(shape, cover) <= plan.seamWidth)) {
          region.bound = 0.0;
        }
      }
    }

    let farthest = groupMaxF32(select(-1.0, gap, counts));
    if (farthest < 0.0) { break; }
    let chosen = firstLaneWith(counts && gap == farthest);
    let exact = settle(chosen, query, nearest, sizes);
    let found = sqrt(exact.nearest.squared);
    if (chosen) {
      nearest = exact.nearest;
      query.piecesLeft = 0u;
      counts = false;
      if (found > best) {
        partials_set(task, HausdorffResult(found, 0.0, exact.point, nearest.point, side, 0u));
      }
    }
    best = max(best, found);
    if (best > plan.ceiling) { break; }
    searching = chosen || (counts && gap > best);
    storageBarrier();
  }
  return best;
}
`;
