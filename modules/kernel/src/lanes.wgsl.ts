/**
 * Cooperation between the LANES invocations of a workgroup. Every `group…` and `uniform…` function
 * holds barriers for workgroup memory, must be called by all lanes, and returns a uniform value
 * (`groupScan` returns its total through the pointer). Floats are summed in a fixed order.
 *
 * These go through workgroup memory even where there are subgroups. Built on subgroup operations
 * they were little faster, and gave wrong results in large shaders on NVIDIA's driver 580.
 */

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

/** A shader may have a dozen copies of these, so they are kept short: it then compiles sooner. */
export const GROUP_OPERATIONS = /* wgsl */ `
/** Zero between uses. */
var<workgroup> groupWord: atomic<u32>;

fn takeGroupWord() -> u32 {
  workgroupBarrier();
  if (lane == 0u) { laneSlot = atomicExchange(&groupWord, 0u); }
  return workgroupUniformLoad(&laneSlot);
}

fn groupSum(value: u32) -> u32 {
  if (value != 0u) { atomicAdd(&groupWord, value); }
  return takeGroupWord();
}

fn groupMax(value: u32) -> u32 {
  if (value != 0u) { atomicMax(&groupWord, value); }
  return takeGroupWord();
}

fn groupMin(value: u32) -> u32 { return ~groupMax(~value); }

fn groupAny(value: bool) -> bool {
  if (value) { atomicStore(&groupWord, 1u); }
  return takeGroupWord() != 0u;
}

/** Goes through integers that are in the order of the floats. The max keeps a NaN from winning. */
fn groupMaxF32(value: f32) -> f32 {
  let bits = bitcast<u32>(max(value, -FLOAT_MAX));
  let most = groupMax(bits ^ select(NONE, 0x80000000u, bits < 0x80000000u));
  return bitcast<f32>(most ^ select(0x80000000u, NONE, most < 0x80000000u));
}

fn groupMinF32(value: f32) -> f32 { return -groupMaxF32(-value); }

// Each level has the sums of eight blocks of the one before. Nothing writes past the last's end.
const LANE_LEVELS = (firstLeadingBit(LANES) + 2u) / 3u;
var<workgroup> lanePartials: array<u32, LANES * 8u / 7u + 8u>;

fn groupScan(value: u32, total: ptr<function, u32>) -> u32 {
  var sum = value;
  var before = 0u;
  var level = 0u;
  for (var turn = 0u; turn < LANE_LEVELS; turn++) {
    let shift = 3u * turn;
    let block = lane >> shift;
    if (block << shift == lane) { lanePartials[level + block] = sum; }
    workgroupBarrier();
    sum = 0u;
    for (var i = 0u; i < 8u; i++) {
      if (i == block % 8u) { before += sum; }
      sum += lanePartials[level + block / 8u * 8u + i];
    }
    level += LANES >> shift;
  }
  *total = uniformU32(sum);
  return before;
}

const LANE_RUN = 1u << (firstLeadingBit(LANES) / 2u);

fn groupSumF32(value: f32) -> f32 {
  var sum = value;
  lanePartials[lane] = bitcast<u32>(sum);
  workgroupBarrier();
  if (lane < LANE_RUN) {
    for (var i = 1u; i < LANES / LANE_RUN; i++) {
      sum += bitcast<f32>(lanePartials[i * LANE_RUN + lane]);
    }
    lanePartials[lane] = bitcast<u32>(sum);
  }
  workgroupBarrier();
  if (lane == 0u) {
    for (var i = 1u; i < LANE_RUN; i++) { sum += bitcast<f32>(lanePartials[i]); }
  }
  return bitcast<f32>(uniformU32(bitcast<u32>(sum)));
}
`;

export const LANE_SOURCE = COMMON + SUBGROUP_LANES;
