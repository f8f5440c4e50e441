/** Moves each hull's bound points with the mesh, and measures how far from affine that was. */
export const DEFORM = /* wgsl */ `
const MOST_COORDINATE = 1e9;

fn inRange(point: vec3f) -> bool {
  return isFinite(point) && largestOf(abs(point)) <= MOST_COORDINATE;
}

/** Returns this lane's worst status. */
fn movePoints(binding: HullBinding, vertices: vec2u, first: u32) -> u32 {
  for (var i = lane; i < binding.pointCount; i += LANES) {
    let bound = boundPoints_get(binding.pointOffset + i);
    if (any(bound.vertices >= vec3u(vertices.y))) { return REFIT_INVALID_RANGE; }
    let rows = vertices.x + bound.vertices;
    let corners = mat3x3f(positions_get(rows.x), positions_get(rows.y), positions_get(rows.z));
    let sides = mat2x3f(corners[1] - corners[0], corners[2] - corners[0]);
    let normal = cross(sides[0], sides[1]);
    let up = unitVector(normal);
    let point = corners[0] + (sides * bound.weights + up * (bound.offset * sqrt(dot(up, normal))));
    if (!(inRange(corners[0]) && inRange(corners[1]) && inRange(corners[2]) && inRange(point))) {
      return REFIT_NON_FINITE;
    }
    points_set(first + i, point);
  }
  return REFIT_OK;
}

/**
 * Least squares by Gram–Schmidt, one term at a time: 1, then each rest coordinate. Unlike the
 * normal equations, it holds for a hull that is nearly flat.
 */
fn measureDrift(restRow: u32, rows: vec2u) -> f32 {
  let restOrigin = boundPoints_restPosition(restRow);
  let origin = points_get(rows.x);
  var terms = mat4x4f(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1);
  var motion = mat4x3f();
  var spread = 0.0;
  var worst = 0.0;
  for (var k = 0u; k <= 4u; k++) {
    let term = terms[k % 4u];
    var sums = mat2x4f();
    worst = 0.0;
    for (var i = lane; i < rows.y; i += LANES) {
      let rest = vec4f(1.0, boundPoints_restPosition(restRow + i) - restOrigin);
      let residual = points_get(rows.x + i) - origin - motion * rest;
      sums += mat2x4f(rest * terms, vec4f(residual, dot(rest.yzw, rest.yzw))) * dot(term, rest);
      worst = max(worst, length(residual));
    }
    if (k == 4u) { break; }
    sums = mat2x4f(groupSum4(sums[0]), groupSum4(sums[1]));
    if (k == 0u) { spread = sums[1].w; }
    let matters = k == 0u || sums[0][k] > 1e-11 * spread;
    for (var j = 0u; j < 4u && matters; j++) {
      motion[j] += sums[1].xyz * (term[j] / sums[0][k]);
      terms[j] -= term * (sums[0][j] / sums[0][k]);
    }
  }
  return groupLargest(worst);
}

fn deform(group: u32) {
  for (var row = group; row < fits_length(); row += groupCount()) {
    let instance = row / bindings_length();
    let hull = row % bindings_length();
    let live = !(count_present() && instance >= count_get(0u)) &&
      !(bindingCount_present() && hull >= bindingCount_get(0u));
    var fit = Fit();
    var status = REFIT_EMPTY;
    let binding = bindings_get(hull);
    if (live && binding.pointCount > 0u) {
      let vertices =
        select(vec2u(0u, positions_length()), instances_get(instance), instances_present());
      fit.points = vec2u(instance * boundPoints_length() + binding.pointOffset, binding.pointCount);
      status = REFIT_INVALID_RANGE;
      if (rangeFits(vertices.x, vertices.y, positions_length()) &&
        binding.pointCount <= LIMIT_POINTS &&
          rangeFits(binding.pointOffset, binding.pointCount, boundPoints_length())) {
        status = movePoints(binding, vertices, fit.points.x);
      }
    }
    storageBarrier();
    status = uniformU32(u32(groupLargest(f32(status))));
    if (status == REFIT_OK) { fit.drift = measureDrift(binding.pointOffset, fit.points); }
    fit.status = status;
    if (lane == 0u) { fits_set(row, fit); }
  }
}
`;
