import {REDUCTIONS} from '../../kernel/src/lanes.wgsl.js';

const toBuiltin = (name: string): string => `sub${name.replace('F32', '').replace('Sum', 'Add')}`;

/**
 * A profile's `groupOperations` for subgroups that all have this width. They have half the barriers
 * and few loads, which lavapipe compiles sooner.
 */
export function getSubgroupOperations(width: number): string {
  return /* wgsl */ `
const RUN = ${width}u;
const RUNS = LANES / RUN;
var<workgroup> runTotals: array<u32, RUNS>;

fn shareRunTotals(total: u32) -> array<u32, RUNS> {
  if (subgroupLane == 0u) { runTotals[lane / RUN] = total; }
  return workgroupUniformLoad(&runTotals);
}

fn groupAny(value: bool) -> bool { return groupMax(u32(value)) != 0u; }

fn groupScan(value: u32, total: ptr<function, u32>) -> u32 {
  let sums = shareRunTotals(subgroupAdd(value));
  var before = subgroupExclusiveAdd(value);
  *total = 0u;
  for (var i = 0u; i < RUNS; i++) {
    before += select(0u, sums[i], i < lane / RUN);
    *total += sums[i];
  }
  return before;
}
${REDUCTIONS.map(
  ([name, type, combine]) => /* wgsl */ `
fn ${name}(value: ${type}) -> ${type} {
  let totals = shareRunTotals(bitcast<u32>(${toBuiltin(name)}(value)));
  var a = bitcast<${type}>(totals[0]);
  for (var i = 1u; i < RUNS; i++) {
    let b = bitcast<${type}>(totals[i]);
    a = ${combine};
  }
  return a;
}`
).join('')}`;
}
