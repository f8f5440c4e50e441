// The viewer's layers. All positions are in unit space, and colours are premultiplied.

const COMMON = /* wgsl */ `
struct Scene {
  matrix: mat4x4f,
  eye: vec3f,
  explode: f32,
  up: vec3f,
  opacity: f32,
  // What lies beyond this plane is cut away.
  section: vec4f,
  halfSides: vec3f,
}
@group(0) @binding(0) var<uniform> scene: Scene;

struct Fragment {
  @builtin(position) @invariant position: vec4f,
  @location(0) point: vec3f,
  @location(1) @interpolate(flat) item: u32,
}

fn project(point: vec3f, item: u32) -> Fragment {
  return Fragment(scene.matrix * vec4f(point, 1.0), point, item);
}

fn isCutAway(point: vec3f) -> bool {
  return dot(point, scene.section.xyz) > scene.section.w;
}

// From -1 to 1, as two triangles.
fn getQuadCorner(vertex: u32) -> vec2f {
  return vec2f((vec2u(0x32u, 0x2cu) >> vec2u(vertex)) & vec2u(1u)) * 2.0 - 1.0;
}

fn getFaceNormal(point: vec3f) -> vec3f {
  return normalize(cross(dpdy(point), dpdx(point)));
}

// The lights turn with the camera.
fn shade(color: vec3f, normal: vec3f) -> vec3f {
  let toward = normalize(scene.eye);
  let right = normalize(cross(scene.up, toward));
  let key = normalize(0.6 * toward + 0.7 * scene.up - 0.55 * right);
  let light = 0.3 + 0.1 * dot(normal, scene.up) + 0.62 * max(0.0, dot(normal, key))
    + 0.2 * max(0.0, dot(normal, toward));
  let gloss = 0.1 * pow(max(0.0, dot(normal, normalize(key + toward))), 24.0);
  return min(vec3f(1.0), sqrt(color * color * light + gloss));
}
`;

const HULL_TABLE = /* wgsl */ `
struct Hull {
  center: vec3f,
  firstPlane: f32,
  halfSides: vec3f,
  planeCount: f32,
}
@group(0) @binding(1) var<storage, read> hulls: array<Hull>;

fn getHullColor(hull: u32) -> vec3f {
  let hue = 0.58 + 0.618034 * f32(hull);
  let wave = cos(6.2832 * (fract(hue) - vec3f(0.0, 0.3333, 0.6667)));
  return min(vec3f(1.0), vec3f(0.7, 0.64, 0.66) + vec3f(0.46, 0.26, 0.42) * wave) * (1.0 - 0.06 * f32(hull % 3u));
}
`;

export const MESH = /* wgsl */ `${COMMON}
@vertex fn vertexMain(@location(0) positions: vec3f) -> Fragment {
  var fragment = project(positions, 0u);
  // A little farther along the line of sight, so that a hull wins where they coincide.
  fragment.position = scene.matrix * vec4f(positions + 0.004 * normalize(positions - scene.eye), 1.0);
  return fragment;
}

@fragment fn fragmentMain(fragment: Fragment) -> @location(0) vec4f {
  let normal = getFaceNormal(fragment.point);
  if (isCutAway(fragment.point)) { discard; }
  return vec4f(shade(vec3f(0.86, 0.87, 0.9), normal), 1.0);
}
`;

export const HULLS = /* wgsl */ `${COMMON}${HULL_TABLE}
@vertex fn vertexMain(@location(0) positions: vec3f, @location(1) owners: u32) -> Fragment {
  return project(positions + scene.explode * hulls[owners].center, owners);
}

@fragment fn fragmentMain(fragment: Fragment) -> @location(0) vec4f {
  let normal = getFaceNormal(fragment.point);
  if (isCutAway(fragment.point)) { discard; }
  return vec4f(shade(getHullColor(fragment.item), normal), 1.0) * scene.opacity;
}
`;

