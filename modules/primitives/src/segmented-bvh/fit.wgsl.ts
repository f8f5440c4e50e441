import {declareConstants} from '../../../kernel/src/index.js';

/** Where the fit takes each leaf's source from. */
export const LeafSource = {position: 0, sorted: 1, kept: 2} as const;

export const FIT_SOURCE = /* wgsl */ `
${declareConstants('LEAF', LeafSource)}

fn placeLeaf(segment: BVHSegment, leaf: u32) -> u32 {
  if (params.leafSource == LEAF_KEPT) { return leafIds_get(segment.leafOffset + leaf); }
  let sorted = params.leafSource == LEAF_SORTED;
  var id = select(leaf, rankOfLeaf(leaf, segment.leafCapacity), sorted);
  if (id >= segment.sourceCount) {
    id = NONE;
  } else if (sorted) {
    id = order_get(segment.leafOffset + id);
  }
  leafIds_set(segment.leafOffset + leaf, id);
  return id;
}

fn nodeBox(row: u32) -> Box { return Box(widen(nodeMinima_get(row)), widen(nodeMaxima_get(row))); }

fn uniteKept(place: u32) -> Box { return unite(laneBox(2u * place), laneBox(2u * place + 1u)); }

fn setNodeBox(row: u32, box: Box) {
  nodeMinima_set(row, narrow(box.low));
  nodeMaxima_set(row, narrow(box.high));
}

/** The top of a subtree stays in \`laneBoxes\` until the end, by each node's \`place\` in it. */
fn fitNode(segment: BVHSegment, node: u32, place: u32, childrenKept: bool) {
  let before = segment.nodeOffset - 1u;
  var box: Box;
  if (node >= segment.leafCapacity) {
    box = sourceBox(segment, placeLeaf(segment, node - segment.leafCapacity));
  } else if (childrenKept) {
    box = uniteKept(place);
  } else {
    box = unite(nodeBox(before + 2u * node), nodeBox(before + 2u * node + 1u));
  }
  if (place < LANES) { setLaneBox(place, box); } else { setNodeBox(before + node, box); }
}

/** Runs twice: a workgroup for each subtree of a large hierarchy, then one for its crown. */
fn fit(group: u32) {
  let items = uniformU32(segments_count());
  let crown = params.crown != 0u;
  for (var task = group; task < select(sliceTasks(items), items, crown); task += groupCount()) {
    let segment = storedSegment(task % items);
    let leaves = uniformU32(segment.leafCapacity);
    if (leaves == 0u) { continue; }
    let deepest = firstLeadingBit(2u * leaves - 1u);
    let split = firstLeadingBit(clamp((1u << deepest) / LANES, 1u, slicesPerItem(items)));
    if (task / items >= 1u << split) { continue; }
    let root = select((1u << split) + task / items, 1u, crown);
    let widest = (1u << select(deepest + 1u - split, split, crown)) / 2u;
    var width = widest;
    for (; width > 0u; width /= 2u) {
      let childrenKept = 2u * width < LANES && width < widest;
      if (childrenKept && (root + 1u) * width <= leaves) { break; }
      for (var i = lane; i < width && root * width + i < 2u * leaves; i += LANES) {
        fitNode(segment, root * width + i, width + i, childrenKept);
      }
      if (width >= LANES) { storageBarrier(); }
      workgroupBarrier();
    }
    // The levels that are left have no leaves. Each step waits for the last, so it fits two.
    for (; width > 0u; width /= 4u) {
      let place = max(width / 2u, 1u) + lane;
      let pairs = select(vec2u(place), 2u * place + vec2u(0u, 1u), place < width);
      if (place < 2u * width) { setLaneBox(place, unite(uniteKept(pairs.x), uniteKept(pairs.y))); }
      workgroupBarrier();
    }
    let node = ((root - 1u) << firstLeadingBit(lane)) + lane;
    if (lane > 0u && lane < 2u * widest && node < 2u * leaves) {
      setNodeBox(segment.nodeOffset + node - 1u, laneBox(lane));
    }
  }
}

/** A lane's share of the children. The first lane also writes the segment's own rows. */
fn describeSegment(item: u32, first: u32, stride: u32) {
  let segment = segments_get(item);
  let fits = segmentFits(segment);
  if (first == 0u) { statuses_set(item, select(BVH_INVALID_RANGE, BVH_OK, fits)); }
  if (!fits) { return; }
  if (first == 0u) {
    counts_set(segment.metadataOffset, segment.sourceCount);
    overflows_set(segment.metadataOffset, u32(segment.sourceCount > segment.leafCapacity));
  }
  let end = select(0u, 2u * segment.leafCapacity, nodeChildren_present());
  for (var node = first + 1u; node < end; node += stride) {
    let children = vec2u(2u * node - 1u, 2u * node);
    let isLeaf = node >= segment.leafCapacity;
    nodeChildren_set(segment.nodeOffset + node - 1u, select(children, vec2u(NONE), isLeaf));
  }
}

fn describe(group: u32) {
  let items = segments_count();
  for (var task = group; task < sliceTasks(items); task += groupCount()) {
    describeSegment(task % items, sliceStart(task, items), sliceStride(items));
  }
}

/** Fits and describes hierarchies that have a lane for each node. */
fn fitSmall(group: u32) {
  let items = uniformU32(segments_count());
  for (var item = group; item < items; item += groupCount()) {
    let segment = storedSegment(item);
    let leaves = uniformU32(segment.leafCapacity);
    var box: Box;
    if (lane - leaves < leaves) { box = sourceBox(segment, placeLeaf(segment, lane - leaves)); }
    describeSegment(item, lane, LANES);
    setLaneBox(lane, box);
    for (var known = leaves; known > 1u; known = (known + 1u) / 2u) {
      workgroupBarrier();
      if (lane < known && 2u * lane >= known) {
        box = uniteKept(lane);
        setLaneBox(lane, box);
      }
    }
    if (lane > 0u && lane < 2u * leaves) { setNodeBox(segment.nodeOffset + lane - 1u, box); }
  }
}
`;
