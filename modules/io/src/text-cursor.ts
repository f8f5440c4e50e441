import {FormatError, quote} from './faults.js';

/** V8's longest string. */
const MAX_TEXT_BYTES = 2 ** 29 - 24;
const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const INTEGER = /^[+-]?\d+$/;
const END = -1;
const TAB = 9;
const LINE_FEED = 10;
const CARRIAGE_RETURN = 13;
const SPACE = 32;
const HASH = 35;
const MINUS = 45;
const POINT = 46;
const SLASH = 47;
const ZERO = 48;
const BACKSLASH = 92;
const DELETE = 127;
/**
 * With up to 15 digits, both terms of a decimal's quotient are exact, so it is rounded only once.
 */
const MOST_DIGITS = 15;
const POWERS_OF_TEN = Array.from({length: MOST_DIGITS + 1}, (_, power) => Number(`1e${power}`));
/** A backslash that ends a line, unless the next has a keyword: Windows paths end so too. */
const CONTINUATION = /\\[ \t]*(\r\n|\r(?!\n)|\n)(?![ \t]*[a-z])/iy;

function isDigit(code: number): boolean {
  return code >= ZERO && code <= ZERO + 9;
}

function endsLine(code: number): boolean {
  return code === LINE_FEED || code === CARRIAGE_RETURN || code === END;
}

/** Joined files hold a byte-order mark in the middle, and pasted text no-break spaces. */
function isBlank(code: number): boolean {
  return code <= 32 ? !endsLine(code) : code === 0xa0 || code === 0xfeff;
}

/** Reads a text file word by word and line by line, past blank lines and `#` comments. */
export class TextCursor {
  /** The current line, from 1. */
  line = 1;
  readonly #text: string;
  /** A byte for each character, which is quicker to scan than the text. Only ASCII is kept. */
  readonly #codes: Uint8Array;
  readonly #lastBreak: number;
  #offset = 0;
  #started = false;