/** Each hull's face in the section plane: a rectangle, less what is outside the hull's planes. */
export const CAPS = /* wgsl */ `${COMMON}${HULL_TABLE}
@group(0) @binding(2) var<storage, read> planes: array<vec4f>;

@vertex fn vertexMain(@builtin(vertex_index) vertex: u32, @builtin(instance_index) row: u32) -> Fragment {
  let hull = hulls[row];
  let normal = scene.section.xyz;
  let corner = getQuadCorner(vertex);
  let center = (1.0 + scene.explode) * hull.center;
  let gap = scene.section.w - dot(center, normal);
  let isCrossed = abs(gap) < dot(hull.halfSides, normal);
  let across = (corner.x * normal.zxy + corner.y * normal.yzx) * hull.halfSides * f32(isCrossed);
  // Hulls may overlap, so each cap has a level of its own.
  return project(center + across + (gap + 4e-5 * f32(row % 32u)) * normal, row);
}

@fragment fn fragmentMain(fragment: Fragment) -> @location(0) vec4f {
  let hull = hulls[fragment.item];
  let point = fragment.point - scene.explode * hull.center;
  let pixel = length(fwidth(point));
  var height = -1.0;
  for (var index = 0u; index < u32(hull.planeCount) && height <= 0.0; index++) {
    let plane = planes[u32(hull.firstPlane) + index];
    height = max(height, dot(plane.xyz, point) - plane.w);
  }
  if (height > 0.0) { discard; }
  let color = getHullColor(fragment.item);
  return vec4f(select(mix(color, vec3f(1.0), 0.25), 0.45 * color, height > -pixel), 1.0) * scene.opacity;
}
`;

const [BALL_SIDES, BALL_RINGS] = [24, 12];
export const BALL_VERTICES = 6 * BALL_SIDES * BALL_RINGS;

export const BALLS = /* wgsl */ `${COMMON}
@group(0) @binding(1) var<storage, read> balls: array<vec4f>;

@vertex fn vertexMain(@builtin(vertex_index) vertex: u32, @builtin(instance_index) ball: u32) -> Fragment {
  let quad = vertex / 6u;
  let cell = vec2f(vec2u(quad % ${BALL_SIDES}u, quad / ${BALL_SIDES}u)) + 0.5 + 0.5 * getQuadCorner(vertex % 6u);
  let angles = cell * 3.141593 / ${BALL_RINGS}.0;
  let normal = vec3f(sin(angles.y) * vec2f(cos(angles.x), sin(angles.x)), cos(angles.y));
  return project(balls[ball].xyz + balls[ball].w * normal, ball);
}

@fragment fn fragmentMain(fragment: Fragment) -> @location(0) vec4f {
  let normal = normalize(fragment.point - balls[fragment.item].xyz);
  return vec4f(shade(vec3f(1.0, 0.96, 0.88), normal), 1.0);
}
`;

export const FLOOR = /* wgsl */ `${COMMON}
@vertex fn vertexMain(@builtin(vertex_index) vertex: u32) -> Fragment {
  let corner = 3.0 * getQuadCorner(vertex);
  let level = (1.0 + scene.explode) * dot(scene.halfSides, scene.up) + 0.01;
  return project(corner.x * scene.up.zxy + corner.y * scene.up.yzx - level * scene.up, 0u);
}

@fragment fn fragmentMain(fragment: Fragment) -> @location(0) vec4f {
  let toFloor = mat2x3f(scene.up.zxy, scene.up.yzx);
  let point = fragment.point * toFloor;
  let pixels = abs(fract(4.0 * point + 0.5) - 0.5) / fwidth(4.0 * point);
  let line = 0.3 * saturate(1.5 - min(pixels.x, pixels.y)) * (1.0 - smoothstep(0.5, 3.0, length(point)));
  let shadow = 0.25 * (1.0 - smoothstep(0.2, 1.3, length(point / (scene.halfSides * toFloor + 0.1))));
  return vec4f(vec3f(0.5, 0.53, 0.6) * line, line + shadow * (1.0 - line));
}
`;
