import {declareConstants} from '../../../kernel/src/index.js';
import {BIN_COUNT, Bin, CAPACITY_BITS, FAILED, HeapStatus, OFFSETS} from './layout.js';

/**
 * The allocator, for a program with a view `heap: 'uint32'`. No function holds a barrier or waits
 * without bound. Between collects, free runs only shrink: blocks are cut from their fronts by an
 * atomic add, so any number of lanes share one run and no size is rounded.
 */
export const HEAP_SOURCE = /* wgsl */ `
${declareConstants('HEAP', {failed: FAILED, capacityBits: CAPACITY_BITS, binCount: BIN_COUNT})}
${declareConstants('HEAP_STATUS', HeapStatus)}
${declareConstants('HEAP_AT', OFFSETS)}
${declareConstants('HEAP_BIN', {...Bin.offsets, words: Bin.words})}
const HEAP_QUICK_PROBES = 4u;
const HEAP_CUT_ATTEMPTS = 256u;

fn heapUsed() -> u32 { return heap_get(HEAP_AT_USED); }
fn heapPeak() -> u32 { return heap_get(HEAP_AT_PEAK); }
fn heapDemand() -> u32 { return heap_get(HEAP_AT_DEMAND); }
fn heapStatus() -> u32 { return heap_get(HEAP_AT_STATUS); }
fn heapCapacity() -> u32 { return heap_get(HEAP_AT_CAPACITY); }

fn heapBinOf(size: u32) -> u32 {
  let shift = firstLeadingBit(size | 4u) - 2u;
  return 4u * shift + (size >> shift);
}

fn heapBinAt(bin: u32) -> u32 { return HEAP_AT_BINS + bin * HEAP_BIN_WORDS; }
fn heapStartsAt(offset: u32) -> u32 { return HEAP_AT_MARKS + offset / 32u * 2u; }
fn heapEndsAt(offset: u32) -> u32 { return heapStartsAt(offset) + 1u; }
fn heapRunsAt(capacity: u32) -> u32 { return heapStartsAt(capacity) + 2u; }
fn heapBit(index: u32) -> u32 { return 1u << (index % 32u); }

/** Cuts a block from a run. Returns its offset, or HEAP_FAILED and a bound on the units left. */
fn heapCut(runAt: u32, size: u32) -> vec2u {
  let end = heap_get(runAt + 1u);
  for (var attempt = 0u; attempt < HEAP_CUT_ATTEMPTS; attempt++) {
    let cursor = heap_get(runAt);
    if (cursor <= end) {
      if (size > end - cursor) { return vec2u(HEAP_FAILED, end - cursor); }
      let offset = heap_add(runAt, size);
      if (offset + size <= end) { return vec2u(offset, 0u); }
      // Only the first lane to overshoot sees an offset within the run, and every add fails until
      // it puts the cursor back. It stays in the loop, or lanes in lockstep with it would wait in
      // vain.
      if (offset <= end) { heap_set(runAt, offset); }
    }
  }
  return vec2u(HEAP_FAILED, HEAP_FAILED);
}

/**
 * Tries up to \`probes\` runs of a bin. Each visitor starts at the run after the previous one's.
 */
fn heapSearchBin(bin: u32, size: u32, probes: u32, runsAt: u32) -> u32 {
  let at = heapBinAt(bin);
  let runs = heap_get(at + HEAP_BIN_RUNS);
  let firstRun = heap_get(at + HEAP_BIN_FIRST_RUN);
  if (heap_get(at + HEAP_BIN_LARGEST) < size) { return HEAP_FAILED; }
  var visit = 0u;
  if (runs > 1u) { visit = heap_add(at + HEAP_BIN_VISITS, 1u) % runs; }
  var largest = 0u;
  for (var probe = 0u; probe < min(probes, runs); probe++) {
    let cut = heapCut(runsAt + 2u * (firstRun + (visit + probe) % runs), size);
    if (cut.x != HEAP_FAILED) { return cut.x; }
    largest = max(largest, cut.y);
  }
  if (probes >= runs) {
    heap_min(at + HEAP_BIN_LARGEST, largest);
    if (largest == 0u) { heap_and(HEAP_AT_BIN_BITMAP + bin / 32u, ~heapBit(bin)); }
  }
  return HEAP_FAILED;
}

/** Goes up through the bins twice: a few runs of each, then, before giving up, all of them. */
fn heapSearch(size: u32) -> u32 {
  let runsAt = heapRunsAt(heapCapacity());
  let leastBin = heapBinOf(size);
  // This makes two turns, but no compiler can tell, and so none unrolls it.
  for (var sweep = size >> 31u; sweep < 2u; sweep++) {
    let probes = select(HEAP_FAILED, HEAP_QUICK_PROBES, sweep == 0u);
    for (var word = leastBin / 32u; word < HEAP_BIN_COUNT / 32u; word++) {
      var bins = heap_get(HEAP_AT_BIN_BITMAP + word);
      if (word == leastBin / 32u) { bins &= ~(heapBit(leastBin) - 1u); }
      for (; bins != 0u; bins &= bins - 1u) {
        let offset = heapSearchBin(32u * word + firstTrailingBit(bins), size, probes, runsAt);
        if (offset != HEAP_FAILED) { return offset; }
      }
    }
  }
  return HEAP_FAILED;
}

/**
 * Refuses a request once those of its magnitude since the last collect would fill the largest heap.
 * The rest sum to less than 27 * 2^27, so neither a cursor nor the demand can wrap around.
 */
fn heapAdmit(size: u32) -> bool {
  let magnitude = firstLeadingBit(size);
  return magnitude <= HEAP_CAPACITY_BITS
    && heap_add(HEAP_AT_REQUESTS + magnitude, 1u) < (1u << (HEAP_CAPACITY_BITS - magnitude));
}

/** The offset of a new block, or HEAP_FAILED. An empty block is at offset 0. */
fn heapAllocate(size: u32) -> u32 {
  if (size == 0u) { return 0u; }
  var offset = HEAP_FAILED;
  var wanted = HEAP_FAILED;
  if (heapAdmit(size)) {
    wanted = heap_add(HEAP_AT_WANTED, size) + size;
    offset = heapSearch(size);
  }
  heap_max(HEAP_AT_DEMAND, wanted);
  if (offset == HEAP_FAILED) {
    heap_or(HEAP_AT_STATUS, HEAP_STATUS_OUT_OF_MEMORY);
  } else {
    heap_or(heapStartsAt(offset), heapBit(offset));
    heap_or(heapEndsAt(offset + size), heapBit(offset + size));
    heap_add(HEAP_AT_USED, size);
    heap_max(HEAP_AT_PEAK, heap_add(HEAP_AT_HELD, size) + size);
  }
  return offset;
}

/** Frees a whole block, for reuse after the next collect. Ignores empty and failed blocks. */
fn heapFree(offset: u32, size: u32) {
  if (size == 0u || offset == HEAP_FAILED) { return; }
  let end = offset + size;
  // Of two frees of one block, only one finds its start still marked.
  if (offset < end && end <= heapCapacity()
    && (heap_get(heapEndsAt(end)) & heapBit(end)) != 0u
    && (heap_and(heapStartsAt(offset), ~heapBit(offset)) & heapBit(offset)) != 0u) {
    heap_and(heapEndsAt(end), ~heapBit(end));
    heap_add(HEAP_AT_USED, 0u - size);
  } else {
    heap_or(HEAP_AT_STATUS, HEAP_STATUS_INVALID_FREE);
  }
}
`;

/** The allocator with its own binding, and the accessors that a program would have been given. */
export function getStandaloneSource(group: number, binding: number, wordOffset: number): string {
  const word = `&heapState[${wordOffset}u + at]`;
  const atomics = ['Add', 'Min', 'Max', 'Or', 'And'].map(
    name =>
      `fn heap_${name.toLowerCase()}(at: u32, value: u32) -> u32 { return atomic${name}(${word}, value); }`
  );
  return /* wgsl */ `
@group(${group}) @binding(${binding}) var<storage, read_write> heapState: array<atomic<u32>>;
fn heap_get(at: u32) -> u32 { return atomicLoad(${word}); }
fn heap_set(at: u32, value: u32) { atomicStore(${word}, value); }
${atomics.join('\n')}
${HEAP_SOURCE}`;
}
