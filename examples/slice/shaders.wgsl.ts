import {MassProperties} from 'luma-convex';
import {SHADING} from '../shared/stage.wgsl.js';

/** Hulls are numbered anew each time, so a colour that goes by position flickers less. */
export const HULLS = /* wgsl */ `
@group(0) @binding(3) var<storage, read> hullMasses: array<f32>;

fn style(point: vec3f, row: u32) -> Fragment {
  let at = ${MassProperties.words}u * row + ${MassProperties.offsets.center}u;
  let center = vec3f(hullMasses[at], hullMasses[at + 1u], hullMasses[at + 2u]);
  return project(point, vec4f(hue(dot(center, vec3f(0.7, 0.5, 0.6))), 1.0), point);
}
`;

export const GHOST = /* wgsl */ `
fn style(point: vec3f, row: u32) -> Fragment { return project(point, vec4f(1, 1, 1, 0.1), point); }
`;

/** A disc in the cutting plane, with a bright rim. */
export const BLADE = /* wgsl */ `${SHADING}
@group(0) @binding(1) var<storage, read> planes: array<vec4f>;

@vertex fn vertexMain(@builtin(vertex_index) vertex: u32) -> Fragment {
  let plane = planes[0];
  let across = normalize(cross(plane.xyz, vec3f(0.0, 0.0, 1.0)));
  let offset = mat2x3f(across, cross(plane.xyz, across)) * quadCorner(vertex);
  // Lifted a little, to stay clear of the caps.
  let center = vec3f(0.0, 1.0, 0.0) + (plane.w + 0.002 - plane.y) * plane.xyz;
  return project(center + 1.35 * offset, vec4f(), offset);
}

@fragment fn fragmentMain(fragment: Fragment) -> @location(0) vec4f {
  let radius = length(fragment.local);
  return vec4f(1.0, 1.0, 1.0, select(select(0.05, 0.45, radius > 0.992), 0.0, radius > 1.0));
}
`;
