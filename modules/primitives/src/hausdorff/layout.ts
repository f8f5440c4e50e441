import {defineStruct} from '../../../kernel/src/index.js';

/** One row of `results`. The true distance lies in [distance, upperBound]. */
export const HausdorffResult = defineStruct('HausdorffResult', {
  distance: 'f32',
  upperBound: 'f32',
  point: 'vec3f',
  nearest: 'vec3f',
  side: 'u32',
  status: 'u32'
});

/**
 * From `aboveCeiling` on, `upperBound` is the largest float. From `skipped` on, `distance` is 0.
 */
export const HausdorffStatus = {
  ok: 0,
  /** The samples ran out. The bounds hold, but are further apart than the tolerance. */
  unconverged: 1,
  /** `distance` exceeds `ceiling`. */
  aboveCeiling: 2,
  /** The pair holds 0xffffffff. */
  skipped: 3,
  /** A side has no triangles. */
  empty: 4,
  /** An index or range points outside its view, a limit is passed, or a triangle is invalid. */
  invalid: 5
} as const;

export const MAX_GROUP_MEMBERS = 128;
/** Most workgroups on one pair. */
export const MAX_SLICES = 16;
/** More pairs get fewer slices each, which bounds the scratch. */
export const MAX_SLICED_PAIRS = 2 ** 16;
/** Patches that wait in one workgroup's queue. */
export const QUEUE_ROWS = 2048;

/**
 * The first and the later slices that the probes listed, and the work taken after each workgroup's
 * first.
 */
export const Cursors = defineStruct('Cursors', {
  firsts: 'u32',
  laters: 'u32',
  probes: 'u32',
  slices: 'u32'
});

/** A pair's members, as ranges of `members` or, without groups, of `meshes`. */
export const Job = defineStruct('Job', {
  offsets: 'vec2u',
  sizes: 'vec2u',
  meshRows: 'vec2u',
  /** The second side's mesh, if that is a hull. */
  hull: 'vec4u',
  status: 'u32',
  scale: 'f32',
  /** NONE for none. */
  team: 'u32'
});

/**
 * A node of a tree or a cell of a leaf's triangle, with an upper bound on its distance. `hint` is a
 * node of the other side that was near its parent, or zero.
 */
export const Patch = defineStruct('Patch', {
  place: 'u32',
  cell: 'vec2u',
  hint: 'u32',
  bound: 'f32'
});
