import {declareConstants} from '../../../kernel/src/index.js';
import {COORDINATE_LIMIT, DelaunayStatus} from './layout.js';

/** Finds duplicates, and what the searches must know about each cloud before they start. */
export const SURVEY_SOURCE = /* wgsl */ `
${declareConstants('DELAUNAY', DelaunayStatus)}
const REFUSED = DELAUNAY_OUT_OF_RANGE | DELAUNAY_UNFINISHED;
/** Not all points are on one line. */
const HAS_AREA = 0x100u;
/** A coordinate is so small that boxes and differences may have been flushed to zero. */
const HAS_TINY = 0x200u;
const TINY = 0x1p-100f;

fn liveRows() -> u32 { return treeTotals_rows(0u); }

/** At most half full, as a triangulation has fewer than three edges a point. */
fn edgeSlots() -> u32 { return 6u * liveRows(); }

/** Reads first, so that a million lanes do not queue to set the same bit. */
fn raiseFlags(cloud: u32, flags: u32) {
  if ((flags & ~surveys_flags(cloud)) != 0u) { surveys_flags_or(cloud, flags); }
}

/** Finite points come first in the tree's order. */
fn finiteCount(cloud: u32) -> u32 {
  return treeClouds_size(cloud) - treeResults_nonFiniteCount(cloud);
}

fn placedAt(tree: PointTree, place: u32) -> vec2f {
  return treePoints_position(tree.offset + place).xy;
}

/** The index that stands for the finite point in a row, and for its copies. */
fn indexAt(tree: PointTree, row: u32) -> u32 {
  return representatives_get(tree.offset + treePoints_index(row));
}

fn reset(group: u32) {
  if (gridStart(group) == 0u) { openCount_set(0u, 0u); }
  for (var cloud = gridStart(group); cloud < treeTotals_clouds(0u); cloud += gridStride()) {
    surveys_set(cloud, CloudSurvey());
  }
  for (var slot = gridStart(group); slot < edgeSlots(); slot += gridStride()) {
    edgeTable_set(slot, NONE);
  }
}

/** Equal points are neighbours in the tree's order, lowest index first. */
fn firstCopy(tree: PointTree, place: u32) -> u32 {
  let point = placedAt(tree, place);
  if (place == 0u || !coincide(placedAt(tree, place - 1u), point)) { return place; }
  var first = place;
  for (var step = 1u << firstLeadingBit(place); step > 0u; step /= 2u) {
    if (step <= first && coincide(placedAt(tree, first - step), point)) { first -= step; }
  }
  return first;
}

fn surveyPoints(group: u32) {
  for (var row = gridStart(group); row < liveRows(); row += gridStride()) {
    let cloud = findTreeCloud(row);
    let tree = pointTree(cloud);
    let place = row - tree.offset;
    if (place >= tree.size) { continue; }
    let index = treePoints_index(row);
    if (index >= NON_FINITE) {
      representatives_set(tree.offset + index - NON_FINITE, NONE);
      continue;
    }
    let first = treePoints_index(tree.offset + firstCopy(tree, place));
    representatives_set(tree.offset + index, first);
    if (first != index) {
      surveys_duplicateCount_add(cloud, 1u);
      continue;
    }

    let point = placedAt(tree, place);
    let size = abs(orderOf(point));
    var flags = select(0u, HAS_TINY, any((size > vec2i()) & (size < vec2i(bitcast<i32>(TINY)))));
    if (max(size.x, size.y) >= bitcast<i32>(${COORDINATE_LIMIT}f)) { flags |= DELAUNAY_OUT_OF_RANGE; }
    if ((surveys_flags(cloud) & HAS_AREA) == 0u) {
      let last = placedAt(tree, finiteCount(cloud) - 1u);
      if (orientation(placedAt(tree, 0u), last, point) != 0.0) { flags |= HAS_AREA; }
    }
    raiseFlags(cloud, flags);
  }
}
`;
