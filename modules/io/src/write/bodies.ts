import type {BodyOptions, OneOrMany, WritableBody} from '../types.js';
import {type Frame, getFrame, toFrame} from './frame.js';
import {getMoment} from './inertia.js';
import {printNumbers} from './numbers.js';
import {getHullPositions, makeUnique, toList} from './objects.js';

/** An object as a rigid body, with everything in its own frame. */
export type Body = {
  /** Distinct, and fit for XML once it is escaped. */
  name: string;
  frame: Frame;
  hulls: {positions: Float64Array; indices: ArrayLike<number>}[];
  mass: number;
  centerOfMass: number[];
  /** xx, yy, zz, xy, xz and yz. */
  inertia: number[];
};

/** Replaces the characters that XML 1.0 cannot hold even when they are escaped. */
const toXMLText = (text: string): string => text.replace(/[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, '_');

/** Fills a template's attribute values, so that they stay text. Lists are joined by spaces. */
export function xml(
  parts: TemplateStringsArray,
  ...values: (string | number | ArrayLike<number>)[]
): string {
  const texts = values.map(value =>
    typeof value === 'string'
      ? toXMLText(value).replace(/[&<>"']/g, mark => `&#${mark.charCodeAt(0)};`)
      : printNumbers(typeof value === 'number' ? [value] : value, [' '])
  );
  return String.raw({raw: parts}, ...texts);
}

function turnInertia({axes: [x, y, z]}: Frame, inertia: number[]): number[] {
  const entry = (first: number[], second: number[]): number => getMoment(inertia, first, second);
  // A plate's largest moment is the sum of the others. Engines refuse one that rounds to more.
  const slack = 1e-5 * (inertia[0] + inertia[1] + inertia[2]);
  return [
    ...[x, y, z].map(axis => entry(axis, axis) + slack),
    entry(x, y),
    entry(x, z),
    entry(y, z)
  ];
}

export function getBodies(
  decompositions: OneOrMany<WritableBody>,
  {name = 'object', density = 1000}: BodyOptions
): Body[] {
  if (!(Number.isFinite(density) && density > 0)) {
    throw new RangeError(`density must be a positive number, not ${density}`);
  }
  const objects = toList(decompositions);
  // MuJoCo has a body of its own called `world`, and a URDF may need a root link.
  const names = makeUnique(
    objects.map(object => toXMLText(object.name || name)),
    ['world', 'base_link']
  );
  return objects.map((object, index) => {
    const {solid, origin = [0, 0, 0]} = object;
    if (![solid.volume, ...solid.centerOfMass, ...solid.inertia].every(Number.isFinite)) {
      throw new RangeError(`the solid of ${names[index]} is not finite: was measureSolid false?`);
    }
    const frame = getFrame(object);
    const center = solid.centerOfMass.map((value, axis) => value + origin[axis]);
    return {
      name: names[index],
      frame,
      hulls: getHullPositions(object).map((positions, hull) => ({
        positions: toFrame(frame, positions),
        indices: object.hulls[hull].indices
      })),
      mass: density * solid.volume,
      centerOfMass: [...toFrame(frame, center)],
      inertia: turnInertia(frame, solid.inertia).map(entry => density * entry)
    };
  });
}
