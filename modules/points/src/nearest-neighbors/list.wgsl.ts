import {unroll} from '../clouds/common.wgsl.js';

const BATCH_POINTS = 4;

/**
 * A lane keeps its neighbours in ascending order, as the bits of their squared distances and their
 * rows in the tree. Every index into the list is a constant, so that it stays in registers. With
 * fewer neighbours than slots, the first slots hold zero and never move: the bound is always in
 * the last.
 */
export function getListSource(slots: number): string {
  const leastKey = Array.from({length: BATCH_POINTS}, (_, i) => `key${i}`).reduce(
    (least, key) => `min(${least}, ${key})`
  );
  return /* wgsl */ `
const SLOTS = ${slots}u;
const BATCH_POINTS = ${BATCH_POINTS}u;

struct Neighbors { query: vec3f, keys: array<u32, SLOTS>, rows: array<u32, SLOTS> }

fn resetList(list: ptr<function, Neighbors>, bound: u32) {
  ${unroll(
    slots,
    slot => `list.keys[${slot}] = select(bound, 0u, ${slot}u + params.k < SLOTS);
  list.rows[${slot}] = NONE;`
  )}
}

fn takeRows(list: ptr<function, Neighbors>, task: u32) {
  ${unroll(
    slots,
    slot => `if (${slot}u + params.k >= SLOTS) {
    list.rows[${slot}] = foundRows_get((task + 1u) * params.k + ${slot}u - SLOTS);
  }`
  )}
}

/** The least key that is too far. */
fn boundOf(list: ptr<function, Neighbors>) -> u32 { return list.keys[SLOTS - 1u]; }

/** The key is below the bound. No slot waits for another, so a lone warp is not held up. */
fn insertNeighbor(list: ptr<function, Neighbors>, key: u32, row: u32) {
  let moves${slots - 1} = true;
  ${unroll(slots - 1, step => {
    const [slot, before] = [slots - 1 - step, slots - 2 - step];
    return `let moves${before} = key < list.keys[${before}];
  list.rows[${slot}] =
    select(select(list.rows[${slot}], row, moves${slot}), list.rows[${before}], moves${before});
  list.keys[${slot}] =
    select(select(list.keys[${slot}], key, moves${slot}), list.keys[${before}], moves${before});`;
  })}
  list.rows[0] = select(list.rows[0], row, moves0);
  list.keys[0] = min(list.keys[0], key);
}

/** Tests up to BATCH_POINTS rows first, so that loads overlap and lanes then insert together. */
fn offerRows(list: ptr<function, Neighbors>, first: u32, size: u32, allFinite: bool) {
  ${unroll(
    BATCH_POINTS,
    i => `let row${i} = first + select(0u, ${i}u, ${i}u < size);
  let point${i} = treePoints_get(row${i});`
  )}
  ${unroll(
    BATCH_POINTS,
    i => `var key${i} = select(NONE, bitcast<u32>(distanceSquared(point${i}.position, list.query)),
    (${i}u < size) & (allFinite | (point${i}.index < NON_FINITE)));`
  )}
  for (var key = ${leastKey}; key < boundOf(list); key = ${leastKey}) {
    var at = BATCH_POINTS - 1u;
    ${unroll(BATCH_POINTS - 1, step => {
      const i = BATCH_POINTS - 2 - step;
      return `at = select(at, ${i}u, key == key${i});`;
    })}
    insertNeighbor(list, key, first + at);
    ${unroll(BATCH_POINTS, i => `key${i} = select(key${i}, NONE, at == ${i}u);`)}
  }
}
`;
}
