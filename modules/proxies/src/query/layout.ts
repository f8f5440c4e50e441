import {defineStruct} from '../../../kernel/src/index.js';

/** Scales, then turns, then moves an instance's hulls. */
export const HullTransform = defineStruct('HullTransform', {
  /** A quaternion, x, y, z, w, of any length but zero. */
  rotation: 'vec4f',
  translation: 'vec3f',
  /** Greater than zero. */
  scale: 'f32'
});

export const HullRay = defineStruct('HullRay', {
  origin: 'vec3f',
  /** Of any length but zero. */
  direction: 'vec3f',
  /** May be infinite. */
  maxDistance: 'f32'
});

export const HullHitStatus = {
  miss: 0,
  hit: 1,
  /** The ray's origin, the point or the sphere's centre is in the hull. */
  inside: 2,
  /** A number is not finite, a radius or distance is negative, or a direction is zero. */
  invalid: 3
} as const;

/** One row of `hits`. With no hull, both ids are 0xffffffff and the rest is zero. */
export const HullHit = defineStruct('HullHit', {
  status: 'u32',
  instance: 'u32',
  /** Within its instance. */
  hull: 'u32',
  /** Along a ray, or between the surfaces, where a depth is negative. */
  distance: 'f32',
  /** Of unit length, and out of the hull. */
  normal: 'vec3f'
});

/** The caller's hierarchy, copied into one buffer so that a query has bindings to spare. */
export const QueryNode = defineStruct('QueryNode', {low: 'vec3f', high: 'vec3f'});

/** A hull in its place. */
export const QueryLeaf = defineStruct('QueryLeaf', {
  number: 'u32',
  mesh: 'vec4u',
  ...HullTransform.fields
});

export const Bins = {
  count: 4096,
  /** With fewer queries, ordering them costs more than it saves. */
  leastQueries: 2 ** 17
} as const;
