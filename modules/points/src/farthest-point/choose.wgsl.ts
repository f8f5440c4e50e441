import {unroll} from '../clouds/common.wgsl.js';
import {MAX_CANDIDATES} from './layout.js';

/** The first half of a round: one workgroup a cloud chooses anchors among the offered points. */
export const CHOOSE_SOURCE = /* wgsl */ `
const MAX_CANDIDATES = ${MAX_CANDIDATES}u;

/** The share of alpha that holds for the first anchors, which matter least to the final radius. */
const FIRST_STRICTNESS = 0.65;

var<workgroup> candidates: array<Anchor, MAX_CANDIDATES>;
var<workgroup> candidateKeys: array<u32, MAX_CANDIDATES>;
var<workgroup> winners: array<Farthest, MAX_CANDIDATES>;
var<workgroup> listSizes: array<atomic<u32>, 2>;

/** Ends a list that lanes appended to in any order, and leaves its counter at zero. */
fn closeList(list: u32) -> u32 {
  workgroupBarrier();
  var size = 0u;
  if (lane == 0u) { size = atomicExchange(&listSizes[list], 0u); }
  return uniformU32(size);
}

fn outranks(entry: u32, own: Farthest) -> bool {
  return isFarther(Farthest(candidateKeys[entry], candidates[entry].index), own);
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
    let farthest = groupFarthest(best);
    let share = params.alpha * mix(FIRST_STRICTNESS, 1.0, f32(anchors) / f32(params.sampleCount));
    let leastSquared = share * share * keyToSquared(farthest.key);

    for (var slot = lane; farthest.key != 0u && slot < params.candidates; slot += LANES) {
      let offer = offers_get(cloud * params.candidates + slot);
      offers_set(cloud * params.candidates + slot, 0u);
      let row = job.tree.offset + extractBits(offer, 0u, ceilLog2(job.tree.size));
      var point = Anchor(treePoints_position(row), treePoints_index(row));
      var key = select(standings_key(row), 0u, offer == 0u || point.index == farthest.index);
      if (slot == 0u) {
        point = loadAnchor(job, farthest.index);
        key = farthest.key;
      }
      if (slot == 0u || key > bitcast<u32>(leastSquared)) {
        let entry = atomicAdd(&listSizes[0], 1u);
        candidates[entry] = point;
        candidateKeys[entry] = key;
      }
    }
    let entrants = closeList(0u);
    for (var slot = lane; slot < entrants; slot += LANES) {
      let position = candidates[slot].position;
      let own = Farthest(candidateKeys[slot], candidates[slot].index);
      var blocked = false;
      for (var first = 0u; first < entrants; first += 8u) {
        ${unroll(
          8,
          i => `if (distanceSquared(candidates[first + ${i}u].position, position) < leastSquared) {
          blocked = blocked | ((first + ${i}u < entrants) & outranks(first + ${i}u, own));
        }`
        )}
      }
      if (!blocked) { winners[atomicAdd(&listSizes[1], 1u)] = own; }
    }
    let won = closeList(1u);
    for (var slot = lane; slot < won; slot += LANES) {
      let own = winners[slot];
      var rank = 0u;
      for (var first = 0u; first < won; first += 8u) {
        ${unroll(
          8,
          i => `rank +=
          u32((first + ${i}u < won) & isFarther(winners[first + ${i}u], own));`
        )}
      }
      if (rank < room) { indices_set(job.firstAnchor + anchors + rank, own.index); }
    }
    groupSync();
    if (lane == 0u) {
      progress_set(cloud, Progress(anchors + min(won, room), anchors, farthest.key,
        progress_status(cloud)));
    }
  }
}
`;
