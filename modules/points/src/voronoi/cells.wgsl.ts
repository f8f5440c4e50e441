import {defineRowScan} from '../delaunay/scan.wgsl.js';

/** Walks round each point's triangles, whose circumcentres are the corners of its cell. */
export const CELLS_SOURCE = /* wgsl */ `
/** Stands for infinity. It is beyond every circumcentre, and those may be far beyond any box. */
const FAR = 0x1p104f;
const FARTHEST_CENTER = 96;
/** Marks an entry that is not on the hull, so that one that is comes first. */
const INNER_EDGE = 0x80000000u;

fn liveRows() -> u32 { return totals_rows(0u); }

/**
 * From a to the circumcentre, to a few parts in a million of the radius however thin the triangle.
 */
fn centerFrom(a: vec2f, b: vec2f, c: vec2f) -> vec2f {
  let ab = rescale(b - a);
  let bc = rescale(c - b);
  let ca = rescale(a - c);
  let turn = boundTurn(ab, bc, ca);
  var divisor = LongFloat(turn.x, -max(ab.exponent, max(bc.exponent, ca.exponent)));
  if (abs(turn.x) <= 0x1p16f * turn.y) {
    divisor = exactCross(a, b, c);
    divisor.exponent -= ab.exponent + bc.exponent + ca.exponent;
  }
  let center = rescale(0.5 * towardsCenter(ca.unit, ab.unit, bc.unit) / divisor.mantissa);
  return center.unit * powerOfTwo(clamp(center.exponent - divisor.exponent, -126, FARTHEST_CENTER));
}

/** From the point where a half-edge ends to its triangle's circumcentre. */
fn centerFromEnd(offset: u32, edge: u32) -> vec2f {
  let next = nextEdge(edge);
  return centerFrom(
    points_get(offset + triangles_get(next)),
    points_get(offset + triangles_get(nextEdge(next))),
    points_get(offset + triangles_get(edge))
  );
}

fn reset(group: u32) {
  for (var cloud = gridStart(group); cloud < totals_clouds(0u); cloud += gridStride()) {
    triangulations_set(cloud, delaunayResults_get(cloud));
  }
  for (var row = gridStart(group); row < liveRows(); row += gridStride()) {
    entries_set(row, NONE);
  }
}

/** A point's entry is a half-edge that ends at it, or with no triangles its place in the hull. */
fn findCenters(group: u32) {
  for (var triangle = gridStart(group); triangle < 2u * liveRows(); triangle += gridStride()) {
    let cloud = findCloud(triangle / 2u);
    let offset = clouds_offset(cloud);
    let rank = triangle - 2u * offset;
    let size = triangulations_triangleCount(cloud);
    if (size == 0u && rank < triangulations_hullPointCount(cloud)) {
      entries_set(offset + hull_get(offset + rank), rank);
    }
    if (rank >= size) { continue; }
    let first = 3u * triangle;
    let center = points_get(offset + triangles_get(first + 1u)) + centerFromEnd(offset, first);
    centers_set(triangle, center);
    circumcenters_set(triangle, center);
    for (var edge = first; edge < first + 3u; edge++) {
      let entry = edge | select(0u, INNER_EDGE, halfedges_get(edge) >= 0);
      entries_min(offset + triangles_get(nextEdge(edge)), entry);
    }
  }
}

fn directionOf(vector: vec2f) -> vec2f {
  let unit = rescale(vector).unit;
  return unit / max(length(unit), 0x1p-60f);
}

fn leftOf(vector: vec2f) -> vec2f { return vec2f(-vector.y, vector.x); }

/** A far corner, in some direction from halfway between the cell's point and another. */
fn farCorner(cell: ptr<function, Cell>, other: vec2f, direction: vec2f, neighbor: u32) -> Corner {
  let world = 0.5 * (cell.point + other) + FAR * direction;
  return Corner(world - cell.origin, world, neighbor);
}

/** One of the four corners of a strip, for points on a line. The hull runs from before to after. */
fn stripCorner(cell: ptr<function, Cell>, size: u32, rank: u32, corner: u32) -> Corner {
  let before = hull_get(cell.offset + max(rank, 1u) - 1u);
  let after = hull_get(cell.offset + min(rank + 1u, size - 1u));
  var forward = directionOf(points_get(cell.offset + after) - points_get(cell.offset + before));
  if (size == 1u) { forward = vec2f(1.0, 0.0); }
  let ahead = corner < 2u;
  let outward = select(-forward, forward, ahead);
  let isEnd = rank == select(0u, size - 1u, ahead);
  let neighbor = select(before, after, ahead);
  let direction = select(-1.0, 1.0, corner % 2u == 1u) * leftOf(outward) + f32(isEnd) * outward;
  let other = points_get(cell.offset + neighbor);
  return farCorner(cell, other, direction, select(neighbor, NONE, isEnd || corner % 2u == 0u));
}

/** One of the three corners that close a hull point's cell, between its last edge and its first. */
fn rayCorner(cell: ptr<function, Cell>, first: u32, last: u32, corner: u32) -> Corner {
  let neighbor = triangles_get(nextEdge(nextEdge(last)));
  let before = points_get(cell.offset + triangles_get(first));
  let after = points_get(cell.offset + neighbor);
  let incoming = directionOf(cell.point - before);
  let outgoing = directionOf(after - cell.point);
  if (corner == 0u) { return farCorner(cell, after, leftOf(outgoing), neighbor); }
  if (corner == 2u) { return farCorner(cell, before, leftOf(incoming), NONE); }
  // Both terms bisect the rays. One vanishes where the hull is straight, one where it is sharp.
  return farCorner(cell, cell.point, leftOf(incoming + outgoing) + incoming - outgoing, NONE);
}

fn traceCell(cell: ptr<function, Cell>, cloud: u32, entry: u32) {
  let result = triangulations_get(cloud);
  let first = entry & ~INNER_EDGE;
  var edge = first;
  var inTriangles = result.triangleCount > 0u;
  var farCorners = select(4u, 0u, inTriangles);
  var far = 0u;
  var closed = false;
  // One loop adds every kind of corner, because drivers copy the clipper into each call of it.
  for (var step = 0u; step < result.triangleCount + 5u && !closed; step++) {
    var corner = cell.slabs[0].first;
    if (inTriangles) {
      let local = (cell.point - cell.origin) + centerFromEnd(cell.offset, edge);
      corner = Corner(local, centers_get(edge / 3u), triangles_get(edge));
      let twin = halfedges_get(nextEdge(edge));
      if (twin < 0) { farCorners = 3u; } else { edge = 6u * cell.offset + u32(twin); }
      inTriangles = twin >= 0 && edge != first;
    } else if (far == farCorners) {
      closed = true;
    } else {
      if (result.triangleCount > 0u) {
        corner = rayCorner(cell, first, edge, far);
      } else {
        corner = stripCorner(cell, result.hullPointCount, entry, far);
      }
      far++;
    }
    addCorner(cell, corner);
  }
  closeCell(cell);
}

${defineRowScan('liveRows()', 'shapes_size')}

fn polygonRows(row: u32) -> vec2u {
  let rows = vec2u(starts_get(row), shapes_size(row));
  return select(vec2u(), rows, rangeFits(rows.x, rows.y, vertices_length()));
}

/**
 * Runs once to measure the cells and, if polygons are wanted, again to write them. Both runs are
 * one pipeline, so they round alike and agree on the sizes.
 */
fn traceCells(group: u32) {
  let writes = params.writesPolygons != 0u;
  for (var row = gridStart(group); row < liveRows(); row += gridStride()) {
    let cloud = findCloud(row);
    // With no initialiser, Dawn on lavapipe leaves the last iteration's value.
    var cell = Cell();
    cell.offset = clouds_offset(cloud);
    cell.point = points_get(row);
    cell.origin = clamp(cell.point, boxLow(), boxHigh());
    if (writes) { cell.rows = polygonRows(row); }
    let entry = entries_get(row);
    if (entry != NONE) { traceCell(&cell, cloud, entry); }
    if (writes) { continue; }
    let centroid =
      clamp(cell.origin + (cell.outline.first.local + cell.centroid), boxLow(), boxHigh());
    shapes_set(row, CellShape(cell.size, cell.area, select(cell.point, centroid, cell.area > 0.0)));
  }
}

/** Apart from tracing, which has no binding to spare. */
fn deliver(group: u32) {
  if (gridStart(group) == 0u) {
    vertexCount_set(0u, starts_get(liveRows()));
    overflow_set(0u, u32(starts_get(liveRows()) > vertices_length()));
  }
  for (var row = gridStart(group); row < liveRows(); row += gridStride()) {
    if (!holdsRow(clouds_get(findCloud(row)), row)) { continue; }
    areas_set(row, shapes_area(row));
    centroids_set(row, shapes_centroid(row));
    cells_set(row, polygonRows(row));
  }
}
`;
