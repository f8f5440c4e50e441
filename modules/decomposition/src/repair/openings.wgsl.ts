/**
 * A loop is the rim of one hole in one shell. An opening is all the loops that touch each other, so
 * the two sides of a crack cancel in its area.
 */
export const OPENINGS = /* wgsl */ `
fn linkOpenings(triangle: u32) {
  for (var edge = 3u * triangle; edge < 3u * triangle + 3u; edge++) {
    if (mates_get(edge) != NONE) { continue; }
    links_set(edge, Link(places_get(edge), places_get(nextCorner(edge))));
  }
}

fn traceOpenings(triangle: u32, shell: u32) {
  if (!hasFlag(shell, IS_OPEN) || !isNeeded(shell)) { return; }
  let frame = getFrame(meshBody(owners_get(shell)));
  for (var edge = 3u * triangle; edge < 3u * triangle + 3u; edge++) {
    if (mates_get(edge) != NONE) { continue; }
    let ends = getEnds(edge);
    let start = getLocal(ends.x, frame);
    let swept = cross(start, getLocal(ends.y, frame) - start);
    addVector(openings_get(places_get(edge)), select(swept, -swept, isMostlyTurned(shell)));
  }
}

fn measureOpenings(triangle: u32, shell: u32) {
  for (var corner = 3u * triangle; corner < 3u * triangle + 3u; corner++) {
    let opening = openings_get(places_get(corner));
    if (opening != corner && mates_get(corner) != NONE) { continue; }
    let area = length(getVector(opening));
    if (opening == corner) { addSum(meshBody(owners_get(shell)), OPENING, area); }
    if (mates_get(corner) == NONE) { shells_widestOpening_max(shell, bitcast<u32>(area)); }
  }
}

fn traceLoops(triangle: u32, frame: Frame) {
  for (var edge = 3u * triangle; edge < 3u * triangle + 3u; edge++) {
    if (mates_get(edge) != NONE) { continue; }
    let link = getRimEdge(edge);
    let rim = loops_get(link.next);
    links_next_set(link.previous, link.next);
    links_previous_set(link.next, link.previous);
    earKeys_set(link.next, 0u);
    addVector(rim, getNormal(getLocals(vec3u(rim, link.previous, link.next), frame)));
  }
}

/** Twice a loop's area in its shell's frame, but no more than its shell's widest opening has. */
fn getLoopArea(rim: u32, shell: u32) -> f32 {
  let scale = getScale(shell);
  return min(length(getVector(rim)), bitcast<f32>(shells_widestOpening(shell)) / (scale * scale));
}

fn getScale(shell: u32) -> f32 {
  return max(getFrame(shell).unit / getFrame(meshBody(owners_get(shell))).unit, 1e-12);
}

fn measureLoops(triangle: u32, shell: u32) {
  if (triangle != shell && !hasFlag(shell, IS_OPEN)) { return; }
  if (!isNeeded(shell)) { return; }
  if (triangle == shell) {
    let scale = getScale(shell);
    raiseFlag(shell, IS_KEPT);
    addSum(meshBody(owners_get(shell)), AREA, getSum(shell, AREA) * scale * scale);
  }
  for (var fan = 3u * triangle; fan < 3u * triangle + 3u; fan++) {
    if (earKeys_get(fan) == NONE) { continue; }
    enlistEar(fan);
    if (loops_get(fan) != fan || links_next(fan) == links_previous(fan)) { continue; }
    shells_holes_add(shell, 1u);
    addSum(shell, OPENING, getLoopArea(fan, shell));
  }
}
`;
