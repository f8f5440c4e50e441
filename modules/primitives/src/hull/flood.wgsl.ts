/**
 * Chooses the points of one step. Each face's farthest point floods the faces that it sees. Points
 * can be inserted together if their regions do not overlap, and their cones meet in a convex edge
 * wherever their regions touch. Of two that cannot, the lower-ranked one waits.
 */
export const HULL_FLOOD = /* wgsl */ `
// An owner word ranks a face's farthest point: the height's leading bits, then that home face's
// number with its bits reversed so that neighbours rank unalike, then whether it has just spread.
const UNOWNED = 0u;

fn nominate(home: u32) -> u32 {
  let claim = claimOf(home);
  if (claim == NO_CLAIM || isFree(home)) { return UNOWNED; }
  if (home < HELD) { apexesHeld[home] = gridPoint(claimedPoint(claim)); }
  return (max(1u, claim >> 25u) << 25u) | (reverseBits(home) >> 7u) | 1u;
}
fn homeOf(owner: u32) -> u32 { return reverseBits((owner >> 1u) << 8u); }
fn apexOf(owner: u32) -> u32 { return claimedPoint(claimOf(homeOf(owner))); }
fn apexAt(owner: u32) -> vec3f {
  if (homeOf(owner) < HELD) { return apexesHeld[homeOf(owner)]; }
  return gridPoint(apexOf(owner));
}

// Time passes in ticks. A tick reads one side of the owners and writes the other, and a loss counts
// only from the next tick, so no order of lanes changes the result.
var<private> tick: u32;
var<private> firstTick: u32;

fn ownerOf(face: u32) -> u32 { return ownersAt(2u * face + (tick & 1u)); }
fn spareOwnerRow(face: u32) -> u32 { return 2u * face + (~tick & 1u); }
fn ownersAround(face: u32) -> vec3u {
  let neighbours = twinsOf(face) / 3u;
  return vec3u(ownerOf(neighbours.x), ownerOf(neighbours.y), ownerOf(neighbours.z));
}

fn isStanding(owner: u32) -> bool {
  return owner != UNOWNED && lossesAt(homeOf(owner)) - firstTick >= tick - firstTick;
}

/** Returns a face's next owner, after the points that have just reached its neighbours. */
fn contest(face: u32) -> u32 {
  if (isFree(face)) { return UNOWNED; }
  let rivals = ownersAround(face);
  var owner = ownerOf(face) & ~1u;
  if (!isStanding(owner)) { owner = UNOWNED; }
  let fresh = dot(rivals & vec3u(rivals != vec3u(owner | 1u)), vec3u(1u, 2u, 4u));
  for (var left = fresh; left != 0u; left &= left - 1u) {
    let rival = select(select(rivals.z, rivals.y, (left & 2u) != 0u), rivals.x, (left & 1u) != 0u);
    if (rival == owner || !isStanding(rival) || heightAbove(face, apexAt(rival)) <= 0.0) {
      continue;
    }
    if (owner != UNOWNED) { lossesPut(homeOf(min(owner, rival)), tick); }
    owner = max(owner, rival);
  }
  return owner;
}

/** A point waits unless each higher neighbour is surely below its cones, rounding and all. */
fn checkSeams(face: u32, owner: u32) {
  var rivals = ownersAround(face);
  for (var edge = 3u * face; edge < 3u * face + 3u; edge++) {
    if (rivals.x > owner && isStanding(rivals.x)) {
      let start = gridPoint(cornersAt(edge));
      let u = gridPoint(cornersAt(nextEdge(edge))) - start;
      let v = apexAt(owner) - start;
      let w = apexAt(rivals.x) - start;
      if (dot(cross(u, v), w) >= -2e-6 * length(u) * length(v) * length(w)) {
        lossesPut(homeOf(owner), tick);
      }
    }
    rivals = rivals.yzx;
  }
}

/** Returns false if no point is left outside. */
fn flood(faceEnd: u32) -> bool {
  tick++;
  firstTick = tick;
  for (var turn = 0u; turn <= 4u * faceEnd; turn++) {
    var spread = false;
    for (var face = lane; face < faceEnd; face += LANES) {
      var owner = UNOWNED;
      if (turn > 0u) { owner = contest(face); } else { owner = nominate(face); }
      ownersPut(spareOwnerRow(face), owner);
      spread = spread || (owner & 1u) != 0u;
    }
    tick++;
    if (faceEnd > HELD) { storageBarrier(); }
    if (groupAny(spread)) { continue; }
    if (turn == 0u) { return false; }
    break;
  }
  for (var face = lane; face < faceEnd; face += LANES) {
    let owner = ownerOf(face);
    if (isStanding(owner)) { checkSeams(face, owner); }
  }
  // Two ticks leave the owners on the same side.
  tick += 2u;
  syncFaces(faceEnd);
  return true;
}
`;
