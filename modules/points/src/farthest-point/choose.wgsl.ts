import {unroll} from '../clouds/common.wgsl.js';
import {MAX_CANDIDATES} from './layout.js';

/** The first half of a round: one workgroup a cloud chooses anchors among the offered points. */
export const CHOOSE_SOURCE = /* wgsl */ `
const MAX_CANDIDATES = ${MAX_CANDIDATES}u;

/** The share of alpha that holds for the first anchors, which matter least to the final radius. */
const FIRST_STRICTNESS = 0.3;

/** The offered points in any order, followed by zeros. */
var<workgroup> entries: array<Farthest, MAX_CANDIDATES>;
/** The same points, farthest first. */
var<workgroup> candidates: array<Anchor, MAX_CANDIDATES>;
var<workgroup> listSize: atomic<u32>;

/** Ends a list that lanes appended to in any order, and leaves its counter at zero. */
fn closeList() -> u32 {
  workgroupBarrier();
  var size = 0u;
  if (lane == 0u) { size = atomicExchange(&listSize, 0u); }
  return uniformU32(size);
}

fn rankEntries(job: Job, size: u32) {
  for (var slot = lane; slot < size; slot += LANES) {
    let own = entries[slot];
    let point = loadAnchor(job, own.index);
    var rank = 0u;
    for (var first = 0u; first < size; first += 8u) {
      ${unroll(8, i => `rank += u32(isFarther(entries[first + ${i}u], own));`)}
    }
    candidates[rank] = point;
  }
  workgroupBarrier();
}

/** The bits of a candidate's squared distance from the nearest of those before it. */
fn getClearance(rank: u32) -> u32 {
  let position = candidates[rank].position;
  var least = NONE;
  var other = 0u;
  for (; other + 8u <= rank; other += 8u) {
    ${unroll(
      8,
      i => `least =
      min(least, bitcast<u32>(distanceSquared(candidates[other + ${i}u].position, position)));`
    )}
  }
  for (; other < rank; other++) {
    least = min(least, bitcast<u32>(distanceSquared(candidates[other].position, position)));
  }
  return least;
}

/**
 * A candidate wins if it is far enough from every anchor and from every farther candidate. The
 * farthest point of all takes slot 0, and always wins.
 */
fn choose(group: u32) {
  let items = uniformU32(treeTotals_clouds(0u));
  for (var cloud = group; cloud < items; cloud += groupCount()) {
    let job = getJob(cloud);
    let anchors = progress_anchors(cloud);
    let room = min(params.anchorsPerRound, params.sampleCount - anchors);
    var best = Farthest(0u, NONE);
    for (var bucket = lane; anchors > 0u && room > 0u && bucket < job.buckets; bucket += LANES) {
      best = farther(best, buckets_get(job.firstBucket + bucket));
    }
    for (var slot = lane; slot < 8u * divideUp(params.candidates, 8u); slot += LANES) {
      entries[slot] = Farthest();
    }
    let farthest = groupFarthest(best);
    let share =
      params.alpha * mix(FIRST_STRICTNESS, 1.0, sqrt(f32(anchors) / f32(params.sampleCount)));
    let leastBits = bitcast<u32>(share * share * keyToSquared(farthest.key));

    for (var slot = lane; farthest.key != 0u && slot < params.candidates; slot += LANES) {
      let offer = offers_get(cloud * params.candidates + slot);
      offers_set(cloud * params.candidates + slot, 0u);
      let row = job.tree.offset + extractBits(offer, 0u, ceilLog2(job.tree.size));
      var entry = Farthest(standings_key(row), treePoints_index(row));
      if (slot == 0u) { entry = farthest; }
      if (slot == 0u || (offer != 0u && entry.index != farthest.index && entry.key > leastBits)) {
        entries[atomicAdd(&listSize, 1u)] = entry;
      }
    }
    let size = closeList();
    rankEntries(job, size);
    var won = 0u;
    for (var first = 0u; first < size; first += LANES) {
      let wins = first + lane < size && getClearance(first + lane) >= leastBits;
      var total: u32;
      let number = won + groupScan(u32(wins), &total);
      if (wins && number < room) {
        indices_set(job.firstAnchor + anchors + number, candidates[first + lane].index);
      }
      won += total;
    }
    groupSync();
    if (lane == 0u) {
      progress_set(cloud, Progress(anchors + min(won, room), anchors, farthest.key,
        progress_status(cloud)));
    }
  }
}
`;
