/** Sort keys: the cell of each box's centre along a curve through the cube around the centres. */
export const KEYS_SOURCE = /* wgsl */ `
const CELL_BITS = 30u / DIMENSION;

/** Half the centre, so that differences cannot overflow. */
fn placeOf(box: Box) -> vec3f { return 0.25 * box.low + 0.25 * box.high; }

/** Six reductions for the barriers of one. */
fn groupUnite(own: Box) -> Box {
  var box = own;
  for (var width = LANES; width > 0u; width /= 2u) {
    if (lane < width) {
      if (width < LANES) { box = unite(box, laneBox(lane + width)); }
      setLaneBox(lane, box);
    }
    workgroupBarrier();
  }
  box = laneBox(0u);
  workgroupBarrier();
  return box;
}

fn boundSlices(group: u32) {
  let items = uniformU32(segments_count());
  for (var task = group; task < sliceTasks(items); task += groupCount()) {
    let segment = storedSegment(task % items);
    if (task < items && lane == 0u) {
      sortSegments_set(task, vec2u(segment.leafOffset, segment.sourceCount));
    }
    if (uniformBool(task / items * LANES >= segment.sourceCount)) { continue; }
    var bounds = emptyBox();
    for (var id = sliceStart(task, items); id < segment.sourceCount; id += sliceStride(items)) {
      let box = sourceBox(segment, id);
      if (box.low.x <= box.high.x) { bounds = unite(bounds, Box(placeOf(box), placeOf(box))); }
    }
    bounds = groupUnite(bounds);
    if (lane == 0u) {
      sliceBounds_set(2u * task, bounds.low);
      sliceBounds_set(2u * task + 1u, bounds.high);
    }
  }
}

/** Turns a cell so that interleaving its bits gives its Hilbert index (Skilling, 2004). */
fn hilbertTranspose(given: vec3u) -> vec3u {
  var cell = given;
  for (var bit = 1u << (CELL_BITS - 1u); bit > 1u; bit >>= 1u) {
    for (var axis = 0u; axis < DIMENSION; axis++) {
      let inverts = (cell[axis] & bit) != 0u;
      let exchanged = select((cell.x ^ cell[axis]) & (bit - 1u), 0u, inverts);
      cell.x ^= select(exchanged, bit - 1u, inverts);
      cell[axis] ^= exchanged;
    }
  }
  return cell;
}

fn curveKey(given: vec3u) -> u32 {
  var cell = given;
  if (params.hilbert != 0u) { cell = hilbertTranspose(cell); }
  var key = 0u;
  for (var bit = CELL_BITS; bit > 0u; bit--) {
    let bits = (cell >> vec3u(bit - 1u)) & vec3u(1u);
    key = (key << DIMENSION) | (dot(bits, vec3u(4u, 2u, 1u)) >> (3u - DIMENSION));
  }
  // The Hilbert index is the inverse Gray code of those bits.
  for (var shift = 16u * params.hilbert; shift > 0u; shift /= 2u) { key ^= key >> shift; }
  return key;
}

fn writeKeys(group: u32) {
  let items = uniformU32(segments_count());
  for (var task = group; task < sliceTasks(items); task += groupCount()) {
    let item = task % items;
    let segment = storedSegment(item);
    if (uniformBool(task / items * LANES >= segment.sourceCount)) { continue; }
    var bounds = emptyBox();
    let slices = min(slicesPerItem(items), (segment.sourceCount + LANES - 1u) / LANES);
    for (var slice = lane; slice < slices; slice += LANES) {
      let row = 2u * (slice * items + item);
      bounds = unite(bounds, Box(sliceBounds_get(row), sliceBounds_get(row + 1u)));
    }
    bounds = groupUnite(bounds);
    for (var id = sliceStart(task, items); id < segment.sourceCount; id += sliceStride(items)) {
      let box = sourceBox(segment, id);
      var key = 1u << 30u;
      if (box.low.x <= box.high.x) {
        let size = bounds.high - bounds.low;
        let place = (placeOf(box) - bounds.low) / max(max(size.x, size.y), max(size.z, 1e-36));
        let cells = f32(1u << CELL_BITS);
        key = curveKey(vec3u(min(place * cells, vec3f(cells - 1.0))));
      }
      keys_set(segment.leafOffset + id, key);
    }
  }
}
`;
