const REDUCTIONS = [
  ['groupSum', 'u32', 'a + b'],
  ['groupMin', 'u32', 'min(a, b)'],
  ['groupMax', 'u32', 'max(a, b)'],
  ['groupSumF32', 'f32', 'a + b'],
  ['groupMinF32', 'f32', 'min(a, b)'],
  ['groupMaxF32', 'f32', 'max(a, b)']
] as const;

const toBuiltin = (name: string): string => `sub${name.replace('F32', '').replace('Sum', 'Add')}`;

/**
 * A profile's `groupOperations` for subgroups that all have this width. They have half the barriers
 * and few loads, which lavapipe compiles sooner.
 */
export function getSubgroupOperations(width: number): string {
  return /* wgsl */ `
const LANE_RUN = ${width}u;
const LANE_RUNS = LANES / LANE_RUN;
var<workgroup> lanePartials: array<u32, LANE_RUNS>;

fn shareLanePartials(total: u32) -> array<u32, LANE_RUNS> {
  if (subgroupLane == 0u) { lanePartials[lane / LANE_RUN] = total; }
  return workgroupUniformLoad(&lanePartials);
}

fn groupAny(value: bool) -> bool { return groupMax(u32(value)) != 0u; }

fn groupScan(value: u32, total: ptr<function, u32>) -> u32 {
  // Lavapipe's own scan goes lane by lane.
  var through = value;
  for (var k = 0u; k < ${Math.log2(width)}u; k++) {
    through += select(0u, subgroupShuffleUp(through, 1u << k), subgroupLane >= 1u << k);
  }
  let sums = shareLanePartials(subgroupAdd(value));
  var before = through - value;
  *total = 0u;
  for (var i = 0u; i < LANE_RUNS; i++) {
    before += select(0u, sums[i], i < lane / LANE_RUN);
    *total += sums[i];
  }
  return before;
}
${REDUCTIONS.map(
  ([name, type, combine]) => /* wgsl */ `
fn ${name}(value: ${type}) -> ${type} {
  let totals = shareLanePartials(bitcast<u32>(${toBuiltin(name)}(value)));
  var a = bitcast<${type}>(totals[0]);
  for (var i = 1u; i < LANE_RUNS; i++) {
    let b = bitcast<${type}>(totals[i]);
    a = ${combine};
  }
  return a;
}`
).join('')}`;
}
