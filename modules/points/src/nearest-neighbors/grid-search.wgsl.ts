import {unroll} from '../clouds/common.wgsl.js';

/**
 * Searches a box of cells that starts as the 2 × 2 × 2 around the query, and grows by a cell on
 * each side that the bound still reaches. A window is 4 × 4 × 4 cells. The cells to visit in one
 * are the bits of a mask, so that each lane goes straight to its own.
 */
export const GRID_SEARCH_SOURCE = /* wgsl */ `
/** Past these the tree is quicker. */
const MOST_GROWTHS = 6u;
const MOST_BOX_CELLS = 512u;

/** The cells from low up to, but without, high. */
struct CellBox { low: vec3u, high: vec3u }

/** Bit x + 4y + 16z stands for a cell of the window. */
fn maskBox(window: vec3u, box: CellBox) -> vec2u {
  let low = clamp(box.low, window, window + 4u) - window;
  let high = clamp(box.high, window, window + 4u) - window;
  let plane = ((1u << high.x) - (1u << low.x)) *
    (((1u << (4u * high.y)) - (1u << (4u * low.y))) & 0x1111u);
  let layers = vec4u(0u, 1u, 2u, 3u);
  let planes = select(vec4u(), vec4u(plane), layers - low.z < vec4u(high.z - low.z));
  return planes.xz | (planes.yw << vec2u(16u));
}

fn gapsAlong(first: f32, side: f32, query: f32) -> vec4f {
  let lows = (first + vec4f(0.0, 1.0, 2.0, 3.0)) * side;
  return max(max(lows - query, query - (first + vec4f(1.0, 2.0, 3.0, 4.0)) * side), vec4f());
}

/** The cells of a window that may hold a neighbour. It rounds as \`distanceSquared\` does. */
fn maskNear(list: ptr<function, Neighbors>, grid: CellGrid, window: vec3u) -> vec2u {
  let first = grid.origin + vec3f(window);
  let x = gapsAlong(first.x, grid.side.x, list.query.x);
  let y = gapsAlong(first.y, grid.side.y, list.query.y);
  let z = gapsAlong(first.z, grid.side.z, list.query.z);
  var mask = vec2u();
  ${unroll(4, i => `let flat${i} = fma(vec4f(y[${i}]), vec4f(y[${i}]), x * x);`)}
  ${unroll(16, line => {
    const height = `vec4f(z[${line >> 2}])`;
    return `mask[${line >> 3}] |= packBits(
    bitcast<vec4u>(fma(${height}, ${height}, flat${line & 3})) < vec4u(boundOf(list)),
    ${4 * (line & 7)}u);`;
  })}
  return mask;
}

fn packBits(flags: vec4<bool>, shift: u32) -> u32 {
  let bits = select(vec4u(), vec4u(1u, 2u, 4u, 8u) << vec4u(shift), flags);
  return bits.x | bits.y | bits.z | bits.w;
}

/** False if a cell is crowded. */
fn visitCells(list: ptr<function, Neighbors>, grid: CellGrid, first: u32, cells: vec2u) -> bool {
  var mask = cells;
  var run = 0u;
  while ((mask.x | mask.y | (run & CROWDED)) != 0u) {
    if ((run & CROWDED) == 0u) {
      let upper = mask.x == 0u;
      let word = select(mask.x, mask.y, upper);
      let bit = countOneBits(~word & (word - 1u)) + select(0u, 32u, upper);
      mask &= mask - vec2u(1u, u32(upper));
      run = cells_get(first + (bit / 16u * grid.cells.y + bit / 4u % 4u) * grid.cells.x + bit % 4u);
      if ((run & CROWDED) == CROWDED) { break; }
    }
    let size = min(run & CROWDED, BATCH_POINTS);
    offerRows(list, run >> RUN_BITS, size, true);
    run += (size << RUN_BITS) - size;
  }
  return (run & CROWDED) == 0u;
}

/** Per axis, whether the bound reaches what lies a gap away, and \`outside\` on the other axes. */
fn reachesPast(list: ptr<function, Neighbors>, gaps: vec3f, outside: vec3f) -> vec3<bool> {
  let gap = max(gaps, vec3f());
  return bitcast<vec3u>(vec3f(
    distanceSquared(vec3f(gap.x, outside.yz), vec3f()),
    distanceSquared(vec3f(outside.x, gap.y, outside.z), vec3f()),
    distanceSquared(vec3f(outside.xy, gap.z), vec3f()))) < vec3u(boundOf(list));
}

/** Whether the list is now complete. If not, it holds some of the cloud's points. */
fn searchGrid(list: ptr<function, Neighbors>, tree: PointTree, grid: CellGrid) -> bool {
  let inside = clampToGrid(grid, list.query);
  let outside = list.query - inside;
  let start = min(nearestCell(grid, inside - 0.5 * grid.side), max(grid.cells, vec3u(2u)) - 2u);
  var box = CellBox(start, min(start + 2u, grid.cells));
  var done = CellBox();
  var window = start;
  for (var growths = 0u; growths <= MOST_GROWTHS;) {
    let mask = maskBox(window, box) & ~maskBox(window, done) & maskNear(list, grid, window);
    if (!visitCells(list, grid, cellRow(tree, grid, window), mask)) { break; }
    window.x += 4u;
    if (window.x >= box.high.x) { window = vec3u(box.low.x, window.y + 4u, window.z); }
    if (window.y >= box.high.y) { window = vec3u(box.low.xy, window.z + 4u); }
    if (window.z < box.high.z) { continue; }

    done = box;
    let below = list.query - (grid.origin + vec3f(box.low)) * grid.side;
    let above = (grid.origin + vec3f(box.high)) * grid.side - list.query;
    box.low -= vec3u(reachesPast(list, below, outside) & (box.low > vec3u()));
    box.high += vec3u(reachesPast(list, above, outside) & (box.high < grid.cells));
    let sizes = box.high - box.low;
    if (all(sizes == done.high - done.low)) { return true; }
    if (sizes.x * sizes.y * sizes.z > MOST_BOX_CELLS) { break; }
    window = box.low;
    growths++;
  }
  return false;
}
`;
