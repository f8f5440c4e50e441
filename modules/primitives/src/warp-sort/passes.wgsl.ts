/**
 * One workgroup sorts a slice a tile at a time. If there are several, further passes merge pairs of
 * runs between the two halves of `pairs`, and the last pass writes the outputs.
 */
export const PASS_SOURCE = /* wgsl */ `
var<workgroup> splitSlot: u32;

fn sortSlice(segmentSize: u32, slice: u32, slices: u32) {
  if (isSorted(segmentSize)) {
    for (var i = slice * LANES + lane; i < segmentSize; i += slices * LANES) {
      emit(i, keyItem(i));
    }
    return;
  }
  var range = vec2u(0u, segmentSize);
  if (slices > 1u) { range = gatherSlice(segmentSize, slice, slices); }
  let size = range.y;
  var halves = segmentOffset + range.x + vec2u(0u, keyRows());
  // A pass leaves sorted runs of this length.
  for (var run = TILE; run < 2u * size || run == TILE; run *= 2u) {
    groupSync();
    let source = halves.x;
    var ownSplit = 0u;
    var split = 0u;
    for (var first = 0u; first < size; first += TILE) {
      let count = min(TILE, size - first);
      // The tile's items before \`middle\` come from the left run, and the rest from the right.
      var middle = count;
      var left = source + first;
      var right = 0u;
      if (run > TILE) {
        // The lanes search for the ends of the next LANES tiles at once.
        let turn = first / TILE % LANES;
        let own = first + lane * TILE;
        if (turn == 0u && own < size) {
          let begin = own - own % run;
          let ends = source + min(vec3u(begin + run / 2u, begin + run, own + TILE), vec3u(size));
          ownSplit = findSplit(source + begin, ends.x, ends.y, ends.z, false);
        }
        if (lane == turn) { splitSlot = ownSplit; }
        let begin = first - first % run;
        if (first > begin) { left = split; }
        split = workgroupUniformLoad(&splitSlot);
        middle = min(split - left, count);
        right = 2u * source + min(begin + run / 2u, size) + first - left - middle;
      }
      if (slices == 1u && run == TILE) {
        for (var i = 0u; i < LANE_ITEMS; i++) {
          tile[i * LANES + lane] = keyItem(first + min(i * LANES + lane, count - 1u));
        }
      } else if (size > TILE) {
        for (var i = 0u; i < LANE_ITEMS; i++) {
          let place = min(i * LANES + lane, count - 1u);
          tile[i * LANES + lane] = pairs_get(select(right, left, place < middle) + place);
        }
      }
      if (run > TILE) {
        workgroupBarrier();
        mergeRuns(0u, middle, count);
      } else {
        sortTile(count, count);
      }
      for (var place = lane; place < count; place += LANES) {
        if (run < size) {
          pairs_set(halves.y + first + place, tile[place]);
        } else {
          emit(range.x + first + place, tile[place]);
        }
      }
    }
    halves = halves.yx;
  }
}
`;
