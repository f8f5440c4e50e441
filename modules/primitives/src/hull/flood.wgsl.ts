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
  if (home < HELD) { apexesHeld[home].position = gridPoint(claimedPoint(claim)); }
  return (max(1u, claim >> 25u) << 25u) | (reverseBits(home) >> 7u) | 1u;
}
fn homeOf(owner: u32) -> u32 { return reverseBits((owner >> 1u) << 8u); }
fn apexOf(owner: u32) -> u32 { return claimedPoint(claimOf(homeOf(owner))); }
fn homesOf(owners: vec3u) -> vec3u { return reverseBits((owners >> vec3u(1u)) << vec3u(8u)); }

// Time passes in ticks. A tick reads one side of the owners and writes the other, and a loss counts
// only from the next tick, so no order of lanes changes the result.
var<private> tick: u32;
var<private> firstTick: u32;

fn ownerOf(face: u32) -> u32 { return ownersAt(2u * face + (tick & 1u)); }
fn spareOwnerRow(face: u32) -> u32 { return 2u * face + (~tick & 1u); }
fn ownersAcross(twins: vec3u) -> vec3u { return ownersAtEach(twins / 3u * 2u + (tick & 1u)); }

fn isStanding(owner: u32) -> bool {
  return (owner != UNOWNED) & (lossAt(homeOf(owner)) - firstTick >= tick - firstTick);
}
fn areStanding(apexes: Apexes) -> vec3<bool> {
  return apexes.losses - firstTick >= vec3u(tick - firstTick);
}

/** Returns a face's next owner, after the points that have just reached its neighbours. */
fn contest(face: u32) -> u32 {
  let isLive = !isFree(face);
  let rivals = ownersAcross(select(vec3u(), twinsOf(face), isLive));
  var owner = ownerOf(face) & ~1u;
  owner = select(UNOWNED, owner, isLive & isStanding(owner));
  var tried = ((rivals & vec3u(1u)) == vec3u(1u)) & (rivals != vec3u(owner | 1u)) & vec3(isLive);
  if (!any(tried)) { return owner; }

  let apexes = apexesAt(homesOf(rivals));
  let plane = planesAt(face);
  var heights = plane.xyz * apexes.positions - plane.w;
  tried &= areStanding(apexes);
  let doubts = dot(vec3u(tried & (abs(heights) <= vec3f(HEIGHT_ERROR))), vec3u(1u, 2u, 4u));
  for (var left = doubts; left != 0u; left &= left - 1u) {
    let lowest = vec3u(left & ~(left - 1u)) == vec3u(1u, 2u, 4u);
    let height = sureHeight(0.0, cornersOf(face), apexes.positions * vec3f(lowest));
    heights = select(heights, vec3f(height), lowest);
  }
  let claimants = vec4u(select(vec3u(), rivals, tried & (heights > vec3f())), owner);
  let winner = max(max(claimants.x, claimants.y), max(claimants.z, claimants.w));
  for (var i = 0u; i < 4u; i++) {
    if (claimants[i] - 1u < winner - 1u) { setLoss(homeOf(claimants[i]), tick); }
  }
  return winner;
}

/** A point waits unless each higher neighbour is surely below its cones, rounding and all. */
fn checkSeams(face: u32, owner: u32) {
  let rivals = ownersAcross(twinsOf(face));
  if (all(rivals <= vec3u(owner))) { return; }
  let apexes = apexesAt(homesOf(rivals));
  let own = apexesAt(vec3u(homeOf(owner))).positions[0];
  let corners = cornersOf(face);
  let points = mat3x3f(gridPoint(corners.x), gridPoint(corners.y), gridPoint(corners.z));
  var folds: vec3<bool>;
  for (var i = 0u; i < 3u; i++) {
    let u = points[(i + 1u) % 3u] - points[i];
    let v = own - points[i];
    let w = apexes.positions[i] - points[i];
    folds[i] = dot(cross(u, v), w) >= -2e-6 * length(u) * length(v) * length(w);
  }
  if (any(folds & (rivals > vec3u(owner)) & areStanding(apexes))) { setLoss(homeOf(owner), tick); }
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
