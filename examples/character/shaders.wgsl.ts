import {HullHitStatus} from 'luma-convex';
import {SCENE, SHADING} from '../shared/stage.wgsl.js';

export const SKIN = /* wgsl */ `
@group(0) @binding(0) var<storage, read> rest: array<array<f32, 3>>;
@group(0) @binding(1) var<storage, read> weights: array<f32>;
@group(0) @binding(2) var<storage, read> pose: array<mat4x4f>;
@group(0) @binding(3) var<storage, read_write> skinned: array<array<f32, 3>>;

@compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= arrayLength(&rest)) { return; }
  let bones = arrayLength(&pose);
  let point = vec4f(rest[id.x][0], rest[id.x][1], rest[id.x][2], 1.0);
  var sum = vec4f();
  for (var bone = 0u; bone < bones; bone++) {
    sum += weights[id.x * bones + bone] * (pose[bone] * point);
  }
  skinned[id.x] = array(sum.x, sum.y, sum.z);
}
`;

/** Answers the last frame's contacts, and moves on. */
export const MOVE_PARTICLES = /* wgsl */ `${SCENE}
struct Hit { status: u32, instance: u32, hull: u32, distance: f32, normal: Packed }
struct Motion { velocity: vec3f, age: f32 }
@group(0) @binding(1) var<storage, read> hits: array<Hit>;
@group(0) @binding(2) var<storage, read_write> spheres: array<vec4f>;
@group(0) @binding(3) var<storage, read_write> motions: array<Motion>;
/** One more than the hull that was last touched, or 0. */
@group(0) @binding(4) var<storage, read_write> touched: array<u32>;

const LIFE = 2.5;

fn bounce(velocity: vec3f, normal: vec3f) -> vec3f {
  return velocity - 1.45 * min(0.0, dot(velocity, normal)) * normal;
}

@compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  if (i >= arrayLength(&spheres) || scene.step == 0.0) { return; }
  var center = spheres[i].xyz;
  var motion = motions[i];
  let hit = hits[i];
  if (hit.status == ${HullHitStatus.hit}u || hit.status == ${HullHitStatus.inside}u) {
    center -= hit.distance * unpacked(hit.normal);
    motion.velocity = bounce(motion.velocity, unpacked(hit.normal));
    touched[i] = hit.hull + 1u;
  }
  motion.velocity.y -= 4.0 * scene.step;
  center += motion.velocity * scene.step;
  motion.age += scene.step;

  // A particle with no radius yet waits for its turn to fall.
  let random = scatter(i);
  var radius = spheres[i].w;
  if (motion.age > LIFE * select(1.0, random.y, radius == 0.0)) {
    radius = 0.009;
    center = vec3f(1.7 * random.x - 0.85, 2.5 + 0.2 * scatter(~i).x, 0.5 * random.z - 0.2);
    motion = Motion(vec3f(0.0, -0.5, 0.0), 0.0);
    touched[i] = 0u;
  }
  if (center.y < radius) {
    center.y = radius;
    motion.velocity = 0.6 * bounce(motion.velocity, vec3f(0.0, 1.0, 0.0));
  }
  spheres[i] = vec4f(center, radius);
  motions[i] = motion;
}
`;

/** Discs that face the eye and are lit as spheres, in the colour of the hull they last touched. */
export const PARTICLES = /* wgsl */ `${SHADING}
@group(0) @binding(1) var<storage, read> spheres: array<vec4f>;
@group(0) @binding(2) var<storage, read> touched: array<u32>;

@vertex
fn vertexMain(@builtin(vertex_index) vertex: u32, @builtin(instance_index) i: u32) -> Fragment {
  let toEye = normalize(scene.eye - spheres[i].xyz);
  let right = normalize(cross(vec3f(0.0, 1.0, 0.0), toEye));
  let offset = mat2x3f(right, cross(toEye, right)) * quadCorner(vertex);
  let color = select(palette(touched[i] - 1u), vec3f(0.62, 0.64, 0.68), touched[i] == 0u);
  return project(spheres[i].xyz + spheres[i].w * offset, vec4f(color, 1.0), offset);
}

@fragment fn fragmentMain(fragment: Fragment) -> @location(0) vec4f {
  let rise = 1.0 - dot(fragment.local, fragment.local);
  if (rise < 0.0) { discard; }
  let normal = fragment.local + sqrt(rise) * normalize(scene.eye - fragment.point);
  return vec4f(1.15 * light(fragment.color.rgb, normal, fragment.point), 1.0);
}
`;

export const BODY = /* wgsl */ `
fn style(point: vec3f, row: u32) -> Fragment { return project(point, vec4f(vec3f(0.85), 1), point); }
`;

export const HULLS = /* wgsl */ `
fn style(point: vec3f, row: u32) -> Fragment {
  return project(point, vec4f(palette(row), 0.5), point);
}
`;
