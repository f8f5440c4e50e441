import {Matrix3, Quaternion, Vector3} from '@math.gl/core';
import type {WritableDecomposition} from '../types.js';

/** Where an object's node or body stands. Its hulls are written relative to this. */
export type Frame = {
  translation: number[];
  /** The frame's x, y and z as unit vectors: right-handed and at right angles. */
  axes: Vector3[];
  /** Negative in x for a mirrored object. */
  scale: number[];
};

/**
 * The object's transform, or else its origin. A node cannot shear, so that keeps only its place.
 */
export function getFrame({transform, origin = [0, 0, 0]}: WritableDecomposition): Frame {
  const upright = {
    translation: transform?.slice(12, 15) ?? Array.from(origin),
    axes: [new Vector3(1, 0, 0), new Vector3(0, 1, 0), new Vector3(0, 0, 1)],
    scale: [1, 1, 1]
  };
  if (!transform) return upright;
  const columns = [0, 4, 8].map(at => new Vector3(transform.slice(at, at + 3)));
  const scale = columns.map(column => column.len());
  if (scale.includes(0)) return upright;
  if (columns[0].clone().cross(columns[1]).dot(columns[2]) < 0) scale[0] *= -1;
  const [x, y, z] = columns.map((column, axis) => column.scale(1 / scale[axis]));
  if (Math.hypot(x.dot(y), x.dot(z), y.dot(z)) > 1e-5) return upright;
  // A file's rotation is rounded, and the frame must undo exactly what its quaternion does.
  const exactZ = x.clone().cross(y).normalize();
  return {translation: upright.translation, axes: [x, exactZ.clone().cross(x), exactZ], scale};
}

/** The frame's rotation: x, y, z and w. */
export function getQuaternion({axes}: Pick<Frame, 'axes'>): number[] {
  return [
    ...new Quaternion().fromMatrix3(new Matrix3(axes.flatMap(axis => [...axis]))).normalize()
  ];
}

/** Points' coordinates along the frame's axes, not scaled. */
export function toFrame({translation, axes}: Frame, positions: ArrayLike<number>): Float64Array {
  const local = new Float64Array(positions.length);
  const [left, back, bottom] = translation;
  for (const [axis, [x, y, z]] of axes.entries()) {
    for (let at = 0; at < local.length; at += 3) {
      local[at + axis] =
        x * (positions[at] - left) +
        y * (positions[at + 1] - back) +
        z * (positions[at + 2] - bottom);
    }
  }
  return local;
}
