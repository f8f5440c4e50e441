import {defineVectorScan} from '../../../kernel/src/index.js';

export const COMMON = /* wgsl */ `
const PI = 3.14159265;
/** The farthest apart that two points of a frame can be: the concavity of what is not measured. */
const DIAGONAL = 3.4641017;
/** What the repair added. Unlike a cut's cap it is part of the solid's own surface. */
const FILLING_TAG = CAP_TAG - 1u;
const REFUSED = STATUS_EMPTY | STATUS_NON_FINITE | STATUS_INVALID_RANGE;

fn unitRandom(seed: u32, index: u32) -> f32 {
  return (f32(mixBits(seed + mixBits(index)) >> 9u) + 0.5) / 8388608.0;
}

fn groupMinVector(value: vec3f) -> vec3f {
  var result = value;
  for (var i = 0u; i < rolled(3u); i++) { result[i] = groupMinF32(value[i]); }
  return result;
}

fn groupSumVector(value: vec3f) -> vec3f {
  var result = value;
  for (var i = 0u; i < rolled(3u); i++) { result[i] = groupSumF32(value[i]); }
  return result;
}

/** The corners of a triangle of a stored mesh, as columns. */
fn storedTriangle(mesh: vec4u, triangle: u32) -> mat3x3f {
  let rows = storeTriangles_get(mesh.z + triangle) + mesh.x;
  return mat3x3f(storePositions_get(rows.x), storePositions_get(rows.y),
    storePositions_get(rows.z));
}

/** Outward, and twice the area long. */
fn scaledNormal(corners: mat3x3f) -> vec3f {
  return cross(corners[1] - corners[0], corners[2] - corners[0]);
}

/** A part's block has a row for each triangle, and so about twice the vertex rows that it needs. */
fn spareRows(part: u32) -> u32 {
  let mesh = partMeshes_get(part);
  return max(mesh.y, mesh.w) - mesh.y;
}

/** Makes a run of hull vertices a part's points, in its spare rows. All lanes share the work. */
fn keepPoints(part: u32, run: vec2u) {
  let offset = partMeshes_get(part).x + partMeshes_get(part).y;
  if (lane == 0u) { parts_points_set(part, vec2u(offset, run.y)); }
  for (var i = lane; i < run.y; i += LANES) {
    storePositions_set(offset + i, hullPositions_get(run.x + i));
  }
}

fn setJobCount(jobs: u32) {
  jobCount_set(0u, jobs);
  halfCount_set(0u, 2u * jobs);
  runCount_set(0u, 4u * jobs);
}

/** Scratch has one vertex for every two triangles. */
fn needWork(vertices: u32, triangles: u32) { needs_work_max(0u, max(2u * vertices, triangles)); }

fn runOutOfMemory(mesh: u32) { statuses_or(mesh, STATUS_OUT_OF_MEMORY); }

/** Names the points of an item to be measured, and the mesh that it is part of. */
fn setMeasured(item: u32, geometry: vec4u, mesh: u32) {
  measuredMeshes_set(item, geometry);
  thresholds_set(item, frames_threshold(mesh));
  tolerances_set(item, params.slack * frames_threshold(mesh));
}

/**
 * The weighted radius of a ball of the hull's excess volume, less what rounding can explain. Under
 * a tolerance it is the mean depth of that excess, which is a distance yet still sees a cavity.
 */
fn volumeConcavity(hull: HullResult, volume: f32) -> f32 {
  let excess = max(1e-30, hull.volume - volume - 5e-7 * hull.area);
  if (params.tolerance > 0.0) { return excess / max(hull.area, 1e-20); }
  return params.volumeWeight * pow(excess * 0.75 / PI, 1.0 / 3.0);
}

/**
 * Of measured item i against hull i. The delivered hull may be larger by a tolerance for each hull
 * that its points went through.
 */
fn measuredConcavity(item: u32, volume: f32, hulls: f32) -> f32 {
  let hull = hullResults_get(item);
  if (hull.status >= HULL_EMPTY) { return DIAGONAL; }
  let surface = distances_upperBound(item) + hulls * tolerances_get(item);
  return min(DIAGONAL, max(surface, volumeConcavity(hull, volume)));
}

${defineVectorScan(3)}

fn perpendicular(axis: vec3f) -> vec3f {
  return normalize(cross(axis,
    select(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 1.0, 0.0), abs(axis.x) > 0.7)));
}
`;
