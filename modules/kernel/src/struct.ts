/** WGSL types that a row can hold, with the 32-bit words each takes. Rows have no padding. */
export const FIELD_WORDS = {
  u32: 1,
  i32: 1,
  f32: 1,
  vec2u: 2,
  vec3u: 3,
  vec4u: 4,
  vec2f: 2,
  vec3f: 3,
  vec4f: 4
} as const;

export type FieldType = keyof typeof FIELD_WORDS;
export type Fields = Record<string, FieldType>;

/** One row of a struct as the host sees it. */
export type StructRow<F extends Fields> = {
  -readonly [Name in keyof F]: F[Name] extends `vec${string}` ? number[] : number;
};

/** A packed row layout, written once for shaders and the host. */
export type Struct<F extends Fields = Fields> = {
  readonly name: string;
  readonly fields: F;
  /** Word offset of each field. */
  readonly offsets: Record<keyof F, number>;
  /** 32-bit words in one row. */
  readonly words: number;
  /** Packs rows. A field left out is zero. */
  encode(rows: readonly Partial<StructRow<F>>[]): Uint32Array;
  /** Unpacks every whole row. */
  decode(data: ArrayBufferView): StructRow<F>[];
};

/** The scalar type of a field's components. */
export function getScalarType(type: FieldType): 'u32' | 'i32' | 'f32' {
  if (type === 'i32') return 'i32';
  return type.includes('f') ? 'f32' : 'u32';
}

function getWordArrays({buffer, byteOffset, byteLength}: ArrayBufferView) {
  return {
    u32: new Uint32Array(buffer, byteOffset, byteLength / 4),
    i32: new Int32Array(buffer, byteOffset, byteLength / 4),
    f32: new Float32Array(buffer, byteOffset, byteLength / 4)
  };
}

export function defineStruct<const F extends Fields>(name: string, fields: F): Struct<F> {
  const offsets: Record<string, number> = {};
  let words = 0;
  for (const [field, type] of Object.entries(fields)) {
    offsets[field] = words;
    words += FIELD_WORDS[type];
  }
  return {
    name,
    fields,
    offsets: offsets as Record<keyof F, number>,
    words,
    encode(rows) {
      const arrays = getWordArrays(new Uint32Array(rows.length * words));
      rows.forEach((row, index) => {
        for (const [field, type] of Object.entries(fields)) {
          const value = (row[field] ?? 0) as number | number[];
          const [array, at] = [arrays[getScalarType(type)], index * words + offsets[field]];
          if (typeof value === 'number') array[at] = value;
          else array.set(value, at);
        }
      });
      return arrays.u32;
    },
    decode(data) {
      const arrays = getWordArrays(data);
      const columns = Object.entries(fields).map(
        ([field, type]) => [field, arrays[getScalarType(type)], FIELD_WORDS[type]] as const
      );
      return Array.from({length: Math.floor(arrays.u32.length / words)}, (_, index) => {
        const row: Record<string, number | number[]> = {};
        let at = index * words;
        for (const [field, array, size] of columns) {
          const values: number[] = [];
          while (values.length < size) values.push(array[at++]);
          row[field] = size === 1 ? values[0] : values;
        }
        return row as StructRow<F>;
      });
    }
  };
}