  constructor(bytes: Uint8Array) {
    if (bytes.length > MAX_TEXT_BYTES) {
      throw new FormatError('text files are limited to 512 MiB; save it as binary PLY or STL');
    }
    this.#text = new TextDecoder().decode(bytes);
    this.#codes =
      this.#text.length === bytes.length
        ? bytes
        : new TextEncoder().encode(this.#text.replace(/[^\0-\x7f]/g, '\x7f'));
    this.#lastBreak = this.#text.lastIndexOf('\n');
    if (this.#text.includes('\0') && /\0[^\0]/.test(this.#text)) {
      throw new FormatError('it holds zero bytes, so it is binary or UTF-16; save it as UTF-8');
    }
  }

  /** Number of characters not yet read. */
  get remaining(): number {
    return this.#text.length - this.#offset;
  }

  /** Moves to the next line that holds a word. Returns `false` at the end of the file. */
  nextLine(): boolean {
    const next = this.#offset + 1;
    if (this.#started && next < this.#lastBreak && this.#codes[next - 1] === LINE_FEED) {
      // Most lines have been read to their end, and the next starts with a word.
      const code = this.#codes[next];
      if (code > HASH && code < DELETE && code !== BACKSLASH) {
        this.#offset = next;
        this.line++;
        return true;
      }
    }
    if (this.#started) this.#skipLine();
    this.#started = true;
    while (!this.hasWord() && this.remaining > 0) this.#skipLine();
    return this.remaining > 0;
  }

  /** Whether the current line holds another word. */
  hasWord(): boolean {
    for (;;) {
      const code = this.#peek();
      if (isBlank(code)) {
        this.#offset++;
      } else if (code === BACKSLASH && this.#atContinuation()) {
        this.#offset = CONTINUATION.lastIndex;
        this.line++;
      } else {
        return code !== HASH && !endsLine(code);
      }
    }
  }

  /** The line's next word. `what` names it in the message if there is none. */
  word(what: string): string {
    if (!this.hasWord()) {
      if (this.remaining === 0) this.failTruncated(what);
      this.fail(`the line ends where ${what} should be`);
    }
    const start = this.#offset;
    this.#skipWord();
    return this.#text.slice(start, this.#offset);
  }

  /** Passes the line's other words, and gives their number. They may continue on the next line. */
  skipWords(): number {
    let count = 0;
    for (; this.hasWord(); count++) this.#skipWord();
    return count;
  }

  /** Passes the next character and a space, if that is what comes. */
  takeLetter(code: number): boolean {
    const offset = this.#offset;
    if (this.#codes[offset] !== code || this.#codes[offset + 1] !== SPACE) return false;
    this.#offset = offset + 2;
    return true;
  }

  /**
   * Reads the rest of the line in one go if it holds `least` or more short, plain numbers that fit in
   * `values`, and gives how many. Otherwise it gives 0, and the line is still to be read by words.
   * A corner is an integer, and may have OBJ's slashes and their indices after it.
   */
  plainRow(values: Float64Array, kind: 'decimals' | 'corners', least: number): number {
    const codes = this.#codes;
    const allowsPoint = kind === 'decimals';
    let end = this.#offset;
    // A line break ends every scan, so no loop has to look for the end of the text.
    if (end > this.#lastBreak) return 0;
    let code = codes[end];
    for (let count = 0; ; count++) {
      while (code === SPACE || code === TAB) code = codes[++end];
      if (code === LINE_FEED || code === CARRIAGE_RETURN) {
        if (count < least) return 0;
        this.#offset = end;
        return count;
      }
      const sign = code === MINUS ? -1 : 1;
      if (sign < 0) code = codes[++end];
      const start = end;
      let whole = 0;
      for (; isDigit(code); code = codes[++end]) whole = 10 * whole + (code - ZERO);
      let digits = end - start;
      if (allowsPoint && code === POINT) {
        const point = ++end;
        let fraction = 0;
        for (code = codes[end]; isDigit(code); code = codes[++end]) {
          fraction = 10 * fraction + (code - ZERO);
        }
        digits += end - point;
        if (digits > MOST_DIGITS) return 0;
        const power = POWERS_OF_TEN[end - point];
        values[count] = (sign * (whole * power + fraction)) / power;
      } else {
        values[count] = sign * whole;
      }
      for (let slashes = 0; !allowsPoint && code === SLASH && slashes < 2; slashes++) {
        code = codes[++end];
        if (code === MINUS) code = codes[++end];
        while (isDigit(code)) code = codes[++end];
      }
      if (code > SPACE || digits === 0 || digits > MOST_DIGITS || count === values.length) return 0;
    }
  }

  /** Reads the next word without making a string of it, if it is a short and plain number. */
  plainNumber(allowsPoint: boolean): number | undefined {
    if (!this.hasWord()) return undefined;
    const text = this.#text;
    const isNegative = text.charCodeAt(this.#offset) === MINUS;
    let end = this.#offset + (isNegative ? 1 : 0);
    let whole = 0;
    let digits = 0;
    let point = -1;
    for (; end < text.length; end++) {
      const code = text.charCodeAt(end);
      if (isDigit(code)) {
        whole = 10 * whole + (code - ZERO);
        digits++;
      } else if (code === POINT && allowsPoint && point < 0) {
        point = digits;
      } else if (code <= 32) {
        break;
      } else {
        return undefined;
      }
    }
    if (digits === 0 || digits > MOST_DIGITS) return undefined;
    this.#offset = end;
    const value = point < 0 ? whole : whole / POWERS_OF_TEN[digits - point];
    return isNegative ? -value : value;
  }

  /** The line's next word, as a finite number. */
  number(what: string): number {
    const plain = this.plainNumber(true);
    if (plain !== undefined) return plain;
    const word = this.word(what);
    const value = DECIMAL.test(word) ? Number(word) : Number.NaN;
    // Old Microsoft runtimes print infinity as 1.#INF, which would pass for 1 and a comment.
    const isMicrosoftSpecial = word.endsWith('.') && this.#peek() === HASH;
    if (Number.isFinite(value) && !isMicrosoftSpecial) return value;
    if (/^[+-]?\d*,\d+(e[+-]?\d+)?$/i.test(word)) {
      this.fail(`${quote(word)} has a decimal comma; write it with a point`);
    }
    const shown = isMicrosoftSpecial ? word + this.rest().split(/\s/, 1)[0] : word;
    return this.fail(`expected ${what}, got ${quote(shown)}, which is not a finite number`);
  }

  /** The line's next word, or else `word`, as a whole number. */
  integer(what: string, word?: string): number {
    if (word === undefined) return this.plainNumber(false) ?? this.integer(what, this.word(what));
    return INTEGER.test(word) ? Number(word) : this.fail(`expected ${what}, got ${quote(word)}`);
  }

  /** The line's next word, as a whole number from 0 up. */
  count(what: string): number {
    const value = this.integer(what);
    return value >= 0 ? value : this.fail(`expected ${what}, got ${value}`);
  }

  /** The rest of the line as a name, in which only a `#` that stands alone starts a comment. */
  rest(): string {
    const start = this.#offset;
    while (!endsLine(this.#peek())) this.#offset++;
    return this.#text.slice(start, this.#offset).split(/\s#\s/, 1)[0].trim();
  }

  fail(cause: string, line: number = this.line): never {
    throw new FormatError(`line ${line}: ${cause}`);
  }

  failTruncated(what: string): never {
    return this.fail(`the file is truncated: it ends where ${what} should be`);
  }

  #peek(): number {
    return this.#offset < this.#text.length ? this.#text.charCodeAt(this.#offset) : END;
  }

  #atContinuation(): boolean {
    CONTINUATION.lastIndex = this.#offset;
    return CONTINUATION.test(this.#text);
  }

  #skipWord(): void {
    for (let code = this.#peek(); ; code = this.#peek()) {
      if (isBlank(code) || endsLine(code) || code === HASH) break;
      if (code === BACKSLASH && this.#atContinuation()) break;
      this.#offset++;
    }
  }

  #skipLine(): void {
    while (!endsLine(this.#peek())) this.#offset++;
    const code = this.#peek();
    if (code === END) return;
    this.#offset++;
    if (code === CARRIAGE_RETURN && this.#peek() === LINE_FEED) this.#offset++;
    this.line++;
  }
}
