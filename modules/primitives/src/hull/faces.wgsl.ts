/** Each table's row type, and its rows for one face. */
const TABLES = [
  ['planes', 'vec4f', 1],
  ['corners', 'u32', 3],
  ['twins', 'u32', 3],
  ['owners', 'u32', 2],
  ['freed', 'u32', 1]
] as const;

/**
 * A hull's faces. A step is a long chain of dependent reads, so the first faces are held in
 * workgroup memory, and only the rest are in scratch. Reads that a branch separates wait for each
 * other, so three are made at once where they can be.
 */
export const HULL_FACES = /* wgsl */ `
const HELD = select(0u, (WORKGROUP_BYTES - 4u * LANES - 1024u) / 72u, LANES >= 256u);
var<private> faceBase: u32;
${TABLES.map(
  ([name, type, rows]) => /* wgsl */ `
var<workgroup> ${name}Held: array<${type}, max(1u, ${rows}u * HELD)>;
fn ${name}At(row: u32) -> ${type} {
  var value = ${name}Held[min(row, max(1u, ${rows}u * HELD) - 1u)];
  if (row >= ${rows}u * HELD) { value = ${name}_get(${rows}u * faceBase + row); }
  return value;
}
fn ${name}Put(row: u32, value: ${type}) {
  if (row < ${rows}u * HELD) { ${name}Held[row] = value; }
  else { ${name}_set(${rows}u * faceBase + row, value); }
}
fn ${name}AtEach(rows: vec3u) -> vec3u {
  let near = min(rows, vec3u(max(1u, ${rows}u * HELD) - 1u));
  var values = vec3u(${name}Held[near.x], ${name}Held[near.y], ${name}Held[near.z]);
  let spilled = rows >= vec3u(${rows}u * HELD);
  if (any(spilled)) {
    let far = rows + ${rows}u * faceBase;
    values =
      select(values, vec3u(${name}_get(far.x), ${name}_get(far.y), ${name}_get(far.z)), spilled);
  }
  return values;
}
fn ${name}PutEach(face: u32, values: vec3u) {
  if (face < HELD) {
    for (var i = 0u; i < 3u; i++) { ${name}Held[3u * face + i] = values[i]; }
  } else {
    for (var i = 0u; i < 3u; i++) { ${name}_set(3u * (faceBase + face) + i, values[i]); }
  }
}`
).join('')}

/** A face's claimed point, and the last tick in which that lost to another. */
struct Apex { position: vec3f, loss: u32 }
var<workgroup> apexesHeld: array<Apex, max(1u, HELD)>;

fn lossAt(face: u32) -> u32 {
  var loss = apexesHeld[min(face, max(1u, HELD) - 1u)].loss;
  if (face >= HELD) { loss = losses_get(faceBase + face); }
  return loss;
}
fn setLoss(face: u32, loss: u32) {
  if (face < HELD) { apexesHeld[face].loss = loss; } else { losses_set(faceBase + face, loss); }
}

struct Apexes { positions: mat3x3f, losses: vec3u }

fn apexesAt(faces: vec3u) -> Apexes {
  let near = min(faces, vec3u(max(1u, HELD) - 1u));
  let held = array(apexesHeld[near.x], apexesHeld[near.y], apexesHeld[near.z]);
  var apexes = Apexes(mat3x3f(held[0].position, held[1].position, held[2].position),
    vec3u(held[0].loss, held[1].loss, held[2].loss));
  let spilled = faces >= vec3u(HELD);
  if (any(spilled)) {
    for (var i = 0u; i < 3u; i++) {
      let row = faceBase + faces[i];
      apexes.positions[i] =
        select(apexes.positions[i], gridPoint(claimedPoint(claims_get(row))), spilled[i]);
      apexes.losses[i] = select(apexes.losses[i], losses_get(row), spilled[i]);
    }
  }
  return apexes;
}

var<workgroup> claimsHeld: array<atomic<u32>, max(1u, HELD)>;
fn claimOf(face: u32) -> u32 {
  if (face < HELD) { return atomicLoad(&claimsHeld[face]); }
  return claims_get(faceBase + face);
}
fn raiseClaim(face: u32, claim: u32) {
  if (face < HELD) { atomicMax(&claimsHeld[face], claim); }
  else { claims_max(faceBase + face, claim); }
}

fn syncFaces(faceEnd: u32) {
  if (faceEnd > HELD) { storageBarrier(); }
  workgroupBarrier();
}

fn cornersOf(face: u32) -> vec3u { return cornersAtEach(3u * face + vec3u(0u, 1u, 2u)); }
fn isFree(face: u32) -> bool { return cornersAt(3u * face) == NONE; }

// Half-edge 3f + i runs from corner i of face f to the next corner.
fn twinsOf(face: u32) -> vec3u { return twinsAtEach(3u * face + vec3u(0u, 1u, 2u)); }
fn nextEdge(edge: u32) -> u32 { return select(edge + 1u, edge - 2u, edge % 3u == 2u); }

fn startFace(face: u32, corners: vec3u) {
  planesPut(face, planeThrough(gridPoint(corners.x), gridPoint(corners.y), gridPoint(corners.z)));
  setLoss(face, 0u);
  if (face < HELD) { atomicStore(&claimsHeld[face], NO_CLAIM); }
  else { claims_set(faceBase + face, NO_CLAIM); }
}

/** Leaves the held faces in scratch, for the next dispatch. */
fn storeFaces(faceEnd: u32) {
  for (var edge = lane; edge < 3u * min(faceEnd, HELD); edge += LANES) {
    corners_set(3u * faceBase + edge, cornersHeld[edge]);
    twins_set(3u * faceBase + edge, twinsHeld[edge]);
    if (edge % 3u == 0u) { planes_set(faceBase + edge / 3u, planesHeld[edge / 3u]); }
  }
}
`;
