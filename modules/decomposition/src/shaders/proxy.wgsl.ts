/**
 * A job's proxy: its mesh in its principal bounding box, clustered if it is large, with each point
 * packed in one word. The search then costs the same whatever the mesh's size. A proxy's rows are
 * in a fixed order, by which the search breaks ties.
 */
export const PROXY = /* wgsl */ `
const POINT_STEPS = vec3f(2047.0, 2047.0, 1023.0);
const CELLS = 13u;
const LIST_ROOM = 1664u;
const UNCLUSTERED_TRIANGLES = 2048u;

fn packPoint(point: vec3f) -> u32 {
  let steps = vec3u(round(saturate(point) * POINT_STEPS));
  return steps.x | (steps.y << 11u) | (steps.z << 22u);
}

fn unpackSteps(word: u32) -> vec3u {
  return vec3u(word & 2047u, (word >> 11u) & 2047u, word >> 22u);
}
fn unpackPoint(word: u32) -> vec3f { return vec3f(unpackSteps(word)) * (1.0 / POINT_STEPS); }
fn proxyAxes(proxy: ProxyBox) -> mat3x3f { return mat3x3f(proxy.axisX, proxy.axisY, proxy.axisZ); }

fn surfaceCovariance(mesh: vec4u) -> mat3x3f {
  let origin = storePositions_get(mesh.x);
  var area = 0.0;
  var sum = vec3f();
  var moments = mat3x3f();
  for (var i = lane; i < mesh.w; i += LANES) {
    let v = storedTriangle(mesh, i) - mat3x3f(origin, origin, origin);
    let weight = length(scaledNormal(v));
    let s = v[0] + v[1] + v[2];
    area += weight;
    sum += s * (weight / 3.0);
    moments += (v * transpose(v) + mat3x3f(s * s.x, s * s.y, s * s.z)) * (weight / 12.0);
  }
  let total = max(groupSumF32(area), 1e-30);
  let mean = groupSumVector(sum) / total;
  for (var i = 0u; i < rolled(3u); i++) {
    moments[i] = groupSumVector(moments[i]) / total - mean * mean[i];
  }
  return moments;
}

/** Jacobi rotations, so the axes are right-handed. Leaves the variances on the diagonal. */
fn principalAxes(covariance: ptr<function, mat3x3f>) -> mat3x3f {
  let identity = mat3x3f(1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0);
  var axes = identity;
  for (var turn = 0u; turn < rolled(15u); turn++) {
    let p = turn % 3u;
    let q = (turn + 1u) % 3u;
    let m = *covariance;
    if (abs(m[p][q]) <= 1e-6 * (abs(m[p][p]) + abs(m[q][q]))) { continue; }
    let ratio = (m[q][q] - m[p][p]) / (2.0 * m[p][q]);
    let tangent = select(1.0, -1.0, ratio < 0.0) / (abs(ratio) + sqrt(ratio * ratio + 1.0));
    let cosine = inverseSqrt(tangent * tangent + 1.0);
    var rotation = identity;
    rotation[p][p] = cosine;
    rotation[q][q] = cosine;
    rotation[q][p] = tangent * cosine;
    rotation[p][q] = -tangent * cosine;
    *covariance = transpose(rotation) * m * rotation;
    axes *= rotation;
  }
  return axes;
}

const STEP_BITS = vec3u(11u, 11u, 10u);

/**
 * While a proxy is built, each cell's point that is farthest from the centre, which keeps the
 * hull's corners. After that, the sweep's list of points.
 */
var<workgroup> pool: array<atomic<u32>, 2u * LIST_ROOM>;

fn packInBox(box: ProxyBox, point: vec3f) -> u32 {
  return packPoint((point * proxyAxes(box) - box.low) / box.sides);
}

fn cellOf(word: u32) -> vec3u { return (unpackSteps(word) * CELLS) >> STEP_BITS; }
fn cellIndex(cell: vec3u) -> u32 { return cell.x + CELLS * (cell.y + CELLS * cell.z); }
fn cellCorner(cell: vec3u) -> vec3u { return ((cell << STEP_BITS) + CELLS - 1u) / CELLS; }

/**
 * A cell's key is its point's distance from the centre, above the point's steps within the cell.
 */
fn markCells(box: ProxyBox, mesh: vec4u) {
  for (var i = lane; i < mesh.y; i += LANES) {
    let word = packInBox(box, storePositions_get(mesh.x + i));
    let within = unpackSteps(word) - cellCorner(cellOf(word));
    let remoteness = 1u + u32(distance(unpackPoint(word), vec3f(0.5)) * 580.0);
    atomicMax(&pool[cellIndex(cellOf(word))],
      (remoteness << 23u) | (within.z << 16u) | (within.y << 8u) | within.x);
  }
}

fn cellPoint(cell: vec3u, otherwise: u32) -> u32 {
  let key = atomicLoad(&pool[cellIndex(cell)]);
  let steps = cellCorner(cell) + (vec3u(key, key >> 8u, key >> 16u) & vec3u(255u, 255u, 127u));
  return select(otherwise, steps.x | (steps.y << 11u) | (steps.z << 22u), key != 0u);
}

/** Where the proxy's rows start, and how many it may take. */
var<private> proxyRows: vec2u;

/** Chooses the box. least and most are this lane's bounds along the axes. */
fn startProxy(rows: vec2u, axes: mat3x3f, least: vec3f, most: vec3f) -> ProxyBox {
  proxyRows = rows;
  workgroupBarrier();
  for (var i = lane; i < CELLS * CELLS * CELLS; i += LANES) { atomicStore(&pool[i], 0u); }
  let low = groupMinVector(least);
  let sides = max(-groupMinVector(-most) - low, vec3f(1e-5));
  return ProxyBox(axes[0], axes[1], axes[2], low, sides, sides, 0u, 0u);
}

/** If no cells were marked, the mesh is copied as it is. */
fn addToProxy(box: ptr<function, ProxyBox>, mesh: vec4u, clustered: bool) {
  let vertices = select(mesh.y, 0u, clustered);
  for (var i = lane; i < vertices && (*box).vertexCount + i < proxyRows.y; i += LANES) {
    proxyVertices_set(proxyRows.x + (*box).vertexCount + i,
      packInBox(*box, storePositions_get(mesh.x + i)));
  }
  (*box).vertexCount += vertices;
  let triangles = uniformU32(mesh.w);
  for (var start = 0u; start < triangles; start += LANES) {
    // Each corner in turn changes from its row to its point.
    var words = storeTriangles_get(mesh.z + min(start + lane, triangles - 1u)) + mesh.x;
    for (var k = 0u; k < rolled(3u); k++) {
      let word = packInBox(*box, storePositions_get(words.x));
      words = vec3u(words.yz, cellPoint(cellOf(word), word));
    }
    let kept = start + lane < triangles && all(words != words.yzx);
    var added: u32;
    let row = (*box).triangleCount + groupScan(u32(kept), &added);
    (*box).triangleCount += added;
    if (kept && row < proxyRows.y) { proxyTriangles_set(proxyRows.x + row, words); }
  }
}

fn finishProxy(box: ptr<function, ProxyBox>) {
  const SHARE = CELLS * CELLS * CELLS / LANES + 1u;
  let end = min(CELLS * CELLS * CELLS, (lane + 1u) * SHARE);
  var marked = 0u;
  for (var i = lane * SHARE; i < end; i++) { marked += u32(atomicLoad(&pool[i]) != 0u); }
  var added: u32;
  var row = (*box).vertexCount + groupScan(marked, &added);
  (*box).vertexCount += added;
  for (var i = lane * SHARE; i < end && row < proxyRows.y; i++) {
    if (atomicLoad(&pool[i]) == 0u) { continue; }
    proxyVertices_set(proxyRows.x + row,
      cellPoint(vec3u(i, i / CELLS, i / CELLS / CELLS) % CELLS, 0u));
    row++;
  }
  groupSync();
}

/** A job's proxy takes the rows of its part. */
fn buildJobProxy(job: u32) {
  let mesh = jobMeshes_get(job);
  var covariance = surfaceCovariance(mesh);
  let axes = principalAxes(&covariance);
  var least = vec3f(FLOAT_MAX);
  var most = -least;
  for (var i = lane; i < mesh.y; i += LANES) {
    let point = storePositions_get(mesh.x + i) * axes;
    least = min(least, point);
    most = max(most, point);
  }
  var box = startProxy(vec2u(mesh.x, max(mesh.y, mesh.w)), axes, least, most);
  box.deviations = sqrt(max(vec3f(covariance[0].x, covariance[1].y, covariance[2].z), vec3f(1e-6)));
  let clustered = mesh.w > UNCLUSTERED_TRIANGLES;
  if (clustered) { markCells(box, mesh); }
  workgroupBarrier();
  addToProxy(&box, mesh, clustered);
  finishProxy(&box);
  if (lane == 0u) { proxies_set(job, box); }
}
`;
