import {declareConstants} from '../../../kernel/src/index.js';
import {BVHStatus} from './layout.js';

/**
 * Nodes are numbered from 1 here, so node i has children 2i and 2i + 1, and n leaves are nodes n to
 * 2n - 1. Those on the deepest level come first from left to right.
 */
export const LEAF_ORDER_SOURCE = /* wgsl */ `
/** Position of a leaf from left to right. */
fn rankOfLeaf(leaf: u32, leaves: u32) -> u32 {
  let nodes = 2u * leaves;
  return (leaf + nodes - (1u << firstLeadingBit(nodes - 1u))) % leaves;
}
`;

/** Boxes are three-dimensional in the shaders, and flat in z when the views are not. */
export function getSegmentSource(dimension: 2 | 3): string {
  return /* wgsl */ `
${declareConstants('BVH', BVHStatus)}
const DIMENSION = ${dimension}u;
alias Point = vec${dimension}f;
struct Box { low: vec3f, high: vec3f }

fn widen(point: Point) -> vec3f { return ${dimension === 2 ? 'vec3f(point, 0.0)' : 'point'}; }
fn narrow(point: vec3f) -> Point { return ${dimension === 2 ? 'point.xy' : 'point'}; }
fn emptyBox() -> Box { return Box(vec3f(FLOAT_MAX), vec3f(-FLOAT_MAX)); }
fn unite(a: Box, b: Box) -> Box { return Box(min(a.low, b.low), max(a.high, b.high)); }

var<workgroup> laneBoxes: array<array<f32, 6>, LANES>;

fn laneBox(index: u32) -> Box {
  let words = laneBoxes[index];
  return Box(vec3f(words[0], words[1], words[2]), vec3f(words[3], words[4], words[5]));
}

fn setLaneBox(index: u32, box: Box) {
  laneBoxes[index] = array(box.low.x, box.low.y, box.low.z, box.high.x, box.high.y, box.high.z);
}

fn segmentFits(segment: BVHSegment) -> bool {
  return rangeFits(segment.sourceOffset, segment.sourceCount, minima_length()) &&
    rangeFits(segment.leafOffset, segment.leafCapacity, leafIds_length()) &&
    rangeFits(segment.nodeOffset, max(2u * segment.leafCapacity, 1u) - 1u, nodeMinima_length()) &&
    segment.metadataOffset < params.metadataRows;
}

/** A segment cut to the sources it stores. One that does not fit has no leaves. */
fn storedSegment(item: u32) -> BVHSegment {
  var segment = segments_get(item);
  if (!segmentFits(segment)) { segment.leafCapacity = 0u; }
  segment.sourceCount = min(segment.sourceCount, segment.leafCapacity);
  return segment;
}

fn sourceBox(segment: BVHSegment, id: u32) -> Box {
  if (id >= segment.sourceCount) { return emptyBox(); }
  let row = segment.sourceOffset + id;
  let box = Box(widen(minima_get(row)), widen(maxima_get(row)));
  if (isFinite(box.low) && isFinite(box.high) && all(box.low <= box.high)) { return box; }
  return emptyBox();
}
`;
}
