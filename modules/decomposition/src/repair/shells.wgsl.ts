/** Finds and measures shells and fans, and decides what each shell is. */
export const SHELLS = /* wgsl */ `
// Shares of a surface's area that its openings must exceed. A hemisphere's is a half.
const WIDE_OPEN = 0.1;
const CARD_OPEN = 0.5;

fn linkSides(triangle: u32) {
  for (var edge = 3u * triangle; edge < 3u * triangle + 3u; edge++) {
    let other = mates_get(edge);
    var link = Link();
    if (other != NONE) {
      // Each of the two mates links one side of the earlier triangle.
      let disagrees = u32(all(getPlace(edge) == getPlace(other)));
      let side = select(vec2u(disagrees, 0u), vec2u(1u, 1u - disagrees), edge < other);
      link = Link(2u * triangle + side.x, 2u * (other / 3u) + side.y);
    }
    links_set(edge, link);
  }
  if (faces_get(triangle) == NONE) { return; }
  // Which copy stands for a face differs between runs, so only its identity may be used.
  let first = slots_get(faceSlots_get(triangle));
  faces_set(triangle, first / 3u);
  if (first == 3u * triangle) { return; }
  for (var edge = first; edge < first + 3u; edge++) {
    let startsAtEnd = all(getPlace(edge) == getPlace(3u * triangle + 1u));
    if (startsAtEnd && all(getPlace(nextCorner(edge)) == getPlace(3u * triangle))) {
      raiseFlag(first / 3u, IS_OPPOSED);
    }
  }
}

fn linkFans(triangle: u32, shell: u32) {
  growBox(shell, triangle);
  shells_size_gather(shell, 1u);
  if (isTurned(triangle)) { shells_turned_gather(shell, 1u); }
  if (!hasFlag(faces_get(triangle), IS_OPPOSED)) { raiseFlag(shell, IS_ONE_SIDED); }
  for (var edge = 3u * triangle; edge < 3u * triangle + 3u; edge++) {
    var link = Link();
    if (mates_get(edge) != NONE) { link = Link(getEnds(edge).x, getEnds(mates_get(edge)).y); }
    // A shell that cannot be wound consistently is cut where it disagrees, from both sides.
    if (link.previous == link.next || any(getPlace(link.previous) != getPlace(link.next))) {
      link = Link();
      mates_set(edge, NONE);
      raiseFlag(shell, IS_OPEN);
    }
    links_set(edge, link);
  }
}

/** A fan on a rim has one unpaired edge that leaves it and one that arrives. */
fn getRimEdge(edge: u32) -> Link {
  let ends = getEnds(edge);
  return Link(fans_get(ends.x), fans_get(ends.y));
}

/** Whether the edges are not parallel. Compared, because a fused cross product is rarely zero. */
fn hasArea(points: mat3x3f) -> bool {
  let a = points[1] - points[0];
  let b = points[2] - points[0];
  return any(a.yzx * b.zxy != a.zxy * b.yzx);
}

fn linkLoops(triangle: u32, shell: u32, frame: Frame) {
  let points = getLocals(orient(triangle), frame);
  let normal = getNormal(points);
  if (hasArea(points)) {
    addSum(shell, AREA, max(length(normal), 1.0 / FIXED_ONE));
    addSum(shell, VOLUME, dot(normal, points[0]));
  }
  for (var corner = 3u * triangle; corner < 3u * triangle + 3u; corner++) {
    var link = Link();
    if (mates_get(corner) == NONE) { link = getRimEdge(corner); }
    links_set(corner, link);
    if (fans_get(corner) != corner) { continue; }
    let place = getPlace(corner);
    for (var side = 0u; side < rolled(6u); side++) {
      let at = 6u * shell + side;
      if (getReach(place, side) == boxes_get(at)) { probes_gather(at, corner); }
    }
  }
}

fn isMostlyTurned(shell: u32) -> bool { return 2u * shells_turned(shell) > shells_size(shell); }

/** A repeated face goes to the larger shell, then to the outward one, then to the earlier one. */
fn getBid(shell: u32) -> u32 {
  let mesh = owners_get(shell);
  let isNegative = (getSum(shell, VOLUME) < 0.0) != isMostlyTurned(shell);
  let isOutward = isNegative == (getSum(rawBody(mesh), VOLUME) < 0.0);
  let rank = 2u * min(shells_size(shell), 511u) + u32(isOutward);
  return (rank << 22u) | (0x3fffffu - (shell - tallies_start(mesh)));
}

fn bidForFace(triangle: u32, shell: u32) { shells_faceBid_max(faces_get(triangle), getBid(shell)); }

fn collectBids(triangle: u32, shell: u32) {
  let bid = shells_faceBid(faces_get(triangle));
  shells_leastBid_gather(shell, bid);
  shells_mostBid_gather(shell, bid);
}

/**
 * A shell that won none of its faces is a spare copy, unless it is closed and lost them to several
 * others: that is a solid among neighbours.
 */
fn isNeeded(shell: u32) -> bool {
  let isAmongOthers = !hasFlag(shell, IS_OPEN) && shells_leastBid(shell) != shells_mostBid(shell);
  return getSum(shell, AREA) > 0.0 && (isAmongOthers || shells_leastBid(shell) == getBid(shell));
}

fn isOpenBy(body: u32, share: f32) -> bool {
  return getSum(body, OPENING) > share * getSum(body, AREA);
}

fn isTakenForSheet(shell: u32) -> bool {
  if (params.interior != INTERIOR_AUTO) { return params.interior == INTERIOR_SHEET; }
  let isMeshOpen = isOpenBy(meshBody(owners_get(shell)), WIDE_OPEN);
  return isOpenBy(shell, select(CARD_OPEN, WIDE_OPEN, isMeshOpen)) ||
    (shells_holes(shell) > 0u && !hasFlag(shell, IS_ONE_SIDED));
}

fn judgeShell(triangle: u32, shell: u32, frame: Frame) {
  if (triangle != shell || !hasFlag(shell, IS_KEPT)) { return; }
  let body = meshBody(owners_get(shell));
  let volume = getSum(shell, VOLUME);
  let rounding = min(1e-3, 1e-7 * (4.0 + largestOf(abs(frame.center)) / frame.unit));
  let isFlat = shells_size(shell) == 1u || abs(volume) <= 3.0 * rounding * getSum(shell, AREA);
  let hasHoles = shells_holes(shell) > 0u;
  let isSheet = isFlat || isTakenForSheet(shell);
  // A closed shell with no volume is folded onto itself, and has no normals at the fold.
  shells_flags_or(shell, IS_SHEET * u32(isSheet) + IS_LOOSE * u32(isFlat && !hasHoles) +
    IS_NEGATIVE * u32(volume < 0.0) + IS_TURNED * u32(isMostlyTurned(shell)));
  if (isSheet) { return; }
  let scale = frame.unit / getFrame(body).unit;
  addSum(body, VOLUME, select(volume, -volume, isMostlyTurned(shell)) * scale * scale * scale);
}

/** Sums a sheet's normals by angle at its fans, or prepares a solid's hem and its rays. */
fn prepareShell(triangle: u32, shell: u32, frame: Frame) {
  if (hasFlag(shell, IS_SHEET)) {
    let corners = orient(triangle);
    let points = getLocals(corners, frame);
    let normal = getNormal(points);
    let size = length(normal);
    for (var k = 0u; k < rolled(3u) && size > 0.0; k++) {
      let along = dot(points[(k + 1u) % 3u] - points[k], points[(k + 2u) % 3u] - points[k]);
      addVector(getFan(corners[k], shell), normal / size * max(atan2(size, along), 1e-6));
    }
  } else if (hasFlag(shell, IS_KEPT)) {
    measureHem(triangle, shell, frame);
    if (triangle == shell && isInward(shell)) { countInward(shell); }
  }
}

fn getFan(corner: u32, shell: u32) -> u32 {
  return select(fans_get(corner), corner, hasFlag(shell, IS_LOOSE));
}
`;
