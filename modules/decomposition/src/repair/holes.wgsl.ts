/**
 * Fills holes by clipping ears, the shortest first. A loop belongs to one workgroup, and each lane
 * has a list of fans. In a round, every ear that ranks before both its neighbours is clipped.
 */
export const HOLES = /* wgsl */ `
// Fans on each side of an ear that it is checked against.
const EAR_SIGHT = 16u;
// After these rounds ears are taken at random, which removes a third of a loop in each.
const CAREFUL_ROUNDS = 48u;
const MOST_EAR_ROUNDS = 256u;
const BAD_EAR = 0x40000000u;
// In a list: no more fans; and, above a fan's successor, that the fan is being clipped.
const LIST_END = 0x7fffffffu;
const CHOSEN = 0x80000000u;

fn clearEarLists(group: u32) {
  for (var i = gridStart(group); i < earLists_length(); i += gridStride()) {
    earLists_set(i, LIST_END);
  }
}

fn enlistEar(fan: u32) {
  let team = mixBits(loops_get(fan)) % (earLists_length() / LANES);
  successors_set(fan, earLists_exchange(team * LANES + mixBits(fan) % LANES, fan));
}

fn stampRow(fan: u32) -> u32 { return spareRow(loops_get(fan)); }

fn isInEar(point: vec3f, ear: mat3x3f, up: vec3f, turn: f32) -> bool {
  let arms = ear - mat3x3f(point, point, point);
  let shares =
    up * mat3x3f(cross(arms[1], arms[2]), cross(arms[2], arms[0]), cross(arms[0], arms[1]));
  let isCorner = all(point == ear[0]) || all(point == ear[1]) || all(point == ear[2]);
  return !isCorner && all(shares >= vec3f(-1e-5 * turn));
}

/** Less is better. Lengths are coarse, so that a smooth rim has many local minima. */
fn rankEar(fan: u32) -> u32 {
  let frame = getFrame(getShell(fan / 3u));
  var ends = getEar(fan).xz;
  let ear = getLocals(getEar(fan), frame);
  let diagonal = ear[2] - ear[0];
  if (all(diagonal == vec3f()) || all(ear[0] == ear[1]) || all(ear[1] == ear[2])) { return 0u; }
  let up = -getVector(loops_get(fan));
  let turn = dot(getNormal(ear), up);
  var isGood = turn > 1e-6 * dot(diagonal, diagonal) * length(up);
  // Both sides are loaded together, which halves the chain of loads.
  for (var seen = 0u; seen < EAR_SIGHT && (isGood || seen == 0u); seen++) {
    let others = vec2u(links_next(ends.x), links_previous(ends.y));
    if (others.x == ends.y) { break; }
    ends = others;
    let points = mat2x3f(getLocal(ends.x, frame), getLocal(ends.y, frame));
    // A hole of three sides that touches another at a vertex.
    let touches = all(points[0] == ear[2]) || (ends.x != ends.y && all(points[1] == ear[0]));
    if (seen == 0u && touches) { return 1u; }
    if (isInEar(points[0], ear, up, turn) || isInEar(points[1], ear, up, turn)) { isGood = false; }
    if (ends.x == ends.y) { break; }
  }
  return max(2u, bitcast<u32>(dot(diagonal, diagonal)) >> 23u) + select(BAD_EAR >> 22u, 0u, isGood);
}

fn isEarBefore(fan: u32, other: u32) -> bool {
  return earKeys_get(fan) < earKeys_get(other) ||
    (earKeys_get(fan) == earKeys_get(other) && fan < other);
}

fn keyEar(fan: u32, round: u32) {
  var key = mixBits(mixBits(round) + fan - 3u * tallies_start(owners_get(fan / 3u))) >> 10u;
  if (round <= CAREFUL_ROUNDS) { key |= rankEar(fan) << 22u; }
  if (key < BAD_EAR) { vectors_set(stampRow(fan), round); }
  earKeys_set(fan, key);
}

/** A bad ear is clipped only if its loop has no good one. */
fn isEarChosen(fan: u32, round: u32) -> bool {
  return isEarBefore(fan, links_next(fan)) && isEarBefore(fan, links_previous(fan)) &&
    (earKeys_get(fan) < BAD_EAR || vectors_get(stampRow(fan)) != round);
}

fn clipEar(fan: u32) {
  let ear = getEar(fan);
  links_previous_set(ear.x, ear.z);
  links_next_set(ear.z, ear.x);
  earKeys_set(fan, CLIPPED);
  let shell = getShell(fan / 3u);
  let points = getLocals(ear, getFrame(shell));
  addSum(shell, VOLUME, dot(getNormal(points), points[0]));
}

fn fillHoles(group: u32) {
  for (var team = group; team < earLists_length() / LANES; team += groupCount()) {
    var first = earLists_get(team * LANES + lane);
    for (var round = 1u; round <= MOST_EAR_ROUNDS; round++) {
      // Keeps the fans that are not clipped, of loops that are not closed, in reverse order.
      var waiting = first;
      first = LIST_END;
      while (waiting != LIST_END) {
        let fan = waiting;
        waiting = successors_get(fan) & LIST_END;
        if (earKeys_get(fan) == CLIPPED || links_next(fan) == links_previous(fan)) { continue; }
        if (round == 1u && isTakenForSheet(getShell(fan / 3u))) { continue; }
        if (round == 1u && loops_get(fan) == fan) { proposeHem(fan, getShell(fan / 3u)); }
        keyEar(fan, round);
        successors_set(fan, first);
        first = fan;
      }
      groupSync();
      if (!groupAny(first != LIST_END)) { break; }
      for (var fan = first; fan != LIST_END; fan = successors_get(fan) & LIST_END) {
        if (isEarChosen(fan, round)) { successors_set(fan, successors_get(fan) | CHOSEN); }
      }
      groupSync();
      for (var fan = first; fan != LIST_END; fan = successors_get(fan) & LIST_END) {
        if (successors_get(fan) >= CHOSEN) { clipEar(fan); }
      }
      groupSync();
    }
  }
  flushGathered();
}
`;
