/**
 * An inward shell is a cavity if its six extreme vertices are all inside the rest of the solid.
 * Each casts a ray outward along its axis, which is tried on the shells around it. The rays along
 * each axis are listed in a square grid, with about as many cells as the mesh has inward shells.
 */
export const CAVITIES = /* wgsl */ `
// Pairs of a triangle and a ray, in one mesh.
const MOST_PROBE_WORK = 0x1p35f;
// A triangle that covers more cells is shared among lanes.
const MOST_LANE_CELLS = 48u;
// The cells that a mesh's triangles cover are summed in this unit, in place of rawBody's area.
const CELL_UNIT = 0x1p-20f;
// In a mesh's frame: more than a ray moves when it is rounded in a shell's frame.
const RAY_SLACK = 4e-6;
// Moves a probe off the outer surface, where a cavity touches that.
const PROBE_INSET = 0.002;
const ONE_PER_PROBE = 0x02108421u;

fn isBoxInside(inner: u32, outer: u32) -> bool {
  return inner != outer && all(getBoxHalf(6u * inner) <= getBoxHalf(6u * outer)) &&
    all(getBoxHalf(6u * inner + 3u) <= getBoxHalf(6u * outer + 3u));
}

/** 1 where the ray leaves through the triangle and -1 where it enters. Exact at shared edges. */
fn crossRay(points: mat3x3f, origin: vec3f, side: u32) -> i32 {
  let axes = (vec3u(1u, 2u, 0u) + side) % 3u;
  var flat: array<vec2i, 3>;
  for (var k = 0u; k < 3u; k++) {
    let offset = vec3i(trunc(points[k] * 0x1p26f)) - vec3i(trunc(origin * 0x1p26f));
    flat[k] = vec2i(offset[axes.x], offset[axes.y]);
  }
  let isOutside = (min(flat[0], min(flat[1], flat[2])) > vec2i()) |
    (max(flat[0], max(flat[1], flat[2])) < vec2i());
  if (any(isOutside)) { return 0; }
  var turns = 0;
  var height = 0.0;
  for (var k = 0u; k < 3u; k++) {
    let a = flat[(k + 1u) % 3u];
    let b = flat[(k + 2u) % 3u];
    let area = wideCross(a, b);
    // A ray through an edge is moved aside by an infinitesimal step.
    let tie = select(sign(b.x - a.x), sign(a.y - b.y), a.y != b.y);
    turns += select(tie, wideSign(area), wideSign(area) != 0);
    height += abs(wideToFloat(area)) * (points[k][axes.z] - origin[axes.z]);
  }
  let direction = select(1, -1, side >= 3u);
  return select(0, turns / 3 * direction, height * f32(direction) > 0.0);
}

/** The box of rawBody is that of the mesh's inward shells. */
fn countInward(shell: u32) {
  let mesh = owners_get(shell);
  tallies_inwardCount_add(mesh, 1u);
  for (var side = 0u; side < rolled(6u); side++) {
    boxes_gather(6u * rawBody(mesh) + side, boxes_get(6u * shell + side));
  }
}

/** The grids lie over the inward shells, from low to high in the mesh's frame. */
struct Grid { frame: Frame, low: vec3f, high: vec3f, side: u32, firstCorner: u32 }

fn getGrid(mesh: u32) -> Grid {
  let frame = getFrame(meshBody(mesh));
  let high = fromOrdered(getBoxHalf(6u * rawBody(mesh))) - frame.center;
  let low = fromOrdered(~getBoxHalf(6u * rawBody(mesh) + 3u)) - frame.center;
  let side = max(1u, u32(sqrt(f32(tallies_inwardCount(mesh)))));
  return Grid(frame, low / frame.unit - RAY_SLACK, high / frame.unit + RAY_SLACK, side,
    3u * tallies_start(mesh));
}

fn getCell(grid: Grid, point: vec3f) -> vec3u {
  let place = (point - grid.low) / (grid.high - grid.low) * f32(grid.side);
  return min(vec3u(trunc(place)), vec3u(grid.side - 1u));
}

fn getAcross(value: vec3u, axis: u32) -> vec2u {
  return vec2u(value[(axis + 1u) % 3u], value[(axis + 2u) % 3u]);
}

/**
 * A cell takes the spare words of two corners: its last ray plus one, and its number of rays. The
 * mesh has enough, because a solid has at least two triangles.
 */
fn getCellCorner(grid: Grid, axis: u32, cell: vec2u) -> u32 {
  return grid.firstCorner + 2u * ((axis * grid.side + cell.y) * grid.side + cell.x);
}

/** Ray 6s + k is side k of shell s. The next in its cell is kept in the shell's unused vector. */
fn nextRayRow(ray: u32) -> u32 { return 3u * SIZE_VECTOR_WORDS * (ray / 6u) + ray % 6u; }

fn getRayOrigin(ray: u32, frame: Frame) -> vec3f {
  let center = (getFrame(ray / 6u).center - frame.center) / frame.unit;
  return mix(getLocal(probes_get(ray), frame), center, PROBE_INSET);
}

/** The first cell that a triangle covers in one axis's grid, and how many it covers each way. */
fn getCover(grid: Grid, corners: vec3u, axis: u32) -> vec4u {
  let points = getLocals(corners, grid.frame);
  let low = min(points[0], min(points[1], points[2])) - RAY_SLACK;
  let high = max(points[0], max(points[1], points[2])) + RAY_SLACK;
  let first = getCell(grid, low);
  let size = (getCell(grid, high) + 1u - first) * vec3u((high >= grid.low) & (low <= grid.high));
  return vec4u(getAcross(first, axis), getAcross(size, axis));
}

/** Pieces 0 to 2 are the fillings at a triangle's corners, if any, and 3 is the triangle itself. */
fn hasPiece(triangle: u32, piece: u32) -> bool {
  return piece == 3u || earKeys_get(3u * triangle + piece) == CLIPPED;
}

fn getPiece(triangle: u32, piece: u32) -> vec3u {
  return select(getEar(3u * triangle + piece % 3u), orient(triangle), piece == 3u);
}

/** Lists an inward shell's rays in the grids, and a triangle that covers many cells as large. */
fn aimRays(triangle: u32, shell: u32) {
  let mesh = owners_get(triangle);
  if (tallies_inwardCount(mesh) == 0u || !isSolid(shell)) { return; }
  let grid = getGrid(mesh);
  for (var side = 0u; side < rolled(6u) && triangle == shell && isInward(shell); side++) {
    let ray = 6u * shell + side;
    let cell = getAcross(getCell(grid, getRayOrigin(ray, grid.frame)), side);
    let corner = getCellCorner(grid, side % 3u, cell);
    vectors_set(nextRayRow(ray), vectors_exchange(spareRow(corner), ray + 1u));
    tallies_mostRays_gather(mesh, vectors_add(spareRow(corner + 1u), 1u) + 1u);
  }
  var cells = 0u;
  for (var task = 0u; task < rolled(12u); task++) {
    if (!hasPiece(triangle, task / 3u)) { continue; }
    let cover = getCover(grid, getPiece(triangle, task / 3u), task % 3u);
    cells += cover.z * cover.w;
  }
  addSum(rawBody(mesh), AREA, f32(cells) * CELL_UNIT);
  coveredCells_set(triangle, cells);
  if (cells > MOST_LANE_CELLS) { largeTriangles_set(listSizes_large_add(0u, 1u), triangle); }
}

fn isProbed(mesh: u32) -> bool {
  let allPairs = 6.0 * f32(tallies_inwardCount(mesh)) * f32(tallies_size(mesh));
  let nearPairs = getSum(rawBody(mesh), AREA) / CELL_UNIT * f32(tallies_mostRays(mesh));
  return allPairs > 0.0 && min(allPairs, nearPairs) <= MOST_PROBE_WORK;
}

/** Tries a triangle on the rays in every stride-th cell that it covers. */
fn probeTriangle(triangle: u32, shell: u32, start: u32, stride: u32) {
  let grid = getGrid(owners_get(triangle));
  let frame = getFrame(shell);
  let facing = select(1, -1, isAgainstMesh(shell));
  for (var task = 0u; task < rolled(12u); task++) {
    if (!hasPiece(triangle, task / 3u)) { continue; }
    let corners = getPiece(triangle, task / 3u);
    let points = getLocals(corners, frame);
    let cover = getCover(grid, corners, task % 3u);
    for (var i = start; i < cover.z * cover.w; i += stride) {
      let corner = getCellCorner(grid, task % 3u, cover.xy + vec2u(i % cover.z, i / cover.z));
      var ray = vectors_get(spareRow(corner)) - 1u;
      for (; ray != NONE; ray = vectors_get(nextRayRow(ray)) - 1u) {
        if (!isBoxInside(ray / 6u, shell)) { continue; }
        let winding = facing * crossRay(points, getRayOrigin(ray, frame), ray % 6u);
        if (winding == 0) { continue; }
        shells_windings_add(ray / 6u, bitcast<u32>(winding) << (5u * (ray % 6u)));
      }
    }
  }
}

/** Each lane takes small triangles of its own, and then its share of the large ones. */
fn probeCavities(group: u32) {
  let large = listSizes_large(0u);
  let turns = (liveTriangles() + gridStride() - 1u) / gridStride();
  for (var turn = 0u; turn < turns + (sliceTasks(large) + groupCount() - 1u) / groupCount(); turn++) {
    var triangle = gridStart(group) + turn * gridStride();
    var share = vec2u(0u, 1u);
    if (turn >= turns) {
      let task = group + (turn - turns) * groupCount();
      if (task >= sliceTasks(large)) { break; }
      triangle = largeTriangles_get(task % large);
      share = vec2u(sliceStart(task, large), sliceStride(large));
    }
    if (triangle >= liveTriangles() || !isProbed(owners_get(triangle))) { continue; }
    let shell = getShell(triangle);
    // A shell with a funnel seals nothing.
    if (!isSolid(shell) || hasFunnel(shell)) { continue; }
    if (turn < turns && coveredCells_get(triangle) > MOST_LANE_CELLS) { continue; }
    probeTriangle(triangle, shell, share.x, share.y);
  }
}

/** Adding 15 sets the top bit of each five-bit winding number that is positive. */
fn isCavity(shell: u32) -> bool {
  let tops = 16u * ONE_PER_PROBE;
  return ((shells_windings(shell) + 15u * ONE_PER_PROBE) & tops) == tops;
}
`;
