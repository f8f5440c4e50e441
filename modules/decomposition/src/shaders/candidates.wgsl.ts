/** The planes that a job will try. */
export const CANDIDATES = /* wgsl */ `
const UNUSED = 0u;
const SWEPT = 1u;
const FIXED = 2u;
const ALONG_FACE = 3u;
/** The share of its creases' weight that a flat-faced part has in notches. */
const PURE_SHARE = 0.98;
const CUBE_NORMALS = 13u;
const FACE_SLOTS = CUBE_NORMALS + 4u * SIZE_CONCAVE_EDGES;
/** A plane along a face is moved this far out, so that rounding leaves the face on one side. */
const CLEARANCE = 1e-4;

fn cubeNormal(index: u32) -> vec3f {
  return normalize(vec3f(vec3u(index, index / 3u, index / 9u) % 3u) - 1.0);
}

fn fixedCandidate(normal: vec3f, point: vec3f) -> Candidate {
  if (dot(normal, normal) < 1e-12) { return Candidate(); }
  let unit = normalize(normal);
  return Candidate(vec4f(unit, dot(unit, point) + CLEARANCE), FIXED, 1.0);
}

/** Through the worst point: the cube's normals, then 8 planes that hold the worst direction. */
fn focusCandidate(job: Job, slot: u32) -> Candidate {
  if (slot < CUBE_NORMALS) { return fixedCandidate(cubeNormal(slot), job.worstPoint); }
  if (slot >= CUBE_NORMALS + 8u) { return Candidate(); }
  let axis = normalize(job.worstDirection);
  let u = perpendicular(axis);
  let angle = f32(slot - CUBE_NORMALS) * PI / 8.0;
  return fixedCandidate(u * cos(angle) + cross(axis, u) * sin(angle), job.worstPoint);
}

fn searchCandidate(slot: u32) -> Candidate {
  if (slot < CUBE_NORMALS) { return Candidate(vec4f(cubeNormal(slot), 0.0), SWEPT, 1.0); }
  let crease = drawnCreases[(slot - CUBE_NORMALS) / 4u];
  if (crease.weight == 0.0) { return Candidate(); }
  let normals =
    array(crease.first, crease.second, crease.first + crease.second, crease.first - crease.second);
  return fixedCandidate(normals[(slot - CUBE_NORMALS) % 4u], crease.point);
}

/**
 * A solid of flat faces is best cut as its designer would: along a face, which removes every notch
 * in that plane, even if the volume hardly improves. That holds where notches are most of the
 * concavity, or one plane removes much of it, and the faces are wider than the threshold.
 */
fn listFacePlanes(index: u32, drawn: u32, totals: vec3f) {
  let mesh = jobMeshes_get(index);
  let crease = drawnCreases[drawn];
  var found: array<Candidate, 2>;
  if (uniformBool(crease.weight > 0.0 && dot(crease.first, crease.second) < SHARP &&
      totals.y >= 0.25 * totals.x)) {
    let isPure = totals.y >= PURE_SHARE * totals.x;
    let width = frames_threshold(jobs_mesh(index)) * select(3.0, 1.0, isPure);
    let least = select(0.25, 0.01, isPure) * totals.x / totals.y;
    var areWide = true;
    // A fit reads every triangle, so two first turns look for enough notches near either face.
    var mayBeEnough = false;
    for (var turn = 0u; turn < 4u && (turn < 2u || mayBeEnough); turn++) {
      let normal = select(crease.first, crease.second, turn % 2u == 1u);
      var face = FlatFace(vec4f(normal, dot(normal, crease.point)), 0.0);
      if (turn >= 2u) { face = fitFace(mesh, normal, crease.point); }
      let near = COPLANAR * select(1.0 + 8.0 / width, 1.0, turn >= 2u);
      let share = shareOfNotches(mesh, face.plane, near, totals.z);
      mayBeEnough = uniformBool(mayBeEnough || share >= least);
      if (turn < 2u) { continue; }
      areWide = areWide && face.area >= width * max(share * totals.z, 2.0 * width);
      if (share >= least) { found[turn - 2u] = Candidate(face.plane, ALONG_FACE, 1.0 / share); }
    }
    if (!areWide) { found = array<Candidate, 2>(); }
  }
  if (lane < 2u) {
    candidates_set(index * SIZE_CANDIDATES + FACE_SLOTS + 2u * drawn + lane, found[lane]);
  }
}

fn listCandidates(index: u32) {
  let job = jobs_get(index);
  let totals = drawCreases(jobMeshes_get(index), parts_seed(job.part));
  for (var slot = lane; slot < FACE_SLOTS; slot += LANES) {
    var candidate = Candidate();
    if (job.strategy == STRATEGY_SEARCH) { candidate = searchCandidate(slot); }
    if (job.strategy == STRATEGY_FOCUS) { candidate = focusCandidate(job, slot); }
    candidates_set(index * SIZE_CANDIDATES + slot, candidate);
  }
  for (var drawn = 0u; drawn < SIZE_CONCAVE_EDGES; drawn++) {
    listFacePlanes(index, drawn, totals);
  }
}

fn prepareSearch(group: u32) {
  let tasks = uniformU32(2u * jobCount_get(0u));
  for (var task = group; task < tasks; task += groupCount()) {
    if (task % 2u == 0u) { buildJobProxy(task / 2u); } else { listCandidates(task / 2u); }
  }
}
`;
