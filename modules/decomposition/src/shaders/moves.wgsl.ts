/**
 * Lists and prices moves. A cluster's halves can be absorbed by two neighbours; three clusters can
 * be cut anew into two; and two can be cut anew into a tighter two, which helps the other kinds.
 */
export const MOVES = /* wgsl */ `
const UNPRICED = -1.0;
/** The cost of a plane that would tighten nothing. */
const IDLE = 1e9;
const IDLE_TURNS = 2.0;
const MOST_MOVE_COST = 1.8;
/** A move that costs more with its first normals is not worth the rest. */
const PROMISING_COST = 1.6;
const LIKELY_SAVING = 0.1;
const LEAST_TIGHTENING = 0.03;
/** Leans the cube's normals towards the line between the two neighbours. */
const AXIS_WEIGHT = 1.5;

var<workgroup> formerMoves: array<Move, SIZE_MOVES>;

/** Each attempt takes two more rows of clusters. */
fn rowsForMoves() -> u32 { return (1u + 2u * SIZE_WAVES) * clusterCount_get(0u); }

/** Zero if there are no rows for the moves. */
fn movableClusters() -> u32 {
  let total = clusterCount_get(0u);
  return uniformU32(select(0u, total, rowsForMoves() < clusters_length()));
}

/** How much two clusters touch: the summed widths of their extents' overlap. */
fn contactOf(a: u32, b: u32) -> f32 {
  if (a == b || !takesPart(b) || gapBetween(a, b, clusters_reach(a)) > clusters_reach(a)) {
    return -FLOAT_MAX;
  }
  var contact = 0.0;
  for (var axis = 0u; axis < rolled(SIZE_EXTENT_AXES); axis++) {
    contact += dot(min(extentOf(a, axis), extentOf(b, axis)), vec2f(1.0));
  }
  return contact;
}

fn findNeighbours(middle: u32) -> array<u32, SIZE_NEIGHBOURS> {
  let range = select(vec2u(), deliveries_clusters(clusters_mesh(middle)), takesPart(middle));
  // A lane keeps its best two. Lanes count from the mesh's first cluster, so a batch changes
  // nothing.
  var contacts = vec2f(-FLOAT_MAX);
  var best = vec2u(NONE);
  for (var b = range.x + lane; b < range.y; b += LANES) {
    let contact = contactOf(middle, b);
    if (contact > contacts.x) {
      contacts = vec2f(contact, contacts.x);
      best = vec2u(b, best.x);
    } else if (contact > contacts.y) {
      contacts.y = contact;
      best.y = b;
    }
  }
  var neighbours: array<u32, SIZE_NEIGHBOURS>;
  for (var k = 0u; k < rolled(SIZE_NEIGHBOURS); k++) {
    neighbours[k] = groupArgMax(contacts.x, best.x);
    if (neighbours[k] == best.x) {
      contacts = vec2f(contacts.y, -FLOAT_MAX);
      best = vec2u(best.y, NONE);
    }
  }
  return neighbours;
}

/** Slots are a square of neighbours: absorb above its diagonal, three to two below, two on it. */
fn describeMove(middle: u32, first: u32, second: u32, slot: u32) -> Move {
  if (first == NONE || second == NONE) { return Move(); }
  var clusters = vec3u(middle, min(first, second), max(first, second));
  var kind =
    select(MOVE_THREE_TO_TWO, MOVE_ABSORB, slot / SIZE_NEIGHBOURS < slot % SIZE_NEIGHBOURS);
  if (first == second) {
    // In the last round, no move could use the room that it makes.
    if (first < middle || params.round == params.rounds) { return Move(); }
    kind = MOVE_TWO_TO_TWO;
    clusters.y = middle;
  }
  // Three that all touch are listed by the least.
  let reach = clusters_reach(middle);
  if (kind == MOVE_THREE_TO_TWO && clusters.y < middle &&
      gapBetween(first, second, reach) <= reach) {
    return Move();
  }
  let stamp =
    clusters_version(clusters.x) + clusters_version(clusters.y) + clusters_version(clusters.z);
  return Move(kind, clusters, stamp, vec4f(), UNPRICED);
}

/** A move keeps its price, or its failure, for as long as its clusters stay as they are. */
fn listMoves(group: u32) {
  let total = movableClusters();
  for (var middle = group; middle < total; middle += groupCount()) {
    workgroupBarrier();
    for (var slot = lane; slot < SIZE_MOVES; slot += LANES) {
      formerMoves[slot] = moves_get(middle * SIZE_MOVES + slot);
    }
    let neighbours = findNeighbours(middle);
    for (var slot = lane; slot < SIZE_MOVES; slot += LANES) {
      var listed = describeMove(middle, neighbours[slot / SIZE_NEIGHBOURS],
        neighbours[slot % SIZE_NEIGHBOURS], slot);
      for (var i = 0u; i < SIZE_MOVES && listed.kind != MOVE_NONE; i++) {
        let former = formerMoves[i];
        if (former.kind == listed.kind && all(former.clusters == listed.clusters) &&
            former.stamp == listed.stamp) {
          listed = former;
        }
      }
      moves_set(middle * SIZE_MOVES + slot, listed);
      if (listed.kind != MOVE_NONE && listed.cost == UNPRICED) {
        listedMoves_set(moveQueue_listed_add(0u, 1u), middle * SIZE_MOVES + slot);
      }
    }
  }
}

/** Bit k is set if the move cuts its cluster k. */
fn cutClusters(kind: u32) -> u32 {
  return select(select(7u, 6u, kind == MOVE_TWO_TO_TWO), 1u, kind == MOVE_ABSORB);
}

/** The members of cluster k of a move, or none unless bit k of the mask is set. */
fn memberCountIn(planned: Move, k: u32, mask: u32) -> u32 {
  return ((mask >> k) & 1u) * clusters_memberCount(planned.clusters[k]);
}

/** The box holds all of a move's clusters, and the proxy those that it cuts. */
fn buildMoveProxy(group: u32, planned: Move) -> ProxyBox {
  var spread = mat3x3f();
  for (var i = 0u; i < rolled(SIZE_EXTENT_AXES); i++) {
    let c = planned.clusters;
    let extent = max(extentOf(c.x, i), max(extentOf(c.y, i), extentOf(c.z, i)));
    let width = extentAxes_get(i) * (extent.x + extent.y);
    spread += mat3x3f(width * width.x, width * width.y, width * width.z);
  }
  let axes = principalAxes(&spread);
  let cut = cutClusters(planned.kind);
  var least = vec3f(FLOAT_MAX);
  var most = -least;
  var triangles = 0u;
  for (var k = 0u; k < rolled(3u); k++) {
    var part = clusters_head(planned.clusters[k]);
    for (var m = 0u; m < memberCountIn(planned, k, cut | 6u); m++) {
      let points = parts_points(part);
      for (var i = lane; i < points.y; i += LANES) {
        let point = storePositions_get(points.x + i) * axes;
        least = min(least, point);
        most = max(most, point);
      }
      triangles += ((cut >> k) & 1u) * partMeshes_get(part).w;
      part = parts_next(part);
    }
  }
  var box = startProxy(vec2u(group, 1u) * SIZE_MOVE_PROXY_ROWS, axes, least, most);
  let clustered = triangles > UNCLUSTERED_TRIANGLES / 2u;
  for (var phase = 0u; phase < rolled(2u); phase++) {
    for (var k = 0u; k < rolled(3u); k++) {
      var part = clusters_head(planned.clusters[k]);
      let members = uniformU32(memberCountIn(planned, k, cut));
      for (var m = 0u; m < members; m++) {
        if (phase == 1u) { addToProxy(&box, partMeshes_get(part), clustered); }
        if (phase == 0u && clustered) { markCells(box, partMeshes_get(part)); }
        part = parts_next(part);
      }
    }
    workgroupBarrier();
  }
  finishProxy(&box);
  return box;
}

/** The points are dealt out to several rows, so that all lanes have work. */
fn fillAddedRow(box: ProxyBox, cluster: u32, side: u32) {
  const ROWS = max(1u, min(LANES, 512u) / TRIPLES);
  var part = clusters_head(cluster);
  let members = uniformU32(clusters_memberCount(cluster));
  // The first member may have no points.
  var isFirst = true;
  for (var m = 0u; m < members; m++) {
    let size = uniformU32(parts_points(part).y);
    for (var start = 0u; start < size; start += LIST_ROOM) {
      for (var i = lane; i < min(size - start, LIST_ROOM); i += LANES) {
        let point = storePositions_get(parts_points(part).x + start + i);
        listPoint(i, i % ROWS, packInBox(box, point));
      }
      searchRows(ROWS, isFirst);
      isFirst = false;
    }
    part = parts_next(part);
  }
  for (var direction = lane; direction < DIRECTIONS; direction += LANES) {
    var word = NO_SUPPORT;
    for (var row = 0u; row < ROWS; row++) {
      word = farther(supportDirection(direction), word, supportAt(row, direction));
    }
    setSupport(addedRow(side), direction, word);
  }
  groupSync();
}

fn centreOf(cluster: u32) -> vec3f {
  var sum = vec3f();
  for (var i = 0u; i < rolled(SIZE_EXTENT_AXES); i++) {
    sum += extentAxes_get(i) * dot(extentOf(cluster, i), vec2f(1.0, -1.0));
  }
  return sum * 1.5 / f32(SIZE_EXTENT_AXES);
}

fn estimateMove(group: u32, row: u32) {
  let planned = moves_get(row);
  var box = buildMoveProxy(group, planned);
  startSupports(group, box);
  let absorbs = uniformBool(planned.kind == MOVE_ABSORB);
  for (var side = 0u; side < rolled(2u) && absorbs; side++) {
    fillAddedRow(box, planned.clusters[side + 1u], side);
  }
  let toward = centreOf(planned.clusters.z) - centreOf(planned.clusters.y);
  let axis = select(box.axisX, normalize(toward), length(toward) > 1e-6);
  let across = perpendicular(axis);
  let basis = mat3x3f(across, cross(axis, across), -AXIS_WEIGHT * axis);
  // The first nine lean along the axis, which keeps each neighbour on its own side.
  var normals = select(CUBE_NORMALS, 9u, absorbs);
  if (uniformBool(max(box.vertexCount, box.triangleCount) > SIZE_MOVE_PROXY_ROWS)) { normals = 0u; }
  var best = Candidate(vec4f(), 0u, FLOAT_MAX);
  for (var turn = 0u; turn < normals; turn++) {
    // The first normal is the axis, and later ones seldom save much.
    let patience = select(1.0, IDLE_TURNS, best.cost == IDLE);
    if (f32(turn) >= patience && best.cost > PROMISING_COST + LIKELY_SAVING / f32(turn)) { break; }
    let index = (4u + 4u * turn) % normals;
    let normal = normalize(basis * cubeNormal(index));
    let offset = sweep(box, proxyRows.x, vec4f(normal, 0.0), params.movePlanes,
      mixBits(frames_seed(clusters_mesh(planned.clusters.x)) + planned.stamp) + index, absorbs);
    var cost = FLOAT_MAX;
    if (lane < params.movePlanes) { cost = priceMove(planned, box, lane); }
    let found = cheapestOfLanes(vec4f(normal, offset), cost);
    if (found.cost < best.cost) { best = found; }
  }
  if (lane == 0u) {
    moves_plane_set(row, best.plane);
    moves_cost_set(row, select(best.cost, FLOAT_MAX, best.cost > MOST_MOVE_COST));
  }
}

/** Moves differ in cost, so a workgroup that is done takes the next. */
fn estimateMoves(group: u32) {
  let total = uniformU32(moveQueue_listed(0u));
  var index = group;
  while (index < total) {
    estimateMove(group, uniformU32(listedMoves_get(index)));
    var next = 0u;
    if (lane == 0u) { next = groupCount() + moveQueue_taken_add(0u, 1u); }
    index = uniformU32(next);
  }
}
`;
