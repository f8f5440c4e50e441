/** Whether a sample of a group lies on a seam or inside another member. */
export const BURIAL_SOURCE = /* wgsl */ `
/** Lies in none of the planes that models favour. */
const RAY = vec3f(1.0, 0.4142, 0.6823);

/** Whether the ray meets a box grown by margin. */
fn rayMeets(point: vec3f, box: Box, margin: f32) -> bool {
  let entry = largestOf((box.low - point - margin) * (1.0 / RAY));
  let exit = -largestOf((point - box.high - margin) * (1.0 / RAY));
  return exit >= max(entry, 0.0);
}

/** Signed crossing of the positive x axis. An edge's two triangles get exactly opposite values. */
fn edgeCrossing(start: vec2f, end: vec2f) -> i32 {
  let rises = end.y > 0.0;
  let low = select(end, start, rises);
  let high = select(start, end, rises);
  let crosses = rises != (start.y > 0.0) && low.x * high.y > high.x * low.y;
  return select(0, select(-1, 1, rises), crosses);
}

fn seenAlongRay(offset: vec3f) -> vec2f { return offset.yz - offset.x * RAY.yz; }

const INSIDE = 0u;

/**
 * For a point of one piece: the place of a triangle of another piece of its side that is within
 * margin of it, else INSIDE if it is in such a piece, else NONE.
 */
fn findBurial(point: vec3f, own: u32, members: u32, margin: f32) -> u32 {
  for (var member = 0u; member < members; member++) {
    let piece = (own & MAX_MEMBERS) + member;
    let tree = treeOf(piece);
    if (piece == own || tree.leaves == 0u) { continue; }
    if (gapSquared(point, nodeBox(tree, 1u)) > margin * margin) { continue; }
    var winding = 0;
    var walk = Walk(1u, 1u);
    while (walk.trail != 0u) {
      if (walk.node < tree.leaves) {
        let boxes = childBoxes(tree, walk.node);
        let left = boxes.left;
        let right = boxes.right;
        let reaches = vec2(rayMeets(point, left, margin), rayMeets(point, right, margin));
        if (any(reaches)) {
          walk = descend(walk, reaches, remoteness(point, right) < remoteness(point, left));
          continue;
        }
      } else {
        let triangle = leafTriangle(tree, walk.node);
        let gap = closestOn(triangle, point) - point;
        if (lengthSquared(gap) <= margin * margin) { return (piece << NODE_BITS) | walk.node; }
        // A line meets a convex set on the side where the set's nearest point lies.
        if (dot(gap, RAY) > 0.0) {
          let a = seenAlongRay(triangle.a - point);
          let b = seenAlongRay(triangle.b - point);
          let c = seenAlongRay(triangle.c - point);
          winding += edgeCrossing(a, b) + edgeCrossing(b, c) + edgeCrossing(c, a);
        }
      }
      walk = backtrack(walk);
    }
    if (winding != 0) { return INSIDE; }
  }
  return NONE;
}
`;
