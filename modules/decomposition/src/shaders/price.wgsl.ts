/**
 * A move's cost says how likely its hulls are to fail, from the sweep's estimates. The weights were
 * fitted to the outcomes of real attempts. Lengths are in thresholds.
 */
export const PRICE = /* wgsl */ `
const DEPTH_WEIGHT = 3.0;
/** A larger hull's excess is less even, and so deeper at its worst. */
const AREA_WEIGHT = 0.1;
const LARGEST_AREA = 1000.0;
const SAFER_SIDE_WEIGHT = 0.35;
/** Whether two clusters can be tightened has little to do with how concave they are. */
const TWO_TO_TWO_CONCAVITY = 1.0;

fn excessOf(cluster: u32) -> f32 { return clusters_hullVolume(cluster) - clusters_volume(cluster); }

/** Each new hull starts from the concavity that it inherits, and adds the excess that it gains. */
fn priceMove(planned: Move, box: ProxyBox, plane: u32) -> f32 {
  let shares = solidShares(plane, plane);
  if (min(shares.x, shares.y) <= 0.001) { return FLOAT_MAX; }
  let c = planned.clusters;
  let unit = frames_threshold(clusters_mesh(c.x));
  let below = measureOf(belowRow(plane)) / FIXED_ONE;
  let above = measureOf(aboveRow(plane)) / FIXED_ONE;
  let hulls = vec2f(below.x, above.x) * box.sides.x * box.sides.y * box.sides.z;
  let areas = max(vec2f(1.0),
    vec2f(below.y, above.y) * 4.0 * length(box.sides.yzx * box.sides.zxy) / (unit * unit));

  let tightens = planned.kind == MOVE_TWO_TO_TWO;
  let middle = select(vec2f(clusters_volume(c.x), excessOf(c.x)), vec2f(), tightens);
  let kept = vec2f(clusters_volume(c.y), clusters_volume(c.z));
  var volumes = kept + shares * middle.x;
  var excess = vec2f(excessOf(c.y), excessOf(c.z));
  var inherited = vec2f(clusters_concavity(c.y), clusters_concavity(c.z)) / unit;
  let former = dot(kept + excess, vec2f(1.0));
  if (planned.kind != MOVE_ABSORB) {
    volumes = shares * (volumes.x + volumes.y);
    excess = (excess.x + excess.y + middle.y) * areas / (areas.x + areas.y);
    let mean = (clusters_concavity(c.x) / unit + inherited.x + inherited.y) / 3.0;
    inherited = vec2f(select(mean, TWO_TO_TWO_CONCAVITY, tightens));
  }
  let depths = (max(hulls - volumes, vec2f()) - excess) / (areas * unit * unit * unit);
  let risks =
    inherited + DEPTH_WEIGHT * depths + AREA_WEIGHT * log(min(areas, vec2f(LARGEST_AREA)));
  let cost = max(0.0, mix(max(risks.x, risks.y), min(risks.x, risks.y), SAFER_SIDE_WEIGHT));
  let isIdle = tightens && hulls.x + hulls.y > (1.0 - LEAST_TIGHTENING) * former;
  return select(cost, IDLE, isIdle);
}
`;
