/**
 * A wide opening whose rim is far from flat, like the hem of a skirt, is not a missing face, and
 * no lid across it is near the input. It is filled with a funnel that leads into the shell, if
 * that stays clear of the shell. Each function here belongs to a later dispatch than the last.
 */
export const HEMS = /* wgsl */ `
// How far a hem must leave its plane, as a share of the mesh's longest side.
const LEAST_BEND = 0.025;
// The most of its shell's volume that a funnel takes.
const FUNNEL_SHARE = 0.25;
// A hem may be folded inward, so a funnel may cross the shell this near it.
const HEM_FOLD = 0.1;

const HEM_IS_BENT = 1u;
const HEM_IS_BLOCKED = 2u;
// The sums of a hem: three of its edges' midpoints, weighted by the fourth, their length.
const HEM_LENGTH = 6u;

/** At most one loop of a shell is wider than all the others together. */
fn proposeHem(rim: u32, shell: u32) {
  let area = getLoopArea(rim, shell);
  let isWide = area > max(WIDE_OPEN * getSum(shell, AREA), 0.501 * getSum(shell, OPENING) + 1e-6);
  if (!isWide || params.interior != INTERIOR_AUTO || shells_size(shell) < SIZE_HEM_SHELL) { return; }
  let hem = listSizes_hems_add(0u, 1u);
  shells_hem_set(shell, hem);
  hems_set(hem, Hem(rim, 0u, getVector(rim)));
  for (var i = 0u; i < SIZE_HEM_SUMS; i++) { hemSums_set(SIZE_HEM_SUMS * hem + i, 0u); }
  for (var i = 0u; i < SIZE_SPOKES; i++) { spokes_set(SIZE_SPOKES * hem + i, NONE); }
}

fn isOnHem(corner: u32, shell: u32) -> bool {
  return loops_get(fans_get(corner)) == hems_rim(shells_hem(shell));
}

fn isHemEdge(edge: u32, shell: u32) -> bool {
  return shells_hem(shell) != NONE && mates_get(edge) == NONE && isOnHem(edge, shell);
}

fn traceHem(triangle: u32, shell: u32, frame: Frame) {
  for (var edge = 3u * triangle; edge < 3u * triangle + 3u; edge++) {
    if (!isHemEdge(edge, shell)) { continue; }
    let start = getLocal(edge, frame);
    let end = getLocal(nextCorner(edge), frame);
    let terms = vec4f((start + end) / 2.0, 1.0) * distance(start, end);
    for (var k = 0u; k < rolled(4u); k++) {
      hemSumsAdd(SIZE_HEM_SUMS * shells_hem(shell) + 2u * k, toFixed(terms[k]));
    }
  }
}

fn getHemCenter(hem: u32) -> vec3f {
  let at = SIZE_HEM_SUMS * hem;
  return vec3f(hemSumsTotal(at), hemSumsTotal(at + 2u), hemSumsTotal(at + 4u)) /
    hemSumsTotal(at + HEM_LENGTH);
}

/** A funnel is at most as deep as its hem is wide. */
fn getApex(shell: u32) -> vec3f {
  let hem = shells_hem(shell);
  let area = length(hems_area(hem)) / 2.0;
  let width = 2.0 * sqrt(area / 3.14159265);
  let depth = clamp(FUNNEL_SHARE * getSum(shell, VOLUME) / (2.0 * area), -width, width);
  return getHemCenter(hem) + depth * normalize(hems_area(hem));
}

/** Measures the bend, and picks a rim vertex in each direction for checkFunnel(). */
fn measureHem(triangle: u32, shell: u32, frame: Frame) {
  let hem = shells_hem(shell);
  for (var edge = 3u * triangle; edge < 3u * triangle + 3u; edge++) {
    if (!isHemEdge(edge, shell)) { continue; }
    let axis = normalize(hems_area(hem));
    let ends = getEnds(edge);
    let center = getHemCenter(hem);
    let start = getLocal(ends.x, frame) - center;
    let end = getLocal(ends.y, frame) - center;
    let meshSide = 2.0 * (getFrame(meshBody(owners_get(shell))).halfSide / frame.unit);
    let isBent = abs(dot(start, axis)) > LEAST_BEND * meshSide;
    // A funnel folds over itself where its rim runs backward around the axis.
    let isBackward = dot(cross(start, end), axis) < -1e-3 * length(start) * length(end);
    let isBlocked = isBackward || isInward(shell);
    hems_flags_or(hem, HEM_IS_BENT * u32(isBent) + HEM_IS_BLOCKED * u32(isBlocked));
    let spoke = min(u32(fract(getTurn(axis, start)) * f32(SIZE_SPOKES)), SIZE_SPOKES - 1u);
    spokes_min(SIZE_SPOKES * hem + spoke, ends.x);
  }
}

/** Tries the triangle on the funnel's spokes, and last on its axis. */
fn checkFunnel(triangle: u32, shell: u32, frame: Frame) {
  if (!hasFunnel(shell)) { return; }
  let hem = shells_hem(shell);
  let apex = getApex(shell);
  let points = getLocals(orient(triangle), frame) - mat3x3f(apex, apex, apex);
  let sides = mat3x3f(
    cross(points[1], points[2]), cross(points[2], points[0]), cross(points[0], points[1]));
  let volume = dot(points[0], sides[0]);
  for (var spoke = 0u; spoke <= rolled(SIZE_SPOKES); spoke++) {
    var end = getHemCenter(hem);
    if (spoke < SIZE_SPOKES) {
      let corner = spokes_get(SIZE_SPOKES * hem + spoke);
      if (corner == NONE) { continue; }
      end = getLocal(corner, frame);
    }
    let shares = (end - apex) * sides * sign(volume);
    if (all(shares >= vec3f()) && dot(shares, vec3f(1.0 - HEM_FOLD)) > abs(volume)) {
      hems_flags_or(hem, HEM_IS_BLOCKED);
    }
  }
}

fn hasFunnel(shell: u32) -> bool {
  return shells_hem(shell) != NONE && hems_flags(shells_hem(shell)) == HEM_IS_BENT;
}
`;
