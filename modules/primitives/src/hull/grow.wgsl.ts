/**
 * Quickhull with many insertions a step. Each face's farthest point floods the faces that it sees.
 * Points whose regions neither overlap nor share an edge cannot see each other's new faces, so all
 * of them are inserted at once.
 */
export const HULL_GROW = /* wgsl */ `
// An owner word ranks a face's farthest point: the height's exponent, then the point's number with
// its bits reversed so that neighbours rank unalike, then a bit that says it has just spread here.
const UNOWNED = 0u;
const HORIZON = 0x80000000u;

fn rankClaim(claim: u32) -> u32 {
  let rank = (((claim >> 27u) + 1u) << 23u) | (reverseBits(claimedPoint(claim)) >> 9u) | 1u;
  return select(rank, UNOWNED, claim == NO_CLAIM);
}
fn apexOf(owner: u32) -> u32 { return reverseBits((owner >> 1u) << 10u); }

// Owners and outcomes have two sides: reading one and writing the other is race-free.
fn ownerOf(side: u32, face: u32) -> u32 { return owners_get(2u * (faceBase + face) + side); }
fn setOwner(side: u32, face: u32, owner: u32) { owners_set(2u * (faceBase + face) + side, owner); }
fn outcomeOf(side: u32, point: u32) -> u32 { return outcomes_get(2u * (pointBase + point) + side); }
fn setOutcome(side: u32, point: u32, outcome: u32) {
  outcomes_set(2u * (pointBase + point) + side, outcome);
}

/** The outcome of a point that waits for a later step. It differs from step to step. */
var<private> lost: u32;

fn isReplaced(side: u32, owner: u32) -> bool {
  return owner != UNOWNED && outcomeOf(side, apexOf(owner)) != lost;
}

fn twinsOf(face: u32) -> vec3u {
  return vec3u(twinOf(3u * face), twinOf(3u * face + 1u), twinOf(3u * face + 2u));
}
fn ownersOf(side: u32, faces: vec3u) -> vec3u {
  return vec3u(ownerOf(side, faces.x), ownerOf(side, faces.y), ownerOf(side, faces.z));
}

/** Slots below end are in use, except those that the queue holds from head to tail. */
struct Slots { room: u32, end: u32, head: u32, tail: u32 }

fn slotAt(slots: Slots, index: u32) -> u32 {
  let queued = slots.tail - slots.head;
  if (index >= queued) { return slots.end + index - queued; }
  return queue_get(faceBase + (slots.head + index) % slots.room);
}

/** Gives a face to the highest-ranked neighbouring point that sees it. Returns its owner. */
fn contest(face: u32, side: u32, isFirst: bool) -> u32 {
  // A free slot's twins are stale, but in range.
  let neighbours = (twinsOf(face) & vec3u(~HORIZON)) / 3u;
  var owner: u32;
  var rivals: vec3u;
  if (isFirst) {
    let rows = faceBase + neighbours;
    let claim = claims_get(faceBase + face);
    rivals = vec3u(rankClaim(claims_get(rows.x)), rankClaim(claims_get(rows.y)),
      rankClaim(claims_get(rows.z)));
    if (claim == FREED) { return UNOWNED; }
    owner = rankClaim(claim);
  } else {
    owner = ownerOf(side, face);
    rivals = ownersOf(side, neighbours);
    if (cornersOf(face).x == NONE) { return UNOWNED; }
  }
  rivals = select(vec3u(), rivals, rivals > vec3u(owner | 1u));
  // A point whose region touches a higher-ranked one waits, and spreads no further.
  if (owner != UNOWNED && any(rivals != vec3u())) { setOutcome(1u - side, apexOf(owner), lost); }
  rivals *= rivals & vec3u(1u);
  for (var turn = 0u; turn < 3u && any(rivals != vec3u()); turn++) {
    let rival = max(rivals.x, max(rivals.y, rivals.z));
    let position = gridPoint(apexOf(rival));
    if (outcomeOf(side, apexOf(rival)) != lost && heightAbove(face, position) > 0.0) {
      return rival;
    }
    rivals = select(rivals, vec3u(), rivals == vec3u(rival));
  }
  return owner & ~1u;
}

/** Returns the side that holds the result. */
fn flood(faceEnd: u32) -> u32 {
  var side = 0u;
  for (var step = 0u; step <= faceEnd; step++) {
    var spread = false;
    for (var face = lane; face < faceEnd; face += LANES) {
      let owner = contest(face, side, step == 0u);
      setOwner(1u - side, face, owner);
      spread = spread || (owner & 1u) != 0u;
    }
    storageBarrier();
    side = 1u - side;
    if (!groupAny(spread)) { break; }
  }
  return side;
}

/** horizon has a bit per edge to cone. first counts the faces (made, freed) before this one. */
fn replaceFace(face: u32, apex: u32, outer: vec3u, horizon: u32, slots: Slots, first: vec2u) {
  let corners = cornersOf(face);
  var made = first.x;
  for (var edges = horizon; edges != 0u; edges &= edges - 1u) {
    let i = firstTrailingBit(edges);
    let edge = 3u * face + i;
    let cone = slotAt(slots, made);
    made++;
    faces_corners_set(faceBase + cone, vec3u(corners[i], corners[(i + 1u) % 3u], apex));
    setTwin(outer[i], 3u * cone);
    setTwin(3u * cone, outer[i]);
    // Until finishCones, the cone and the edge that it stands on point at each other.
    setTwin(3u * cone + 1u, edge);
    setTwin(edge, HORIZON | cone);
  }
  // A free slot's plane has every point below it.
  faces_set(faceBase + face, Face(vec3u(NONE), vec4f(0.0, 0.0, 0.0, 1e30)));
  claims_set(faceBase + face, FREED);
  queue_set(faceBase + (slots.tail + first.y) % slots.room, face);
}

/** Frees the winners' faces and cones their horizons. Returns faces (made, freed). */
fn replaceFaces(side: u32, slots: Slots) -> vec2u {
  var done = vec2u();
  for (var start = 0u; start < slots.end; start += LANES) {
    let face = start + lane;
    var owner = UNOWNED;
    if (face < slots.end) { owner = ownerOf(side, face); }
    let replaced = isReplaced(side, owner);
    var outer: vec3u;
    var horizon = 0u;
    if (replaced) {
      outer = twinsOf(face);
      horizon = dot(vec3u(ownersOf(side, outer / 3u) != vec3u(owner)), vec3u(1u, 2u, 4u));
    }
    var total: u32;
    let before = groupScan(countOneBits(horizon) | (u32(replaced) << 16u), &total);
    let first = done + vec2u(before & 0xffffu, before >> 16u);
    done += vec2u(total & 0xffffu, total >> 16u);
    if (done.x > slots.tail - slots.head + slots.room - slots.end) { return vec2u(NONE); }
    if (replaced) { replaceFace(face, apexOf(owner), outer, horizon, slots, first); }
  }
  groupSync();
  return done;
}

/** Also joins each new face to the next, by turning about their vertex through freed faces. */
fn finishCones(side: u32, slots: Slots, made: u32) {
  for (var i = lane; i < made; i += LANES) {
    let cone = slotAt(slots, i);
    var edge = twinOf(3u * cone + 1u);
    let corners = cornersOf(cone);
    createFace(cone, corners);
    setOutcome(1u - side, corners.z, cone);
    for (var turn = 0u; turn < slots.end && edge < HORIZON; turn++) {
      edge = twinOf(nextEdge(edge));
    }
    let next = edge & ~HORIZON;
    setTwin(3u * cone + 1u, 3u * next + 2u);
    setTwin(3u * next + 2u, 3u * cone + 1u);
  }
  groupSync();
}

/** A point whose face was replaced sees one of the faces that replaced it, or is now inside. */
fn reassign(side: u32, half: u32, remaining: u32, made: u32) -> u32 {
  for (var i = lane; i < remaining; i += LANES) {
    let row = outside_get(outsideRow(half, i));
    let owner = ownerOf(side, row.y);
    if (!isReplaced(side, owner)) {
      keepOutside(1u - half, row);
      continue;
    }
    if (row.x == apexOf(owner)) { continue; }
    let position = gridPoint(row.x);
    let first = outcomeOf(1u - side, apexOf(owner));
    var face = first;
    var best = Sighting();
    for (var turn = 0u; turn < made && !best.near; turn++) {
      let next = twinOf(3u * face + 1u) / 3u;
      sight(&best, face, position);
      face = next;
      if (face == first) { break; }
    }
    fileSighting(1u - half, row.x, best);
  }
  return closeOutside();
}

/** Adds the source's points to the hull. Returns false if the faces do not fit. */
fn grow(picked: u32, slots: ptr<function, Slots>) -> bool {
  var remaining = admit(picked, (*slots).end);
  // Every step inserts at least the highest-ranked point.
  let mostSteps = remaining;
  for (var step = 0u; step < mostSteps && remaining > 0u; step++) {
    let before = *slots;
    lost = HORIZON | step;
    let side = flood(before.end);
    let done = replaceFaces(side, before);
    if (done.x == NONE) { return false; }
    finishCones(side, before, done.x);
    remaining = reassign(side, step & 1u, remaining, done.x);
    let reused = min(done.x, before.tail - before.head);
    *slots =
      Slots(before.room, before.end + done.x - reused, before.head + reused, before.tail + done.y);
  }
  return true;
}
`;
