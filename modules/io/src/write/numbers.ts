// Printing numbers is most of a text writer's work. Integers and floats, which hulls are made of,
// need neither a string each nor a search for their shortest digits.
const MINUS = 45;
const POINT = 46;
const ZERO = 48;
/** As in -0.0000012345678901234567. */
const LONGEST_NUMBER = 25;
/** A float's 24 bits times any of these is exact in a double. */
const POWERS_OF_TEN = Array.from({length: 13}, (_, power) => Number(`1e${power}`));

/** The four characters of each number below 10,000, the last in the lowest byte. */
const QUARTETS = Int32Array.from(
  {length: 10_000},
  (_, value) => 0x30303030 + Number.parseInt([...`${value}`].join('0'), 16)
);

const decoder = new TextDecoder();
const scratch = new Uint8Array(2 ** 16);
const view = new DataView(scratch.buffer);

// Each of these writes to `scratch` from `start`, and gives where it ended.

function putText(start: number, text: string): number {
  for (let at = 0; at < text.length; at++) scratch[start + at] = text.charCodeAt(at);
  return start + text.length;
}

function putDigits(start: number, integer: number, count: number): number {
  let rest = integer | 0;
  let at = start + count;
  for (; at - start >= 4; at -= 4) {
    const high = (rest / 10_000) | 0;
    view.setUint32(at - 4, QUARTETS[rest - 10_000 * high]);
    rest = high;
  }
  for (let quartet = QUARTETS[rest]; at > start; quartet >>= 8) scratch[--at] = quartet;
  return start + count;
}

function putInteger(start: number, integer: number): number {
  let count = 1;
  for (let limit = 10; integer >= limit; limit *= 10) count++;
  return putDigits(start, integer, count);
}

/** Seventeen digits, which always read back as the same double, less the zeros at their end. */
function putFraction(start: number, size: number): number {
  let places = 1;
  while (size * POWERS_OF_TEN[places] < 1e7) places++;
  const power = POWERS_OF_TEN[places];
  const whole = Math.floor(size);
  const scaled = (size - whole) * power;
  const high = Math.floor(scaled);
  let end = putInteger(start, whole);
  scratch[end++] = POINT;
  end = putDigits(end, high, places);
  // The remainder has at most 29 bits, so it never rounds up to a tenth digit.
  end = putDigits(end, Math.floor((scaled - high) * 1e9 + 0.5), 9);
  while (scratch[end - 1] === ZERO) end--;
  return end;
}

function putNumber(start: number, value: number): number {
  const size = Math.abs(value);
  const isWhole = size === Math.floor(size);
  const isQuick = size < 1e7 && (isWhole || (size > 1e-5 && Math.fround(size) === size));
  if (!isQuick) return putText(start, String(value));
  scratch[start] = MINUS;
  const first = value < 0 ? start + 1 : start;
  return isWhole ? putInteger(first, size) : putFraction(first, size);
}

/**
 * Prints numbers that read back as the same doubles. `separators` are taken in turn, one between
 * each two numbers, and must be ASCII.
 */
export function printNumbers(values: ArrayLike<number>, separators: string[]): string {
  const room = scratch.length - LONGEST_NUMBER - Math.max(...separators.map(({length}) => length));
  let text = '';
  let end = 0;
  for (let at = 0, turn = 0; at < values.length; at++) {
    if (at > 0) {
      end = putText(end, separators[turn]);
      if (++turn === separators.length) turn = 0;
    }
    end = putNumber(end, values[at]);
    if (end > room) {
      text += decoder.decode(scratch.subarray(0, end));
      end = 0;
    }
  }
  return text + decoder.decode(scratch.subarray(0, end));
}
