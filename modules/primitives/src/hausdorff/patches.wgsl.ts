/**
 * Patches and their shapes. Below its leaf, a triangle splits at its shortest altitude into two
 * right triangles, each the image of (u, v) ↦ tip + u·(along + v·across) on the unit square. A cell
 * halves whichever of u and v is longer in space, so a sliver costs in proportion to its length.
 *
 * A cell holds the two intervals as heap indices, and the half in the top bit of v. Zero is the
 * whole triangle.
 */
export const PATCHES_SOURCE = /* wgsl */ `
const SECOND_HALF = 1u << 31u;

struct Wedge { tip: vec3f, along: vec3f, across: vec3f }

/** A box from corner 0 to corner 1, or a quadrilateral. The sample is on a triangle. */
struct Shape { isBox: bool, onCap: bool, corners: mat4x3f, sample: vec3f, radius: f32, area: f32 }

fn halfOf(triangle: Triangle, second: bool) -> Wedge {
  var t = triangle;
  let opposite = vec3f(
    lengthSquared(t.b - t.c), lengthSquared(t.c - t.a), lengthSquared(t.a - t.b));
  if (opposite.x >= max(opposite.y, opposite.z)) {
    t = Triangle(t.b, t.c, t.a);
  } else if (opposite.y >= opposite.z) {
    t = Triangle(t.c, t.a, t.b);
  }
  let foot = t.a + (t.b - t.a) * saturate(fractionAlong(t.c - t.a, t.b - t.a));
  let end = select(t.a, t.b, second);
  let isTall = lengthSquared(t.c - foot) > lengthSquared(end - foot);
  let tip = select(end, t.c, isTall);
  return Wedge(tip, foot - tip, select(t.c, end, isTall) - foot);
}

/** Starts (xy) and ends (zw) of a cell's intervals. */
fn spanOf(cell: vec2u) -> vec4f {
  let parts = vec2u(1u) << firstLeadingBit(cell);
  return vec4f(vec2f(cell - parts), vec2f(cell - parts + 1u)) / vec2f(parts).xyxy;
}

/** Moves a patch down by the lowest bits of path, the highest of them first. */
fn enter(region: ptr<function, Patch>, path: u32, levels: u32) -> Shape {
  let piece = region.place >> NODE_BITS;
  let tree = treeOf(piece);
  var node = region.place & NODE_MASK;
  var left = levels;
  while (left > 0u && node < tree.leaves) {
    left--;
    node = 2u * node + ((path >> left) & 1u);
  }
  region.place = (piece << NODE_BITS) | node;

  var shape: Shape;
  shape.isBox = node < tree.leaves;
  // An inner node is sampled at the first leaf of its right child.
  var leaf = select(node, 2u * node + 1u, shape.isBox);
  leaf <<= firstLeadingBit(tree.leaves) - min(firstLeadingBit(leaf), firstLeadingBit(tree.leaves));
  leaf <<= u32(leaf < tree.leaves);
  let triangle = triangleOf(tree, leaf);
  shape.onCap = isCap(tree, leaf);
  var wedge = Wedge(triangle.a, triangle.b - triangle.a, triangle.c - triangle.b);
  var cell = vec2u(1u);
  if (left > 0u || region.cell.x != 0u) {
    if (region.cell.x == 0u) {
      left--;
      region.cell = vec2u(1u, 1u | ((path >> left) << 31u));
    }
    let half = region.cell.y & SECOND_HALF;
    wedge = halfOf(triangle, half != 0u);
    cell = region.cell - vec2u(0u, half);
    let lengths = vec2f(length(wedge.along), length(wedge.across));
    while (left > 0u && max(cell.x, cell.y) < 1u << 24u) {
      left--;
      let span = spanOf(cell);
      let size = (span.zw - span.xy) * lengths;
      let isLong = size.x >= size.y * span.z;
      cell = select(cell, 2u * cell + ((path >> left) & 1u), vec2(isLong, !isLong));
    }
    region.cell = cell + vec2u(0u, half);
  }

  let span = spanOf(cell);
  let rays = mat2x3f(wedge.along + span.y * wedge.across, wedge.along + span.w * wedge.across);
  shape.corners = mat4x3f(
    wedge.tip + span.x * rays[0], wedge.tip + span.x * rays[1],
    wedge.tip + span.z * rays[0], wedge.tip + span.z * rays[1]);
  shape.sample = wedge.tip + 0.25 * (span.x + span.z) * (rays[0] + rays[1]);
  shape.area = 0.5 * length(cross(wedge.along, wedge.across)) *
    (span.z * span.z - span.x * span.x) * (span.w - span.y);
  var farthest = 0.0;
  for (var i = 0u; i < 4u; i++) {
    farthest = max(farthest, lengthSquared(shape.corners[i] - shape.sample));
  }
  if (shape.isBox) {
    let box = nodeBox(tree, node);
    shape.corners[0] = box.low;
    shape.corners[1] = box.high;
    farthest = lengthSquared(max(shape.sample - box.low, box.high - shape.sample));
  }
  shape.radius = sqrt(farthest);
  return shape;
}

fn cornerOf(shape: Shape, index: u32) -> vec3f {
  let bits = (vec3u(index) & vec3u(1u, 2u, 4u)) != vec3u();
  let pair = select(shape.corners[0], shape.corners[1], select(bits.xxx, bits, shape.isBox));
  return select(pair, select(shape.corners[2], shape.corners[3], bits.x), bits.y && !shape.isBox);
}

/** Distance to a triangle or a plane is convex, so over a shape it is largest at a corner. */
fn farthestFrom(shape: Shape, place: u32) -> f32 {
  let tree = treeOf(place >> NODE_BITS);
  let corners = select(4u, 8u, shape.isBox);
  var farthest = 0.0;
  if (isHull(tree)) {
    let plane = hullPlane(place);
    for (var i = 0u; i < corners; i++) {
      farthest = max(farthest, depthBelow(plane, cornerOf(shape, i)));
    }
    return farthest;
  }
  let triangle = leafTriangle(tree, place & NODE_MASK);
  for (var i = 0u; i < corners; i++) {
    let corner = cornerOf(shape, i);
    farthest = max(farthest, lengthSquared(closestOn(triangle, corner) - corner));
  }
  return sqrt(farthest);
}
`;
