import {unroll} from './common.wgsl.js';

/** Rows of a tile that each lane merges. At 256 lanes a tile is all of the workgroup memory. */
export const TILE_RUN = 4;

/**
 * A merge sort of all clouds at once, between the two halves of `sorting`. Runs are aligned to the
 * whole array, so work is even however ragged the batch: only the cloud that straddles the middle
 * of a pair of runs is merged, and the other rows are copied. The last level ends in the first
 * half. Merging happens in a tile of workgroup memory, so device memory is used in whole stretches.
 */
export const SORT_SOURCE = /* wgsl */ `
const TILE_RUN = ${TILE_RUN}u;
const TILE_ROWS = TILE_RUN * LANES;
/** Lanes that look for each end of a tile's share of a merge. */
const PROBE_BITS = 4u;
const PROBES = 1u << PROBE_BITS;

var<workgroup> tile: array<SortKey, TILE_ROWS>;

/** Lanes work TILE_RUN rows apart, so rows are shuffled to spread them over the banks. */
fn tileSlot(row: u32) -> u32 { return (row % TILE_ROWS) ^ (row / 8u % TILE_RUN); }

/** The sorted rows [low, middle) and [middle, high). */
struct Merge { low: u32, middle: u32, high: u32 }

fn liveRows() -> u32 {
  if (offsets_present()) { return totals_rows(0u); }
  return clouds_count() * params.cloudSize;
}

/** The rows [x, y) of the cloud that holds a row, or none. Equal clouds need no table. */
fn findRows(row: u32) -> vec2u {
  if (!offsets_present()) {
    let first = row - row % params.cloudSize;
    return select(vec2u(row), vec2u(first, first + params.cloudSize), row < liveRows());
  }
  let cloud = clouds_get(findCloud(row));
  return select(vec2u(row), cloud.offset + vec2u(0u, cloud.size), holdsRow(cloud, row));
}

fn sourceHalf() -> u32 { return params.rows - params.half; }

/** As \`uniformU32\`, for whose word there is no room. */
fn sortedRows() -> u32 {
  if (lane == 0u) { tile[0].row = liveRows(); }
  return workgroupUniformLoad(&tile[0].row);
}

/** What a level merges in the pair of runs that holds a row. It may be nothing. */
fn findMerge(row: u32, level: u32) -> Merge {
  let width = 1u << level;
  let middle = (row & ~(2u * width - 1u)) + width;
  let cloud = findRows(middle);
  let rows = clamp(vec2u(middle - width, middle + width), cloud.xx, cloud.yy);
  return Merge(rows.x, middle, rows.y);
}

/** The least and most of a merge's first \`before\` rows that can come from its left run. */
fn boundTaken(merge: Merge, before: u32) -> vec2u {
  let sizes = min(vec2u(merge.high - merge.middle, merge.middle - merge.low), vec2u(before));
  return vec2u(before - sizes.x, sizes.y);
}

/** Each lane gives the merge, in rows of the tile, that its own run of rows belongs to. */
fn mergeTile(merge: Merge) {
  let first = lane * TILE_RUN;
  let before = clamp(first, merge.low, merge.high) - merge.low;
  var taken = boundTaken(merge, before);
  while (taken.x < taken.y) {
    let probe = (taken.x + taken.y) / 2u;
    let tooMany = sortsBefore(tile[tileSlot(merge.middle + before - 1u - probe)],
      tile[tileSlot(merge.low + probe)]);
    taken = select(vec2u(probe + 1u, taken.y), vec2u(taken.x, probe), tooMany);
  }
  var left = merge.low + taken.x;
  var right = merge.middle + before - taken.x;
  var leftKey = tile[tileSlot(left)];
  var rightKey = tile[tileSlot(right)];
  ${unroll(
    TILE_RUN,
    i => `let merges${i} = first + ${i}u - merge.low < merge.high - merge.low;
  var key${i} = SortKey();
  if (merges${i}) {
    let fromRight = left >= merge.middle || (right < merge.high && sortsBefore(rightKey, leftKey));
    left += u32(!fromRight);
    right += u32(fromRight);
    let next = tile[tileSlot(select(left, right, fromRight))];
    if (fromRight) {
      key${i} = rightKey;
      rightKey = next;
    } else {
      key${i} = leftKey;
      leftKey = next;
    }
  }`
  )}
  workgroupBarrier();
  ${unroll(TILE_RUN, i => `if (merges${i}) { tile[tileSlot(first + ${i}u)] = key${i}; }`)}
  workgroupBarrier();
}

fn storeTile(start: u32, end: u32) {
  for (var row = start + lane; row < min(start + TILE_ROWS, end); row += LANES) {
    sorting_set(params.half + row, tile[tileSlot(row - start)]);
  }
  workgroupBarrier();
}

/** Makes the keys, and runs the levels that stay within a tile. */
fn sortTiles(group: u32) {
  // Read here: lavapipe can crash on a binding that a loop's condition is the first to use.
  let levels = params.levels;
  if (!offsets_present()) { listEqualClouds(group, LANES); }
  let end = sortedRows();
  for (var start = group * TILE_ROWS; start < end; start += groupCount() * TILE_ROWS) {
    ${unroll(
      TILE_RUN,
      i => `let key${i} = getKey(min(start + lane * TILE_RUN + ${i}u, end - 1u));`
    )}
    ${unroll(TILE_RUN / 2, pair => {
      const [left, right] = [2 * pair, 2 * pair + 1];
      return `{
      let slot = lane * TILE_RUN + ${left}u;
      let merge = findMerge(start + slot, 0u);
      let swaps = u32(merge.high - merge.low == 2u && sortsBefore(key${right}, key${left}));
      tile[tileSlot(slot + swaps)] = key${left};
      tile[tileSlot(slot + 1u - swaps)] = key${right};
    }`;
    })}
    workgroupBarrier();
    for (var level = 1u; level < levels; level++) {
      let merge = findMerge(start + lane * TILE_RUN, level);
      mergeTile(Merge(merge.low - start, merge.middle - start, merge.high - start));
    }
    storeTile(start, end);
  }
}

/** How many of a merge's first x rows, and of its first y, come from its left run. */
fn splitMerge(merge: Merge, befores: vec2u) -> vec2u {
  let source = sourceHalf();
  let before = select(befores.x, befores.y, lane >= PROBES);
  var taken = boundTaken(merge, before);
  for (var stride = 1u << (params.level & ~(PROBE_BITS - 1u)); stride > 0u; stride /= PROBES) {
    let probe = taken.x + (lane % PROBES + 1u) * stride - 1u;
    if (lane < 2u * PROBES) {
      tile[lane].row = u32(probe < taken.y && !sortsBefore(
        sorting_get(source + merge.middle + before - 1u - probe),
        sorting_get(source + merge.low + probe)));
    }
    workgroupBarrier();
    if (lane < 2u * PROBES) {
      // The probes that passed come first, and the last never does.
      var passed = 0u;
      ${unroll(
        4,
        i => `passed += ${8 >> i}u * tile[(lane & PROBES) + passed + ${(8 >> i) - 1}u].row;`
      )}
      taken.x += passed * stride;
    }
    workgroupBarrier();
  }
  tile[lane].row = taken.x;
  workgroupBarrier();
  let splits = vec2u(tile[0].row, tile[PROBES].row);
  workgroupBarrier();
  return splits;
}

fn mergeLevel(group: u32) {
  let end = sortedRows();
  for (var start = group * TILE_ROWS; start < end; start += groupCount() * TILE_ROWS) {
    let merge = findMerge(start, params.level);
    let rows = clamp(vec2u(start, start + TILE_ROWS), vec2u(merge.low), vec2u(merge.high));
    let taken = splitMerge(merge, rows - merge.low);
    let middle = rows.x + taken.y - taken.x;
    ${unroll(
      TILE_RUN,
      i => `{
      let row = min(start + ${i}u * LANES + lane, end - 1u);
      let left = merge.low + taken.x + row - rows.x;
      let right = merge.middle + row - merge.low - taken.y;
      let source = select(row, select(left, right, row >= middle), row - rows.x < rows.y - rows.x);
      tile[tileSlot(${i}u * LANES + lane)] = sorting_get(sourceHalf() + source);
    }`
    )}
    workgroupBarrier();
    let within = select(vec3u(), vec3u(rows.x, middle, rows.y) - start, rows.x < rows.y);
    mergeTile(Merge(within.x, within.y, within.z));
    storeTile(start, end);
  }
}
`;
