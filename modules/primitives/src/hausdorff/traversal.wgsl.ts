/**
 * Queries of a side's trees, without a stack. Bit k of a walk's trail says that the sibling of the
 * node's k-th ancestor is still to be visited; the highest stands for the root, and ends
 * the walk. No node is visited twice.
 */
export const TRAVERSAL_SOURCE = /* wgsl */ `
fn gapSquared(point: vec3f, box: Box) -> f32 {
  return lengthSquared(point - clamp(point, box.low, box.high));
}

/** Orders boxes for a visit. The gap alone favours large boxes, and ties wherever they overlap. */
fn remoteness(point: vec3f, box: Box) -> f32 {
  return gapSquared(point, box) + lengthSquared(0.5 * (box.low + box.high) - point);
}

fn closestOn(triangle: Triangle, point: vec3f) -> vec3f {
  return closestOnTriangle(point, triangle.a, triangle.b, triangle.c);
}

/** Where to start a query that has no better hint. */
fn nearestRoot(point: vec3f, side: u32, members: u32) -> u32 {
  var nearest = side * MAX_MEMBERS;
  var least = FLOAT_MAX;
  for (var member = 0u; members > 1u && member < members; member++) {
    let piece = side * MAX_MEMBERS + member;
    let tree = treeOf(piece);
    if (tree.leaves == 0u) { continue; }
    let score = remoteness(point, nodeBox(tree, 1u));
    nearest = select(nearest, piece, score < least);
    least = min(least, score);
  }
  return (nearest << NODE_BITS) | 1u;
}

/** The nearest point found so far, and its leaf. */
struct Nearest { point: vec3f, squared: f32, place: u32 }

fn visit(
  point: vec3f, piece: u32, tree: Tree, walk: Walk, nearest: ptr<function, Nearest>
) -> Walk {
  if (walk.node < tree.leaves) {
    let boxes = childBoxes(tree, walk.node);
    let left = boxes.left;
    let right = boxes.right;
    let reaches = vec2f(gapSquared(point, left), gapSquared(point, right)) < vec2f(nearest.squared);
    if (any(reaches)) {
      return descend(walk, reaches, remoteness(point, right) < remoteness(point, left));
    }
  } else if (tree.leaves > 0u) {
    let closest = closestOn(leafTriangle(tree, walk.node), point);
    let squared = lengthSquared(closest - point);
    if (squared < nearest.squared) {
      *nearest = Nearest(closest, squared, (piece << NODE_BITS) | walk.node);
    }
  }
  return backtrack(walk);
}

/** One lane's search of a side, which can be resumed. It is exact once no piece is left. */
struct Query { point: vec3f, piece: u32, piecesLeft: u32, walk: Walk }

/** The walk climbs from the hint, so it meets near triangles first. */
fn startQuery(point: vec3f, hint: u32, members: u32) -> Query {
  let node = hint & NODE_MASK;
  let walk = Walk(node, (2u << firstLeadingBit(node)) - 1u);
  return Query(point, hint >> NODE_BITS, members, walk);
}

/** The squared distances that end a query at once, and after FEW_VISITS. */
struct Goal { enough: f32, bearable: f32 }

const FEW_VISITS = 32u;

/** Stops at its goal, or after so many visits once it has any point. */
fn advance(
  query: ptr<function, Query>, nearest: ptr<function, Nearest>,
  members: u32, goal: Goal, visits: u32
) {
  var tree = treeOf(query.piece);
  for (var i = 0u; query.piecesLeft > 0u; i++) {
    let isFar = nearest.squared > select(goal.enough, goal.bearable, i >= FEW_VISITS);
    if (!isFar || (i >= visits && nearest.squared < FLOAT_MAX)) { break; }
    query.walk = visit(query.point, query.piece, tree, query.walk, nearest);
    if (query.walk.trail == 0u) {
      query.piecesLeft--;
      let isLast = query.piece % MAX_MEMBERS + 1u == members;
      query.piece = query.piece + 1u - select(0u, members, isLast);
      query.walk = Walk(1u, 1u);
      tree = treeOf(query.piece);
    }
  }
}

/** A lane's share of an exact search by the workgroup. Neighbouring subtrees differ in lane. */
fn searchShare(point: vec3f, known: Nearest, sizes: vec2u) -> Nearest {
  var nearest = known;
  let side = (known.place >> NODE_BITS) / MAX_MEMBERS;
  for (var piece = side * MAX_MEMBERS; piece < side * MAX_MEMBERS + sizes[side]; piece++) {
    let tree = treeOf(piece);
    if (tree.leaves == 0u || gapSquared(point, nodeBox(tree, 1u)) >= nearest.squared) { continue; }
    let roots = 1u << firstLeadingBit(clamp(tree.leaves / 2u, 1u, 4u * LANES));
    var root = roots + lane;
    var walk = Walk(root, 1u);
    while (root < 2u * roots) {
      walk = visit(point, piece, tree, walk, &nearest);
      if (walk.trail == 0u) {
        root += LANES;
        walk = Walk(root, 1u);
      }
    }
  }
  return nearest;
}
`;
