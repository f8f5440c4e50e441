import type {HullFile, OneOrMany, WritableDecomposition} from '../types.js';
import {printNumbers} from './numbers.js';
import {getHullNames, getHullPositions, toList} from './objects.js';

function writeTriples(keyword: string, values: Float64Array): string {
  if (values.length === 0) return '';
  return `${keyword} ${printNumbers(values, [' ', ' ', `\n${keyword} `])}\n`;
}

/** `getFirstVertex` gives the OBJ index of a hull's first vertex from its vertex count. */
function writeHulls(
  objects: readonly WritableDecomposition[],
  getFirstVertex: (count: number) => number
): HullFile[] {
  const names = getHullNames(objects);
  return objects.flatMap((object, index) =>
    getHullPositions(object).map((positions, hull) => {
      const name = names[index][hull];
      const first = getFirstVertex(positions.length / 3);
      const corners = new Float64Array(object.hulls[hull].indices);
      for (let at = 0; at < corners.length; at++) corners[at] += first;
      const text = `o ${name}\n${writeTriples('v', positions)}${writeTriples('f', corners)}`;
      return {name: `${name}.obj`, text};
    })
  );
}

/** Writes one `o` object per hull, with digits that read back as the same doubles. */
export function writeOBJ(decompositions: OneOrMany<WritableDecomposition>): string {
  let next = 1;
  const hulls = writeHulls(toList(decompositions), count => {
    next += count;
    return next - count;
  });
  return hulls.map(hull => hull.text).join('');
}

/** Writes an OBJ file for each hull. */
export function writeHullOBJs(decompositions: OneOrMany<WritableDecomposition>): HullFile[] {
  return writeHulls(toList(decompositions), () => 1);
}
