/** Quickhull with many insertions a step: each point that the flood left standing gets a cone. */
export const HULL_GROW = /* wgsl */ `
const HORIZON = 0x80000000u;

/** Slots below end are in use, except the first spare rows of freed. */
struct Slots { room: u32, end: u32, spare: u32 }

fn slotAt(slots: Slots, index: u32) -> u32 {
  if (index >= slots.spare) { return slots.end + index - slots.spare; }
  return freedAt(slots.spare - 1u - index);
}

/** Writes faces 0 to 3. */
fn createSimplex(points: vec4u) {
  if (lane < 4u) {
    var corners = points.xyz;
    var twins = vec3u(0u, 3u, 6u);
    if (lane < 3u) {
      corners = vec3u(points[(lane + 1u) % 3u], points[lane], points.w);
      twins = vec3u(9u + lane, 3u * ((lane + 2u) % 3u) + 2u, 3u * ((lane + 1u) % 3u) + 1u);
    }
    cornersPutEach(lane, corners);
    startFace(lane, corners);
    twinsPutEach(lane, twins);
  }
  groupSync();
}

/** horizon has a bit per edge to cone. first counts the faces (made, freed) before this one. */
fn replaceFace(face: u32, apex: u32, horizon: u32, slots: Slots, first: vec2u) {
  let corners = cornersOf(face);
  let twins = twinsOf(face);
  var made = first.x;
  for (var edges = horizon; edges != 0u; edges &= edges - 1u) {
    let lowest = vec3u(vec3u(edges & ~(edges - 1u)) == vec3u(1u, 2u, 4u));
    let edge = 3u * face + dot(lowest, vec3u(0u, 1u, 2u));
    let cone = slotAt(slots, made);
    made++;
    cornersPutEach(cone, vec3u(dot(lowest, corners), dot(lowest, corners.yzx), apex));
    // Until finishCones, the cone and the edge that it stands on point at each other.
    twinsPutEach(cone, vec3u(dot(lowest, twins), edge, 0u));
    twinsPut(edge, HORIZON | cone);
  }
  cornersPut(3u * face, NONE);
  // A free slot's plane has every point below it.
  planesPut(face, vec4f(0.0, 0.0, 0.0, 1e30));
  freedPut(slots.spare + first.y, face);
}

/** Frees the winners' faces and cones their horizons. Returns faces (made, freed). */
fn replaceFaces(slots: Slots) -> vec2u {
  var done = vec2u();
  for (var start = 0u; start < slots.end; start += LANES) {
    let face = start + lane;
    var owner = UNOWNED;
    if (face < slots.end) { owner = ownerOf(face); }
    let replaced = isStanding(owner);
    var horizon = 0u;
    if (replaced) {
      horizon = dot(vec3u(ownersAcross(twinsOf(face)) != vec3u(owner)), vec3u(1u, 2u, 4u));
    }
    var total: u32;
    let before = groupScan(countOneBits(horizon) | (u32(replaced) << 16u), &total);
    let first = done + vec2u(before & 0xffffu, before >> 16u);
    done += vec2u(total & 0xffffu, total >> 16u);
    if (done.x > slots.spare + slots.room - slots.end) { return vec2u(NONE); }
    if (replaced) { replaceFace(face, apexOf(owner), horizon, slots, first); }
  }
  return done;
}

/** Also joins each new face to the next, by turning about their vertex through freed faces. */
fn finishCones(slots: Slots, made: u32) {
  for (var i = lane; i < made; i += LANES) {
    let cone = slotAt(slots, i);
    var edge = twinsAt(3u * cone + 1u);
    ownersPut(spareOwnerRow(homeOf(ownerOf(edge / 3u))), cone);
    startFace(cone, cornersOf(cone));
    // The face across its base may have made way for another point's cone.
    let outer = twinsAt(3u * cone);
    let across = twinsAt(outer);
    let isSeam = across >= HORIZON;
    twinsPut(select(outer, 3u * cone, isSeam), 3u * select(cone, across & ~HORIZON, isSeam));
    for (var turn = 0u; turn < slots.end && edge < HORIZON; turn++) {
      edge = twinsAt(nextEdge(edge));
    }
    let next = edge & ~HORIZON;
    twinsPut(3u * cone + 1u, 3u * next + 2u);
    twinsPut(3u * next + 2u, 3u * cone + 1u);
  }
}

/** Adds the source's points to the hull. Returns false if the faces do not fit. */
fn grow(picked: u32, slots: ptr<function, Slots>) -> bool {
  // Every step inserts at least the highest-ranked point.
  let mostSteps = uniformU32(sourceSize(picked));
  var made = 0u;
  for (var step = 0u; step <= mostSteps; step++) {
    let before = *slots;
    placeOutside(picked, step == 0u, select(made, before.end, step == 0u));
    syncFaces(before.end);
    if (!flood(before.end)) { break; }
    let done = replaceFaces(before);
    made = done.x;
    if (made == NONE) { return false; }
    let reused = min(made, before.spare);
    *slots = Slots(before.room, before.end + made - reused, before.spare - reused + done.y);
    syncFaces((*slots).end);
    finishCones(before, made);
    syncFaces((*slots).end);
    // The last slots freed fill the gap that the cones left in the list.
    for (var i = lane; i < min(reused, done.y); i += LANES) {
      freedPut(before.spare - reused + i, freedAt(before.spare + done.y - 1u - i));
    }
  }
  return true;
}
`;
