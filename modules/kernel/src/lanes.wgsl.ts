/**
 * Cooperation between the LANES invocations of a workgroup. Every `group…` and `uniform…` function
 * holds barriers for workgroup memory, must be called by all lanes, and returns a uniform value
 * (`groupScan` returns its total through the pointer). Sums are taken in a fixed order.
 */

const REDUCTIONS = [
  ['groupSum', 'u32', 'subgroupAdd', 'a + b'],
  ['groupMin', 'u32', 'subgroupMin', 'min(a, b)'],
  ['groupMax', 'u32', 'subgroupMax', 'max(a, b)'],
  ['groupSumF32', 'f32', 'subgroupAdd', 'a + b'],
  ['groupMinF32', 'f32', 'subgroupMin', 'min(a, b)'],
  ['groupMaxF32', 'f32', 'subgroupMax', 'max(a, b)']
] as const;

const COMMON = /* wgsl */ `
const NONE = 0xffffffffu;
const FLOAT_MAX = 3.402823466e38f;
var<private> lane: u32;
var<private> nonUniform: u32;
var<workgroup> laneSlot: u32;

fn groupCount() -> u32 { return params.groups; }

/** Lane 0's value. */
fn uniformU32(value: u32) -> u32 {
  if (lane == 0u) { laneSlot = value; }
  return workgroupUniformLoad(&laneSlot);
}

fn uniformBool(value: bool) -> bool { return uniformU32(u32(value)) != 0u; }

var<workgroup> anyFlag: atomic<u32>;

fn groupAny(value: bool) -> bool {
  if (value) { atomicStore(&anyFlag, 1u); }
  workgroupBarrier();
  if (lane == 0u) { laneSlot = atomicExchange(&anyFlag, 0u); }
  return workgroupUniformLoad(&laneSlot) != 0u;
}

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

const WITH_SUBGROUPS = /* wgsl */ `
const MOST_SUBGROUPS = max(1u, LANES / LEAST_SUBGROUP_WIDTH);
var<private> subgroupWidth: u32;
var<private> subgroupLane: u32;
var<private> subgroupIndex: u32;
var<workgroup> subgroupTickets: atomic<u32>;
var<workgroup> lanePartials: array<u32, MOST_SUBGROUPS>;

/** WGSL does not say which invocations form a subgroup, so lanes are numbered by subgroup. */
fn numberLanes(width: u32, position: u32) {
  var ticket = 0u;
  if (position == 0u) { ticket = atomicAdd(&subgroupTickets, 1u); }
  subgroupWidth = width;
  subgroupLane = position;
  subgroupIndex = subgroupBroadcastFirst(ticket);
  lane = subgroupIndex * width + position;
  // In a shader with no barrier, SwiftShader gives every subgroup the first ticket.
  workgroupBarrier();
}

// Nothing promises that lanes which diverged have met again, so each of these begins with a
// barrier. The partials are combined by plain loads: NVIDIA's driver 580 has miscompiled a second
// subgroup operation there.
fn groupScan(value: u32, total: ptr<function, u32>) -> u32 {
  workgroupBarrier();
  var before = subgroupExclusiveAdd(value);
  if (subgroupLane == subgroupWidth - 1u) { lanePartials[subgroupIndex] = before + value; }
  workgroupBarrier();
  for (var i = 0u; i < MOST_SUBGROUPS; i++) {
    before += select(0u, lanePartials[i], i < subgroupIndex);
  }
  if (lane == LANES - 1u) { laneSlot = before + value; }
  *total = workgroupUniformLoad(&laneSlot);
  return before;
}
${REDUCTIONS.map(
  ([name, type, builtin, combine]) => /* wgsl */ `
fn ${name}(value: ${type}) -> ${type} {
  workgroupBarrier();
  var a = ${builtin}(value);
  if (subgroupLane == 0u) { lanePartials[subgroupIndex] = bitcast<u32>(a); }
  workgroupBarrier();
  if (lane == 0u) {
    for (var i = 1u; i < MOST_SUBGROUPS; i++) {
      let b = bitcast<${type}>(lanePartials[i]);
      a = select(a, ${combine}, i * subgroupWidth < LANES);
    }
  }
  return bitcast<${type}>(uniformU32(bitcast<u32>(a)));
}`
).join('')}
`;

const WITHOUT_SUBGROUPS = /* wgsl */ `
const LANE_RUN = 16u;
var<workgroup> lanePartials: array<u32, LANES>;

fn groupScan(value: u32, total: ptr<function, u32>) -> u32 {
  lanePartials[lane] = value;
  workgroupBarrier();
  if (lane < LANES / LANE_RUN) {
    var sum = 0u;
    for (var i = lane * LANE_RUN; i < (lane + 1u) * LANE_RUN; i++) {
      sum += lanePartials[i];
      lanePartials[i] = sum;
    }
  }
  workgroupBarrier();
  var through = lanePartials[lane];
  for (var i = LANE_RUN - 1u; i < lane; i += LANE_RUN) { through += lanePartials[i]; }
  if (lane == LANES - 1u) { laneSlot = through; }
  *total = workgroupUniformLoad(&laneSlot);
  return through - value;
}
${REDUCTIONS.map(
  ([name, type, , combine]) => /* wgsl */ `
fn ${name}(value: ${type}) -> ${type} {
  var a = value;
  lanePartials[lane] = bitcast<u32>(a);
  workgroupBarrier();
  if (lane < LANE_RUN) {
    for (var i = lane + LANE_RUN; i < LANES; i += LANE_RUN) {
      let b = bitcast<${type}>(lanePartials[i]);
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

export function getLaneSource(subgroups: boolean): string {
  return COMMON + (subgroups ? WITH_SUBGROUPS : WITHOUT_SUBGROUPS);
}
