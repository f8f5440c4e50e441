import type {OneOrMany, WritableDecomposition} from '../types.js';

export function toList<Item>(items: OneOrMany<Item>): readonly Item[] {
  return Array.isArray(items) ? items : [items as Item];
}

/** Each hull's x, y and z in the input's coordinates, as doubles. */
export function getHullPositions({
  hulls,
  origin = [0, 0, 0]
}: WritableDecomposition): Float64Array[] {
  return hulls.map(({positions}, hull) => {
    const moved = new Float64Array(positions);
    for (let at = 0; at < moved.length; at++) {
      moved[at] += origin[at % 3];
      if (Number.isFinite(moved[at])) continue;
      throw new RangeError(
        `vertex ${Math.floor(at / 3)} of hull ${hull} is not finite: ${moved[at]}`
      );
    }
    return moved;
  });
}

/** Numbers the names that repeat, even in another case, and those that are `reserved`. */
export function makeUnique(names: string[], reserved: string[] = []): string[] {
  const fold = (name: string): string => name.normalize('NFKC').toUpperCase().toLowerCase();
  const taken = new Set(reserved);
  const repeats = new Map<string, number>();
  return names.map(name => {
    let unique = name;
    while (taken.has(fold(unique))) {
      const repeat = (repeats.get(fold(name)) ?? 1) + 1;
      repeats.set(fold(name), repeat);
      unique = `${name}_${repeat}`;
    }
    taken.add(fold(unique));
    return unique;
  });
}

/** Distinct names for each object's hulls, which are safe in an OBJ line and as file names. */
export function getHullNames(objects: readonly WritableDecomposition[]): string[][] {
  const words = objects.map(({name}) => {
    const word = (name || (objects.length > 1 ? 'object' : '')).replace(/[^\p{L}\p{N}_-]/gu, '_');
    // At four bytes each, this many still fit a file name.
    return [...word].slice(0, 48).join('');
  });
  return makeUnique(words).map((word, index) =>
    objects[index].hulls.map((_, hull) => `${word && `${word}_`}hull_${hull}`)
  );
}

/** Red, green and blue from 0 to 1. The golden angle keeps the hues of neighbours apart. */
export function getHullColor(hull: number): number[] {
  return [0, 1, 2].map(channel => {
    const wave = Math.cos(2.39996 * hull - (2 * Math.PI * channel) / 3);
    return Math.round(600 + 330 * wave) / 1000;
  });
}
