import type {Repairs} from 'luma-convex';

export const count = (amount: number, one: string, many = `${one}s`): string =>
  `${amount.toLocaleString('en')} ${amount === 1 ? one : many}`;

export const showNumber = (value: number): string => String(+value.toPrecision(3));

export const showTime = (milliseconds: number): string =>
  milliseconds < 1000 ? `${Math.round(milliseconds)} ms` : `${(milliseconds / 1000).toFixed(1)} s`;

const REPAIRS: Record<
  Exclude<keyof Repairs, 'isSheet'>,
  [verb: string, one: string, many?: string]
> = {
  weldedVertices: ['welded', 'vertex', 'vertices'],
  droppedTriangles: ['dropped', 'triangle'],
  flippedTriangles: ['flipped', 'triangle'],
  separatedJoints: ['separated', 'joint'],
  closedHoles: ['closed', 'hole'],
  sheets: ['thickened', 'sheet'],
  filledCavities: ['filled', 'cavity', 'cavities']
};

export function describeRepairs(repairs: Repairs): string {
  const done = Object.entries(REPAIRS).flatMap(([name, [verb, one, many]]) => {
    const amount = repairs[name as keyof typeof REPAIRS];
    return amount ? [`${verb} ${count(amount, one, many)}`] : [];
  });
  return done.join(', ') || 'none needed';
}
