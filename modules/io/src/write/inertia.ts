import {Vector3} from '@math.gl/core';

/** Jacobi's method doubles its digits with each sweep of three turns. */
const TURNS = 18;

/** The entry of an inertia tensor (xx, yy, zz, xy, xz, yz) between two unit vectors. */
export function getMoment(inertia: number[], first: number[], [x, y, z]: number[]): number {
  const [xx, yy, zz, xy, xz, yz] = inertia;
  return (
    first[0] * (xx * x + xy * y + xz * z) +
    first[1] * (xy * x + yy * y + yz * z) +
    first[2] * (xz * x + yz * y + zz * z)
  );
}

/** Right-handed axes about which the tensor has no products, and its moment about each. */
export function getPrincipalMoments(inertia: number[]): {moments: number[]; axes: Vector3[]} {
  const axes = [new Vector3(1, 0, 0), new Vector3(0, 1, 0), new Vector3(0, 0, 1)];
  for (let turn = 0; turn < TURNS; turn++) {
    const [u, v] = [axes[turn % 3], axes[(turn + 1) % 3]];
    const difference = getMoment(inertia, u, u) - getMoment(inertia, v, v);
    // The smaller of the two turns that clear the product is the one that converges.
    const angle = Math.atan((2 * getMoment(inertia, u, v)) / difference) / 2 || 0;
    const [cos, sin, old] = [Math.cos(angle), Math.sin(angle), u.clone()];
    u.scale(cos).addScaledVector(v, sin);
    v.scale(cos).addScaledVector(old, -sin);
  }
  return {moments: axes.map(axis => getMoment(inertia, axis, axis)), axes};
}
