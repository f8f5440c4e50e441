/** From linked faces in scratch to numbered vertices and triangles. */
export const HULL_FINISH = /* wgsl */ `
fn storedCorner(edge: u32) -> u32 { return corners_get(3u * faceBase + edge); }

/** A face's corners, from the start of one of its edges. */
fn cornersFrom(edge: u32) -> vec3u {
  return vec3u(storedCorner(edge), storedCorner(nextEdge(edge)),
    storedCorner(nextEdge(nextEdge(edge))));
}

fn isLive(edge: u32, faceEnd: u32) -> bool {
  return edge < 3u * faceEnd && storedCorner(edge - edge % 3u) != NONE;
}

const TURN_STEPS = 1e8;
/** A vertex whose faces' angles sum to this much may be a corner through rounding alone. */
const BLUNT = u32((6.283185 - 0.002) * TURN_STEPS);

/** The angle of a face at its first corner. Unlike a normal, it is sound for a needle. */
fn angleAt(corners: vec3u) -> u32 {
  let start = gridPoint(corners.x);
  let u = normalize(gridPoint(corners.y) - start);
  let v = normalize(gridPoint(corners.z) - start);
  return u32(2.0 * atan2(distance(u, v), max(length(u + v), 1e-10)) * TURN_STEPS);
}

/** Starts each vertex's mark, with its least edge. */
fn markVertices(faceEnd: u32) {
  for (var turn = 0u; turn < rolled(2u); turn++) {
    for (var edge = lane; edge < 3u * faceEnd; edge += LANES) {
      if (!isLive(edge, faceEnd)) { continue; }
      let mark = pointBase + storedCorner(edge);
      if (turn == 0u) { marks_set(mark, Mark(NONE, 0u, 0u)); } else { marks_edge_min(mark, edge); }
    }
    groupSync();
  }
}

fn measureVertices(faceEnd: u32, withAngles: bool) {
  for (var edge = lane; edge < 3u * faceEnd; edge += LANES) {
    if (!isLive(edge, faceEnd)) { continue; }
    let corners = cornersFrom(edge);
    let mark = pointBase + corners.x;
    let across = gridPoint(storedCorner(nextEdge(nextEdge(twins_get(3u * faceBase + edge)))));
    let rough = roughHeight(planes_get(faceBase + edge / 3u), across);
    if (sureHeight(rough, corners, across) != 0.0) { marks_creases_add(mark, 1u); }
    if (withAngles) { marks_angles_add(mark, angleAt(corners)); }
  }
  groupSync();
}

/**
 * Lists in picks the vertices with three or more creases, which are the true corners; a tie for the
 * farthest point can add one inside a face or an edge. Leaves each corner's number in its mark, and
 * returns how many there are.
 */
fn pickCorners(faceEnd: u32, keepAll: bool) -> u32 {
  var found = 0u;
  for (var start = 0u; start < 3u * faceEnd; start += LANES) {
    let edge = start + lane;
    var point = cloudSize;
    if (isLive(edge, faceEnd)) { point = storedCorner(edge); }
    let corner = point != cloudSize && marks_edge(pointBase + point) == edge && (keepAll ||
      (marks_creases(pointBase + point) >= 3u && marks_angles(pointBase + point) < BLUNT));
    var total: u32;
    let number = found + groupScan(u32(corner), &total);
    found += total;
    if (corner) {
      picks_set(pointBase + number, point);
      marks_creases_set(pointBase + point, number);
    }
  }
  groupSync();
  return found;
}

/** Writes the triangles from a row on, and measures them. step is the grid's. */
fn writeTriangles(faceEnd: u32, first: u32, step: f32, status: u32) -> HullResult {
  let sides = select(1u, 2u, status == HULL_COPLANAR);
  var listed = first;
  var volume = 0.0;
  var area = 0.0;
  for (var start = 0u; start < faceEnd; start += LANES) {
    let face = start + lane;
    var corners = vec3u(NONE);
    if (face < faceEnd) { corners = cornersFrom(3u * face); }
    let real = all(corners < vec3u(cloudSize));
    var total: u32;
    let row = listed + groupScan(u32(real) * sides, &total);
    listed += total;
    if (real) {
      let marks = corners + pointBase;
      let numbers = vec3u(marks_creases(marks.x), marks_creases(marks.y), marks_creases(marks.z));
      let plane = planes_get(faceBase + face);
      for (var side = 0u; side < sides; side++) {
        outputTriangles_set(row + side, select(numbers, numbers.zyx, side > 0u));
        outputPlanes_set(row + side, vec4f(plane.xyz, plane.w * step) * (1.0 - 2.0 * f32(side)));
      }
      let normal = exactNormal(gridPoint(corners.x), gridPoint(corners.y), gridPoint(corners.z));
      let size = length(roundNormal(normal));
      area += size * select(0.5, 1.0, sides > 1u);
      let origin = gridPoint(picks_get(pointBase));
      volume -= size * sureHeight(roughHeight(plane, origin), corners, origin) / 6.0;
    }
  }
  return HullResult(abs(groupSumF32(volume)) * step * step * step,
    groupSumF32(area) * step * step, status);
}
`;
