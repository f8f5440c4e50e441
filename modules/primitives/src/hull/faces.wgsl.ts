/** Each table's row type, and its rows for one face. */
const TABLES = [
  ['planes', 'vec4f', 1],
  ['corners', 'u32', 3],
  ['twins', 'u32', 3],
  ['owners', 'u32', 2],
  ['losses', 'u32', 1],
  ['freed', 'u32', 1]
] as const;

/**
 * A hull's faces. A step is a long chain of dependent reads, so the first faces are held in
 * workgroup memory, and only the rest are in scratch.
 */
export const HULL_FACES = /* wgsl */ `
const HELD = select(0u, (WORKGROUP_BYTES - 4u * LANES - 1024u) / 76u, LANES >= 256u);
var<private> faceBase: u32;
${TABLES.map(
  ([name, type, rows]) => /* wgsl */ `
var<workgroup> ${name}Held: array<${type}, max(1u, ${rows}u * HELD)>;
fn ${name}At(row: u32) -> ${type} {
  if (row < ${rows}u * HELD) { return ${name}Held[row]; }
  return ${name}_get(${rows}u * faceBase + row);
}
fn ${name}Put(row: u32, value: ${type}) {
  if (row < ${rows}u * HELD) { ${name}Held[row] = value; }
  else { ${name}_set(${rows}u * faceBase + row, value); }
}`
).join('')}

/** The position of each held face's claimed point. */
var<workgroup> apexesHeld: array<vec3f, max(1u, HELD)>;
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

fn cornersOf(face: u32) -> vec3u {
  return vec3u(cornersAt(3u * face), cornersAt(3u * face + 1u), cornersAt(3u * face + 2u));
}
fn setCorners(face: u32, corners: vec3u) {
  for (var i = 0u; i < 3u; i++) { cornersPut(3u * face + i, corners[i]); }
}
fn isFree(face: u32) -> bool { return cornersAt(3u * face) == NONE; }

// Half-edge 3f + i runs from corner i of face f to the next corner.
fn twinsOf(face: u32) -> vec3u {
  return vec3u(twinsAt(3u * face), twinsAt(3u * face + 1u), twinsAt(3u * face + 2u));
}
fn nextEdge(edge: u32) -> u32 { return select(edge + 1u, edge - 2u, edge % 3u == 2u); }

fn startFace(face: u32, corners: vec3u) {
  planesPut(face, planeThrough(gridPoint(corners.x), gridPoint(corners.y), gridPoint(corners.z)));
  lossesPut(face, 0u);
  if (face < HELD) { atomicStore(&claimsHeld[face], NO_CLAIM); }
  else { claims_set(faceBase + face, NO_CLAIM); }
}
`;
