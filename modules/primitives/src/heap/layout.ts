import {defineStruct} from '../../../kernel/src/index.js';

/** Bits of the header's `status`. They stay set until the next reset. */
export const HeapStatus = {
  ok: 0,
  /** An allocation failed. */
  outOfMemory: 1,
  /** A free named no live block, and was ignored. */
  invalidFree: 2,
  /**
   * An operation found a state that was not reset with its `capacity`, and left the blocks alone.
   */
  notReset: 4
} as const;

/** The first words of a heap's state. */
export type GPUHeapHeader = {
  /** Units in live blocks. */
  used: number;
  /** The most units that were held at once. A freed block is held until the next collect. */
  peak: number;
  /** Like `peak`, but a failed request also counts until the next collect. */
  demand: number;
  /** `HeapStatus` bits. */
  status: number;
  /** Units in the heap. */
  capacity: number;
};

export const Header = defineStruct('HeapHeader', {
  used: 'u32',
  peak: 'u32',
  demand: 'u32',
  status: 'u32',
  capacity: 'u32'
});

export const FAILED = 0xffffffff;
export const CAPACITY_BITS = 26;
/** Four bins to each doubling of size; a whole number of bitmap words. */
export const BIN_COUNT = 128;
/** The run table holds every run of a heap whose blocks and gaps average four units or more. */
export const UNITS_PER_RUN = 8;
export const SPARE_RUNS = 1024;

/**
 * A size bin: its rows of the run table, a bound on their free units, and a count of its visitors.
 */
export const Bin = defineStruct('HeapBin', {
  firstRun: 'u32',
  runs: 'u32',
  largest: 'u32',
  visits: 'u32'
});

const held = Header.words;
const requests = held + 2;
const binBitmap = requests + CAPACITY_BITS + 1;
const bins = binBitmap + BIN_COUNT / 32;

/** Word offset of each part of the state. The run table follows the marks. */
export const OFFSETS = {
  ...Header.offsets,
  /** Units live at the last collect or allocated since. */
  held,
  /** `held`, plus the requests that failed since the last collect. */
  wanted: held + 1,
  /** Requests since the last collect, by the highest bit of their size. */
  requests,
  /** A bit for each bin that may have room. */
  binBitmap,
  bins,
  /** Pairs of words: where live blocks start, and where they end, among 32 offsets. */
  marks: bins + BIN_COUNT * Bin.words
};

export function getMarkWords(capacity: number): number {
  return 2 * (Math.floor(capacity / 32) + 1);
}

/** Rows of (cursor, end): the maximal free ranges that the last collect found. */
export function getRunRows(capacity: number): number {
  return Math.floor(capacity / UNITS_PER_RUN) + SPARE_RUNS;
}
