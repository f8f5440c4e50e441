/**
 * Signed integrals over each mesh. They are summed as integers, so thin walls do not cancel away.
 */
export const MASS_INTEGRATE = /* wgsl */ `
const FIXED_ONE = 17592186044416.0;
// Rounding leaves a flat mesh less volume than this for each unit of its area.
const FLAT_THICKNESS = 3e-8;

alias Moments = array<f32, MOMENT_COUNT>;
var<private> mesh: vec4u;
var<private> frame: MassFrame;
var<private> laneSums: array<Wide, MOMENT_COUNT>;
var<workgroup> groupSums: array<atomic<u32>, 2u * MOMENT_COUNT>;

fn cornersOf(triangle: u32) -> mat3x3f {
  let at = mesh.x + triangles_get(mesh.z + triangle);
  return mat3x3f(positions_get(at.x), positions_get(at.y), positions_get(at.z));
}

fn toFrame(point: vec3f) -> vec3f { return (point - frame.middle) * frame.scale; }

/** Adds a piece, given the means over it of the coordinates, their squares and their products. */
fn addPiece(volume: f32, mean: vec3f, squares: vec3f, mixed: vec3f) {
  let means = Moments(
    1.0, mean.x, mean.y, mean.z, squares.x, squares.y, squares.z, mixed.x, mixed.y, mixed.z
  );
  for (var k = 0u; k < MOMENT_COUNT; k++) {
    laneSums[k] = wideAdd(laneSums[k], wideFromFloat(round(volume * means[k] * FIXED_ONE)));
  }
}

fn mixedProducts(v: vec3f) -> vec3f { return v.xxy * v.yzz; }

/** Gives lane k the workgroup's sum of moment k, and clears the sums. */
fn collectSums() -> Wide {
  for (var k = 0u; k < rolled(MOMENT_COUNT); k++) {
    let sum = laneSums[k];
    laneSums[k] = Wide();
    if (all(sum == Wide())) { continue; }
    let before = atomicAdd(&groupSums[2u * k], sum.x);
    atomicAdd(&groupSums[2u * k + 1u], sum.y + u32(before + sum.x < before));
  }
  workgroupBarrier();
  var total = Wide();
  if (lane < MOMENT_COUNT) {
    total.x = atomicExchange(&groupSums[2u * lane], 0u);
    total.y = atomicExchange(&groupSums[2u * lane + 1u], 0u);
  }
  workgroupBarrier();
  return total;
}

fn sumAt(row: u32, moment: u32) -> u32 { return 2u * (row * MOMENT_COUNT + moment); }

fn momentOf(row: u32, moment: u32) -> f32 {
  let at = sumAt(row, moment);
  return wideToFloat(Wide(sums_get(at), sums_get(at + 1u))) / FIXED_ONE;
}

fn describe(row: u32) -> MassProperties {
  var result = MassProperties();
  result.status = frame.status;
  if (frame.status >= MASS_EMPTY) { return result; }
  result.center = frame.middle;
  let volume = momentOf(row, 0u);
  if (abs(volume) <= FLAT_THICKNESS * frame.area) {
    if (frame.status != MASS_OPEN) { result.status = MASS_FLAT; }
    return result;
  }
  if (frame.status == MASS_SOLID && volume < 0.0) { result.status = MASS_INVERTED; }
  var means: mat3x3f;
  for (var k = 0u; k < 9u; k++) { means[k / 3u][k % 3u] = momentOf(row, k + 1u) / volume; }
  let size = 1.0 / frame.scale;
  let spread = max(means[1] - means[0] * means[0], vec3f()) * size * size;
  result.volume = abs(volume) * size.x * size.y * size.z;
  result.center += means[0] * size;
  result.inertiaPerMass = spread.yxx + spread.zzy;
  result.productsPerMass = (mixedProducts(means[0]) - means[2]) * mixedProducts(size);
  return result;
}

/** Checks the mesh and sets the frame's middle and scale. Returns a uniform status. */
fn fitFrame() -> u32 {
  var status = select(MASS_SOLID, MASS_EMPTY, mesh.w == 0u);
  let fits =
    rangeFits(mesh.x, mesh.y, positions_length()) && rangeFits(mesh.z, mesh.w, triangles_length());
  if (!fits) { status = MASS_INVALID_RANGE; }
  var low = vec3f(FLOAT_MAX);
  var high = -low;
  for (var i = lane; fits && i < mesh.w; i += LANES) {
    if (any(triangles_get(mesh.z + i) >= vec3u(mesh.y))) {
      status = MASS_INVALID_RANGE;
      break;
    }
    let corners = cornersOf(i);
    for (var k = 0u; k < 3u; k++) {
      if (!isFinite(corners[k])) { status = MASS_NON_FINITE; }
      low = min(low, corners[k]);
      high = max(high, corners[k]);
    }
  }
  for (var axis = 0u; axis < rolled(3u); axis++) {
    let ends = 0.5 * vec2f(groupMinF32(low[axis]), groupMaxF32(high[axis]));
    frame.middle[axis] = ends.x + ends.y;
    frame.scale[axis] = 0.5 * unitScale(max(ends.y - ends.x, 1e-30));
  }
  return groupMax(status);
}

fn integrateMesh() {
  var area = 0.0;
  var imbalance = 0u;
  var low = vec2i(0x7fffffff);
  var high = -low;
  for (var i = lane; i < mesh.w; i += LANES) {
    var corners = cornersOf(i);
    if (planes_present()) {
      let normal = triangleNormal(corners[0], corners[1], corners[2]);
      planes_set(mesh.z + i, vec4f(normal, dot(normal, corners[0])));
    }
    var squares = vec3f();
    var mixed = vec3f();
    var names = vec3u();
    for (var k = 0u; k < 3u; k++) {
      let point = toFrame(corners[k]);
      corners[k] = point;
      squares += point * point;
      mixed += mixedProducts(point);
      let cell = bitcast<vec3u>(snap(point));
      names[k] = mixBits(cell.x + mixBits(cell.y + mixBits(cell.z)));
      low = min(low, project(point));
      high = max(high, project(point));
    }
    // An edge and its opposite cancel. Vertices are named by place, so they need not be shared.
    for (var k = 0u; k < 3u; k++) {
      let ends = vec2u(names[k], names[(k + 1u) % 3u]);
      imbalance += mixBits(3u * ends.x + ends.y) - mixBits(3u * ends.y + ends.x);
    }
    let normal = cross(corners[1] - corners[0], corners[2] - corners[0]);
    let sum = corners * vec3f(1.0);
    area += 0.5 * length(normal);
    addPiece(
      dot(corners[0], normal) / 6.0,
      sum / 4.0,
      (squares + sum * sum) / 20.0,
      (mixed + mixedProducts(sum)) / 20.0
    );
  }
  frame.area = groupSumF32(area);
  if (groupSum(imbalance) != 0u) { frame.status = MASS_OPEN; }
  for (var axis = 0u; axis < rolled(2u); axis++) {
    let first = groupMinF32(f32(low[axis]));
    let pitch = ceil((groupMaxF32(f32(high[axis])) - first + 1.0) / f32(RAYS_PER_SIDE));
    frame.pitch[axis] = u32(pitch);
    frame.firstRay[axis] = bitcast<u32>(i32(first + 0.5 * pitch));
  }
}

fn integrate(group: u32) {
  let total = uniformU32(meshes_count());
  for (var row = group; row < total; row += groupCount()) {
    mesh = meshes_get(row);
    let status = fitFrame();
    frame.status = status;
    if (status == MASS_SOLID) { integrateMesh(); }
    let sum = collectSums();
    if (lane < MOMENT_COUNT) {
      sums_set(sumAt(row, lane), sum.x);
      sums_set(sumAt(row, lane) + 1u, sum.y);
    }
    groupSync();
    if (lane == 0u) {
      frame.orientation = select(1, -1, wideSign(sum) < 0);
      frames_set(row, frame);
      results_set(row, describe(row));
    }
  }
}

fn finish(group: u32) {
  for (var row = gridStart(group); row < meshes_count(); row += gridStride()) {
    frame = frames_get(row);
    results_set(row, describe(row));
  }
}
`;
