/** The current cloud on its integer grid, and exact side tests against its faces. */
export const HULL_PREDICATES = /* wgsl */ `
// Grid coordinates are at most 2^23, so their differences are exact in f32 and a cross product is
// below 2^50. A unit normal is then good to 2^-21, and a float height to 21 steps.
const HEIGHT_ERROR = 32.0;

var<private> cloudStart: u32;
var<private> cloudSize: u32;
var<private> gridScale: f32;
var<private> pointBase: u32;
/** Point number cloudSize: off the plane of a flat cloud, so that a pyramid can be built on it. */
var<private> virtualApex: vec3f;

fn gridPoint(point: u32) -> vec3f {
  let position = positions_get(cloudStart + min(point, cloudSize - 1u));
  return select(round(position * gridScale), virtualApex, point == cloudSize);
}

// An exact value comes from two cheap ones: wrapping integers give its low bits, and a float
// estimate that is off by less than half their range gives the rest.
const LIMB = 0x1p28f;

/** Each component is high × LIMB + low. */
struct WideVector { high: vec3i, low: vec3i }

/** The float cross product is off by less than 2^27. */
fn exactNormal(a: vec3f, b: vec3f, c: vec3f) -> WideVector {
  let u = vec3i(round(b - a));
  let v = vec3i(round(c - a));
  let low = ((u.yzx * v.zxy - u.zxy * v.yzx) << vec3u(4u)) >> vec3u(4u);
  return WideVector(vec3i(round((cross(vec3f(u), vec3f(v)) - vec3f(low)) * (1.0 / LIMB))), low);
}

fn roundNormal(normal: WideVector) -> vec3f {
  return vec3f(normal.high) * LIMB + vec3f(normal.low);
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
  let d = vec3i(round(point - a));
  // The float sum of the low limbs' products is off by less than 2^31.
  let wrapped = dot(normal.low, d);
  let turns = i32(round((dot(vec3f(normal.low), vec3f(d)) - f32(wrapped)) * 0x1p-32f));
  let low = (wrapped << 4u) >> 4u;
  let high = dot(normal.high, d) + 16 * turns + (wrapped >> 28u) + i32(low < 0);
  return (f32(high) * LIMB + f32(low)) / length(roundNormal(normal));
}
`;
