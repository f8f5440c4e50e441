/**
 * A convex mesh on the grid, in workgroup memory. Atomics place its faces, so nothing may depend on
 * their order. The order of its corners is fixed.
 */
export const SURFACE = /* wgsl */ `
const FACE_ROOM = 2u * LIMIT_VERTICES;
// A vertex that a later one buries keeps its slot.
const VERTEX_ROOM = 2u * LIMIT_VERTICES;
// The length of inner loops. A compiler can unroll a loop of fixed length.
const RUN = 32u;

var<workgroup> corners: array<u32, VERTEX_ROOM>;
// Three corner slots, or NONE.
var<workgroup> faces: array<u32, FACE_ROOM>;
// Each stage has its own use for this.
var<workgroup> slotList: array<u32, FACE_ROOM>;
var<workgroup> totals: array<atomic<u32>, 4>;
// A bit for each corner slot.
var<workgroup> usedCorners: array<atomic<u32>, VERTEX_ROOM / 32u>;

var<private> cloud: vec2u;
var<private> center: vec3i;
var<private> faceCount: u32;
// No face has a slot from here on.
var<private> faceEnd: u32;
var<private> cornerCount: u32;

/** run + j, in a form that a compiler can see is within \`room\` and need not clamp. */
fn inRun(run: u32, j: u32, room: u32) -> u32 { return (run & (room - RUN)) + j; }

fn lowBits(count: u32) -> u32 { return select((1u << count) - 1u, NONE, count >= 32u); }
fn holds(mask: u32, bit: u32) -> bool { return bit < 32u && ((mask >> bit) & 1u) != 0u; }

/** In integers, so that it does not matter which lane had which face. */
fn groupTotals(value: vec4u) -> vec4u {
  if (lane < 4u) { atomicStore(&totals[lane], 0u); }
  workgroupBarrier();
  if (any(value != vec4u())) {
    atomicAdd(&totals[0], value.x);
    atomicAdd(&totals[1], value.y);
    atomicAdd(&totals[2], value.z);
    atomicAdd(&totals[3], value.w);
  }
  workgroupBarrier();
  let sums = vec4u(atomicLoad(&totals[0]), atomicLoad(&totals[1]), atomicLoad(&totals[2]),
    atomicLoad(&totals[3]));
  workgroupBarrier();
  return sums;
}

fn cornerAt(slot: u32) -> vec3i { return vec3i(unpack(corners[slot])); }
fn offsetAt(i: u32) -> vec3i { return vec3i(unpack(gridPoints_get(cloud.x + i))) - center; }

/** The normal, and how far behind the triangle the centre is in its units. */
fn planeThrough(a: vec3i, b: vec3i, c: vec3i) -> vec4i {
  let normal = gridNormal(a, b, c);
  return vec4i(normal, dot(normal, a - center));
}

fn planeOf(face: u32) -> vec4i {
  let slots = unpack(face);
  return planeThrough(cornerAt(slots.x), cornerAt(slots.y), cornerAt(slots.z));
}

/** Its product with an offset from the centre is the scale at which the plane reaches that far. */
fn gaugeOf(plane: vec4i) -> vec3f { return vec3f(plane.xyz) / f32(plane.w); }

/** Lane i gives face i. */
fn resetSurface(face: u32, vertexCount: u32) {
  cornerCount = vertexCount;
  faceCount = 2u * vertexCount - 4u;
  faceEnd = faceCount;
  for (var i = lane; i < FACE_ROOM; i += LANES) { faces[i] = select(NONE, face, i < faceCount); }
}

/** Returns whether the seeds span a tetrahedron that is fat enough to hold a centre. */
fn plant(seeds: vec4u) -> bool {
  let pair = select(seeds.xy, seeds.zw, lane >= 2u);
  let seed = select(pair.x, pair.y, lane % 2u == 1u);
  if (lane < 4u) { corners[lane] = gridPoints_get(cloud.x + seed); }
  workgroupBarrier();
  let height =
    dot(gridNormal(cornerAt(0u), cornerAt(1u), cornerAt(2u)), cornerAt(3u) - cornerAt(0u));
  center = (cornerAt(0u) + cornerAt(1u) + cornerAt(2u) + cornerAt(3u)) / 4;
  let slots = vec3u(0u, 1u, 2u) ^ vec3u(lane);
  resetSurface(pack(select(slots, slots.xzy, height > 0)), 4u);
  return uniformBool(abs(height) >= (1 << 24u));
}

fn takeBox() {
  if (lane < 8u) {
    corners[lane] = pack((vec3u(lane, lane >> 1u, lane >> 2u) & vec3u(1u)) * 1023u);
  }
  let bits = vec3u(1u) << ((vec3u(0u, 1u, 2u) + lane / 4u) % 3u);
  let side = (lane >> 1u) & 1u;
  let slots = vec3u(0u, select(bits.y, bits.z, lane % 2u == 1u), bits.y + bits.z) + side * bits.x;
  resetSurface(pack(select(slots.xzy, slots, side != lane % 2u)), 8u);
  workgroupBarrier();
}

/** Moves the centre to the centre of mass. */
fn recenter() {
  var sums = vec4u();
  for (var i = lane; i < faceEnd; i += LANES) {
    if (faces[i] == NONE) { continue; }
    let slots = unpack(faces[i]);
    let total = cornerAt(slots.x) + cornerAt(slots.y) + cornerAt(slots.z) + center;
    sums += vec4u(vec3u(total), 4u) * (u32(planeOf(faces[i]).w) >> 14u);
  }
  sums = groupTotals(sums);
  center = vec3i(sums.xyz / sums.w);
}

/**
 * The scale that encloses every point, and the volume in grid cells that it gives. It tries every
 * point against every face, so enclosure does not rest on how the hull was grown.
 */
fn measureGrowth(slack: vec3f) -> vec2f {
  var scale = 1.0;
  var sixfold = 0u;
  let size = uniformU32(cloud.y);
  for (var first = 0u; first < size; first += VECTOR_ROOM) {
    for (var i = lane; i < VECTOR_ROOM; i += LANES) {
      vectors[i] = vec4f(vec3f(offsetAt(min(first + i, size - 1u))), 0.0);
    }
    workgroupBarrier();
    sixfold = 0u;
    for (var i = lane; i < faceEnd; i += LANES) {
      if (faces[i] == NONE) { continue; }
      let plane = planeOf(faces[i]);
      let gauge = gaugeOf(plane);
      var reach = 1.0;
      for (var run = 0u; run < min(VECTOR_ROOM, size - first); run += RUN) {
        for (var j = 0u; j < RUN; j++) {
          reach = max(reach, dot(gauge, vectors[inRun(run, j, VECTOR_ROOM)].xyz));
        }
      }
      // These floats err by less than a thousandth of a step.
      scale = max(scale, reach + dot(abs(gauge), slack + 0.002));
      sixfold += u32(plane.w) >> 1u;
    }
    workgroupBarrier();
  }
  scale = groupLargest(scale);
  return vec2f(scale, f32(groupTotals(vec4u(sixfold)).x) / 3.0 * scale * scale * scale);
}

fn markUsed(slot: u32) { atomicOr(&usedCorners[slot / 32u], 1u << (slot % 32u)); }

fn countUsedBefore(slot: u32) -> u32 {
  var total = 0u;
  for (var i = 0u; i < VERTEX_ROOM / 32u; i++) {
    total += countOneBits(atomicLoad(&usedCorners[i]) & lowBits(slot - min(slot, 32u * i)));
  }
  return total;
}

/** Stores the corners in use, in the order they came, and the faces, sorted. */
fn storeHull(row: u32) {
  if (lane < VERTEX_ROOM / 32u) { atomicStore(&usedCorners[lane], 0u); }
  workgroupBarrier();
  for (var i = lane; i < faceEnd; i += LANES) {
    if (faces[i] == NONE) { continue; }
    let slots = unpack(faces[i]);
    markUsed(slots.x);
    markUsed(slots.y);
    markUsed(slots.z);
  }
  workgroupBarrier();
  for (var slot = lane; slot < cornerCount; slot += LANES) {
    if (!holds(atomicLoad(&usedCorners[slot / 32u]), slot % 32u)) { continue; }
    slotList[slot] = countUsedBefore(slot);
    gridVertices_set(row * params.maxVertices + slotList[slot], corners[slot]);
  }
  workgroupBarrier();
  for (var i = lane; i < faceEnd; i += LANES) {
    let face = faces[i];
    if (face == NONE) { continue; }
    var rank = 0u;
    for (var run = 0u; run < faceEnd; run += RUN) {
      for (var j = 0u; j < RUN; j++) { rank += u32(faces[inRun(run, j, FACE_ROOM)] < face); }
    }
    let old = unpack(face);
    let renamed = vec3u(slotList[old.x], slotList[old.y], slotList[old.z]);
    gridFaces_set(row * triangleStride() + rank, pack(renamed));
  }
}
`;
