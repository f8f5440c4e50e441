/** Checks an offset table and lays out its clouds' trees. One workgroup runs it. */
export const TABLE_SOURCE = /* wgsl */ `
var<workgroup> laneEnds: array<u32, LANES>;

/** The largest value among the earlier lanes. */
fn largestBefore(value: u32) -> u32 {
  var largest = value;
  for (var step = 1u; step < LANES; step *= 2u) {
    laneEnds[lane] = largest;
    workgroupBarrier();
    largest = max(largest, laneEnds[lane - min(lane, step)]);
    workgroupBarrier();
  }
  laneEnds[lane] = largest;
  workgroupBarrier();
  return select(laneEnds[max(lane, 1u) - 1u], 0u, lane == 0u);
}

fn givenOffset(cloud: u32) -> u32 {
  return select(cloud * params.cloudSize, offsets_get(cloud), offsets_present());
}

fn countNodes(leaves: u32) -> u32 {
  return select(2u * leaves - 1u + countOneBits((1u << ceilLog2(leaves)) - leaves), 0u,
    leaves == 0u);
}

/** As \`checkClouds\` with no offsets, but by any number of workgroups and with no barrier. */
fn listEqualClouds(group: u32, tileLeaves: u32) {
  let size = params.cloudSize;
  let leaves = divideUp(size, LEAF_POINTS);
  let tiles = divideUp(leaves, tileLeaves);
  let live = clouds_count();
  for (var cloud = gridStart(group); cloud < live; cloud += gridStride()) {
    clouds_set(cloud, PointCloud(cloud * size, size, cloud * countNodes(leaves), cloud * tiles,
      CLOUD_OK));
    results_set(cloud, PointCloudResult(pointClouds_status(cloud), 0u));
  }
  if (gridStart(group) == 0u) { totals_set(0u, PointTotals(live, live * size, live * tiles)); }
}

fn checkClouds(group: u32) {
  var sums = PointTotals(uniformU32(clouds_count()), 0u, 0u);
  var nodes = 0u;
  for (var first = 0u; first < sums.clouds; first += LANES) {
    let cloud = first + lane;
    var range = vec2u();
    if (cloud < sums.clouds) { range = vec2u(givenOffset(cloud), givenOffset(cloud + 1u)); }
    let fits = range.x <= range.y && range.y <= params.rows;
    let end = select(0u, range.y, fits);
    let taken = max(sums.rows, largestBefore(end));
    let valid = fits && range.x >= taken;
    let size = select(0u, range.y - range.x, valid);
    let leaves = divideUp(size, LEAF_POINTS);
    var nodeTotal: u32;
    var tileTotal: u32;
    let nodeOffset = nodes + groupScan(countNodes(leaves), &nodeTotal);
    let tileOffset = sums.tiles + groupScan(divideUp(leaves, LANES), &tileTotal);
    if (cloud < sums.clouds) {
      let status = select(CLOUD_INVALID_RANGE, CLOUD_OK, valid);
      clouds_set(cloud, PointCloud(select(taken, range.x, valid), size, nodeOffset, tileOffset,
        status));
      results_set(cloud, PointCloudResult(status | pointClouds_status(cloud), 0u));
    }
    nodes += nodeTotal;
    sums.tiles += tileTotal;
    sums.rows = max(sums.rows, groupMax(end));
  }
  if (lane == 0u) { totals_set(0u, sums); }
}
`;
