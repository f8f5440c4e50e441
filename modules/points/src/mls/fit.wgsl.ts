/**
 * The weighted linear fit of one query. Its geometry does not depend on the features: neighbour j
 * adds `weight * (1 + offset · (inverse * reach))` of its feature to the value.
 *
 * Offsets are taken from the neighbours' mean and divided by their spread, so neither the density
 * nor a distant query costs precision. They are turned to the axes of the neighbourhood, so that
 * rounding along a line or plane does not leak into the direction across it, where the matrix is
 * nearly singular.
 *
 * Loops run over every slot, so that the samples can stay in registers. An empty one has no weight.
 */
export function getFitSource(slots: number): string {
  return /* wgsl */ `
/** The farthest neighbour weighs exp(−FALLOFF) of one at the query. */
const FALLOFF = 2.0;
const TINY = 1e-37;
const SAMPLES = ${slots}u;

/** Per neighbour: its offset, and its weight. Weights sum to 1. */
var<private> samples: array<vec4f, SAMPLES>;
/** Per neighbour: its row of the points, or NONE. */
var<private> sampleRows: array<u32, SAMPLES>;

struct Fit {
  nearestRow: u32,
  size: u32,
  /**
   * Zero for an exact hit or coincident neighbours: the slope is zero and the weights are fixed.
   */
  sloped: bool,
  /** Turns a vector to the neighbourhood's axes and scale. */
  toLocal: mat3x3f,
  /** The inverse of the regularised covariance. */
  inverse: mat3x3f,
  /** The query's offset. */
  reach: vec3f
}

/** Sets a slot for the next fit, nearest first. An empty one has the index NONE, and is at zero. */
fn setNeighbor(slot: u32, pointOffset: u32, index: u32, position: vec3f) {
  sampleRows[slot] = select(pointOffset + index, NONE, index == NONE);
  samples[slot] = vec4f(position, 0.0);
}

fn getCovariance() -> mat3x3f {
  var sum = mat3x3f();
  for (var slot = 0u; slot < SAMPLES; slot++) {
    let offset = samples[slot].xyz;
    let weighted = samples[slot].w * offset;
    sum += mat3x3f(offset * weighted.x, offset * weighted.y, offset * weighted.z);
  }
  return sum;
}

/** Rows: a direction in which the neighbours spread, a second if there is one, and their normal. */
fn findAxes(covariance: mat3x3f) -> mat3x3f {
  var longest = covariance[0];
  if (covariance[1].y > covariance[0].x) { longest = covariance[1]; }
  if (covariance[2].z > max(covariance[0].x, covariance[1].y)) { longest = covariance[2]; }
  let first = normalize(longest);
  let side = normalize(cross(first, select(vec3f(0, 0, 1), vec3f(1, 0, 0), abs(first.z) > 0.7)));
  let up = cross(first, side);
  let across =
    vec3f(dot(side, covariance * side), dot(side, covariance * up), dot(up, covariance * up));
  var turn = select(across.xy, across.yz, across.z > across.x);
  turn = select(vec2f(1, 0), normalize(turn), dot(turn, turn) > 1e-30);
  let second = turn.x * side + turn.y * up;
  return transpose(mat3x3f(first, second, cross(first, second)));
}

/**
 * Per axis, the deviation that rounding alone gives a flat neighbourhood. A slope across it would
 * be noise, and a ridge strong enough to hide that would also bend fits between a cluster and a
 * lone point.
 */
fn getFlatness(axes: mat3x3f, magnitudes: vec3f) -> vec3f {
  let rounding = mat3x3f(abs(axes[0]), abs(axes[1]), abs(axes[2])) * min(magnitudes, vec3f(1e30));
  return min(5e-7 + 1.2e-7 * rounding, vec3f(1e-2));
}

/** By LDLᵀ. No pivot is below the ridge, except through rounding. */
fn invertWithRidge(matrix: mat3x3f) -> mat3x3f {
  let ridge = params.regularization * (matrix[0].x + matrix[1].y + matrix[2].z);
  let first = matrix[0].x + ridge;
  let down = matrix[0].yz / first;
  let second = max(matrix[1].y - down.x * matrix[0].y, 0.0) + ridge;
  let mixed = matrix[1].z - down.x * matrix[0].z;
  let last = mixed / second;
  let third = max(matrix[2].z - down.y * matrix[0].z - last * mixed, 0.0) + ridge;
  let upper =
    mat3x3f(vec3f(1, 0, 0), vec3f(-down.x, 1, 0), vec3f(down.x * last - down.y, -last, 1));
  return mat3x3f(upper[0] / first, upper[1] / second, upper[2] / third) * transpose(upper);
}

fn fitNeighbors(query: vec3f) -> Fit {
  var fit: Fit;
  var nearest = vec3f();
  var spread = 0.0;
  var bandwidth = 0.0;
  for (var slot = 0u; slot < SAMPLES; slot++) {
    let position = samples[slot].xyz;
    if (sampleRows[slot] != NONE) {
      if (fit.size == 0u) {
        nearest = position;
        fit.nearestRow = sampleRows[slot];
      }
      fit.size++;
      bandwidth = distanceSquared(position, query);
      spread = max(spread, largestOf(abs(position - nearest)));
      samples[slot] = vec4f(position - nearest, bandwidth);
    }
  }
  if (fit.size == 0u) { return fit; }

  let hitSquared = params.hitTolerance * params.hitTolerance * bandwidth;
  let hit = distanceSquared(nearest, query) <= hitSquared;
  fit.sloped = !hit && spread > TINY;
  var sums = vec4f();
  for (var slot = 0u; slot < SAMPLES; slot++) {
    let squared = samples[slot].w;
    let weight = f32(sampleRows[slot] != NONE) *
      select(exp(-FALLOFF * (squared / max(bandwidth, TINY))), f32(squared <= hitSquared), hit);
    samples[slot] = vec4f(samples[slot].xyz / max(spread, TINY), weight);
    sums += weight * vec4f(samples[slot].xyz, 1.0);
  }
  let mean = sums.xyz / sums.w;
  for (var slot = 0u; slot < SAMPLES; slot++) {
    samples[slot] = vec4f(samples[slot].xyz - mean, samples[slot].w / sums.w);
  }
  if (!fit.sloped) { return fit; }

  var axes = findAxes(getCovariance());
  // The mean's own rounding matters across a plane, so it is taken again there.
  var rest = vec3f();
  var variances = vec3f();
  for (var slot = 0u; slot < SAMPLES; slot++) {
    let offset = axes * samples[slot].xyz;
    samples[slot] = vec4f(offset, samples[slot].w);
    rest += samples[slot].w * offset;
    variances += samples[slot].w * offset * offset;
  }
  let kept =
    select(vec3f(), vec3f(1.0), sqrt(variances) > getFlatness(axes, abs(nearest) / spread));
  for (var slot = 0u; slot < SAMPLES; slot++) {
    samples[slot] = vec4f(kept * (samples[slot].xyz - rest), samples[slot].w);
  }
  axes = mat3x3f(kept * axes[0], kept * axes[1], kept * axes[2]);
  fit.toLocal = axes * (1.0 / spread);
  fit.inverse = invertWithRidge(getCovariance());
  fit.reach = axes * ((query - nearest) / spread - mean) - kept * rest;
  return fit;
}

/**
 * One channel's fit, in local axes. \`mean\` is relative to \`base\`, the nearest neighbour's
 * feature.
 */
struct Field { base: f32, mean: f32, slope: vec3f }

fn getFeature(row: u32, channel: u32) -> f32 {
  return features_get(row * params.channels + channel);
}

fn fitChannel(fit: Fit, channel: u32) -> Field {
  let base = getFeature(fit.nearestRow, channel);
  var sums = vec4f();
  for (var slot = 0u; slot < SAMPLES; slot++) {
    // A feature with no weight may be NaN, and is not read.
    let row = select(fit.nearestRow, sampleRows[slot], samples[slot].w > 0.0);
    sums += samples[slot].w * (getFeature(row, channel) - base) * vec4f(samples[slot].xyz, 1.0);
  }
  return Field(base, sums.w, fit.inverse * sums.xyz);
}
`;
}
