/** Numbers the output in the input's order, and writes it. A fan is written by its first corner. */
export const EMIT = /* wgsl */ `
fn isFilled(shell: u32) -> bool { return params.fillCavities != 0u && isCavity(shell); }
fn isWritten(shell: u32) -> bool { return hasFlag(shell, IS_KEPT) && !isFilled(shell); }
fn isReversed(shell: u32) -> bool { return hasFlag(shell, IS_NEGATIVE) != isCavity(shell); }
fn hasRim(edge: u32, shell: u32) -> bool {
  return mates_get(edge) == NONE || hasFlag(shell, IS_LOOSE);
}

/** Whether this corner writes a triangle of a solid's fillings: of a funnel, or else an ear. */
fn hasFilling(corner: u32, shell: u32) -> bool {
  if (isInFunnel(corner, shell)) { return mates_get(corner) == NONE; }
  return earKeys_get(corner) == CLIPPED;
}

fn isInFunnel(corner: u32, shell: u32) -> bool { return hasFunnel(shell) && isOnHem(corner, shell); }

/** The triangle that writes a funnel's apex, after its own vertices, or NONE. */
fn getApexOwner(shell: u32) -> u32 {
  if (!hasFunnel(shell)) { return NONE; }
  return hems_rim(shells_hem(shell)) / 3u;
}

fn getApexNumber(shell: u32) -> u32 {
  let last = 3u * getApexOwner(shell) + 2u;
  return vertexNumbers_get(last) + u32(fans_get(last) == last);
}

/** The vertices and triangles that one triangle writes. */
fn measureOutput(triangle: u32, shell: u32) -> vec2u {
  if (!isWritten(shell) || tallies_status(owners_get(triangle)) != STATUS_OK) { return vec2u(); }
  let isSheet = hasFlag(shell, IS_SHEET);
  var size = vec2u(u32(triangle == getApexOwner(shell)), 1u);
  for (var corner = 3u * triangle; corner < 3u * triangle + 3u; corner++) {
    let closes = select(hasFilling(corner, shell), hasRim(corner, shell), isSheet);
    size += vec2u(u32(getFan(corner, shell) == corner), u32(closes));
  }
  return size << vec2u(u32(isSheet));
}

fn tallyRepairs(triangle: u32, shell: u32) {
  let mesh = owners_get(triangle);
  if (!hasFlag(shell, IS_KEPT)) {
    tallies_dropped_gather(mesh, 1u);
    return;
  }
  let corners = 3u * triangle + vec3u(0u, 1u, 2u);
  let labels = vec3u(fans_get(corners.x), fans_get(corners.y), fans_get(corners.z));
  let owned = dot(vec3u(labels == corners), vec3u(1u));
  if (owned > 0u) { tallies_fans_gather(mesh, owned); }
  if (triangle != shell) { return; }
  if (isFilled(shell)) {
    tallies_filled_add(mesh, 1u);
    return;
  }
  var isOpposite = hasFlag(shell, IS_TURNED);
  if (hasFlag(shell, IS_SHEET)) {
    tallies_sheets_add(mesh, 1u);
  } else {
    isOpposite = isReversed(shell);
    tallies_solids_add(mesh, 1u);
    tallies_holes_add(mesh, shells_holes(shell));
  }
  let turned = shells_turned(shell);
  tallies_flipped_add(mesh, select(turned, shells_size(shell) - turned, isOpposite));
}

/** Runs twice: to total each workgroup's stretch of triangles, then to number within it. */
fn numberOutput(group: u32) {
  let total = uniformU32(liveTriangles());
  let stretch = (total + gridStride() - 1u) / gridStride() * LANES;
  let isTotalling = params.step == 0u;
  var earlier = vec2u();
  for (var i = lane; i < group && !isTotalling; i += LANES) { earlier += stretches_get(i); }
  var passed = vec2u(groupSum(earlier.x), groupSum(earlier.y));
  for (var first = group * stretch; first < min(total, (group + 1u) * stretch); first += LANES) {
    let triangle = min(first + lane, total - 1u);
    let shell = getShell(triangle);
    let isLive = first + lane < total;
    let size = select(vec2u(), measureOutput(triangle, shell), isLive);
    // A triangle writes at most 8 of each, so both sums fit one word.
    var added = 0u;
    let scan = groupScan(size.x | (size.y << 16u), &added);
    let before = passed + vec2u(scan & 0xffffu, scan >> 16u);
    passed += vec2u(added & 0xffffu, added >> 16u);
    if (isLive && isTotalling) { tallyRepairs(triangle, shell); }
    if (isLive && !isTotalling) { numberTriangle(triangle, shell, before, size); }
  }
  if (isTotalling && lane == 0u) { stretches_set(group, passed); }
  flushGathered();
}

fn numberTriangle(triangle: u32, shell: u32, before: vec2u, size: vec2u) {
  let mesh = owners_get(triangle);
  let index = triangle - tallies_start(mesh);
  if (index == 0u) { tallies_before_set(mesh, before); }
  if (index + 1u == tallies_size(mesh)) { tallies_through_set(mesh, before + size); }
  triangleNumbers_set(triangle, before.y);
  var number = before.x;
  for (var corner = 3u * triangle; corner < 3u * triangle + 3u; corner++) {
    vertexNumbers_set(corner, number);
    number += u32(getFan(corner, shell) == corner) << u32(hasFlag(shell, IS_SHEET));
  }
}

fn getOutputSize(mesh: u32) -> vec2u { return tallies_through(mesh) - tallies_before(mesh); }

fn reportMesh(mesh: u32, start: vec2u, fits: bool) {
  let tally = tallies_get(mesh);
  let size = tally.through - tally.before;
  var result = RepairResult();
  result.status = max(tally.status, STATUS_EMPTY);
  if (size.y > 0u) {
    let isWideOpen = params.interior == INTERIOR_AUTO && isOpenBy(meshBody(mesh), WIDE_OPEN);
    result = RepairResult(
      select(STATUS_OVERFLOW, STATUS_OK, fits), u32(isWideOpen || tally.solids == 0u),
      tally.indices - tally.places, tally.dropped, tally.flipped,
      tally.fans - min(tally.fans, tally.places), tally.holes, tally.sheets, tally.filled);
  }
  results_set(mesh, result);
  tallies_placed_set(mesh, select(vec2u(NONE), start, result.status == STATUS_OK));
  let written = select(vec2u(), size, fits);
  outputMeshes_set(mesh, vec4u(start.x, written.x, start.y, written.y));
}

/** One workgroup packs the meshes. One that does not fit leaves its room to those after it. */
fn placeMeshes(group: u32) {
  let total = uniformU32(meshCount());
  let room = vec2u(params.vertexRoom, params.triangleRoom);
  var needed = vec2u();
  var used = vec2u();
  for (var first = 0u; first < total; first += LANES) {
    let mesh = first + lane;
    var size = vec2u();
    if (mesh < total) { size = getOutputSize(mesh); }
    var vertices = 0u;
    var faceTotal = 0u;
    var start = used + vec2u(groupScan(size.x, &vertices), groupScan(size.y, &faceTotal));
    let added = vec2u(vertices, faceTotal);
    needed += added;
    if (all(used + added <= room)) {
      used += added;
    } else {
      for (var other = first; other < min(total, first + LANES); other++) {
        if (other == mesh) { start = used; }
        let end = used + getOutputSize(other);
        if (all(end <= room)) { used = end; }
      }
    }
    if (mesh < total) { reportMesh(mesh, start, all(start + size <= room)); }
  }
  if (lane == 0u) {
    totals_set(0u, needed.x);
    totals_set(1u, needed.y);
  }
}

/** Half of a sheet's thickness along its normal: never so little that rounding would lose it. */
fn getLift(fan: u32, frame: Frame) -> vec3f {
  var normal = getVector(fan);
  if (all(normal == vec3f())) { normal = getNormal(getLocals(orient(fan / 3u), frame)); }
  if (largestOf(abs(normal)) < 1e-18) { normal = vec3f(1.0); }
  let least = 4e-7 * largestOf(abs(frame.center)) + 4e-7 * frame.halfSide;
  return normalize(normal) * max(params.sheetThickness * frame.halfSide, least);
}

fn emit(group: u32) {
  for (var triangle = gridStart(group); triangle < liveTriangles(); triangle += gridStride()) {
    let mesh = owners_get(triangle);
    let shell = getShell(triangle);
    let placed = tallies_placed(mesh);
    if (placed.x == NONE || !isWritten(shell)) { continue; }
    let before = tallies_before(mesh);
    let isSheet = hasFlag(shell, IS_SHEET);
    let corners = orient(triangle);
    var own = vec3u();
    for (var k = 0u; k < rolled(3u); k++) {
      let fan = getFan(corners[k], shell);
      own[k] = vertexNumbers_get(fan) - before.x;
      if (fan != corners[k]) { continue; }
      var point = getPoint(fan);
      if (isSheet) {
        let lift = getLift(fan, getFrame(meshBody(mesh)));
        outputPositions_set(placed.x + own[k] + 1u, point - lift);
        point += lift;
      }
      outputPositions_set(placed.x + own[k], point);
    }
    if (triangle == getApexOwner(shell)) {
      let frame = getFrame(shell);
      let apex = frame.center + getApex(shell) * frame.unit;
      outputPositions_set(placed.x + getApexNumber(shell) - before.x, apex);
    }

    var written: array<vec3u, 8>;
    written[0] = own;
    written[1] = own.xzy + 1u;
    let sources = 1u + u32(isSheet);
    var size = sources;
    for (var k = 0u; k < rolled(3u); k++) {
      let corner = 3u * triangle + k;
      if (!select(hasFilling(corner, shell), hasRim(corner, shell), isSheet)) { continue; }
      let ends = getEnds(corner);
      let start = vertexNumbers_get(getFan(ends.x, shell)) - before.x;
      let end = vertexNumbers_get(getFan(ends.y, shell)) - before.x;
      if (isSheet) {
        written[size] = vec3u(end, start, start + 1u);
        written[size + 1u] = vec3u(end, start + 1u, end + 1u);
        size += 2u;
      } else if (isInFunnel(corner, shell)) {
        written[size] = vec3u(end, start, getApexNumber(shell) - before.x);
        size++;
      } else {
        let ear = getEar(corner);
        written[size] =
          vec3u(vertexNumbers_get(ear.x), vertexNumbers_get(ear.y), vertexNumbers_get(ear.z)) -
            before.x;
        size++;
      }
    }
    let reverses = !isSheet && isReversed(shell);
    let row = placed.y + triangleNumbers_get(triangle) - before.y;
    for (var i = 0u; i < size; i++) {
      outputTriangles_set(row + i, select(written[i], written[i].xzy, reverses));
      outputTags_set(row + i, select(CAP_TAG, triangle - tallies_start(mesh), i < sources));
    }
  }
}
`;
