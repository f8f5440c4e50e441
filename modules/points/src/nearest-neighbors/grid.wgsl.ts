import {CELLS_PER_POINT} from './layout.js';

/**
 * A grid is an index into the Morton order. Its cells are those of one bit of the codes, so the
 * points of each are a run of rows, and a word of `cells` holds that run's first row and length.
 * A cell with too many points, or whose points a refit has scattered, is marked as crowded, and
 * searches that reach it use the tree. So any grid is right, and a good one is fast.
 */
export const GRID_SOURCE = /* wgsl */ `
const CELLS_PER_POINT = ${CELLS_PER_POINT}u;
const RUN_BITS = 6u;
const CROWDED = (1u << RUN_BITS) - 1u;

/** As in Morton order, a negative point on a border goes to the cell farther from zero. */
fn cellOf(position: vec3f, side: vec3f) -> vec3f {
  let inverse = bitcast<vec3f>(vec3u(254u << 23u) - bitcast<vec3u>(side));
  let steps = floor(abs(position) * inverse);
  return select(steps, -1.0 - steps, bitcast<vec3i>(position) < vec3i());
}

fn clampToGrid(grid: CellGrid, position: vec3f) -> vec3f {
  return clamp(position, grid.origin * grid.side, (grid.origin + vec3f(grid.cells)) * grid.side);
}

fn nearestCell(grid: CellGrid, position: vec3f) -> vec3u {
  return min(vec3u(max(cellOf(position, grid.side) - grid.origin, vec3f())), grid.cells - 1u);
}

fn cellRow(tree: PointTree, grid: CellGrid, cell: vec3u) -> u32 {
  return CELLS_PER_POINT * tree.offset + (cell.z * grid.cells.y + cell.y) * grid.cells.x + cell.x;
}
`;

/** Chooses each cloud's grid, and fills it. */
export const GRID_BUILD_SOURCE = /* wgsl */ `
/** A smaller tree is searched as quickly without a grid. */
const LEAST_GRID_POINTS = 64u;
/** Depths count the bits of a code from the last. Sides from 2^−60 to 2^60 cannot overflow. */
const LEAST_DEPTH = 3u * (UNIT_LEVEL - 60u);
const MOST_DEPTH = 3u * (UNIT_LEVEL + 60u);

/** The least depth at which a lane's sample shares a cell with a later point, or NONE. */
fn sampleDepth(tree: PointTree, later: u32) -> u32 {
  let row = tree.offset + mixBits(lane) % (tree.size - later);
  let ends = array(treePoints_get(row), treePoints_get(row + later));
  let depths = 3u * splitLevels(ends[0].position, ends[1].position) + vec3u(3u, 2u, 1u);
  let finite = (ends[0].index | ends[1].index) < NON_FINITE;
  return select(NONE, max(depths.x, max(depths.y, depths.z)), finite);
}

var<workgroup> laneTally: atomic<u32>;
var<private> lastTally: u32;

/** As \`groupSum\` of flags, with a shorter chain. */
fn countLanes(flag: bool) -> u32 {
  if (flag) { atomicAdd(&laneTally, 1u); }
  workgroupBarrier();
  let before = lastTally;
  lastTally = atomicLoad(&laneTally);
  workgroupBarrier();
  return lastTally - before;
}

fn gridAt(box: PointBox, depth: u32) -> CellGrid {
  let side = bitcast<vec3f>(((depth + vec3u(0u, 1u, 2u)) / 3u + 127u - UNIT_LEVEL) << vec3u(23u));
  let origin = cellOf(box.low, side);
  return CellGrid(side, origin, vec3u(cellOf(box.high, side) - origin) + 1u);
}

/**
 * Takes the smallest cells in which a third of the points share their cell with the one k / 4
 * places later, which suits volumes, surfaces and curves alike. If those do not
 * fit, it takes larger ones, unless they would be crowded.
 */
fn chooseGrid(tree: PointTree) -> CellGrid {
  let box = pointNodeBox(tree, 1u);
  let near = sampleDepth(tree, min(divideUp(params.k, 4u), 8u));
  let far = sampleDepth(tree, CROWDED / 2u);
  let samples = countLanes(near != NONE);
  var depth = LEAST_DEPTH;
  for (var step = 256u; step > 0u; step /= 2u) {
    if (f32(countLanes(near < depth + step)) < 0.35 * f32(samples)) { depth += step; }
  }
  // Cells are counted in floats, so none may lie more than 2^22 from zero.
  let exponent = bitcast<u32>(largestOf(max(abs(box.low), abs(box.high)))) >> 23u;
  depth = max(depth, 3u * (exponent + UNIT_LEVEL - 127u - 21u));
  let room = 0.999 * f32(CELLS_PER_POINT * tree.size);
  var grid = CellGrid();
  for (; depth <= MOST_DEPTH; depth++) {
    grid = gridAt(box, depth);
    if (f32(grid.cells.x) * f32(grid.cells.y) * f32(grid.cells.z) < room) { break; }
  }
  let crowded = 2u * countLanes(far <= depth) >= samples;
  if (crowded || depth > MOST_DEPTH) { return CellGrid(); }
  return grid;
}

fn chooseGrids(group: u32) {
  let items = uniformU32(treeTotals_clouds(0u));
  // From the last workgroup, because the first checks the queries.
  for (var cloud = groupCount() - 1u - group; cloud < items; cloud += groupCount()) {
    let tree = pointTree(cloud);
    var grid = CellGrid();
    if (uniformBool(tree.size >= LEAST_GRID_POINTS)) { grid = chooseGrid(tree); }
    if (lane == 0u) {
      grids_set(cloud, grid);
      gridCopies_set(cloud, grid);
    }
  }
  for (var row = gridStart(group); row < CELLS_PER_POINT * treeTotals_rows(0u);
      row += gridStride()) {
    cells_set(row, 0u);
  }
}

fn liesIn(tree: PointTree, row: u32, grid: CellGrid, cell: vec3f) -> bool {
  if (row - tree.offset >= tree.size) { return false; }
  let point = treePoints_get(row);
  return point.index < NON_FINITE && all(cellOf(point.position, grid.side) == cell);
}

/** The first point of each run measures it. A second run in a cell crowds it. */
fn fillCells(group: u32) {
  for (var row = gridStart(group); row < treeTotals_rows(0u); row += gridStride()) {
    let cloud = findTreeCloud(row);
    let tree = pointTree(cloud);
    let grid = gridCopies_get(cloud);
    let point = treePoints_get(row);
    if (row - tree.offset >= tree.size || grid.cells.x == 0u || point.index >= NON_FINITE) {
      continue;
    }
    let cell = cellOf(point.position, grid.side);
    if (liesIn(tree, row - 1u, grid, cell)) { continue; }
    var size = 1u;
    while (size < CROWDED && liesIn(tree, row + size, grid, cell)) { size++; }
    let at = cellRow(tree, grid, nearestCell(grid, point.position));
    if (cells_or(at, (row << RUN_BITS) | size) != 0u) { cells_or(at, CROWDED); }
  }
}
`;
