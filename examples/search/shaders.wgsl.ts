import {HausdorffResult, HausdorffStatus} from 'luma-convex';
import {SCENE} from '../shared/stage.wgsl.js';

export const [COLUMNS, ROWS] = [4, 3];
export const CANDIDATES = COLUMNS * ROWS;

/** Planes that face all round, and wander. */
export const PROPOSE = /* wgsl */ `${SCENE}
@group(0) @binding(1) var<storage, read_write> planes: array<vec4f>;

@compute @workgroup_size(64) fn main(@builtin(local_invocation_index) i: u32) {
  if (i >= ${CANDIDATES}u) { return; }
  let angle = 2.4 * f32(i) + 0.12 * scene.time;
  let normal = normalize(vec3f(cos(angle), sin(angle), 0.4 * sin(f32(i))));
  planes[i] = vec4f(normal, 0.25 * sin(1.7 * f32(i) + 0.2 * scene.time));
}
`;

const STANDING = 'struct Standing { place: vec2f, score: f32, rank: f32 }';

/** A cut is as bad as the half that is farther from its hull. Each glides to its rank's place. */
export const RANK = /* wgsl */ `${SCENE} ${STANDING}
@group(0) @binding(1) var<storage, read> distances: array<array<u32, ${HausdorffResult.words}>>;
@group(0) @binding(2) var<storage, read_write> standings: array<Standing>;

fn gapOf(half: u32) -> f32 {
  let isMeasured = distances[half][${HausdorffResult.offsets.status}] <= ${HausdorffStatus.unconverged}u;
  return select(1e9, bitcast<f32>(distances[half][${HausdorffResult.offsets.distance}]), isMeasured);
}

fn scoreOf(cut: u32) -> f32 { return max(gapOf(2u * cut), gapOf(2u * cut + 1u)); }

@compute @workgroup_size(64) fn main(@builtin(local_invocation_index) i: u32) {
  if (i >= ${CANDIDATES}u) { return; }
  let score = scoreOf(i);
  var rank = 0u;
  for (var other = 0u; other < ${CANDIDATES}u; other++) {
    rank += u32(scoreOf(other) < score || (scoreOf(other) == score && other < i));
  }
  let cell = vec2f(vec2u(rank % ${COLUMNS}u, rank / ${COLUMNS}u));
  let place = vec2f(2.3, -2.3) * (cell - vec2f(${COLUMNS - 1}, ${ROWS - 1}) / 2.0);
  standings[i] = Standing(mix(standings[i].place, place, saturate(8.0 * scene.step)), score, f32(rank));
}
`;

/** Draws each cut in its place, with the halves apart. `color` may use `standing`. */
function drawHalves(color: string, towardsEye: number): string {
  return /* wgsl */ `${STANDING}
@group(0) @binding(3) var<storage, read> planes: array<vec4f>;
@group(0) @binding(4) var<storage, read> standings: array<Standing>;

fn style(point: vec3f, half: u32) -> Fragment {
  let standing = standings[half / 2u];
  let apart = select(-0.08, 0.08, half % 2u == 1u) * planes[half / 2u].xyz;
  let placed = point + apart + vec3f(standing.place, 0.0);
  return project(mix(placed, scene.eye, ${towardsEye}), ${color}, point);
}
`;
}

export const HALVES = drawHalves('vec4f(vec3f(0.9), 1.0)', 0);

/** From green for the best to red for the worst, and just in front of the faces that they share. */
export const HULLS = drawHalves(
  `vec4f(hue(0.4 - 0.4 * standing.rank / ${CANDIDATES - 1}.0), 0.5)`,
  0.001
);
