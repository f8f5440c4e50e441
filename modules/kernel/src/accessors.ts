import {FORMAT_TYPES, getRowWords, type RowType} from './program.js';
import {FIELD_WORDS, type FieldType, getScalarType} from './struct.js';

/**
 * How a shader touches a buffer. A larger value includes the smaller ones. `quads` reads aligned
 * rows of four words with one load each, which is several times as fast at scattered rows.
 */
export const Access = {none: 0, quads: 1, read: 2, write: 3, atomic: 4} as const;

/** The storage array that holds a view, or undefined for a view that was left out. */
export type Storage = {array: string; access: number} | undefined;

export type Accessor = {view: string; access: number; define: (storage: Storage) => string};

const ATOMICS = ['Add', 'Min', 'Max', 'Or', 'And', 'Exchange'];

/** Words are `u32`, and so need no cast. */
function cast(type: FieldType, target: string, value: string): string {
  return getScalarType(type) === 'u32' ? value : `bitcast<${target}>(${value})`;
}

function listWords({array}: NonNullable<Storage>, type: FieldType, offset: number): string[] {
  return Array.from({length: FIELD_WORDS[type]}, (_, index) =>
    offset + index ? `${array}[at+${offset + index}u]` : `${array}[at]`
  );
}

function load(storage: NonNullable<Storage>, type: FieldType, offset: number): string {
  if (storage.access === Access.quads) return cast(type, type, `${storage.array}[at / 4u]`);
  const words = listWords(storage, type, offset).map(word =>
    storage.access === Access.atomic ? `atomicLoad(&${word})` : word
  );
  return cast(type, type, words.length > 1 ? `vec${words.length}(${words})` : words[0]);
}

function store(
  storage: NonNullable<Storage>,
  type: FieldType,
  offset: number,
  value: string
): string {
  const statements = listWords(storage, type, offset).map((word, index, {length}) => {
    const bits = cast(type, 'u32', length > 1 ? `${value}[${index}]` : value);
    return storage.access === Access.atomic
      ? `atomicStore(&${word}, ${bits});`
      : `${word} = ${bits};`;
  });
  return statements.join(' ');
}

/** Every function that a program may call on one view, by name. */
export function getAccessors(view: string, rowType: RowType): Map<string, Accessor> {
  const accessors = new Map<string, Accessor>();
  // `nonUniform` makes every load non-uniform to the compiler, as it is when the buffer is
  // writable, so a shader that compiles for one packing of its views compiles for all.
  const address = `let at=params.${view}Base+row*${getRowWords(rowType)}u+nonUniform;`;

  function add(
    name: string,
    access: number,
    [parameters, result]: [string, string?],
    body: (storage: NonNullable<Storage>) => string
  ): void {
    const head = `fn ${name}(row: u32${parameters})${result ? ` -> ${result}` : ''}`;
    const absent = result ? `return ${result}();` : '';
    accessors.set(name, {
      view,
      access,
      define: storage => `${head} { ${storage ? `${address} ${body(storage)}` : absent} }`
    });
  }

  function addField(prefix: string, getter: string, type: FieldType, offset: number): void {
    add(getter, Access.read, ['', type], storage => `return ${load(storage, type, offset)};`);
    add(`${prefix}_set`, Access.write, [`, value: ${type}`], storage =>
      store(storage, type, offset, 'value')
    );
    if (type !== 'u32') return;
    const pointer = (array: string): string => `&${array}[at+${offset}u]`;
    for (const operation of ATOMICS) {
      add(
        `${prefix}_${operation.toLowerCase()}`,
        Access.atomic,
        [', value: u32', 'u32'],
        ({array}) => `return atomic${operation}(${pointer(array)}, value);`
      );
    }
    add(
      `${prefix}_swapIf`,
      Access.atomic,
      [', expected: u32, value: u32', 'bool'],
      ({array}) => `return atomicCompareExchangeWeak(${pointer(array)}, expected, value).exchanged;`
    );
  }

  if (typeof rowType === 'string') {
    addField(view, `${view}_get`, FORMAT_TYPES[rowType], 0);
  } else {
    const {name, offsets} = rowType;
    const fields = Object.entries(rowType.fields);
    for (const [field, type] of fields) {
      addField(`${view}_${field}`, `${view}_${field}`, type, offsets[field]);
    }
    add(`${view}_get`, Access.read, ['', name], storage => {
      const values = fields.map(([field, type]) => load(storage, type, offsets[field]));
      return `return ${name}(${values.join(', ')});`;
    });
    add(`${view}_set`, Access.write, [`, value: ${name}`], storage =>
      fields
        .map(([field, type]) => store(storage, type, offsets[field], `value.${field}`))
        .join(' ')
    );
  }
  return accessors;
}
