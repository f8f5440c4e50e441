/**
 * Splits every polygon in two each round, until only triangles are left. A few corners each send a
 * ray inwards to find diagonals, and the shortest for what it splits off wins. That takes about
 * log n rounds even for a ring, whose ears can only be clipped one after another. Any two corners
 * split a polygon into two whose edges still match, so geometry never decides whether a cap closes.
 */
export const TRIANGULATE = /* wgsl */ `
const TRIALS = 3u;
/** Rounds without a diagonal, taking the polygon each way round in turn, before one is forced. */
const PATIENCE = 5u;
const FORCED_COST = 0x1p60f;
const NO_COST = FLOAT_MAX;

struct Split { corners: vec2u, cost: f32 }

fn getPolygon(slot: u32) -> Polygon {
  let row = section.firstNode + slot;
  return Polygon(slots_first(row), slots_size(row), slots_failures(row), false);
}

fn setPolygon(slot: u32, polygon: Polygon) {
  let row = section.firstNode + slot;
  slots_first_set(row, polygon.first);
  slots_size_set(row, polygon.size);
  slots_failures_set(row, polygon.failures);
}

fn getTrialCount(polygon: Polygon) -> u32 {
  return select(0u, min(TRIALS, polygon.size - 2u), polygon.size > 3u);
}

/** Evenly spaced from a random corner. A quadrilateral's two are neighbours. */
fn getTrialCorner(polygon: Polygon, trial: u32) -> u32 {
  let offset = hashEdge(polygon.first + (polygon.failures << 20u), polygon.size) % polygon.size;
  return (offset + trial * (polygon.size - 1u) / getTrialCount(polygon)) % polygon.size;
}

fn getTrialRay(polygon: Polygon, trial: u32) -> Ray {
  let row = section.firstNode + polygon.first + trial;
  return Ray(row, polygon, getCorner(polygon, getTrialCorner(polygon, trial)),
    bitcast<vec2i>(slots_trial(row)));
}

/** From a corner to the corners \`span\` before and after it. */
fn getArms(polygon: Polygon, corner: u32, span: u32) -> Arms {
  let point = getCorner(polygon, corner);
  return Arms(getCorner(polygon, corner + polygon.size - span) - point,
    getCorner(polygon, corner + span) - point);
}

/** The edges on the smaller side of a split: under 2 for neighbours. */
fn getSpan(polygon: Polygon, corners: vec2u) -> u32 {
  let span = max(corners.x, corners.y) - min(corners.x, corners.y);
  return min(span, polygon.size - span);
}

fn getEar(polygon: Polygon, corner: u32, span: u32) -> vec2u {
  return vec2u(corner + polygon.size - span, corner + span) % polygon.size;
}

/** What a ray sees on one hand inside its own corner, or NONE if the corner's arm is in the way. */
fn findVisible(ray: Ray, corner: u32, arms: Arms, hand: i32) -> u32 {
  let seen = getSeenCorner(ray, hand);
  let point = getCorner(ray.polygon, seen) - ray.origin;
  if (rateWedge(arms, point) > 0.0 && !liesOnArm(arms, point)) { return seen; }
  // A blocker on an arm touches it from outside, but the exit reaches it from inside.
  let end = getExitEnd(ray, hand);
  let touches = liesOnArm(arms, getCorner(ray.polygon, end) - ray.origin);
  return select(NONE, end, touches && getSpan(ray.polygon, vec2u(corner, end)) > 1u);
}

/** Short, even splits at wide angles cost least. One that runs along an edge is a last resort. */
fn getCost(polygon: Polygon, corners: vec2u) -> f32 {
  var direction = getCorner(polygon, corners.y) - getCorner(polygon, corners.x);
  var rate = 1.0;
  for (var end = 0u; end < rolled(2u); end++) {
    let arms = getArms(polygon, corners[end], 1u);
    rate = min(rate, max(rateWedge(arms, direction), LEAST_RATE * f32(liesOnArm(arms, direction))));
    direction = -direction;
  }
  let worth = sqrt(rate) * (f32(getSpan(polygon, corners)) - 1.0);
  if (worth <= 0.0) { return NO_COST; }
  return measure(direction) / worth;
}

/** The better of what a ray sees on each hand or, if it sees nothing, its corner's ear. */
fn findDiagonal(ray: Ray, corner: u32) -> Split {
  let arms = getArms(ray.polygon, corner, 1u);
  var best = Split(vec2u(), NO_COST);
  var hidden = 0u;
  for (var hand = RIGHT; hand <= LEFT; hand += 2) {
    var corners = vec2u(corner, findVisible(ray, corner, arms, hand));
    if (corners.y == NONE) {
      hidden++;
      if (hidden < 2u || orient(arms.forth, arms.back) <= 0.0) { continue; }
      corners = getEar(ray.polygon, corner, 1u);
    }
    let cost = getCost(ray.polygon, corners);
    if (cost < best.cost) { best = Split(corners, cost); }
  }
  return best;
}

/** A corner that touches an edge pinches the polygon, which then parts along that edge. */
fn findPinch(ray: Ray, corner: u32, contact: u32) -> Split {
  let edge = getEdge(ray, contact);
  let options = vec3u(corner, contact, getFollowing(ray.polygon, contact));
  let nearerEnd = measure(edge.end) < measure(edge.start);
  let useEnd = getSpan(ray.polygon, options.xy) < 2u ||
    (nearerEnd && getSpan(ray.polygon, options.xz) >= 2u);
  return Split(select(options.xy, options.xz, useEnd), FORCED_COST / 4.0);
}

fn judgeTrial(polygon: Polygon, trial: u32) -> Split {
  let corner = getTrialCorner(polygon, trial);
  let ray = getTrialRay(polygon, trial);
  if (all(ray.direction == vec2i())) {
    return Split(getEar(polygon, corner, 1u), FORCED_COST / 2.0);
  }
  let sight = sights_get(ray.sight);
  // A ray that starts inside leaves once more than it enters.
  if (sight.exit != NONE && sight.winding > 0u && sight.winding < DOUBT / 2u) {
    let split = findDiagonal(ray, corner);
    if (split.cost < NO_COST) { return split; }
  }
  if (sight.winding == 0u && sight.contact != NONE && polygon.failures % 2u == 0u) {
    return findPinch(ray, corner, sight.contact);
  }
  let failures = polygon.failures / 2u;
  if (failures < PATIENCE && polygon.size > 4u) { return Split(vec2u(), NO_COST); }
  // The least ear does the least harm. Ears widen while that goes on, to keep the rounds few.
  let span = min(1u << min(failures - min(failures, PATIENCE), 24u), polygon.size / 4u);
  let arms = getArms(polygon, corner, span);
  return Split(getEar(polygon, corner, span), FORCED_COST *
    (1.0 + abs(orient(arms.back, arms.forth))));
}

/** Moves a slot to its part of the best split, and copies its share of that part's corners. */
fn applySplit(slot: u32, polygon: Polygon) {
  var best = Split(vec2u(), NO_COST);
  for (var trial = 0u; trial < getTrialCount(polygon); trial++) {
    let row = section.firstNode + polygon.first + trial;
    if (slots_cost(row) < best.cost) { best = Split(slots_trial(row), slots_cost(row)); }
  }
  var part = polygon;
  var firstCorner = 0u;
  part.failures = select((polygon.failures + 2u) ^ 1u, polygon.failures % 2u,
    best.cost < FORCED_COST);
  if (best.cost < NO_COST) {
    firstCorner = best.corners.x;
    part.size = (best.corners.y + polygon.size - firstCorner) % polygon.size + 1u;
    if (slot >= polygon.first + part.size - 2u) {
      firstCorner = best.corners.y;
      part.first += part.size - 2u;
      part.size = polygon.size + 2u - part.size;
    }
  }
  setPolygon(slot, part);
  for (var corner = slot - part.first; corner < part.size; corner += part.size - 2u) {
    setWord(1u - cornerTable, 3u * part.first + corner,
      getCornerNode(polygon, firstCorner + corner));
  }
}

/**
 * Writes a triangle's vertices to table 0. Returns whether it is upside down by more than rounding.
 */
fn finishTriangle(slot: u32) -> bool {
  let corners = getTriple(cornerTable, slot);
  let rows = section.firstNode + corners;
  setTriple(0u, slot, vec3u(nodes_vertex(rows.x), nodes_vertex(rows.y), nodes_vertex(rows.z)));
  slots_size_set(section.firstNode + slot, 0u);
  let u = getPoint(corners.y) - getPoint(corners.x);
  let v = getPoint(corners.z) - getPoint(corners.x);
  return orient(u, v) < -4.0 * SLACK * max(measure(u), measure(v));
}

/** An edge that starts or ends at a ray's corner and runs into it leaves its inside in doubt. */
fn checkIntruder(ray: Ray, corner: u32, edge: Edge) {
  let startsHere = measure(edge.start) <= SLACK;
  if (!startsHere && measure(edge.end) > SLACK) { return; }
  let arms = getArms(ray.polygon, corner, 1u);
  let far = select(edge.start, edge.end, startsHere);
  if (rateWedge(arms, far) > 0.0 && !liesOnArm(arms, far)) { sights_winding_add(ray.sight, DOUBT); }
}

/** Tries every edge against every ray of its polygon. A ray's own two edges cannot stop it. */
fn traceRays(slotCount: u32, findsExits: bool) {
  for (var task = lane; task < slotCount * TRIALS; task += LANES) {
    let slot = task / TRIALS;
    let trial = task % TRIALS;
    let polygon = getPolygon(slot);
    if (trial >= getTrialCount(polygon)) { continue; }
    let ray = getTrialRay(polygon, trial);
    let origin = getTrialCorner(polygon, trial);
    let corner = (origin + 1u + slot - polygon.first) % polygon.size;
    let edge = getEdge(ray, corner);
    if (findsExits) {
      offerExit(ray, corner, edge);
      checkIntruder(ray, origin, edge);
    } else {
      offerBlocker(ray, corner, edge);
    }
  }
  groupSync();
}

/**
 * Returns whether no triangle is upside down. Their signed cover is the section's whatever the
 * splits, so then they cover the solid once, and no hole.
 */
fn triangulate(slotCount: u32) -> bool {
  var folded = false;
  cornerTable = 0u;
  // A polygon loses a corner at least every PATIENCE + 1 rounds.
  for (var turn = 0u; turn <= (PATIENCE + 1u) * slotCount; turn++) {
    var unfinished = false;
    for (var slot = lane; slot < slotCount; slot += LANES) {
      let polygon = getPolygon(slot);
      if (polygon.size == 3u) { folded = finishTriangle(slot) || folded; }
      if (slot - polygon.first < getTrialCount(polygon)) {
        let arms = getArms(polygon, getTrialCorner(polygon, slot - polygon.first), 1u);
        slots_trial_set(section.firstNode + slot, bitcast<vec2u>(aimInto(arms)));
        clearSight(section.firstNode + slot);
        unfinished = true;
      }
    }
    groupSync();
    if (!groupAny(unfinished)) { break; }
    traceRays(slotCount, true);
    traceRays(slotCount, false);
    for (var slot = lane; slot < slotCount; slot += LANES) {
      let polygon = getPolygon(slot);
      if (slot - polygon.first < getTrialCount(polygon)) {
        let split = judgeTrial(polygon, slot - polygon.first);
        slots_trial_set(section.firstNode + slot, split.corners);
        slots_cost_set(section.firstNode + slot, split.cost);
      }
    }
    groupSync();
    for (var slot = lane; slot < slotCount; slot += LANES) {
      let polygon = getPolygon(slot);
      if (polygon.size > 3u) { applySplit(slot, polygon); }
    }
    cornerTable = 1u - cornerTable;
    groupSync();
  }
  return !groupAny(folded);
}
`;
