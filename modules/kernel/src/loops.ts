/** `for (var i = start; condition; i++)`, or `i += stride`. */
const LOOP = /\bfor\s*\(var (\w+)\s*=([^;]+);([^;]+);\s*\1\s*(?:\+\+|\+=([^{]+))\s*\)\s*\{/g;
const PLAIN_BOUND = /^\s*\w+\s*<\s*\w+\s*$/;
/** An abstract integer, and so right for either kind of counter. No view has so many rows. */
const MOST_TURNS = '0x7fffffff';

/** The index after the `}` or `;` that ends the statement at `start`. */
export function findEnd(code: string, start: number): number {
  let end = start;
  for (let depth = 0; end < code.length; ) {
    const letter = code[end++];
    depth += Number(letter === '{') - Number(letter === '}');
    if (depth === 0 && (letter === '}' || letter === ';')) break;
  }
  return end;
}

/**
 * Dawn gives a 64-bit counter to each loop that it cannot see to end, which is slow to compile and
 * to run. This rewrites the usual loops to count by one up to a constant. A stride is read once.
 */
export function boundLoops(code: string): string {
  return code.replace(LOOP, (head, name, start, condition, stride, at: number) => {
    const body = code.slice(at + head.length, findEnd(code, at + head.length - 1));
    const isAssigned = new RegExp(`\\b${name}\\s*(\\+\\+|--|[-+*]?=[^=])`).test(body);
    if (isAssigned || (!stride && PLAIN_BOUND.test(condition))) return head;
    const count = (counter: string, from: string): string =>
      `for(var ${counter}=${from};${counter}<${MOST_TURNS};${counter}++){`;
    const check = `if(!(${condition})){break;}`;
    if (!stride) return count(name, start) + check;
    const [first, step, turn] = [...'fst'].map(letter => `${letter}_${at}`);
    const setUp = `let ${first}=${start};let ${step}=${stride};`;
    return `${setUp}${count(turn, `${first}*0`)}let ${name}=${first}+${turn}*${step};${check}`;
  });
}
