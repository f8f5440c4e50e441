import {defineStruct} from '../../../kernel/src/index.js';

/** What was found in one mesh. From `empty` up, the other fields are zero. */
export const MassStatus = {
  /** A closed, outward mesh with volume. */
  solid: 0,
  /** The mesh faces inward. The values are those of the solid that it bounds. */
  inverted: 1,
  /** Some edge has no opposite. The values hold only if the gaps have no area. */
  open: 2,
  /** The mesh has no volume. The centre is that of its bounds. */
  flat: 3,
  /** The mesh has no triangles. */
  empty: 4,
  /** A coordinate is NaN or infinite. */
  nonFinite: 5,
  /** The row reaches past its buffers, or an index past the row's vertices. */
  invalidRange: 6
} as const;

/**
 * One row of `GPUMassProperties`' `results`. The inertia tensor about `center` is the mass times
 * `inertiaPerMass` (xx, yy, zz) and `productsPerMass` (xy, xz, yz).
 */
export const MassProperties = defineStruct('MassProperties', {
  volume: 'f32',
  center: 'vec3f',
  inertiaPerMass: 'vec3f',
  productsPerMass: 'vec3f',
  status: 'u32'
});

/** The integrals of 1, x, y, z, xx, yy, zz, xy, xz and yz. */
export const MOMENT_COUNT = 10;

/** Rays form a square of tiles, and a tile is a square of rays. */
export const Rays = {tileSide: 16, tilesPerSide: 16} as const;

/** A mesh's own coordinates, in which it spans at most −1 to 1 on each axis, and its rays. */
export const MassFrame = defineStruct('MassFrame', {
  middle: 'vec3f',
  scale: 'vec3f',
  firstRay: 'vec2u',
  pitch: 'vec2u',
  area: 'f32',
  orientation: 'i32',
  status: 'u32'
});
