import {FIELD_WORDS, type Fields, type FieldType, type Struct} from './struct.js';

/** The WGSL row type of each packed view format. */
export const FORMAT_TYPES = {
  uint32: 'u32',
  sint32: 'i32',
  float32: 'f32',
  uint32x2: 'vec2u',
  uint32x3: 'vec3u',
  uint32x4: 'vec4u',
  float32x2: 'vec2f',
  float32x3: 'vec3f',
  float32x4: 'vec4f'
} as const satisfies Record<string, FieldType>;

export type RowFormat = keyof typeof FORMAT_TYPES;
export type RowType = RowFormat | Struct;
export type RowTypes = Record<string, RowType>;

/**
 * WGSL functions over named views. Any `fn name(group: u32)` in the source can be dispatched, and
 * its shader holds only the functions and bindings that it reaches.
 *
 * The source declares no bindings. For a view `x` it calls generated accessors:
 * - `x_get(row)`, `x_set(row, value)`, `x_length()` and `x_present()`. A view left out reads as
 *   zero and ignores writes.
 * - `x_count()`: the length, or the view named `count` if that is given and smaller.
 * - `x_field(row)` and `x_field_set(row, value)` for a struct's fields.
 * - `_add`, `_min`, `_max`, `_or`, `_and`, `_exchange` (row, value) and `_swapIf`
 *   (row, expected, value), after a `u32` view or field. These are atomic and make every access to
 *   that buffer atomic in that shader, so keep counters apart from bulk data. `_swapIf` returns
 *   whether it stored, and may fail spuriously; the rest return the old value.
 *
 * Parameters are `params.name`. Accessors do not check bounds.
 */
export type Program<V extends RowTypes = RowTypes, P extends Fields = Fields> = {
  readonly name: string;
  readonly views: V;
  readonly params: P;
  readonly source: string;
  /** Applies `boundLoops`. Measure it: it speeds the decomposition, yet may slow a tight loop. */
  readonly boundsLoops?: boolean;
};

export function defineProgram<
  const V extends RowTypes,
  const P extends Record<string, 'u32' | 'f32'> = Record<never, never>
>(props: {
  name: string;
  views: V;
  params?: P;
  source: string;
  boundsLoops?: boolean;
}): Program<V, P> {
  return {params: {} as P, ...props};
}

export function getRowWords(type: RowType): number {
  return typeof type === 'string' ? FIELD_WORDS[FORMAT_TYPES[type]] : type.words;
}

/** Declares each member of a table of unsigned integers as `const PREFIX_MEMBER_NAME`. */
export function declareConstants(prefix: string, values: Record<string, number>): string {
  return Object.entries(values)
    .map(([name, value]) => {
      return `const ${prefix}_${name.replace(/[A-Z]/g, '_$&').toUpperCase()} = ${value}u;`;
    })
    .join('\n');
}
