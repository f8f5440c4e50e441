import {defineSweep} from './buckets.wgsl.js';

/**
 * Exact sampling by one workgroup a cloud, with no dispatch between anchors. The buckets' farthest
 * points stay in workgroup memory and their boxes in registers, so an anchor waits for device
 * memory twice: for its position, and for the buckets that it changes.
 */
export const SERIAL_SOURCE = /* wgsl */ `
const BUCKETS_PER_LANE = MAX_BUCKETS / LANES;

var<workgroup> changed: array<u32, MAX_BUCKETS>;
var<private> latest: Anchor;
var<private> latestNumber: u32;

/** The largest key, and the complement of the least index with it. Zero between anchors. */
var<workgroup> elected: array<atomic<u32>, 2>;

/** As \`groupFarthest\`, with a shorter chain. */
fn electFarthest(own: Farthest) -> Farthest {
  atomicMax(&elected[0], own.key);
  workgroupBarrier();
  let key = atomicLoad(&elected[0]);
  if (own.key == key) { atomicMax(&elected[1], ~own.index); }
  workgroupBarrier();
  return Farthest(key, ~atomicLoad(&elected[1]));
}

fn challengeWithLatest(standing: Standing, point: SortedPoint, place: u32) -> Standing {
  return challenge(standing, point, latest, latestNumber);
}

${defineSweep('sweepWithLatest', 'challengeWithLatest', false)}

fn sampleSerially(group: u32) {
  let items = uniformU32(treeTotals_clouds(0u));
  for (var cloud = group; cloud < items; cloud += groupCount()) {
    var anchors = uniformU32(progress_anchors(cloud));
    if (anchors == 0u || anchors == params.sampleCount) { continue; }
    let job = getJob(cloud);
    var boxes: array<PointBox, BUCKETS_PER_LANE>;
    for (var i = 0u; i < BUCKETS_PER_LANE; i++) {
      let bucket = i * LANES + lane;
      var farthest = Farthest(0u, NONE);
      if (bucket < job.buckets) {
        boxes[i] = pointNodeBox(job.tree, job.firstNode + bucket);
        farthest = buckets_get(job.firstBucket + bucket);
      }
      storeSlot(bucket, farthest);
    }

    for (let end = min(params.sampleCount, anchors + params.burst); anchors < end; anchors++) {
      var held = array<Farthest, BUCKETS_PER_LANE>();
      var best = Farthest(0u, NONE);
      for (var i = 0u; i < BUCKETS_PER_LANE; i++) {
        held[i] = loadSlot(i * LANES + lane);
        best = farther(best, held[i]);
      }
      let farthest = electFarthest(best);
      latest = loadAnchor(job, select(farthest.index, 0u, farthest.key == 0u));
      latestNumber = anchors;

      for (var i = 0u; i < BUCKETS_PER_LANE; i++) {
        // Where every point lies on an anchor, only the anchor's own bucket changes.
        let isOwn = (held[i].key != 0u) & (held[i].index == latest.index);
        if (((held[i].key > 1u) | isOwn) & mayChange(latest, boxes[i], held[i])) {
          changed[atomicAdd(&listSize, 1u)] = i * LANES + lane;
          storeSlot(i * LANES + lane, Farthest(0u, NONE));
        }
      }
      let changes = closeList();
      if (lane == 0u) {
        atomicStore(&elected[0], 0u);
        atomicStore(&elected[1], 0u);
      }
      if (changes == 0u) { break; }
      if (lane == 0u) { indices_set(job.firstAnchor + anchors, latest.index); }
      for (var first = 0u; first < changes; first += TEAMS) {
        let entry = first + lane / TEAM_LANES;
        let bucket = changed[min(entry, changes - 1u)];
        var own = Farthest(0u, NONE);
        if (entry < changes) { own = sweepWithLatest(job, bucket); }
        reduceTeams(bucket, own);
      }
      groupSync();
    }

    groupSync();
    for (var bucket = lane; bucket < job.buckets; bucket += LANES) {
      buckets_set(job.firstBucket + bucket, loadSlot(bucket));
    }
    if (lane == 0u) { progress_anchors_set(cloud, anchors); }
  }
}
`;
