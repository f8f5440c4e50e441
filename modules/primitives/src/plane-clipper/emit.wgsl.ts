/** Writes each half: its input vertices, then the crossings; its pieces, then the cap. */
export const EMIT = /* wgsl */ `
/** An input vertex's index in each half that uses it. */
fn getKeptIndices(record: Job, vertex: u32) -> vec2u {
  let block = getBlock(record.firstTile, vertex);
  let earlier = ((1u << (vertex % SIZE_VERTICES_PER_BLOCK)) - 1u) * 0x10001u;
  return blockStarts_get(block) + countMarks(marks_used(block) & earlier);
}

/** The same for a vertex that is named as in a segment's ends. */
fn getIndices(record: Job, vertex: u32) -> vec2u {
  if (vertex < record.mesh.y) { return getKeptIndices(record, vertex); }
  return record.kept + segments_crossing(section.firstSegment + vertex - record.mesh.y);
}

fn getPosition(record: Job, vertex: u32) -> vec3f {
  if (vertex < record.mesh.y) { return positions_get(record.mesh.x + vertex); }
  return segments_position(section.firstSegment + vertex - record.mesh.y);
}

fn emitVertex(record: Job, vertex: u32, wanted: vec2<bool>) {
  let rows = record.vertexOffsets + getIndices(record, vertex);
  let position = getPosition(record, vertex);
  if (wanted.x) { outputPositions_set(rows.x, position); }
  if (wanted.y) { outputPositions_set(rows.y, position); }
}

fn emitTriangle(record: Job, half: u32, index: u32, corners: vec3u, tag: u32) {
  let row = record.triangleOffsets[half] + index;
  outputTriangles_set(row, vec3u(getIndices(record, corners.x)[half],
    getIndices(record, corners.y)[half], getIndices(record, corners.z)[half]));
  outputTags_set(row, tag);
}

fn emitPieces(job: u32, record: Job, tile: u32, triangle: u32) {
  let face = getCountedFace(record, triangle);
  let row = record.firstRow + triangle;
  let firstPieces = tiles_pieces(tile) + unpackCounts(rows_pieces(row));
  let tag = select(triangle, tags_get(record.mesh.z + triangle), tags_present());
  if (face.halves != BOTH) {
    let half = face.halves / ABOVE;
    if (face.halves != 0u) { emitTriangle(record, half, firstPieces[half], face.corners, tag); }
    return;
  }
  let segment = (tiles_segments(tile) + unpackCounts(rows_segments(row)))[getListingHalf(job)];
  let ends = segments_ends(section.firstSegment + segment);
  for (var half = 0u; half < rolled(2u); half++) {
    var piece = vec4u();
    var size = 0u;
    for (var i = 0u; i < 3u; i++) {
      let side = face.sides[i];
      if (side == ON || side == HALVES[half]) {
        piece[size] = face.corners[i];
        size++;
      }
      if ((side | face.sides[(i + 1u) % 3u]) == BOTH) {
        piece[size] = select(ends.y, ends.x, side == ABOVE);
        size++;
      }
    }
    if (size == 4u) {
      let first = getPosition(record, piece.x) - getPosition(record, piece.z);
      let second = getPosition(record, piece.y) - getPosition(record, piece.w);
      if (dot(second, second) < dot(first, first)) { piece = piece.yzwx; }
    }
    for (var i = 0u; i + 2u < size; i++) {
      emitTriangle(record, half, firstPieces[half] + i, select(piece.xyz, piece.xzw, i == 1u), tag);
    }
  }
}

fn emit(group: u32) {
  for (var tile = group; tile < workload_tiles(0u); tile += groupCount()) {
    let job = tiles_job(tile);
    let record = jobs_get(job);
    if ((record.status & STATUS_FAILED) != 0u) { continue; }
    openSection(job);
    let index = (tile - record.firstTile) * LANES + lane;
    if (index < record.mesh.y) {
      let used =
        countMarks(marks_used(getBlock(record.firstTile, index)) & getMarkBits(index, BOTH));
      emitVertex(record, index, used != vec2u());
    }
    if (index < record.mesh.w) { emitPieces(job, record, tile, index); }
    for (var segment = index; segment < getSegmentCount(job); segment += record.tiles * LANES) {
      if (segments_crossing(section.firstSegment + segment) != NONE) {
        emitVertex(record, record.mesh.y + segment, vec2(true));
      }
    }
    for (var task = index; task < 2u * record.capTriangles; task += record.tiles * LANES) {
      let half = task % 2u;
      let corners = getTriple(0u, task / 2u);
      emitTriangle(record, half, record.pieces[half] + task / 2u,
        select(corners, corners.xzy, half == 1u), CAP_TAG);
    }
  }
}
`;
