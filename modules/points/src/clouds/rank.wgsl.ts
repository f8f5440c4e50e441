/**
 * The sort's steps for too few rows to fill a GPU. A lane counts the points of one run that precede
 * one row, and the counts add up to the row's place. That is more work, but a far shorter wait.
 */
export const RANK_SOURCE = /* wgsl */ `
/** A level reads one half, and writes the other. */
var<workgroup> rankedKeys: array<SortKey, 2u * LANES>;

/** As \`sortTiles\`, with one row a lane. */
fn rankTiles(group: u32) {
  let levels = params.levels;
  if (!offsets_present()) { listEqualClouds(group, params.tileLeaves); }
  let end = uniformU32(liveRows());
  for (var start = group * LANES; start < end; start += gridStride()) {
    var key = getKey(min(start + lane, end - 1u));
    let cloud = max(findRows(start + lane), vec2u(start)) - start;
    rankedKeys[lane] = key;
    workgroupBarrier();
    for (var level = 0u; level < levels; level++) {
      let source = level % 2u * LANES;
      let width = 1u << level;
      let run = clamp(((lane ^ width) & (NONE << level)) + vec2u(0u, width), cloud.xx, cloud.yy);
      var before = 0u;
      for (var size = run.y - run.x; size > 0u; size /= 2u) {
        let passes = sortsBefore(rankedKeys[source + run.x + before + size / 2u], key);
        before += select(0u, size - size / 2u, passes);
      }
      let place = lane + before - select(0u, run.y - run.x, (lane & width) != 0u);
      rankedKeys[LANES - source + place] = key;
      workgroupBarrier();
      key = rankedKeys[LANES - source + lane];
    }
    if (start + lane < end) { sorting_set(params.half + start + lane, key); }
    workgroupBarrier();
  }
}

var<workgroup> ranks: array<atomic<u32>, LANES>;

/** Runs \`params.levels\` levels at once. */
fn mergeByRank(group: u32) {
  let end = uniformU32(liveRows());
  let share = LANES >> params.levels;
  let slot = lane & (share - 1u);
  for (var start = group * share; start < end; start += groupCount() * share) {
    let row = min(start + slot, end - 1u);
    let key = sorting_get(sourceHalf() + row);
    let cloud = findRows(row);
    let first = row & (NONE << (params.level + params.levels));
    let run = clamp(first + ((lane / share + vec2u(0u, 1u)) << vec2u(params.level)),
      cloud.xx, cloud.yy);
    let isOwn = row - run.x < run.y - run.x;
    var before = select(0u, row - run.x, isOwn);
    for (var size = select(run.y - run.x, 0u, isOwn); size > 0u; size /= 2u) {
      let probe = sourceHalf() + run.x + before + size / 2u;
      // One word settles most comparisons, and saves the other loads.
      let head = sorting_code(probe).x;
      var passes = head < key.code.x;
      if (head == key.code.x) { passes = sortsBefore(sorting_get(probe), key); }
      before += select(0u, size - size / 2u, passes);
    }
    atomicAdd(&ranks[slot], before);
    workgroupBarrier();
    if (lane < share) {
      let place = max(first, cloud.x) + atomicExchange(&ranks[slot], 0u);
      if (start + slot < end) { sorting_set(params.half + place, key); }
    }
    workgroupBarrier();
  }
}
`;
