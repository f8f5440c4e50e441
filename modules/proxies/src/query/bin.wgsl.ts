/**
 * Orders queries by the first leaf that they reach, so that neighbouring lanes read the same planes.
 * Atomics order each bin, and no result depends on that order.
 */
export const BIN = /* wgsl */ `
var<workgroup> runSizes: array<u32, LANES>;

/** Answers the queries that reach no leaf, and gives each of the others a bin and a rank in it. */
fn binQueries(group: u32) {
  // A leaf that has several bins spreads its atomics over them.
  let stripe = f32(group) / f32(groupCount());
  for (var i = gridStart(group); i < queryCount(); i += gridStride()) {
    let radius = beginQuery(i);
    let found = findLeaf();
    var ticket = vec2u(NONE);
    if (found == NONE) {
      endQuery(i, radius);
    } else {
      let share = (f32(found) + stripe) / f32(leaves_length());
      let bin = min(u32(share * f32(BIN_COUNT)), BIN_COUNT - 1u);
      ticket = vec2u(bin, binSizes_add(bin, 1u));
    }
    tickets_set(i, ticket);
  }
}

/** For one workgroup. The last row of binStarts is the total. */
fn sumBins(group: u32) {
  const RUN = BIN_COUNT / LANES;
  var size = 0u;
  for (var k = 0u; k < RUN; k++) { size += binSizes_get(lane * RUN + k); }
  runSizes[lane] = size;
  workgroupBarrier();
  var next = 0u;
  for (var i = 0u; i < LANES; i++) { next += select(0u, runSizes[i], i < lane); }
  for (var k = 0u; k < RUN; k++) {
    binStarts_set(lane * RUN + k, next);
    next += binSizes_get(lane * RUN + k);
  }
  if (lane == LANES - 1u) { binStarts_set(BIN_COUNT, next); }
}

fn orderQueries(group: u32) {
  for (var i = gridStart(group); i < queryCount(); i += gridStride()) {
    let ticket = tickets_get(i);
    if (ticket.x != NONE) { order_set(binStarts_get(ticket.x) + ticket.y, i); }
  }
}
`;
