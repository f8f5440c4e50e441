/** The camera and the clock, conversions for packed `float32x3` rows, and random numbers. */
export const SCENE = /* wgsl */ `
struct Scene { viewProjection: mat4x4f, eye: vec3f, time: f32, step: f32 }
@group(0) @binding(0) var<uniform> scene: Scene;

alias Packed = array<f32, 3>;
fn unpacked(row: Packed) -> vec3f { return vec3f(row[0], row[1], row[2]); }
fn packed(value: vec3f) -> Packed { return Packed(value.x, value.y, value.z); }

/** Three unrelated numbers from 0 to 1. */
fn scatter(seed: u32) -> vec3f {
  var bits = 3u * seed + vec3u(1u, 2u, 3u);
  for (var i = 0; i < 3; i++) { bits = (bits ^ (bits >> vec3u(15u))) * 0x2c1b3c6du; }
  return vec3f(bits) / 4294967296.0;
}
`;

export const SHADING = /* wgsl */ `${SCENE}
struct Fragment {
  @builtin(position) clip: vec4f,
  @location(0) point: vec3f,
  @location(1) @interpolate(flat) color: vec4f,
  @location(2) local: vec3f
}

fn project(point: vec3f, color: vec4f, local: vec3f) -> Fragment {
  return Fragment(scene.viewProjection * vec4f(point, 1.0), point, color, local);
}

fn hue(turns: f32) -> vec3f { return 0.62 + 0.36 * cos(6.2832 * (turns - vec3f(0, 1, 2) / 3.0)); }

/** Neighbouring numbers get far-apart colours. */
fn palette(number: u32) -> vec3f { return hue(0.618 * f32(number)); }

/** A corner of the square from -1 to 1, as two triangles. */
fn quadCorner(vertex: u32) -> vec2f {
  return vec2f((vec2u(0x0eu, 0x1cu) >> vec2u(vertex % 6u)) & vec2u(1u)) * 2.0 - 1.0;
}

fn light(color: vec3f, normal: vec3f, point: vec3f) -> vec3f {
  let sun = normalize(vec3f(0.45, 0.8, 0.4));
  let toEye = normalize(scene.eye - point);
  let gloss = pow(saturate(dot(normal, normalize(sun + toEye))), 40.0);
  let diffuse = 0.42 + 0.48 * saturate(dot(normal, sun)) + 0.2 * saturate(dot(normal, toEye));
  return color * diffuse + 0.12 * gloss;
}

/** Lit by its face's normal. What is translucent thickens towards its outline, like glass. */
fn shadeFlat(fragment: Fragment) -> vec4f {
  let normal = normalize(cross(dpdy(fragment.point), dpdx(fragment.point)));
  let grazing = 1.0 - abs(dot(normal, normalize(scene.eye - fragment.point)));
  let alpha = saturate(fragment.color.a * (1.0 + 1.5 * grazing * grazing));
  return vec4f(light(fragment.color.rgb, normal, fragment.point), alpha);
}
`;

/** Needs `fn style(point: vec3f, row: u32) -> Fragment`, which places and paints a mesh's vertex. */
export const MESHES = /* wgsl */ `${SHADING}
@group(0) @binding(1) var<storage, read> positions: array<Packed>;
@group(0) @binding(2) var<storage, read> vertexRows: array<u32>;

@vertex fn vertexMain(@builtin(vertex_index) vertex: u32) -> Fragment {
  return style(unpacked(positions[vertex]), vertexRows[vertex]);
}

@fragment fn fragmentMain(fragment: Fragment) -> @location(0) vec4f { return shadeFlat(fragment); }
`;

/** A grid at y = 0 that fades away from the origin. */
export const FLOOR = /* wgsl */ `${SHADING}
@vertex fn vertexMain(@builtin(vertex_index) vertex: u32) -> Fragment {
  let corner = 3.0 * quadCorner(vertex);
  return project(vec3f(corner.y, 0.0, corner.x), vec4f(), vec3f());
}

@fragment fn fragmentMain(fragment: Fragment) -> @location(0) vec4f {
  let cell = 4.0 * fragment.point.xz;
  let pixels = abs(fract(cell + 0.5) - 0.5) / fwidth(cell);
  let line = saturate(1.5 - min(pixels.x, pixels.y));
  let fade = 1.0 - smoothstep(0.3, 3.0, length(fragment.point));
  return vec4f(vec3f(0.18, 0.19, 0.21) + 0.08 * line, fade);
}
`;
