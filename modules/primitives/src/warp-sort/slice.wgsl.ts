/**
 * Workgroups share a segment without communicating. Each sorts the same sample, takes its own range
 * of keys from it, and reads the whole segment to find those keys and to count the lesser ones.
 */
export const SLICE_SOURCE = /* wgsl */ `
var<workgroup> found: atomic<u32>;

fn isSorted(size: u32) -> bool {
  var descends = false;
  for (var first = lane; first + 1u < size && !descends; first += TILE) {
    for (var i = 0u; i < LANE_ITEMS; i++) {
      let index = min(first + i * LANES, size - 2u);
      descends |= precedes(keyItem(index + 1u), keyItem(index));
    }
  }
  return !groupAny(descends);
}

/**
 * Returns the slice's first place and its size. Its items are left in the tile or, if they do not
 * fit, at the same places in \`pairs\`.
 */
fn gatherSlice(size: u32, slice: u32, slices: u32) -> vec2u {
  let samples = min(TILE, 16u * slices);
  let step = size / samples;
  for (var i = lane; i < samples; i += LANES) {
    tile[i] = keyItem(i * step + min(i, size % samples) + mixBits(i) % step);
  }
  sortTile(samples, samples);
  let low = tile[slice * samples / slices];
  let high = select(LAST, tile[(slice + 1u) * samples / slices], slice + 1u < slices);
  var range = vec2u();
  for (var sweep = 0u; sweep <= u32(range.y > TILE); sweep++) {
    if (lane == 0u) { atomicStore(&found, 0u); }
    workgroupBarrier();
    var below = 0u;
    for (var first = lane; first < size; first += TILE) {
      var own = 0u;
      for (var i = 0u; i < LANE_ITEMS; i++) {
        let index = first + i * LANES;
        let item = keyItem(min(index, size - 1u));
        let early = (slice > 0u) & precedes(item, low);
        below += u32((index < size) & early);
        own |= u32((index < size) & !early & precedes(item, high)) << i;
      }
      if (own == 0u) { continue; }
      for (var slot = atomicAdd(&found, countOneBits(own)); own != 0u; slot++) {
        let item = keyItem(first + firstTrailingBit(own) * LANES);
        if (sweep == 1u) { pairs_set(segmentOffset + range.x + slot, item); }
        if (slot < TILE) { tile[slot] = item; }
        own &= own - 1u;
      }
    }
    range.x = groupSum(below);
    range.y = uniformU32(atomicLoad(&found));
  }
  return range;
}
`;
