// The shaders are fragments that are joined at run time, which no WGSL minifier takes. So this
// changes only what no other code can see: comments, spaces, spare brackets, and names that only WGSL
// mentions.

/** Stands for an interpolation, which may hold any text. */
export const HOLE = '\0';

/** `gap` is the white space before a token. */
type Token = {gap: string; text: string};

const COMMENT = /\/\*[\s\S]*?\*\/|\/\/.*/g;
const TOKEN = /(\s*)(\d[\w.]*|\w+|\S|$)/g;
const LETTERS = [...'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ'];
const SHORT_NAMES = ['', ...'0123456789'].flatMap(digit => LETTERS.map(letter => letter + digit));
/** What one shader could declare while another means WGSL's own, such as `length` or `read`. */
const PREDECLARED = new RegExp(
  '^(.{1,4}|a(cosh|sinh|tan[2h]|rray|tomic)|bitcast|clamp|cross|degrees|determinant|distance|' +
    'floor|fract|frexp|function|ldexp|length|normalize|private|radians|reflect|refract|round|' +
    'saturate|select|smoothstep|storage|transpose|trunc|uniform|workgroup|write)$'
);

/** The tokens of the function at `start`, unless a hole or an attribute could name its locals. */
function readFunction(tokens: Token[], start: number): Token[] {
  let depth = 0;
  for (let at = start; at < tokens.length; at++) {
    const {text} = tokens[at];
    if (text === HOLE || text === '@' || (text === 'var' && tokens[at + 1].text === '<')) break;
    if (text === '{') depth++;
    if (text === '}' && --depth === 0) return tokens.slice(start, at + 1);
  }
  return [];
}

/** Gives each declaration and use of a local its place in the stack of live locals. */
function numberLocals(tokens: Token[]): Map<Token, number> {
  const places = new Map<Token, number>();
  const live: string[] = [];
  /** How many locals were live when each open block began. */
  const blocks: number[] = [];
  /** Declared, but not in scope before the end of the statement or of the signature. */
  const pending: string[] = [];
  /** A `for` header's local lasts as long as the block that follows. */
  let beforeHeader: number | undefined;
  for (const [at, token] of tokens.entries()) {
    const {text} = token;
    const previous = tokens[at - 1]?.text;
    const isParameter = blocks.length === 0 && tokens[at + 1]?.text === ':';
    if (text === 'for') {
      beforeHeader = live.length;
    } else if (text === '{' || text === ';') {
      live.push(...pending.splice(0));
      if (text === ';') continue;
      blocks.push(beforeHeader ?? live.length);
      beforeHeader = undefined;
    } else if (text === '}') {
      live.length = blocks.pop() as number;
    } else if (isParameter || ['let', 'var', 'const'].includes(previous)) {
      places.set(token, live.length + pending.push(text) - 1);
    } else if (previous !== '.' && live.includes(text)) {
      places.set(token, live.lastIndexOf(text));
    }
  }
  return places;
}

function shortenLocals(tokens: Token[]): void {
  const places = numberLocals(tokens);
  const outer = tokens.filter((token, at) => !places.has(token) && tokens[at - 1]?.text !== '.');
  const taken = new Set(outer.map(({text}) => text));
  const names = SHORT_NAMES.filter(name => !taken.has(name));
  for (const [token, place] of places) token.text = names[place];
}

function shortenGap(previous: string, {gap, text}: Token): string {
  if (!gap) return '';
  // What lies beyond an edge may end in a line comment.
  const isEdge = [previous, text].some(side => side === '' || side === HOLE);
  if (isEdge) return gap.includes('\n') ? '\n' : ' ';
  return /^(\w\w|[-+*/%&|^<>=!]{2})$/.test(previous.slice(-1) + text[0]) ? ' ' : '';
}

/** WGSL needs no brackets around a whole condition. This drops those that open at `start`. */
function dropBrackets(tokens: Token[], start: number): void {
  let end = start;
  for (let depth = 1; depth > 0 && ++end < tokens.length; ) {
    depth += Number(tokens[end].text === '(') - Number(tokens[end].text === ')');
  }
  if (tokens[end + 1]?.text !== '{') return;
  tokens.splice(end, 1);
  tokens.splice(start, 1);
  tokens[start].gap = ' ';
}

/** Drops the zero on one side of a decimal point. */
function shortenFloat(text: string): string {
  return text.replace(/^(\d+\.)0$|^0(\.\d+)$/, '$1$2');
}

/** Short names for what the sources declare and `outside` never mentions. */
export function shortenGlobals(sources: string[], outside: string): Map<string, string> {
  const code = sources.join('\n').replace(COMMENT, ' ');
  const find = (pattern: RegExp, text = code): string[] =>
    [...text.matchAll(pattern)].map(match => match[1]);
  // The linker looks for names that start with "subgroup".
  const kept = new Set([...outside.split(/\W+/), ...find(/\.(\w+)/g), ...find(/(subgroup\w*)/g)]);
  // An interpolation may complete a name, by whole words.
  const all = code + outside.replace(/\$\{[^{}]*\}/g, HOLE);
  const starts = find(new RegExp(`(\\w+)${HOLE}`, 'g'), all);
  const ends = find(new RegExp(`${HOLE}([A-Z_]\\w*)`, 'g'), all);
  const isPrivate = (name: string): boolean =>
    !PREDECLARED.test(name) &&
    // Host code also declares constants and accessors by their prefix.
    ![name, name.split('_')[0]].some(word => kept.has(word)) &&
    !starts.some(start => name.startsWith(start) && !/^[a-z]/.test(name.slice(start.length))) &&
    !ends.some(end => name.endsWith(end));
  const declared = new Set(find(/\b(?:fn|const|struct|var<\w+>) (\w+)/g).filter(isPrivate));
  const taken = new Set([...kept, ...code.split(/\W+/)]);
  const free = LETTERS.slice(26)
    .flatMap(capital => LETTERS.map(letter => capital + letter))
    .filter(name => !taken.has(name));
  return new Map([...declared].map((name, at) => [name, free[at] ?? name]));
}

export function minifyWGSL(source: string, globals?: ReadonlyMap<string, string>): string {
  const code = source.replace(COMMENT, comment => {
    if (comment.includes(HOLE)) throw new Error(`A WGSL comment is interpolated: ${comment}`);
    return ' ';
  });
  const tokens = [...code.matchAll(TOKEN)].map(([, gap, text]) => ({
    gap,
    text: globals?.get(text) ?? text
  }));
  for (const [at, {text}] of tokens.entries()) {
    if (text === 'fn') shortenLocals(readFunction(tokens, at));
    if (/^(if|while|switch)$/.test(text) && tokens[at + 1].text === '(') {
      dropBrackets(tokens, at + 1);
    }
  }
  return tokens
    .map((token, at) => shortenGap(tokens[at - 1]?.text ?? '', token) + shortenFloat(token.text))
    .join('');
}
