type Operation = 'add' | 'or' | 'max' | 'min';

/** The words that every triangle of a shell or a mesh updates, by accessor. */
const GATHERED: [string, Operation][] = [
  ['boxes', 'max'],
  ['probes', 'min'],
  ['shells_flags', 'or'],
  ['shells_size', 'add'],
  ['shells_turned', 'add'],
  ['shells_leastBid', 'min'],
  ['shells_mostBid', 'max'],
  ['tallies_indices', 'add'],
  ['tallies_places', 'add'],
  ['tallies_fans', 'add'],
  ['tallies_dropped', 'add'],
  ['tallies_mostRays', 'max']
];

// Workgroup memory starts at zero, so a minimum is kept as the maximum of complements.
const ATOMICS = {add: 'atomicAdd', or: 'atomicOr', max: 'atomicMax', min: 'atomicMax'};
const keep = (operation: Operation): string => (operation === 'min' ? '~' : '');

const defineGather = ([name, operation]: [string, Operation], kind: number): string => /* wgsl */ `
fn ${name}_gather(row: u32, value: u32) {
  let slot = claimGatherSlot(${kind}u, row);
  if (slot == NONE) {
    ${name}_${operation}(row, value);
  } else {
    ${ATOMICS[operation]}(&gathered[slot], ${keep(operation)}value);
  }
}`;

const defineFlush = ([name, operation]: [string, Operation], kind: number): string =>
  `case ${kind}u: { ${name}_${operation}(row, ${keep(operation)}value); }`;

/**
 * Atomics on one word of storage run one after another. `x_gather(row, value)` combines them in
 * workgroup memory, and `flushGathered()`, which must end the kernel, applies each total once. A
 * row whose slot another row has taken goes straight to storage, with the same result. So does
 * every row on a software driver, which would gain nothing and compile for longer.
 */
export const GATHER = /* wgsl */ `
const GATHER_WAYS = 16u;
const GATHER_SUMS = ${GATHERED.length}u;
const GATHER_SLOTS = (GATHER_SUMS + 1u) * GATHER_WAYS;
// Each slot's row plus one, and its value. The sums come last, and their high words after them.
var<workgroup> gatheredRows: array<atomic<u32>, GATHER_SLOTS>;
var<workgroup> gathered: array<atomic<u32>, GATHER_SLOTS + GATHER_WAYS>;

fn claimGatherSlot(kind: u32, row: u32) -> u32 {
  if (IS_SOFTWARE) { return NONE; }
  let slot = kind * GATHER_WAYS + row % GATHER_WAYS;
  let claim = atomicCompareExchangeWeak(&gatheredRows[slot], 0u, row + 1u);
  return select(NONE, slot, claim.exchanged || claim.old_value == row + 1u);
}
${GATHERED.map(defineGather).join('\n')}

fn gatherSum(row: u32, term: Wide) {
  let slot = claimGatherSlot(GATHER_SUMS, row / 2u);
  if (slot == NONE) {
    sumsAdd(row, term);
  } else {
    let carry = u32(atomicAdd(&gathered[slot], term.x) > ~term.x);
    atomicAdd(&gathered[slot + GATHER_WAYS], term.y + carry);
  }
}

fn flushGathered() {
  if (IS_SOFTWARE) { return; }
  workgroupBarrier();
  for (var slot = lane; slot < GATHER_SLOTS; slot += LANES) {
    let row = atomicLoad(&gatheredRows[slot]) - 1u;
    if (row == NONE) { continue; }
    let value = atomicLoad(&gathered[slot]);
    switch (slot / GATHER_WAYS) {
      ${GATHERED.map(defineFlush).join('\n')}
      default: { sumsAdd(2u * row, Wide(value, atomicLoad(&gathered[slot + GATHER_WAYS]))); }
    }
  }
}
`;
