/**
 * Stretches a hull's points over a grid of 10 bits a side, along axes that turn with them. There a
 * point is one word, every side test is exact in 32 bits, and a thin hull is as round as a fat one.
 */
export const GRID = /* wgsl */ `
const GRID_END = 1023.0;

struct Grid {
  /** The first seed. Offsets from it keep their precision far from the origin. */
  anchor: vec3f,
  axes: mat3x3f,
  low: vec3f,
  steps: vec3f,
  /** How far, in steps, rounding can move a point along each axis. */
  slack: vec3f,
  /** Four points that span the others. */
  seeds: vec4u
}

fn pack(value: vec3u) -> u32 { return value.x | (value.y << 10u) | (value.z << 20u); }
fn unpack(word: u32) -> vec3u { return (vec3u(word) >> vec3u(0u, 10u, 20u)) & vec3u(1023u); }

fn snapToGrid(rows: vec2u) -> Grid {
  var grid = Grid();
  grid.anchor = points_get(rows.x);
  var axes = mat2x3f();
  var span = 0.0;
  // The farthest from a point, from that one, from their line, and from their plane.
  for (var k = 0u; k < 4u; k++) {
    var best = -1.0;
    var farthest = 0u;
    for (var i = lane; i < rows.y; i += LANES) {
      let offset = points_get(rows.x + i) - grid.anchor;
      // Of equals, as along a box's edge, the one at the far end.
      let bias = select(1.0, 1.0 + 0.1 * length(offset) / span, span > 0.0);
      let score = length(offset - axes * (offset * axes)) * bias;
      if (score > best) {
        best = score;
        farthest = i;
      }
    }
    // The first of equals. A float holds a point's number exactly.
    let leads = best == groupLargest(best);
    farthest = u32(-groupLargest(select(-FLOAT_MAX, -f32(farthest), leads)));
    grid.seeds = vec4u(grid.seeds.yzw, farthest);
    let seed = points_get(rows.x + farthest);
    let offset = seed - grid.anchor;
    if (k == 0u) { grid.anchor = seed; }
    if (k == 1u) {
      span = length(offset);
      axes[0] = select(vec3f(1.0, 0.0, 0.0), unitVector(offset), span > 1e-18);
    }
    if (k == 2u) {
      var normal = cross(axes[0], offset);
      if (length(normal) <= 1e-5 * span + 1e-18) {
        normal = select(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 1.0, 0.0), abs(axes[0].x) > 0.7);
      }
      axes[1] = unitVector(cross(normal, axes[0]));
    }
  }
  grid.axes = mat3x3f(axes[0], axes[1], cross(axes[0], axes[1]));

  var low = vec3f();
  var high = vec3f();
  for (var i = lane; i < rows.y; i += LANES) {
    let local = (points_get(rows.x + i) - grid.anchor) * grid.axes;
    low = min(low, local);
    high = max(high, local);
  }
  let box = groupBox(low, high);
  let rounding = 3e-7 * (largestOf(abs(grid.anchor)) + 2.0 * span) + 1e-12;
  grid.low = box[0];
  grid.steps = max(box[1] - box[0], vec3f(rounding)) / GRID_END;
  grid.slack = 0.5 + rounding / grid.steps;
  for (var i = lane; i < rows.y; i += LANES) {
    let local = (points_get(rows.x + i) - grid.anchor) * grid.axes;
    let cell = clamp(round((local - grid.low) / grid.steps), vec3f(), vec3f(GRID_END));
    gridPoints_set(rows.x + i, pack(vec3u(cell)));
  }
  groupSync();
  return grid;
}

/** Outward, and twice the area long. A determinant on the grid is at most 2 × 1023³ < 2³¹. */
fn gridNormal(a: vec3i, b: vec3i, c: vec3i) -> vec3i {
  let u = b - a;
  let v = c - a;
  return u.yzx * v.zxy - u.zxy * v.yzx;
}
`;
