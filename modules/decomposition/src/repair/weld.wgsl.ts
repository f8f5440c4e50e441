/** Checks the input, and groups the corners, edges and triangles that are the same. */
export const WELD = /* wgsl */ `
fn meshCount() -> u32 {
  let rows = tallies_length();
  return select(rows, min(rows, count_get(0u)), count_present());
}

fn triangleRows() -> u32 {
  return select(positions_length() / 3u, triangles_length(), triangles_present());
}

fn getMeshRow(mesh: u32) -> vec4u {
  var row = vec4u(0u, positions_length(), 0u, triangleRows());
  if (meshes_present()) { row = meshes_get(mesh); }
  if (!triangles_present()) { row = vec4u(row.xy, 0u, row.y / 3u); }
  return row;
}

fn isInRange(row: vec4u) -> bool {
  return rangeFits(row.x, row.y, positions_length()) && rangeFits(row.z, row.w, triangleRows()) &&
    row.w <= SIZE_MOST_TRIANGLES && (triangles_present() || row.y % 3u == 0u);
}

/** One workgroup numbers the triangles of all meshes. */
fn layOut(group: u32) {
  let total = uniformU32(meshCount());
  var passed = 0u;
  var live = 0u;
  for (var first = 0u; first < total; first += LANES) {
    let mesh = first + lane;
    var row = vec4u();
    if (mesh < total) { row = getMeshRow(mesh); }
    let size = select(0u, row.w, isInRange(row));
    var added = 0u;
    let start = passed + groupScan(size, &added);
    passed = min(passed + added, 0x7fffffffu);
    // Only rows that share triangles can run out of room.
    let fits = isInRange(row) && (size == 0u || rangeFits(start, size, triangleRows()));
    if (fits && size > 0u) { live = start + size; }
    if (mesh < total) {
      var tally = Tally();
      tally.start = start;
      tally.size = select(0u, size, fits);
      tally.status = select(STATUS_INVALID_RANGE, STATUS_OK, fits);
      tallies_set(mesh, tally);
      for (var word = 0u; word < rolled(12u); word++) {
        boxes_set(6u * meshBody(mesh) + word, 0u);
        sums_set(6u * meshBody(mesh) + word, 0u);
      }
    }
  }
  live = groupMax(live);
  if (lane == 0u) {
    listSizes_set(0u, ListSizes());
    sideGraph_set(0u, vec4u(0u, 2u, 0u, 3u) * live);
    cornerGraph_set(0u, vec4u(0u, 3u, 0u, 3u) * live);
    graphCount_set(0u, 1u);
    triangleTotal_set(0u, live);
  }
}

fn findMesh(triangle: u32) -> u32 {
  let total = meshCount();
  var mesh = 0u;
  for (var step = 1u << firstLeadingBit(total); step > 0u; step >>= 1u) {
    if (mesh + step < total && tallies_start(mesh + step) <= triangle) { mesh += step; }
  }
  return mesh;
}

/** Returns whether the triangle has three different, finite points. */
fn readTriangle(mesh: u32, triangle: u32) -> bool {
  let row = getMeshRow(mesh);
  let index = triangle - tallies_start(mesh);
  var corners = 3u * index + vec3u(0u, 1u, 2u);
  if (triangles_present()) { corners = triangles_get(row.z + index); }
  if (any(corners >= vec3u(row.y))) {
    tallies_status_max(mesh, STATUS_INVALID_RANGE);
    return false;
  }
  var isSound = true;
  for (var k = 0u; k < rolled(3u); k++) {
    vertexRows_set(3u * triangle + k, row.x + corners[k]);
    let point = positions_get(row.x + corners[k]);
    if (!isFinite(point)) {
      tallies_status_max(mesh, STATUS_NON_FINITE);
      return false;
    }
    let next = positions_get(row.x + corners[(k + 1u) % 3u]);
    if (all(toPlace(point) == toPlace(next))) { isSound = false; }
  }
  return isSound;
}

fn tableSize() -> u32 { return SIZE_SLOTS * liveTriangles(); }

fn inspect(group: u32) {
  for (var slot = gridStart(group); slot < (TABLE_FACE + 1u) * tableSize(); slot += gridStride()) {
    slots_set(slot, NONE);
  }
  for (var triangle = gridStart(group); triangle < liveTriangles(); triangle += gridStride()) {
    let mesh = findMesh(triangle);
    let isSound = readTriangle(mesh, triangle);
    if (isSound) { growBox(meshBody(mesh), triangle); }
    owners_set(triangle, mesh);
    faces_set(triangle, select(NONE, 0u, isSound));
    var shell = Shell();
    shell.leastBid = NONE;
    shell.hem = NONE;
    shells_set(triangle, shell);
    for (var word = 0u; word < rolled(6u); word++) {
      boxes_set(6u * triangle + word, 0u);
      sums_set(6u * triangle + word, 0u);
      probes_set(6u * triangle + word, NONE);
      mates_set(3u * triangle + word / 2u, NONE);
    }
  }
  flushGathered();
}

// Random steps form no clusters. The steps of one that follow them are sure to find room.
const RANDOM_PROBES = 64u;

/** One to three vertices, in order. */
struct Key { a: vec3u, b: vec3u, c: vec3u }

fn getKey(table: u32, first: u32) -> Key {
  var key = Key();
  var corner = first;
  for (var k = 0u; k <= table / 2u; k++) {
    var name = vec3u(vertexRows_get(corner), 0u, 1u);
    if (table != TABLE_VERTEX_INDEX && table != TABLE_EDGE_INDEX) { name = getPlace(corner); }
    if (isBefore(key.a, name)) {
      key = Key(name, key.a, key.b);
    } else if (isBefore(key.b, name)) {
      key = Key(key.a, name, key.b);
    } else {
      key.c = name;
    }
    corner = nextCorner(corner);
  }
  return key;
}

fn hashName(seed: u32, name: vec3u) -> u32 {
  return mixBits(mixBits(mixBits(seed + name.x) + name.y) + name.z);
}

/** Returns the slot of the corner's key. A slot holds any one corner that has its key. */
fn claimSlot(table: u32, corner: u32, mesh: u32, isFirst: ptr<function, bool>) -> u32 {
  let key = getKey(table, corner);
  let size = tableSize();
  let hash = hashName(hashName(hashName(mixBits(mesh), key.a), key.b), key.c);
  var index = hash % size;
  var misses = 0u;
  // The spare attempts are for exchanges that fail.
  for (var attempt = 0u; attempt < 2u * size + 2u * RANDOM_PROBES; attempt++) {
    let holder = slots_get(table * size + index);
    if (holder == NONE) {
      *isFirst = slots_swapIf(table * size + index, NONE, corner);
      if (*isFirst) { break; }
      continue;
    }
    let other = getKey(table, holder);
    let isSame = all((key.a == other.a) & (key.b == other.b) & (key.c == other.c));
    if (isSame && owners_get(holder / 3u) == mesh) { break; }
    misses++;
    index = select(index + 1u, mixBits(hash + misses), misses < RANDOM_PROBES) % size;
  }
  return table * size + index;
}

/** The edges in a slot form a list. */
fn edgeListRow(table: u32, edge: u32) -> u32 { return 2u * edge + table - TABLE_EDGE_INDEX; }

fn weld(group: u32) {
  let corners = 3u * liveTriangles();
  for (var task = gridStart(group); task < 13u * liveTriangles(); task += gridStride()) {
    let table = task / corners;
    let corner = task % corners * select(1u, 3u, table == TABLE_FACE);
    if (faces_get(corner / 3u) == NONE) { continue; }
    let mesh = owners_get(corner / 3u);
    var isFirst = false;
    let slot = claimSlot(table, corner, mesh, &isFirst);
    if (table == TABLE_FACE) {
      faceSlots_set(corner / 3u, slot);
      let points = getLocals(corner + vec3u(0u, 1u, 2u), getFrame(meshBody(mesh)));
      addSum(rawBody(mesh), VOLUME, dot(getNormal(points), points[0]));
    } else if (table >= TABLE_EDGE_INDEX) {
      var next = NONE;
      if (!isFirst) { next = slots_exchange(slot, corner); }
      edgeLists_set(edgeListRow(table, corner), next);
    } else if (table == TABLE_VERTEX_PLACE) {
      places_set(corner, slots_get(slot));
      if (isFirst) { tallies_places_gather(mesh, 1u); }
    } else if (isFirst) {
      tallies_indices_gather(mesh, 1u);
    }
  }
  flushGathered();
}
`;
