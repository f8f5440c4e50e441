/**
 * Gives each edge at most one mate: first where exactly two share their indices, then among those
 * that share their positions. Repeated triangles take part, because two solids may each need a
 * copy. Copies are never mates, so the spare ones end up in shells of their own.
 */
export const PAIR = /* wgsl */ `
const MOST_AT_EDGE = 64u;
// In turns. Where two solids meet face to face, one ends before the other begins.
const TOUCH_ANGLE = 2e-5;

struct Wing {
  edge: u32,
  angle: f32,
  // Whether the solid lies at greater angles.
  opens: bool
}

fn getFaceSlot(edge: u32) -> u32 { return faceSlots_get(edge / 3u); }

fn mate(first: u32, second: u32) {
  if (getFaceSlot(first) == getFaceSlot(second)) { return; }
  mates_set(first, second);
  mates_set(second, first);
}

fn measureWing(edge: u32) -> Wing {
  let mesh = owners_get(edge / 3u);
  var corners = vec3u(edge, nextCorner(edge), nextCorner(nextCorner(edge)));
  let isBackward = isBefore(getPlace(corners.y), getPlace(corners.x));
  if (isBackward) { corners = corners.yxz; }
  let origin = getPoint(corners.x) / 2.0;
  var axis = getPoint(corners.y) / 2.0 - origin;
  var spoke = getPoint(corners.z) / 2.0 - origin;
  axis /= max(largestOf(abs(axis)), 1e-37);
  spoke /= max(largestOf(abs(spoke)), 1e-37);
  let angle = getTurn(axis, spoke);
  let opens = isBackward != (getSum(rawBody(mesh), VOLUME) < 0.0);
  return Wing(edge, fract(angle + select(-TOUCH_ANGLE, TOUCH_ANGLE, opens)), opens);
}

/** Among copies, the earliest lies nearest to the solid, and so is paired first. */
fn isWingBefore(a: Wing, b: Wing) -> bool {
  if (a.angle != b.angle) { return a.angle < b.angle; }
  return select(a.edge, ~a.edge, a.opens) < select(b.edge, ~b.edge, b.opens);
}

/** Sorts triangles around their edge, and matches them like brackets around the solid. */
fn pairWings(first: u32, total: u32) {
  var wings: array<Wing, MOST_AT_EDGE>;
  var edge = first;
  var least = NONE;
  var opening = 0u;
  for (var i = 0u; i < total; edge = edgeLists_get(edgeListRow(TABLE_EDGE_PLACE, edge))) {
    if (mates_get(edge) != NONE) { continue; }
    wings[i] = measureWing(edge);
    least = min(least, edge);
    opening += u32(wings[i].opens);
    i++;
  }
  let firstFace = getFaceSlot(least);
  var others = vec2u(NONE, 0u);
  for (var i = 0u; i < total; i++) {
    let face = getFaceSlot(wings[i].edge);
    if (face != firstFace) { others = vec2u(min(others.x, face), max(others.y, face)); }
  }
  // Copies of two faces whose windings do not add up are paired in the order they came.
  let ignoresWinding = others.x == others.y && 2u * opening != total;
  for (var i = 0u; i < total; i++) {
    var wing = wings[i];
    if (ignoresWinding) {
      wing.opens = getFaceSlot(wing.edge) == firstFace;
      wing.angle = f32(!wing.opens);
    }
    var at = i;
    for (; at > 0u && isWingBefore(wing, wings[at - 1u]); at--) { wings[at] = wings[at - 1u]; }
    wings[at] = wing;
  }
  // The front of the array is a stack: unmatched closing wings, then unmatched opening ones.
  var top = 0u;
  for (var i = 0u; i < total; i++) {
    if (top > 0u && wings[top - 1u].opens && !wings[i].opens) {
      top--;
      mate(wings[top].edge, wings[i].edge);
    } else {
      wings[top] = wings[i];
      top++;
    }
  }
  // Brackets that span the angle zero; then a last two, of which one must be wound wrongly.
  for (var bottom = 0u; bottom + 1u < top; bottom++) {
    if (wings[bottom].opens == wings[top - 1u].opens && bottom + 2u != top) { break; }
    top--;
    mate(wings[bottom].edge, wings[top].edge);
  }
}

fn pairEdges(group: u32) {
  let table = params.step;
  for (var slot = gridStart(group); slot < tableSize(); slot += gridStride()) {
    let first = slots_get(table * tableSize() + slot);
    var edge = first;
    var last = vec2u();
    var total = 0u;
    for (var seen = 0u; edge != NONE && seen < MOST_AT_EDGE; seen++) {
      if (mates_get(edge) == NONE) {
        last = vec2u(last.y, edge);
        total++;
      }
      edge = edgeLists_get(edgeListRow(table, edge));
    }
    if (edge != NONE) { continue; }
    if (total == 2u) { mate(last.x, last.y); }
    if (total > 2u && table == TABLE_EDGE_PLACE) { pairWings(first, total); }
  }
}
`;
