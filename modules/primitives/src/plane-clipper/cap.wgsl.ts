/** One workgroup per job turns the counts of its tiles into offsets, and builds its cap. */
export const CAP = /* wgsl */ `
/** Where the job in hand keeps its section. Node, slot and loop numbers are local to it. */
struct Section {
  firstSegment: u32,
  firstNode: u32,
  firstOutline: u32,
  firstWord: u32,
  tableWords: u32
}
var<private> section: Section;

fn openSection(job: u32) {
  let first = jobs_firstGroup(job);
  let firstNode = first * SIZE_NODES_PER_GROUP;
  let tableWords = 3u * SIZE_NODES_PER_GROUP * getGroupCount(getSegmentCount(job));
  section = Section(first * SIZE_SEGMENTS_PER_GROUP, firstNode, first,
    firstNode * SIZE_WORDS_PER_NODE, tableWords);
}

/**
 * Two tables of three words a node serve each stage in turn. Table 0 ends as the cap's triangles.
 */
fn getWord(table: u32, index: u32) -> u32 {
  return tables_get(section.firstWord + table * section.tableWords + index);
}

fn setWord(table: u32, index: u32, value: u32) {
  tables_set(section.firstWord + table * section.tableWords + index, value);
}

fn getTriple(table: u32, row: u32) -> vec3u {
  return vec3u(getWord(table, 3u * row), getWord(table, 3u * row + 1u),
    getWord(table, 3u * row + 2u));
}

fn setTriple(table: u32, row: u32, value: vec3u) {
  setWord(table, 3u * row, value.x);
  setWord(table, 3u * row + 1u, value.y);
  setWord(table, 3u * row + 2u, value.z);
}

/** Every workgroup works out the same places, and keeps those of its own jobs. */
fn placeSections(group: u32, jobCount: u32) {
  var used = vec2u();
  for (var first = 0u; first < jobCount; first += LANES) {
    let job = first + lane;
    var groups = 0u;
    if (job < jobCount && getTalliedStatus(job) == STATUS_OK) {
      groups = getGroupCount(getSegmentCount(job));
    }
    let place = admit(vec2u(groups, 0u), &used, vec2u(outlines_length(), 0u));
    if (job < jobCount && job % groupCount() == group) {
      jobs_firstGroup_set(job, select(NONE, place.offset.x, place.fits));
    }
  }
  groupSync();
}

fn scanTiles(job: u32) {
  let firstTile = jobs_firstTile(job);
  let tileCount = uniformU32(jobs_tiles(job));
  var pieces = vec2u();
  var segments = vec2u();
  for (var first = 0u; first < tileCount; first += LANES) {
    let exists = first + lane < tileCount;
    var tile = Tile();
    if (exists) { tile = tiles_get(firstTile + first + lane); }
    tile.pieces = groupScanVector(tile.pieces, &pieces);
    tile.segments = groupScanVector(tile.segments, &segments);
    if (exists) { tiles_set(firstTile + first + lane, tile); }
  }

  let firstBlock = getBlock(firstTile, 0u);
  let vertexCount = min(jobs_mesh(job).y, tileCount * LANES);
  let blockCount = uniformU32(getBlock(0u, vertexCount + SIZE_VERTICES_PER_BLOCK - 1u));
  var kept = vec2u();
  for (var first = 0u; first < blockCount; first += LANES) {
    let exists = first + lane < blockCount;
    var counts = vec2u();
    if (exists) { counts = countMarks(marks_used(firstBlock + first + lane)); }
    let start = groupScanVector(counts, &kept);
    if (exists) { blockStarts_set(firstBlock + first + lane, start); }
  }
  if (lane == 0u) {
    jobs_pieces_set(job, pieces);
    jobs_kept_set(job, kept);
  }
  groupSync();
}

fn buildOutline(job: u32, segmentCount: u32) -> u32 {
  openSection(job);
  let scale = gatherSegments(job, segmentCount);
  if (!weldSegments(job, segmentCount, scale)) { return STATUS_NOT_CLOSED; }
  if (!linkSegments(segmentCount)) { return STATUS_NOT_CLOSED; }
  clipSpikes(segmentCount, false);
  labelLoops(segmentCount);
  return STATUS_OK;
}

fn outlineCaps(group: u32) {
  let jobCount = uniformU32(workload_jobs(0u));
  if (group >= jobCount) { return; }
  placeSections(group, jobCount);
  for (var job = group; job < jobCount; job += groupCount()) {
    var status =
      uniformU32(select(getTalliedStatus(job), STATUS_OVERFLOW, jobs_firstGroup(job) == NONE));
    if (status == STATUS_OK) {
      scanTiles(job);
      let segmentCount = uniformU32(getSegmentCount(job));
      if (segmentCount > 0u) { status = buildOutline(job, segmentCount); }
    }
    if (lane == 0u) { jobs_status_set(job, status); }
  }
}

/** A dispatch of its own, as drivers take far longer to compile the two together. */
fn bridgeCaps(group: u32) {
  let jobCount = uniformU32(workload_jobs(0u));
  for (var job = group; job < jobCount; job += groupCount()) {
    let segmentCount = uniformU32(select(0u, getSegmentCount(job), jobs_status(job) == STATUS_OK));
    if (segmentCount == 0u) { continue; }
    openSection(job);
    let nodeCount = bridgeHoles(segmentCount);
    if (nodeCount > segmentCount) { labelLoops(nodeCount); }
    let slotCount = layOutPolygons(nodeCount);
    if (lane == 0u) { jobs_capTriangles_set(job, slotCount); }
  }
}

fn fillCaps(group: u32) {
  let jobCount = uniformU32(workload_jobs(0u));
  for (var job = group; job < jobCount; job += groupCount()) {
    let slotCount = uniformU32(select(0u, jobs_capTriangles(job), jobs_status(job) == STATUS_OK));
    if (slotCount == 0u) { continue; }
    openSection(job);
    if (!triangulate(slotCount) && lane == 0u) { jobs_status_set(job, STATUS_FORCED_CAP); }
  }
}
`;
