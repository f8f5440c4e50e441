import {unroll} from '../clouds/common.wgsl.js';

/**
 * Neighbouring lanes' queries are far apart in the outputs. Passed through workgroup memory, a
 * query's words are stored by adjacent lanes at once.
 */
export function getWriteSource(slots: number): string {
  const staged = Math.min(slots, 8);
  const writeAll = (view: string, getWord: (slot: number) => string): string =>
    unroll(
      slots / staged,
      part => `${unroll(
        staged,
        i => `stage[lane * (STAGED + 1u) + ${i}u] = ${getWord(part * staged + i)};`
      )}
    workgroupBarrier();
    for (var step = 0u; step < STAGED; step++) {
      let owner = (step * LANES + lane) / STAGED * (STAGED + 1u);
      let row = stage[owner + STAGED];
      let slot = ${part * staged}u + lane % STAGED;
      if (row != NONE && slot + params.k >= SLOTS) {
        ${view}_set((row + 1u) * params.k + slot - SLOTS, stage[owner + lane % STAGED]);
      }
    }
    workgroupBarrier();`
    );
  return /* wgsl */ `
const STAGED = ${staged}u;

/** Per lane: some of its words, then its row. */
var<workgroup> stage: array<u32, LANES * (STAGED + 1u)>;

fn indexOf(row: u32) -> u32 {
  if (row >= treePoints_length()) { return NONE; }
  return treePoints_index(row);
}

fn searchTogether(group: u32) {
  let tasks = uniformU32(countTasks());
  for (var task = group; task < tasks; task += groupCount()) {
    let asked = ask(task);
    let neighbor = findTogether(asked);
    if (lane == 0u && !asked.isFinite) { countNonFinite(asked.cloud); }
    if (lane < params.k && asked.row != NONE) {
      indices_set(asked.row * params.k + lane, indexOf(neighbor.y));
      distancesSquared_set(asked.row * params.k + lane, neighbor.x);
    }
  }
}

fn search(group: u32) {
  let tasks = uniformU32(countTasks());
  for (var first = group * LANES; first < tasks; first += gridStride()) {
    var list: Neighbors;
    var row = NONE;
    if (first + lane < tasks) { row = answer(first + lane, &list).row; }
    stage[lane * (STAGED + 1u) + STAGED] = row;
    ${writeAll('indices', slot => `indexOf(list.rows[${slot}])`)}
    if (!distancesSquared_present()) { continue; }
    ${writeAll(
      'distancesSquared',
      slot => `select(list.keys[${slot}], INFINITY_BITS, list.rows[${slot}] == NONE)`
    )}
  }
}
`;
}
