/** Odd, so that lanes write to different banks. With more, fewer workgroups run at once. */
export const LANE_ITEMS = 5;

/** A merge sort in workgroup memory, in which each lane fills `LANE_ITEMS` adjacent places. */
export const TILE_SOURCE = /* wgsl */ `
const LANE_ITEMS = ${LANE_ITEMS}u;
const TILE = LANES * LANE_ITEMS;
// 32 are enough, but lavapipe would unroll so few.
const MOST_PROBES = select(32u, 64u, IS_SOFTWARE);

// A merge reads ahead of the last item.
var<workgroup> tile: array<vec2u, TILE + LANE_ITEMS>;

fn runItem(place: u32, inTile: bool) -> vec2u {
  if (inTile) { return tile[place]; }
  return pairs_get(place);
}

/**
 * For two sorted runs that meet at \`middle\`, the first item of the left one that is still to be
 * taken when their merge reaches \`place\`.
 */
fn findSplit(begin: u32, middle: u32, end: u32, place: u32, inTile: bool) -> u32 {
  var low = place - min(place - begin, end - middle);
  var high = min(place, middle);
  for (var step = 0u; step < MOST_PROBES; step++) {
    if (low >= high) { break; }
    let probe = (low + high) / 2u;
    let taken = precedes(runItem(probe, inTile), runItem(middle + place - probe - 1u, inTile));
    low = select(low, probe + 1u, taken);
    high = select(probe, high, taken);
  }
  return low;
}

fn mergeRuns(begin: u32, middle: u32, end: u32) {
  let place = lane * LANE_ITEMS;
  var items: array<vec2u, LANE_ITEMS>;
  if (place < end) {
    var left = findSplit(begin, middle, end, place, true);
    var right = middle + place - left;
    var leftItem = tile[left];
    var rightItem = tile[right];
    for (var i = 0u; i < LANE_ITEMS; i++) {
      let goesLeft = (right >= end) | ((left < middle) & precedes(leftItem, rightItem));
      items[i] = select(rightItem, leftItem, goesLeft);
      left += u32(goesLeft);
      right += u32(!goesLeft);
      let next = tile[select(right, left, goesLeft)];
      leftItem = select(leftItem, next, goesLeft);
      rightItem = select(next, rightItem, goesLeft);
    }
  }
  workgroupBarrier();
  if (place < end) {
    for (var i = 0u; i < LANE_ITEMS; i++) { tile[place + i] = items[i]; }
  }
  workgroupBarrier();
}

/** Sorts the tile's items before \`end\` into runs of at least \`size\`. */
fn sortTile(end: u32, size: u32) {
  let place = lane * LANE_ITEMS;
  var items: array<vec2u, LANE_ITEMS>;
  workgroupBarrier();
  if (place < end) {
    for (var i = 0u; i < LANE_ITEMS; i++) {
      var item = select(LAST, tile[place + i], place + i < end);
      for (var j = 0u; j < i; j++) {
        let other = items[j];
        let swaps = precedes(item, other);
        items[j] = select(other, item, swaps);
        item = select(item, other, swaps);
      }
      items[i] = item;
    }
    for (var i = 0u; i < LANE_ITEMS; i++) { tile[place + i] = items[i]; }
  }
  workgroupBarrier();
  for (var lanes = 1u; lanes * LANE_ITEMS < size; lanes *= 2u) {
    let begin = (lane & ~(2u * lanes - 1u)) * LANE_ITEMS;
    let run = lanes * LANE_ITEMS;
    mergeRuns(begin, min(begin + run, end), min(begin + 2u * run, end));
  }
}
`;
