import {unroll} from '../clouds/common.wgsl.js';
import {MAX_BUCKETS, TEAM_LANES} from './layout.js';

/** A bucket is a node of the tree, on the lowest level with at most MAX_BUCKETS nodes. */
export const BUCKETS_SOURCE = /* wgsl */ `
const TEAM_LANES = ${TEAM_LANES}u;
const TEAMS = LANES / TEAM_LANES;
const MAX_BUCKETS = ${MAX_BUCKETS}u;

struct Job { tree: PointTree, firstNode: u32, buckets: u32, firstBucket: u32, firstAnchor: u32 }

struct Anchor { position: vec3f, index: u32 }

fn getJob(cloud: u32) -> Job {
  let tree = pointTree(cloud);
  let leastHeight = firstLeadingBit(TEAM_LANES / LEAF_POINTS);
  let level = min(tree.depth - min(tree.depth, leastHeight), firstLeadingBit(MAX_BUCKETS));
  let buckets = divideUp(tree.leaves, 1u << (tree.depth - level));
  return Job(tree, 1u << level, buckets, tree.offset / TEAM_LANES + cloud,
    cloud * params.sampleCount);
}

fn loadAnchor(job: Job, index: u32) -> Anchor {
  return Anchor(points_load(job.tree.offset + index), index);
}

fn isFarther(a: Farthest, b: Farthest) -> bool {
  return (a.key > b.key) | ((a.key == b.key) & (a.index < b.index));
}

fn farther(a: Farthest, b: Farthest) -> Farthest {
  let wins = isFarther(a, b);
  return Farthest(max(a.key, b.key), select(b.index, a.index, wins));
}

fn groupFarthest(own: Farthest) -> Farthest {
  let key = groupMax(own.key);
  return Farthest(key, groupMin(select(NONE, own.index, own.key == key)));
}

fn keyToSquared(key: u32) -> f32 { return bitcast<f32>(max(key, 1u) - 1u); }

/** Whether a new anchor may change a bucket. The margin covers rounding, so skipping is exact. */
fn mayChange(anchor: Anchor, box: PointBox, farthest: Farthest) -> bool {
  let key = bitcast<u32>(0.99999 * boxGapSquared(anchor.position, box)) + 1u;
  return (key <= farthest.key) | (params.scansAll != 0u);
}

fn challenge(standing: Standing, point: SortedPoint, anchor: Anchor, number: u32) -> Standing {
  let squared = distanceSquared(point.position, anchor.position);
  let key = select(bitcast<u32>(squared) + 1u, 0u, point.index == anchor.index);
  return Standing(min(key, standing.key), select(standing.anchor, number, key < standing.key));
}

var<workgroup> slotKeys: array<atomic<u32>, MAX_BUCKETS>;
var<workgroup> slotIndices: array<atomic<u32>, MAX_BUCKETS>;

fn loadSlot(slot: u32) -> Farthest {
  return Farthest(atomicLoad(&slotKeys[slot]), atomicLoad(&slotIndices[slot]));
}

fn storeSlot(slot: u32, farthest: Farthest) {
  atomicStore(&slotKeys[slot], farthest.key);
  atomicStore(&slotIndices[slot], farthest.index);
}

/** Reduces each team's finds into its cleared slot, which may be read after the next barrier. */
fn reduceTeams(slot: u32, own: Farthest) {
  if (own.key != 0u) { atomicMax(&slotKeys[slot], own.key); }
  workgroupBarrier();
  if (own.key != 0u && own.key == atomicLoad(&slotKeys[slot])) {
    atomicMin(&slotIndices[slot], own.index);
  }
}
`;

/**
 * Defines `fn name(job, bucket) -> Farthest`: a lane updates its share of a bucket through
 * `update(standing, point, place) -> Standing`. It loads four rows before it uses any, to wait only
 * once.
 */
export function defineSweep(name: string, update: string, readsAnchor: boolean): string {
  return /* wgsl */ `
fn ${name}(job: Job, bucket: u32) -> Farthest {
  let rows = job.tree.offset + nodePlaces(job.tree, job.firstNode + bucket);
  var farthest = Farthest(0u, NONE);
  for (var first = rows.x + lane % TEAM_LANES; first < rows.y; first += 4u * TEAM_LANES) {
    ${unroll(
      4,
      i => `let row${i} =
      select(first, first + ${i}u * TEAM_LANES, first + ${i}u * TEAM_LANES < rows.y);
    let point${i} = treePoints_get(row${i});
    let before${i} =
      Standing(standings_key(row${i}), ${readsAnchor ? `standings_anchor(row${i})` : 'NONE'});`
    )}
    ${unroll(
      4,
      i => `if (first + ${i}u * TEAM_LANES < rows.y) {
      let standing = ${update}(before${i}, point${i}, row${i} - job.tree.offset);
      if (standing.key != before${i}.key) { standings_set(row${i}, standing); }
      farthest = farther(farthest, Farthest(standing.key, point${i}.index));
    }`
    )}
  }
  return farthest;
}`;
}
