/**
 * Grows a hull from within, by the points that are farthest out in proportion. Each round takes up
 * to 32 candidates, best first, a bit each in a mask, and inserts all that no better one disturbs.
 * Floats only choose the candidates: the tests that shape the mesh are exact.
 */
export const GROW = /* wgsl */ `
// With the grid's slack, this leaves the volume about 4% over the grown hull's.
const CLOSE_ENOUGH = 0.01;
// By then the centre of mass is near that of the whole.
const ROUGH_VERTICES = 12u;
// Along an edge that is parallel to a face, this picks the end and not a point between.
const CORNER_BIAS = 0.2;
// A round may spend one part in this many of the vertices that the cap leaves.
const THRIFT = 2u;
const CANDIDATES = 32u;
const SLOT_MASK = FACE_ROOM - 1u;
// Ends a list. Lists are linked through 10-bit fields.
const END = 1023u;

// How far out a point is, as a float with the point's number in the low bits. A face's points all
// bid in one place, so it has at most one candidate.
var<workgroup> bids: array<atomic<u32>, CANDIDATES>;
// Offsets from the centre.
var<workgroup> candidates: array<vec4i, CANDIDATES>;
// Per candidate, two lists: the faces that it sees, and the fan of faces that would replace them.
var<workgroup> seenHeads: array<atomic<u32>, CANDIDATES>;
var<workgroup> fanHeads: array<atomic<u32>, CANDIDATES>;
// Per face: (next, the best candidate that sees it).
var<workgroup> links: array<u32, FACE_ROOM>;
// Per fan face: (start, end, candidate), and then its slot. \`vectors\` has (gauge, link), with the
// link a whole number.
var<workgroup> fanFaces: array<u32, VECTOR_ROOM>;
var<workgroup> tallies: array<atomic<u32>, 6>;
const SEEN = 0u;
const OVERLAPPING = 1u;
const FANNED = 2u;
const FOLDING = 3u;
const FREED = 4u;
const PLACED = 5u;

var<private> numberMask: u32;

fn tally(index: u32) -> u32 { return atomicLoad(&tallies[index]); }
fn ownerOf(slot: u32) -> u32 { return links[slot] >> 10u; }

/** The candidates in front of a plane or on it, so that no vertex is left within a flat side. */
fn findViewers(plane: vec4i) -> u32 {
  var mask = 0u;
  for (var i = 0u; i < CANDIDATES; i++) {
    mask |= select(0u, 1u << i, dot(plane.xyz, candidates[i].xyz) >= plane.w);
  }
  return mask;
}

/** \`start\`, its first corner, tells it from the others of the fan. */
fn addToFan(index: u32, owner: u32, plane: vec4i, start: u32) {
  let next = atomicExchange(&fanHeads[owner], index);
  vectors[index] = vec4f(gaugeOf(plane), f32(next | (start << 10u)));
}

/** Makes the whole surface the fan of candidate 0. */
fn fanSurface() {
  if (lane == 0u) { atomicStore(&fanHeads[0], END); }
  workgroupBarrier();
  for (var i = lane; i < faceEnd; i += LANES) {
    if (faces[i] == NONE) { continue; }
    var rank = 0u;
    for (var j = 0u; j < faceEnd; j++) { rank += u32(faces[j] < faces[i]); }
    addToFan(i, 0u, planeOf(faces[i]), rank);
    fanFaces[i] = i;
  }
  workgroupBarrier();
}

/**
 * A point's standing is how far out it is, with the slot of the face that it is farthest out of in
 * the low bits, or zero once it is close enough. When that face goes, the next is in the fan that
 * replaced it, since the fan covers the same directions from the centre.
 */
fn placeBids(winners: u32, afresh: bool) {
  for (var i = lane; i < cloud.y; i += LANES) {
    var standing = standings_get(cloud.x + i);
    if (standing == 0u && !afresh) { continue; }
    let owner = select(ownerOf(standing & SLOT_MASK), 0u, afresh);
    if (holds(winners, owner)) {
      let offset = vec3f(offsetAt(i));
      var best = 0u;
      var farthest = 0u;
      var index = atomicLoad(&fanHeads[owner]);
      for (var step = 0u; step < VECTOR_ROOM; step++) {
        let entry = vectors[index];
        let excess = bitcast<u32>(max(dot(entry.xyz, offset) - 1.0, 1e-9));
        let key = (excess & ~SLOT_MASK) | (u32(entry.w) >> 10u);
        farthest = select(farthest, index, key > best);
        best = max(best, key);
        index = u32(entry.w) & END;
        if (index == END) { break; }
      }
      // The rim is 512 steps out. There the bias has no effect.
      let weight = 1.0 + CORNER_BIAS * (dot(offset, offset) / (512.0 * 512.0) - 1.0);
      let excess = bitcast<f32>(best) * weight;
      standing =
        select(0u, (bitcast<u32>(excess) & ~SLOT_MASK) | fanFaces[farthest], excess > CLOSE_ENOUGH);
      standings_set(cloud.x + i, standing);
    }
    if (standing != 0u) {
      let place = mixBits(faces[standing & SLOT_MASK]) % CANDIDATES;
      atomicMax(&bids[place], (standing & ~numberMask) | i);
    }
  }
  workgroupBarrier();
}

/** Ranks the bids, clears the round's lists, and returns how many candidates there are. */
fn nominate(most: u32) -> u32 {
  var total = 0u;
  if (lane < CANDIDATES) {
    let bid = atomicLoad(&bids[lane]);
    let offset = offsetAt(bid & numberMask);
    var rank = 0u;
    for (var i = 0u; i < CANDIDATES; i++) {
      let other = atomicLoad(&bids[i]);
      rank += u32(other > bid);
      total += u32(other != 0u);
    }
    if (bid != 0u) { candidates[rank] = vec4i(offset, 0); }
    atomicStore(&seenHeads[lane], END);
    atomicStore(&fanHeads[lane], END);
    if (lane <= PLACED) { atomicStore(&tallies[lane], 0u); }
  }
  total = uniformU32(min(total, most));
  if (lane < CANDIDATES) { atomicStore(&bids[lane], 0u); }
  return total;
}

/** Returns the candidates that share no face with a better one. */
fn claimFaces(running: u32) -> u32 {
  for (var slot = lane; slot < faceEnd; slot += LANES) {
    if (faces[slot] == NONE) { continue; }
    let viewers = findViewers(planeOf(faces[slot])) & running;
    let owner = countTrailingZeros(viewers);
    var next = END;
    if (viewers != 0u) {
      next = atomicExchange(&seenHeads[owner], slot);
      slotList[atomicAdd(&tallies[SEEN], 1u)] = slot;
      let others = viewers & (viewers - 1u);
      if (others != 0u) { atomicOr(&tallies[OVERLAPPING], others); }
    }
    links[slot] = next | (owner << 10u);
  }
  workgroupBarrier();
  return running & ~tally(OVERLAPPING);
}

/**
 * Joins each candidate to its horizon, and returns those whose fans no better one sees. That is
 * mutual, so the fans that are left make a convex surface together.
 */
fn spreadFans(running: u32) -> u32 {
  let edges = 3u * tally(SEEN);
  for (var i = lane; i < edges; i += LANES) {
    let slot = slotList[i / 3u];
    let owner = ownerOf(slot);
    if (!holds(running, owner)) { continue; }
    let slots = unpack(faces[slot]);
    let edge = select(select(slots.xy, slots.yz, i % 3u == 1u), slots.zx, i % 3u == 2u);
    var onHorizon = true;
    var seen = atomicLoad(&seenHeads[owner]);
    for (var step = 0u; step < FACE_ROOM; step++) {
      let other = unpack(faces[seen]);
      if (any((other == edge.yyy) & (other.yzx == edge.xxx))) { onHorizon = false; }
      seen = links[seen] & END;
      if (seen == END) { break; }
    }
    if (!onHorizon) { continue; }
    let plane = planeThrough(cornerAt(edge.x), cornerAt(edge.y), candidates[owner].xyz + center);
    if ((findViewers(plane) & running & lowBits(owner)) != 0u) {
      atomicOr(&tallies[FOLDING], 1u << owner);
    }
    let index = atomicAdd(&tallies[FANNED], 1u);
    if (index < VECTOR_ROOM) {
      addToFan(index, owner, plane, edge.x);
      fanFaces[index] = pack(vec3u(edge, owner));
    }
  }
  workgroupBarrier();
  return running & ~tally(FOLDING);
}

fn cornerOf(winner: u32, winners: u32) -> u32 {
  return cornerCount + countOneBits(winners & lowBits(winner));
}

/** Replaces the faces that the winners see with their fans, in free slots first. */
fn insert(winners: u32) {
  if (holds(winners, lane)) {
    corners[cornerOf(lane, winners)] = pack(vec3u(candidates[lane].xyz + center));
  }
  for (var slot = lane; slot < faceEnd; slot += LANES) {
    if (faces[slot] == NONE || holds(winners, ownerOf(slot))) {
      faces[slot] = NONE;
      slotList[atomicAdd(&tallies[FREED], 1u)] = slot;
    }
  }
  workgroupBarrier();
  let freed = tally(FREED);
  let fanned = min(tally(FANNED), VECTOR_ROOM);
  for (var index = lane; index < fanned; index += LANES) {
    let face = unpack(fanFaces[index]);
    if (!holds(winners, face.z)) { continue; }
    let turn = atomicAdd(&tallies[PLACED], 1u);
    let slot = select(faceEnd + turn - freed, slotList[turn], turn < freed);
    faces[slot] = pack(vec3u(face.xy, cornerOf(face.z, winners)));
    fanFaces[index] = slot;
  }
  workgroupBarrier();
  faceCount = faceEnd - freed + tally(PLACED);
  faceEnd = max(faceEnd, faceCount);
  cornerCount += countOneBits(winners);
}

/** Grows roughly and then fully, and leaves the centre at the centre of mass. */
fn grow() {
  numberMask = SLOT_MASK | ((2u << firstLeadingBit(cloud.y)) - 1u);
  for (var phase = 0u; phase < 2u; phase++) {
    fanSurface();
    var winners = 1u;
    var breadth = CANDIDATES;
    // A round adds a corner or halves the breadth.
    for (var turn = 0u; turn < VERTEX_ROOM + CANDIDATES; turn++) {
      placeBids(winners, turn == 0u);
      let vertexCount = faceCount / 2u + 2u;
      let room = min(params.maxVertices - vertexCount, VERTEX_ROOM - cornerCount);
      let rough = phase == 0u && vertexCount >= ROUGH_VERTICES;
      let total = nominate(select(min(breadth, (room + THRIFT - 1u) / THRIFT), 0u, rough));
      if (total == 0u) { break; }
      winners = spreadFans(claimFaces(lowBits(total)));
      // One fan always fits: it has at most a face for each vertex.
      if (tally(FANNED) > VECTOR_ROOM) {
        winners = 0u;
        breadth = total / 2u;
      }
      insert(winners);
    }
    recenter();
  }
}
`;
