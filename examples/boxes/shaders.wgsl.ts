import {SCENE, SHADING} from '../shared/stage.wgsl.js';

/** A ring of boxes that turns, heaves and twists. Neighbours stay near, so a refit stays tight. */
export const MOVE_BOXES = /* wgsl */ `${SCENE}
@group(0) @binding(1) var<storage, read_write> minima: array<Packed>;
@group(0) @binding(2) var<storage, read_write> maxima: array<Packed>;

@compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
  let count = arrayLength(&minima);
  if (id.x >= count) { return; }
  let random = scatter(id.x);
  let around = 6.2832 * random.x + 0.15 * scene.time;
  let twist = 6.2832 * random.y + 0.6 * scene.time;
  let tube = 0.24 * sqrt(random.z) * vec2f(cos(twist), sin(twist));
  let height = 0.75 + tube.y + 0.25 * sin(3.0 * around + 1.2 * scene.time);
  let center = vec3f((1.2 + tube.x) * cos(around), height, (1.2 + tube.x) * sin(around));
  let reach = (0.15 + 0.2 * scatter(count + id.x)) / pow(f32(count), 1.0 / 3.0);
  minima[id.x] = packed(center - reach);
  maxima[id.x] = packed(center + reach);
}
`;

/** Draws the hierarchy's nodes on one level, in the colours of their ancestors on `colorLevel`. */
export function drawLevel(level: number, colorLevel: number, look: 'solid' | 'outline'): string {
  return /* wgsl */ `${SHADING}
@group(0) @binding(1) var<storage, read> nodeMinima: array<Packed>;
@group(0) @binding(2) var<storage, read> nodeMaxima: array<Packed>;

@vertex
fn vertexMain(@builtin(vertex_index) vertex: u32, @builtin(instance_index) i: u32) -> Fragment {
  let face = vertex / 6u;
  let onFace = vec3f(0.5 + 0.5 * quadCorner(vertex), f32(face & 1u));
  let corner = array(onFace, onFace.yzx, onFace.zxy)[face / 2u];
  let node = ${2 ** level - 1}u + i;
  let point = mix(unpacked(nodeMinima[node]), unpacked(nodeMaxima[node]), corner);
  return project(point, vec4f(palette(i >> ${level - colorLevel}u), 1.0), onFace);
}

fn solid(fragment: Fragment) -> vec4f { return shadeFlat(fragment); }

fn outline(fragment: Fragment) -> vec4f {
  let pixels = (0.5 - abs(fragment.local.xy - 0.5)) / fwidth(fragment.local.xy);
  if (min(pixels.x, pixels.y) > 1.5) { discard; }
  return fragment.color;
}

@fragment fn fragmentMain(fragment: Fragment) -> @location(0) vec4f { return ${look}(fragment); }
`;
}
