/** Decides the side of every vertex and counts the pieces of every triangle, a tile at a time. */
export const CLASSIFY = /* wgsl */ `
const BELOW = 1u;
const ABOVE = 2u;
const BOTH = 3u;
const ON = 4u;
const NOT_FINITE = 8u;
const HALVES = vec2u(BELOW, ABOVE);
const BLOCKS_PER_TILE = LANES / SIZE_VERTICES_PER_BLOCK;

/** Bounds the relative rounding of a point that was placed on a plane, and of its height. */
const ROUNDING = 0x1p-21f;

struct Face {
  corners: vec3u,
  sides: vec3u,
  /** The halves that it has pieces in. */
  halves: u32
}

fn getHeight(plane: vec4f, point: vec3f) -> f32 { return dot(plane.xyz, point) - plane.w; }

fn getLargest(values: vec3f) -> f32 {
  return max(abs(values.x), max(abs(values.y), abs(values.z)));
}

fn getBlock(firstTile: u32, vertex: u32) -> u32 {
  return firstTile * BLOCKS_PER_TILE + vertex / SIZE_VERTICES_PER_BLOCK;
}

fn getMarkBits(vertex: u32, halves: u32) -> u32 {
  return ((halves & BELOW) | ((halves & ABOVE) << 15u)) << (vertex % SIZE_VERTICES_PER_BLOCK);
}

fn countMarks(bits: u32) -> vec2u { return countOneBits(vec2u(bits & 0xffffu, bits >> 16u)); }

fn packCounts(counts: vec2u) -> u32 { return counts.x | (counts.y << 10u); }
fn unpackCounts(word: u32) -> vec2u { return vec2u(word, word >> 10u) & vec2u(1023u); }

fn findJob(tile: u32) -> u32 {
  var job = 0u;
  var end = workload_jobs(0u);
  while (end - job > 1u) {
    let middle = (job + end) / 2u;
    if (jobs_firstTile(middle) <= tile) { job = middle; } else { end = middle; }
  }
  return job;
}

fn classifyVertices(group: u32) {
  for (var tile = group; tile < workload_tiles(0u); tile += groupCount()) {
    let job = findJob(tile);
    if (lane == 0u) { tiles_job_set(tile, job); }
    if (lane < BLOCKS_PER_TILE) { marks_set(tile * BLOCKS_PER_TILE + lane, Marks()); }
    let mesh = jobs_mesh(job);
    let vertex = (tile - jobs_firstTile(job)) * LANES + lane;
    if (vertex >= mesh.y) { continue; }
    let plane = jobs_plane(job);
    let point = positions_get(mesh.x + vertex);
    let height = getHeight(plane, point);
    var side = select(ABOVE, BELOW, height < 0.0);
    let rounding = ROUNDING * dot(abs(plane.xyz), abs(point));
    if (abs(height) <= max(rounding, params.tolerance * length(plane.xyz))) { side = ON; }
    if (!isFinite(point)) { side = NOT_FINITE; }
    rows_side_set(jobs_firstRow(job) + vertex, side);
    if ((tallies_sides(job) & side) == 0u) { tallies_sides_or(job, side); }
  }
}

fn getSides(firstRow: u32, corners: vec3u) -> vec3u {
  return vec3u(rows_side(firstRow + corners.x), rows_side(firstRow + corners.y),
    rows_side(firstRow + corners.z));
}

fn repeatsVertex(corners: vec3u) -> bool { return any(corners == corners.yzx); }

/** The half that a triangle in the plane bounds, or 0 if it is too thin to have a normal. */
fn getBoundedHalf(job: u32, corners: vec3u) -> u32 {
  let first = jobs_mesh(job).x;
  let a = positions_get(first + corners.x);
  let b = positions_get(first + corners.y);
  let c = positions_get(first + corners.z);
  let scale = 1.0 / max(getLargest(max(abs(a), max(abs(b), abs(c)))), 0x1p-120f);
  let u = (b - a) * scale;
  let v = (c - a) * scale;
  let area = dot(cross(u, v), normalize(jobs_plane(job).xyz));
  if (abs(area) <= 4.0 * ROUNDING * max(length(u), length(v))) { return 0u; }
  return select(ABOVE, BELOW, area > 0.0);
}

/** Its halves are 0 for a sliver in the plane, and its sides are NOT_FINITE if an index is bad. */
fn readFace(job: u32, triangle: u32) -> Face {
  let mesh = jobs_mesh(job);
  let corners = triangles_get(mesh.z + triangle);
  if (any(corners >= vec3u(mesh.y))) { return Face(corners, vec3u(NOT_FINITE), 0u); }
  let sides = getSides(jobs_firstRow(job), corners);
  var halves = (sides.x | sides.y | sides.z) & BOTH;
  if (all(sides == vec3u(ON))) {
    // A plane that only touches a mesh leaves it whole, whichever way its faces there turn.
    halves = tallies_sides(job) & BOTH;
    if (halves == BOTH) { halves = getBoundedHalf(job, corners); }
  }
  return Face(corners, sides, halves);
}

/** Notes the halves that surround each vertex on the plane, for the slivers there to follow. */
fn markLeanings(group: u32) {
  for (var tile = group; tile < workload_tiles(0u); tile += groupCount()) {
    let job = tiles_job(tile);
    let firstTile = jobs_firstTile(job);
    let triangle = (tile - firstTile) * LANES + lane;
    if ((tallies_sides(job) & (BOTH | ON)) != (BOTH | ON) || triangle >= jobs_mesh(job).w) {
      continue;
    }
    let face = readFace(job, triangle);
    for (var i = 0u; i < 3u; i++) {
      let vertex = face.corners[i];
      if (face.sides[i] == ON) {
        marks_leaning_or(getBlock(firstTile, vertex), getMarkBits(vertex, face.halves));
      }
    }
  }
}

fn getLeaning(firstTile: u32, corners: vec3u) -> u32 {
  var votes = vec2u();
  for (var i = 0u; i < 3u; i++) {
    votes += countMarks(marks_leaning(getBlock(firstTile, corners[i])) & getMarkBits(corners[i],
      BOTH));
  }
  return select(BELOW, ABOVE, votes.y > votes.x);
}

fn countSide(face: Face, side: u32) -> u32 {
  return dot(vec3u(face.sides == vec3u(side)), vec3u(1u));
}

fn hashEdge(start: u32, end: u32) -> u32 { return mixBits(mixBits(start + 0x9e3779b9u) + end); }

fn countPieces(group: u32) {
  let tileCount = uniformU32(workload_tiles(0u));
  for (var tile = group; tile < tileCount; tile += groupCount()) {
    let job = tiles_job(tile);
    let firstTile = jobs_firstTile(job);
    let triangle = (tile - firstTile) * LANES + lane;
    let exists = triangle < jobs_mesh(job).w;
    var halves = 0u;
    var pieces = vec2u();
    var segments = vec2u();
    var openness = 0u;
    if (exists) {
      let face = readFace(job, triangle);
      if (countSide(face, NOT_FINITE) > 0u) {
        tallies_status_or(job, STATUS_INVALID_INPUT);
      } else if (!repeatsVertex(face.corners)) {
        halves = face.halves;
        if (halves == 0u) { halves = getLeaning(firstTile, face.corners); }
        if (halves == BOTH) {
          pieces = vec2u(countSide(face, BELOW), countSide(face, ABOVE));
          segments = vec2u(1u);
        } else {
          let cornersOn = countSide(face, ON);
          pieces = vec2u(HALVES == vec2u(halves));
          segments = pieces * select(cornersOn / 2u, 3u, cornersOn == 3u);
        }
        for (var i = 0u; i < 3u; i++) {
          let vertex = face.corners[i];
          let next = face.corners[(i + 1u) % 3u];
          openness += hashEdge(vertex, next) - hashEdge(next, vertex);
          let block = getBlock(firstTile, vertex);
          let bits = getMarkBits(vertex, select(face.sides[i], halves, face.sides[i] == ON));
          if ((marks_used(block) & bits) != bits) { marks_used_or(block, bits); }
        }
      }
    }
    var sums = vec2u();
    let before = groupScanVector(vec2u(packCounts(pieces), packCounts(segments)), &sums);
    openness = groupSum(openness);
    if (exists) {
      let row = jobs_firstRow(job) + triangle;
      rows_pieces_set(row, before.x | (halves << 20u));
      rows_segments_set(row, before.y);
    }
    if (lane == 0u) {
      segments = unpackCounts(sums.y);
      tiles_pieces_set(tile, unpackCounts(sums.x));
      tiles_segments_set(tile, segments);
      tallies_openness_add(job, openness);
      tallies_segmentsBelow_add(job, segments.x);
      tallies_segmentsAbove_add(job, segments.y);
    }
  }
}

/** Reads back what countPieces decided. */
fn getCountedFace(record: Job, triangle: u32) -> Face {
  let corners = triangles_get(record.mesh.z + triangle);
  let halves = rows_pieces(record.firstRow + triangle) >> 20u;
  return Face(corners, getSides(record.firstRow, corners), halves);
}

/** 0 for the half below and 1 for the half above: the one that lists a job's segments. */
fn getListingHalf(job: u32) -> u32 {
  return u32(tallies_segmentsAbove(job) < tallies_segmentsBelow(job));
}
`;
