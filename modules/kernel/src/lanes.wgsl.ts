/**
 * Cooperation between the LANES invocations of a workgroup. Every `group…` and `uniform…` function
 * holds barriers for workgroup memory, must be called by all lanes, and returns a uniform value
 * (`groupScan` returns its total through the pointer). Sums are taken in a fixed order.
 *
 * These go through workgroup memory even where there are subgroups. Built on subgroup operations
 * they were little faster, and gave wrong results in large shaders on NVIDIA's driver 580.
 */

export const REDUCTIONS = [
  ['groupSum', 'u32', 'a + b'],
  ['groupMin', 'u32', 'min(a, b)'],
  ['groupMax', 'u32', 'max(a, b)'],
  ['groupSumF32', 'f32', 'a + b'],
  ['groupMinF32', 'f32', 'min(a, b)'],
  ['groupMaxF32', 'f32', 'max(a, b)']
] as const;

const COMMON = /* wgsl */ `
const NONE = 0xffffffffu;
const FLOAT_MAX = 3.402823466e38f;
/** Only a software driver has so few. It loads far sooner where all lanes plainly ask alike. */
const IS_SOFTWARE = LANES == 32u;
var<private> lane: u32;
var<private> nonUniform: u32;
var<workgroup> laneSlot: u32;

fn groupCount() -> u32 { return params.groups; }

/**
 * A count that no compiler can see, so that a loop to it is not unrolled. That saves the time to
 * compile each turn's atomics, barriers and loads.
 */
fn rolled(count: u32) -> u32 { return count + (params.groups >> 31u); }

/** Lane 0's value. */
fn uniformU32(value: u32) -> u32 {
  if (lane == 0u) { laneSlot = value; }
  return workgroupUniformLoad(&laneSlot);
}

fn uniformBool(value: bool) -> bool { return uniformU32(u32(value)) != 0u; }

/** The least id among the lanes that hold the largest score. */
fn groupArgMax(score: f32, id: u32) -> u32 {
  return groupMin(select(NONE, id, score == groupMaxF32(score)));
}

/** Orders storage and workgroup memory among this workgroup's lanes. */
fn groupSync() {
  storageBarrier();
  workgroupBarrier();
}

// With fewer items than workgroups, several share an item:
//   for (var task = group; task < sliceTasks(items); task += groupCount()) {
//     let item = task % items;
//     for (var i = sliceStart(task, items); i < size; i += sliceStride(items)) {
fn slicesPerItem(items: u32) -> u32 { return max(1u, groupCount() / max(1u, items)); }
fn sliceTasks(items: u32) -> u32 { return items * slicesPerItem(items); }
fn sliceStart(task: u32, items: u32) -> u32 { return task / items * LANES + lane; }
fn sliceStride(items: u32) -> u32 { return slicesPerItem(items) * LANES; }

// One lane per row: for (var i = gridStart(group); i < rows; i += gridStride())
fn gridStart(group: u32) -> u32 { return group * LANES + lane; }
fn gridStride() -> u32 { return groupCount() * LANES; }

/** Whether rows [offset, offset + size) exist, without overflowing. */
fn rangeFits(offset: u32, size: u32, rows: u32) -> bool {
  return size <= rows && offset <= rows - size;
}

/** Reads the exponent, because compilers may assume that floats are finite. */
fn isFinite(point: vec3f) -> bool {
  return all((bitcast<vec3u>(point) & vec3u(0x7f800000u)) != vec3u(0x7f800000u));
}

fn largestOf(value: vec3f) -> f32 { return max(value.x, max(value.y, value.z)); }

fn mixBits(value: u32) -> u32 {
  var bits = (value ^ (value >> 16u)) * 0x7feb352du;
  bits = (bits ^ (bits >> 15u)) * 0x846ca68bu;
  return bits ^ (bits >> 16u);
}
`;

const SUBGROUP_LANES = /* wgsl */ `
var<private> subgroupWidth: u32;
var<private> subgroupLane: u32;

/** WGSL does not say which invocations form a subgroup, so lanes are numbered by subgroup. */
fn numberLanes(index: u32, width: u32, position: u32) {
  subgroupWidth = width;
  subgroupLane = position;
  lane = index * width + position;
}
`;

export const GROUP_OPERATIONS = /* wgsl */ `
var<workgroup> anyFlag: atomic<u32>;

fn groupAny(value: bool) -> bool {
  if (value) { atomicStore(&anyFlag, 1u); }
  workgroupBarrier();
  if (lane == 0u) { laneSlot = atomicExchange(&anyFlag, 0u); }
  return workgroupUniformLoad(&laneSlot) != 0u;
}

// Two levels of about equal length. Every loop has a constant count, so that it is unrolled.
const LANE_RUN = 1u << (firstLeadingBit(LANES) / 2u);
const LANE_RUNS = LANES / LANE_RUN;
// After each run is a word for the sum before it, which also keeps the runs in different banks.
// A lane first writes only its own word, so a slower lane may still be reading the last scan.
var<workgroup> lanePartials: array<u32, LANES + LANE_RUNS>;

fn groupScan(value: u32, total: ptr<function, u32>) -> u32 {
  let run = lane / LANE_RUN;
  lanePartials[lane + run] = value;
  workgroupBarrier();
  if (lane < LANE_RUNS) {
    // Every load comes before the first store, which it might otherwise have to wait for.
    var sums: array<u32, LANE_RUN>;
    var sum = 0u;
    for (var i = 0u; i < LANE_RUN; i++) {
      sum += lanePartials[lane * (LANE_RUN + 1u) + i];
      sums[i] = sum;
    }
    for (var i = 0u; i < LANE_RUN; i++) { lanePartials[lane * (LANE_RUN + 1u) + i] = sums[i]; }
  }
  workgroupBarrier();
  if (lane == 0u) {
    var sum = 0u;
    for (var i = 0u; i < LANE_RUNS; i++) {
      lanePartials[i * (LANE_RUN + 1u) + LANE_RUN] = sum;
      sum += lanePartials[i * (LANE_RUN + 1u) + LANE_RUN - 1u];
    }
    laneSlot = sum;
  }
  *total = workgroupUniformLoad(&laneSlot);
  return lanePartials[run * (LANE_RUN + 1u) + LANE_RUN] + lanePartials[lane + run] - value;
}
${REDUCTIONS.map(
  ([name, type, combine]) => /* wgsl */ `
fn ${name}(value: ${type}) -> ${type} {
  var a = value;
  lanePartials[lane + lane / LANE_RUN] = bitcast<u32>(a);
  workgroupBarrier();
  if (lane < LANE_RUN) {
    for (var i = 1u; i < LANE_RUNS; i++) {
      let b = bitcast<${type}>(lanePartials[i * (LANE_RUN + 1u) + lane]);
      a = ${combine};
    }
    lanePartials[lane] = bitcast<u32>(a);
  }
  workgroupBarrier();
  if (lane == 0u) {
    for (var i = 1u; i < LANE_RUN; i++) {
      let b = bitcast<${type}>(lanePartials[i]);
      a = ${combine};
    }
  }
  return bitcast<${type}>(uniformU32(bitcast<u32>(a)));
}`
).join('')}
`;

export const LANE_SOURCE = COMMON + SUBGROUP_LANES;
