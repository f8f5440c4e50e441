/** From linked faces to numbered vertices and triangles. */
export const HULL_FINISH = /* wgsl */ `
fn isLive(edge: u32, faceEnd: u32) -> bool {
  return edge < 3u * faceEnd && !isFree(edge / 3u);
}

const TURN_STEPS = 1e8;
/** A vertex whose faces' angles sum to this much may be a corner through rounding alone. */
const BLUNT = u32((6.283185 - 0.002) * TURN_STEPS);

/** The angle of a face at the start of an edge. Unlike a normal, it is sound for a needle. */
fn angleAt(edge: u32) -> u32 {
  let start = gridPoint(cornersAt(edge));
  let u = normalize(gridPoint(cornersAt(nextEdge(edge))) - start);
  let v = normalize(gridPoint(cornersAt(nextEdge(nextEdge(edge)))) - start);
  return u32(2.0 * atan2(distance(u, v), max(length(u + v), 1e-10)) * TURN_STEPS);
}

/**
 * Lists in picks the vertices with three or more creases, which are the true corners; a tie for the
 * farthest point can add one inside a face or an edge. Leaves each corner's number in its mark.
 * Returns (corners, other vertices).
 */
fn pickCorners(faceEnd: u32, keepAll: bool, sharpOnly: bool) -> vec2u {
  for (var edge = lane; edge < 3u * faceEnd; edge += LANES) {
    if (isLive(edge, faceEnd)) { marks_set(pointBase + cornersAt(edge), Mark(NONE, 0u, 0u)); }
  }
  groupSync();
  for (var edge = lane; edge < 3u * faceEnd; edge += LANES) {
    if (!isLive(edge, faceEnd)) { continue; }
    let mark = pointBase + cornersAt(edge);
    marks_edge_min(mark, edge);
    if (keepAll) { continue; }
    let across = gridPoint(cornersAt(nextEdge(nextEdge(twinsAt(edge)))));
    let rough = roughHeight(planesAt(edge / 3u), across);
    if (sureHeight(rough, cornersOf(edge / 3u), across) != 0.0) { marks_creases_add(mark, 1u); }
    if (sharpOnly) { marks_angles_add(mark, angleAt(edge)); }
  }
  groupSync();
  var found = vec2u();
  for (var start = 0u; start < 3u * faceEnd; start += LANES) {
    let edge = start + lane;
    var point = cloudSize;
    if (isLive(edge, faceEnd)) { point = cornersAt(edge); }
    let leads = point != cloudSize && marks_edge(pointBase + point) == edge;
    let corner = leads && (keepAll ||
      (marks_creases(pointBase + point) >= 3u && marks_angles(pointBase + point) < BLUNT));
    var total: u32;
    let number = found.x + (groupScan(u32(leads) << select(16u, 0u, corner), &total) & 0xffffu);
    found += vec2u(total & 0xffffu, total >> 16u);
    if (corner) {
      picks_set(pointBase + number, point);
      marks_creases_set(pointBase + point, number);
    }
  }
  groupSync();
  return found;
}

/** Writes the triangles over the spent twins, and measures them. */
fn listTriangles(faceEnd: u32, built: ptr<function, Built>) {
  let flat = (*built).status == HULL_COPLANAR;
  let origin = gridPoint(picks_get(pointBase));
  var listed = 0u;
  var volume = 0.0;
  var area = 0.0;
  for (var start = 0u; start < faceEnd; start += LANES) {
    let face = start + lane;
    var corners = vec3u(NONE);
    if (face < faceEnd) { corners = cornersOf(face); }
    let real = all(corners < vec3u(cloudSize));
    var total: u32;
    let row = listed + groupScan(u32(real) << u32(flat), &total);
    listed += total;
    if (real) {
      var numbers = corners;
      for (var i = 0u; i < 3u; i++) { numbers[i] = marks_creases(pointBase + corners[i]); }
      for (var i = 0u; i < 3u; i++) {
        twins_set(3u * (faceBase + row) + i, numbers[i]);
        if (flat) { twins_set(3u * (faceBase + row) + 5u - i, numbers[i]); }
      }
      let normal = exactNormal(gridPoint(corners.x), gridPoint(corners.y), gridPoint(corners.z));
      let size = length(roundNormal(normal));
      area += size * select(0.5, 1.0, flat);
      volume -= size * sureHeight(roughHeight(planesAt(face), origin), corners, origin) / 6.0;
    }
  }
  let step = ldexp(1.0, (*built).exponent);
  (*built).triangleCount = listed;
  (*built).volume = abs(groupSumF32(volume)) * step * step * step;
  (*built).area = groupSumF32(area) * step * step;
}
`;
