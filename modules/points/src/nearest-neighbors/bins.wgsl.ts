/**
 * A counting sort of the queries by where they fall among the points, so that neighbouring lanes
 * load the same rows. Their order varies from run to run, but no query's result depends on it.
 */
export const BINS_SOURCE = /* wgsl */ `
fn clearBins(group: u32) {
  for (var bin = gridStart(group); bin < bins_length(); bin += gridStride()) { bins_set(bin, 0u); }
  if (gridStart(group) == 0u) { binnedCount_set(0u, 0u); }
}

/** A row of the tree near a position. */
fn findNearbyRow(cloud: u32, position: vec3f) -> u32 {
  let tree = pointTree(cloud);
  if (!isFinite(position)) { return tree.offset; }
  let grid = grids_get(cloud);
  if (grid.cells.x != 0u) {
    let at = cellRow(tree, grid, nearestCell(grid, clampToGrid(grid, position)));
    var run = cells_get(at);
    if (run == 0u) { run = cells_get(at ^ 1u); }
    // In empty space, any row serves that neighbouring queries share.
    if (run == 0u) { return at / CELLS_PER_POINT; }
    if ((run & CROWDED) != CROWDED) { return run >> RUN_BITS; }
  }
  return tree.offset + findPlace(tree, position);
}

fn countQueries(group: u32) {
  for (var row = gridStart(group); row < totals_rows(0u); row += gridStride()) {
    let cloud = findCloud(row);
    var ticket = Ticket(NONE, 0u);
    if (holdsRow(clouds_get(cloud), row)) {
      ticket.bin = min(findNearbyRow(cloud, queries_load(row)) >> params.binBits,
        bins_length() - 1u);
      ticket.rank = bins_add(ticket.bin, 1u);
    }
    tickets_set(row, ticket);
  }
}

/** Turns counts into first rows. Each workgroup's bins take the next free rows. */
fn placeBins(group: u32) {
  for (var first = group * LANES; first < bins_length(); first += gridStride()) {
    let bin = first + lane;
    var size = 0u;
    if (bin < bins_length()) { size = bins_get(bin); }
    var total: u32;
    let before = groupScan(size, &total);
    var start = 0u;
    if (lane == 0u) { start = binnedCount_add(0u, total); }
    start = uniformU32(start);
    if (bin < bins_length()) { bins_set(bin, start + before); }
  }
}

fn placeQueries(group: u32) {
  for (var row = gridStart(group); row < totals_rows(0u); row += gridStride()) {
    let ticket = tickets_get(row);
    if (ticket.bin != NONE) { binnedRows_set(bins_get(ticket.bin) + ticket.rank, row); }
  }
}
`;
