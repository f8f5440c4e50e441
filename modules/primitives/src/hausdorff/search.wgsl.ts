import {QUEUE_ROWS} from './layout.js';

/**
 * Branch and bound. A probe of each pair's largest triangles gives a first lower bound, and ends
 * most pairs that are above the ceiling. The patches at one depth of both sides are then dealt out
 * to a pair's slices, and a workgroup refines each slice alone: no timing can change a result.
 * Slices stop once their team has fallen, but the one that fells it has run undisturbed.
 */
export const SEARCH_SOURCE = /* wgsl */ `
const QUEUE_ROWS = ${QUEUE_ROWS}u;
/** Most levels that a step descends when it has lanes to spare. */
const MAX_FAN = 8u;

const PROBED_TRIANGLES = 16u;

var<workgroup> currentPlan: Plan;

/** The leaf with the largest of a few triangles, from one in each stride. */
fn findLargeLeaf(tree: Tree, first: u32, stride: u32) -> u32 {
  var leaf = tree.leaves + first % tree.leaves;
  var largest = 0.0;
  let step = stride * (tree.leaves / (stride * PROBED_TRIANGLES) + 1u);
  for (var node = leaf; node < 2u * tree.leaves; node += step) {
    let triangle = triangleOf(tree, node);
    let normal = cross(triangle.b - triangle.a, triangle.c - triangle.a);
    let size = select(lengthSquared(normal), 0.0, isCap(tree, node));
    leaf = select(leaf, node, size > largest);
    largest = max(largest, size);
  }
  return leaf;
}

/** Returns the lower bound. */
fn searchSlice(group: u32, task: u32, plan: Plan) -> f32 {
  let probing = params.probing != 0u;
  let slices = select(plan.slices, 1u, probing);
  let job = jobs_get(task / partialsPerPair());
  let sizes = select(vec2u(1u), job.sizes, hasGroups());
  for (var i = lane; i < sizes.x + sizes.y; i += LANES) {
    let side = u32(i >= sizes.x);
    let member = i - side * sizes.x;
    let mesh = meshIndex(side, job.offsets[side] + member);
    pieces[side * MAX_MEMBERS + member] = memberRange(job, side, mesh);
  }
  hullVertices = job.hull.xy;
  let fromLeaves = hasHulls() && !probing;
  let roots = vec2u(sizes.x, select(sizes.y, job.hull.w, fromLeaves));
  let startLevels = firstLeadingBit(max(vec2u(slices * LANES / 2u) / roots, vec2u(1u)));
  let starts = roots << startLevels;
  let startCount = uniformU32(starts.x + starts.y);

  let place = task % partialsPerPair();
  var nextStart = max(place, 1u) - 1u;
  var head = 0u;
  var waiting = 0u;
  var best =
    bitcast<f32>(uniformU32(bitcast<u32>(select(partials_distance(task - place), -1.0, probing))));
  // The largest bound among the patches that this lane has let go.
  var settled = 0.0;
  let queueBase = group * QUEUE_ROWS;
  for (var step = 0u; nextStart < startCount || waiting > 0u; step++) {
    var region: Patch;
    var path: u32;
    var levels: u32;
    var live: bool;
    let isSpent = step >= params.maxSamples / (LANES * slices);
    // A hull can have more faces than the queue has rows, so they wait while it is half full.
    if (nextStart < startCount && (waiting <= QUEUE_ROWS / 2u || isSpent)) {
      let start = nextStart + lane * slices;
      let side = u32(start >= starts.x);
      path = start - side * starts.x;
      levels = startLevels[side];
      let isLeaf = fromLeaves && side == 1u;
      let piece = side * MAX_MEMBERS + select(path >> levels, 0u, isLeaf);
      let node = select(1u, roots.y + (path >> levels), isLeaf);
      live = start < startCount && pieces[piece].y > 0u;
      // What bridges a hollow is one of the hull's large faces.
      if (probing && hasHulls() && side == 0u) { live = false; }
      if (live) { region = Patch((piece << NODE_BITS) | node, vec2u(), 0u, FLOAT_MAX); }
      if (live && probing) {
        let leaf = findLargeLeaf(treeOf(piece), path % (1u << levels), 1u << levels);
        region.place = (piece << NODE_BITS) | leaf;
        levels = 0u;
      }
      nextStart += LANES * slices;
    } else {
      if (isSpent) { break; }
      // Breadth first finds the maximum soonest. A filling queue turns depth first, and narrower.
      let fan = clamp(firstLeadingBit(max(LANES / waiting, 1u)), 2u, MAX_FAN);
      let parents = min(min(waiting, LANES >> fan), max((QUEUE_ROWS - waiting) / 16u, 1u));
      let oldest = waiting <= QUEUE_ROWS / 2u;
      let first = select(head + waiting - parents, head, oldest);
      live = lane >> fan < parents;
      if (live) { region = queue_get(queueBase + (first + (lane >> fan)) % QUEUE_ROWS); }
      path = lane;
      levels = fan;
      head += select(0u, parents, oldest);
      waiting -= parents;
    }

    let yields = lane == 0u && !probing && hasFallen(job.team);
    // The rows just read may be written again below.
    storageBarrier();
    let isOpen = live && (best < 0.0 || region.bound > limitFor(best, plan));
    var shape: Shape;
    if (isOpen) { shape = enter(&region, path, levels); }
    best = examine(task, isOpen, &region, shape, sizes, best, plan);
    if (best > plan.ceiling) {
      if (lane == 0u && job.team != NONE) { fallen_or(job.team, 1u); }
      break;
    }
    if (probing) { continue; }

    let survives = live && region.bound > limitFor(best, plan);
    var survivors: u32;
    let slot = waiting + groupScan(select(u32(survives), QUEUE_ROWS, yields), &survivors);
    if (survivors >= QUEUE_ROWS) { return best; }
    if (survives && slot < QUEUE_ROWS) {
      queue_set(queueBase + (head + slot) % QUEUE_ROWS, region);
    } else if (live) {
      settled = max(settled, region.bound);
    }
    waiting = min(waiting + survivors, QUEUE_ROWS);
    groupSync();
  }

  groupSync();
  for (var i = lane; i < waiting; i += LANES) {
    settled = max(settled, queue_bound(queueBase + (head + i) % QUEUE_ROWS));
  }
  let upperBound = max(groupMaxF32(settled), best);
  if (lane == 0u) {
    let isOpen = upperBound > limitFor(best, plan) + plan.rounding;
    let status = select(STATUS_OK, STATUS_UNCONVERGED, isOpen);
    partials_distance_set(task, best);
    partials_upperBound_set(task, upperBound + plan.rounding);
    partials_status_set(task, select(status, STATUS_ABOVE_CEILING, best > plan.ceiling));
  }
  return best;
}

/** One lane's work: lists the slices of a pair that its probe did not end. */
fn listSlices(item: u32, plan: Plan, best: f32) {
  let slices = select(plan.slices, 0u, best > plan.ceiling);
  outcomes_set(item, vec2u(plan.status, slices + u32(plan.status == STATUS_OK)));
  if (slices == 0u) { return; }
  // Every pair's first slice runs first, as it may spare a team the rest.
  let first = cursors_firsts_add(0u, 1u);
  let later = jobCount_get(0u) + cursors_laters_add(0u, slices - 1u) - 1u;
  for (var slice = 0u; slice < slices; slice++) {
    tasks_set(select(later + slice, first, slice == 0u), item * partialsPerPair() + slice + 1u);
  }
}

/** Runs twice: for the probes, then for the slices. A workgroup that is done takes the next. */
fn search(group: u32) {
  let probing = params.probing != 0u;
  let jobs = jobCount_get(0u);
  let firsts = cursors_firsts(0u);
  let total = uniformU32(select(firsts + cursors_laters(0u), jobs, probing));
  var index = group;
  while (index < total) {
    var task = index * partialsPerPair();
    if (!probing) {
      task = uniformU32(tasks_get(index + select(jobs - firsts, 0u, index < firsts)));
    }
    if (lane == 0u) {
      var job = jobs_get(task / partialsPerPair());
      if (!probing && hasFallen(job.team)) { job.status = STATUS_ABOVE_CEILING; }
      currentPlan = planJob(job);
    }
    let plan = workgroupUniformLoad(&currentPlan);
    var best = 0.0;
    if (plan.status == STATUS_OK) { best = searchSlice(group, task, plan); }
    var next = 0u;
    if (lane == 0u && probing) {
      listSlices(index, plan, best);
      next = cursors_probes_add(0u, 1u);
    } else if (lane == 0u) {
      next = cursors_slices_add(0u, 1u);
    }
    index = groupCount() + uniformU32(next);
  }
}
`;
