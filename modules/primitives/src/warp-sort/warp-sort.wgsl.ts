import {declareConstants, defineProgram} from '../../../kernel/src/index.js';
import {ITEM_SOURCE} from './item.wgsl.js';
import {PASS_SOURCE} from './passes.wgsl.js';
import {SLICE_SOURCE} from './slice.wgsl.js';
import {WarpSortStatus} from './status.js';
import {TILE_SOURCE} from './tile.wgsl.js';

const SOURCE = /* wgsl */ `
${ITEM_SOURCE + TILE_SOURCE + SLICE_SOURCE + PASS_SOURCE}
${declareConstants('STATUS', WarpSortStatus)}
// So many lanes sort a short segment.
const TEAM = 32u;
// A software driver would gain less from teams and slices than they take to compile.
const SHORT = select(TEAM * LANE_ITEMS, 0u, IS_SOFTWARE);

// One more than the long segment that holds this workgroup's row, or 0.
var<workgroup> holder: atomic<u32>;

/** A segment that is out of range is empty, at offset NONE. */
fn usableSegment(item: u32, items: u32) -> vec2u {
  let row = segments_get(min(item, items - 1u));
  return select(vec2u(NONE, 0u), row, item < items && rangeFits(row.x, row.y, keyRows()));
}

/**
 * Each workgroup owns a row of keys, at a multiple of \`share\`, and a long segment has a slice for
 * each such row that it holds. So a workgroup has at most one slice, which it sorts last.
 */
fn sortSegments(group: u32) {
  let items = uniformU32(segments_count());
  if (items == 0u) { return; }
  for (var first = group * LANES / TEAM; first < items; first += gridStride() / TEAM) {
    let item = first + lane / TEAM;
    let row = usableSegment(item, items);
    if (item < items) {
      statuses_set(item, select(STATUS_OK, STATUS_INVALID_RANGE, row.x == NONE));
    }
    if (IS_SOFTWARE) { continue; }
    segmentOffset = row.x;
    let size = select(0u, row.y, row.y <= SHORT);
    let begin = lane / TEAM * SHORT;
    for (var i = lane % TEAM; i < size; i += TEAM) { tile[begin + i] = keyItem(i); }
    sortTile(begin + size, groupMax(size));
    for (var i = lane % TEAM; i < size; i += TEAM) { emit(i, tile[begin + i]); }
  }
  // Half a tile leaves room for the sample's error.
  let share = select(max(TILE / 2u, keyRows() / groupCount() + 1u), keyRows(), IS_SOFTWARE);
  // Low rows go to the last workgroups, which have the fewest whole segments.
  let own = groupCount() - 1u - group;
  var longest = 0u;
  for (var item = lane; item < items; item += LANES) {
    let row = usableSegment(item, items);
    longest = max(longest, row.y);
    if (own * share - row.x < row.y && row.y > 2u * share) { atomicStore(&holder, item + 1u); }
  }
  if (!groupAny(longest > SHORT)) { return; }
  for (var item = group; item < items + groupCount(); item += groupCount()) {
    let row = usableSegment(select(atomicLoad(&holder) - 1u, item, item < items), items);
    let size = uniformU32(row.y);
    if (size <= SHORT || (size > 2u * share) == (item < items)) { continue; }
    segmentOffset = row.x;
    var slice = 0u;
    var slices = 1u;
    if (!IS_SOFTWARE && item >= items) {
      let first = uniformU32((row.x + share - 1u) / share);
      slice = own - first;
      // Each slice reads the whole segment, and needs enough of the sample.
      slices = min(uniformU32((row.x + size - 1u) / share) + 1u - first, LANES / 2u);
    }
    if (slice < slices) { sortSlice(size, slice, slices); }
  }
}
`;

export const [NARROW_SORT, WIDE_SORT] = [false, true].map(wide =>
  defineProgram({
    name: 'warp-sort',
    // Keys are addressed by word, so that one pipeline serves every width above one.
    views: {
      keys: 'uint32',
      values: 'uint32',
      segments: 'uint32x2',
      count: 'uint32',
      outputKeys: 'uint32',
      outputValues: 'uint32',
      statuses: 'uint32',
      pairs: 'uint32x2'
    },
    params: {keyWords: 'u32'},
    source: `const WIDE = ${wide};${SOURCE}`
  })
);
