/** The current cloud on its integer grid, and exact side tests against its faces. */
export const HULL_PREDICATES = /* wgsl */ `
// Grid coordinates are at most 2^23, so their differences are exact in f32 and a cross product is
// below 2^50. A unit normal is then good to 2^-21, and a float height to 21 steps.
const HEIGHT_ERROR = 32.0;

var<private> cloudStart: u32;
var<private> cloudSize: u32;
var<private> gridScale: f32;
var<private> pointBase: u32;
var<private> faceBase: u32;
/** Point number cloudSize: off the plane of a flat cloud, so that a pyramid can be built on it. */
var<private> virtualApex: vec3f;

fn gridPoint(point: u32) -> vec3f {
  if (point == cloudSize) { return virtualApex; }
  return round(positions_get(cloudStart + point) * gridScale);
}

struct WideVector { x: Wide, y: Wide, z: Wide }

fn exactNormal(a: vec3f, b: vec3f, c: vec3f) -> WideVector {
  let u = vec3i(b - a);
  let v = vec3i(c - a);
  return WideVector(wideCross(u.yz, v.yz), wideCross(u.zx, v.zx), wideCross(u.xy, v.xy));
}

fn roundNormal(normal: WideVector) -> vec3f {
  return vec3f(wideToFloat(normal.x), wideToFloat(normal.y), wideToFloat(normal.z));
}

fn planeThrough(a: vec3f, b: vec3f, c: vec3f) -> vec4f {
  let normal = normalize(roundNormal(exactNormal(a, b, c)));
  return vec4f(normal, dot(normal, a));
}

fn roughHeight(plane: vec4f, point: vec3f) -> f32 { return dot(plane.xyz, point) - plane.w; }

/** A height whose sign is exact. Near the plane the determinant is below 2^56, so it fits. */
fn sureHeight(rough: f32, corners: vec3u, point: vec3f) -> f32 {
  if (abs(rough) > HEIGHT_ERROR) { return rough; }
  let a = gridPoint(corners.x);
  let normal = exactNormal(a, gridPoint(corners.y), gridPoint(corners.z));
  let d = vec3i(point - a);
  let determinant =
    wideAdd(wideAdd(wideScale(normal.x, d.x), wideScale(normal.y, d.y)), wideScale(normal.z, d.z));
  return wideToFloat(determinant) / length(roundNormal(normal));
}

fn heightAbove(face: u32, point: vec3f) -> f32 {
  let rough = roughHeight(faces_plane(faceBase + face), point);
  if (abs(rough) > HEIGHT_ERROR) { return rough; }
  return sureHeight(rough, faces_corners(faceBase + face), point);
}

fn cornersOf(face: u32) -> vec3u { return faces_corners(faceBase + face); }

// Half-edge 3f + i runs from corner i of face f to the next corner.
fn twinOf(edge: u32) -> u32 { return twins_get(3u * faceBase + edge); }
fn setTwin(edge: u32, twin: u32) { twins_set(3u * faceBase + edge, twin); }
fn nextEdge(edge: u32) -> u32 { return select(edge + 1u, edge - 2u, edge % 3u == 2u); }

fn createFace(face: u32, corners: vec3u) {
  let plane = planeThrough(gridPoint(corners.x), gridPoint(corners.y), gridPoint(corners.z));
  faces_set(faceBase + face, Face(corners, plane));
  claims_set(faceBase + face, NO_CLAIM);
}
`;
