import {defineCloudSearch} from '../clouds/common.wgsl.js';

/**
 * Many queries add to one feature's gradient, in any order. To give the same bytes every run, a
 * first sweep finds each sum's largest term, and a second adds 64-bit integers scaled to that term.
 */
export const BACKWARD_SOURCE = /* wgsl */ `
${defineCloudSearch('findPointCloud', 'treeClouds_offset', 'treeTotals')}

/** The largest term is below 2^TERM_BITS units, which leaves room for 2^26 queries. */
const TERM_BITS = 36i;

fn unitExponent(largest: u32) -> i32 { return i32(largest >> 23u) - 126i - TERM_BITS; }

/** In two steps, because 2^exponent alone may not be a float. */
fn scaleByPower(value: f32, exponent: i32) -> f32 {
  return ldexp(ldexp(value, exponent / 2i), exponent - exponent / 2i);
}

/** Also copies the clouds' offsets, so that the next kernels need one buffer fewer. */
fn prepare(group: u32) {
  for (var item = gridStart(group); item < treeTotals_clouds(0u); item += gridStride()) {
    pointOffsets_set(item, treeClouds_offset(item));
  }
  let end = min(treeTotals_rows(0u) * params.channels, sums_length());
  for (var at = gridStart(group); at < end; at += gridStride()) { sums_set(at, FeatureSum()); }
}

/** Fits the neighbours that the forward pass found. They fill the first slots. */
fn fitQuery(row: u32, pointOffset: u32) -> Fit {
  for (var slot = 0u; slot < SAMPLES; slot++) {
    var index = NONE;
    var position = vec3f();
    if (slot < params.k) { index = neighbors_get(row * params.k + slot); }
    if (index != NONE) { position = points_load(pointOffset + index); }
    setNeighbor(slot, pointOffset, index, position);
  }
  return fitNeighbors(queries_load(row));
}

/** The loss's gradient with respect to a channel's weighted moments. */
fn getAdjoint(fit: Fit, at: u32) -> vec3f {
  return fit.inverse * (valueGradients_get(at) * fit.reach + fit.toLocal *
    gradientGradients_load(at));
}

fn addTerm(at: u32, term: f32) {
  let size = bitcast<u32>(term) & 0x7fffffffu;
  if (params.measures != 0u) {
    sums_largest_max(at, size);
  } else if (size != 0u && size < INFINITY_BITS) {
    let units = wideFromFloat(scaleByPower(term, -unitExponent(sums_largest(at))));
    let before = sums_low_add(at, units.x);
    sums_high_add(at, units.y + u32(before + units.x < before));
  }
}

fn scatterFeatures(group: u32) {
  for (var row = gridStart(group); row < totals_rows(0u); row += gridStride()) {
    let item = findCloud(row);
    if (!holdsRow(clouds_get(item), row)) { continue; }
    let fit = fitQuery(row, pointOffsets_get(item));
    for (var channel = 0u; channel < params.channels; channel++) {
      let at = row * params.channels + channel;
      let adjoint = getAdjoint(fit, at);
      for (var slot = 0u; slot < fit.size && samples[slot].w > 0.0; slot++) {
        let term = samples[slot].w * (valueGradients_get(at) + dot(adjoint, samples[slot].xyz));
        addTerm(sampleRows[slot] * params.channels + channel, term);
      }
    }
  }
}

fn writeFeatureGradients(group: u32) {
  for (var at = gridStart(group); at < treeTotals_rows(0u) * params.channels; at += gridStride()) {
    let row = at / params.channels;
    if (!holdsRow(treeClouds_get(findPointCloud(row)), row)) { continue; }
    let sum = sums_get(at);
    let total = scaleByPower(wideToFloat(Wide(sum.low, sum.high)), unitExponent(sum.largest));
    featureGradients_set(at,
      select(bitcast<u32>(total), 0x7fc00000u, sum.largest >= INFINITY_BITS));
  }
}

/**
 * A query moves the point where the fit is read, and every weight: through its own distance, and
 * through the bandwidth, which is the distance of the last neighbour.
 */
fn differentiate(row: u32, fit: Fit) -> vec3f {
  let query = queries_load(row);
  let toLast = query - points_load(sampleRows[fit.size - 1u]);
  let bandwidth = max(dot(toLast, toLast), TINY);
  var total = vec3f();
  for (var channel = 0u; channel < params.channels; channel++) {
    let at = row * params.channels + channel;
    let field = fitChannel(fit, channel);
    let adjoint = getAdjoint(fit, at);
    total += valueGradients_get(at) * (field.slope * fit.toLocal);
    for (var slot = 0u; slot < fit.size; slot++) {
      let offset = samples[slot].xyz;
      let residual =
        getFeature(sampleRows[slot], channel) - field.base - field.mean - dot(field.slope, offset);
      let byRidge = params.regularization * dot(offset, offset) * dot(adjoint, field.slope);
      let byWeight = residual * (valueGradients_get(at) + dot(adjoint, offset)) - byRidge;
      let away = query - points_load(sampleRows[slot]);
      let ratioGradient = 2.0 * (away - dot(away, away) / bandwidth * toLast) / bandwidth;
      total -= FALLOFF * samples[slot].w * byWeight * ratioGradient;
    }
  }
  return total;
}

fn writeQueryGradients(group: u32) {
  for (var row = gridStart(group); row < totals_rows(0u); row += gridStride()) {
    let item = findCloud(row);
    if (!holdsRow(clouds_get(item), row)) { continue; }
    let fit = fitQuery(row, pointOffsets_get(item));
    var gradient = vec3f();
    if (fit.sloped) { gradient = differentiate(row, fit); }
    queryGradients_store(row, gradient);
  }
}
`;
