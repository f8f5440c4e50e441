import {Access, type Accessor, getAccessors} from './accessors.js';
import {GROUP_OPERATIONS, LANE_SOURCE} from './lanes.wgsl.js';
import {boundLoops, findEnd} from './loops.js';
import type {Profile} from './profile.js';
import type {Program} from './program.js';
import {defineStruct, type Fields, type Struct} from './struct.js';

/** One entry point of a program with everything that it reaches. */
export type Kernel = {
  readonly label: string;
  /** The strongest access to each view that it asks about: `none` if only for the length. */
  readonly accesses: ReadonlyMap<string, number>;
  /** Layout of the uniform buffer. */
  readonly params: Struct;
  /**
   * Complete WGSL. `bindingOf` places each given view in a storage binding, numbered from 1;
   * `bindingAccesses[i]` is the access to binding i + 1.
   */
  getSource(bindingOf: ReadonlyMap<string, number>, bindingAccesses: readonly number[]): string;
};

/** A name that is not a member's, and the bracket of a call. */
const MENTION = /(?<![.\w])([A-Za-z_]\w*)\s*(\(?)/g;

/** Splits WGSL into its declarations, by name. */
function splitDeclarations(source: string, boundsLoops?: boolean): Map<string, string> {
  const code = source.replace(/\/\*[\s\S]*?\*\/|\/\/.*/g, '');
  const declarations = new Map<string, string>();
  const head = /\b(?:fn|struct|alias|const|var)\b(?:<\w+>)?\s*(\w+)/g;
  for (let match = head.exec(code); match; match = head.exec(code)) {
    const end = findEnd(code, match.index);
    if (declarations.has(match[1])) throw new Error(`${match[1]} is defined twice`);
    // Dawn on lavapipe zeroes a variable with no initialiser only on a loop's first pass.
    const text = code.slice(match.index, end).replace(/\bvar (\w+):([^=;]+);/g, 'var $1 = $2();');
    declarations.set(match[1], boundsLoops ? boundLoops(text) : text);
    head.lastIndex = end;
  }
  return declarations;
}

function declareStruct({name, fields}: Struct): string {
  const members = Object.entries(fields).map(([field, type]) => `${field}: ${type}`);
  return `struct ${name} { ${members.join(', ')} }`;
}

function getViewFunctions(program: Program): string {
  const functions = Object.keys(program.views).map(view => {
    const rows = `${view}_length()`;
    const count =
      'count' in program.views
        ? `select(${rows},min(count_get(0u),${rows}),count_present())`
        : rows;
    return `fn ${rows}->u32{return params.${view}Length;}fn ${view}_count()->u32{return ${count};}`;
  });
  return functions.join('\n');
}

function getMain(entry: string, subgroups: boolean): string {
  const [inputs, numbering] = subgroups
    ? [
        '@builtin(subgroup_id) index: u32, @builtin(subgroup_size) width: u32, ' +
          '@builtin(subgroup_invocation_id) position: u32',
        'numberLanes(index, width, position);'
      ]
    : ['@builtin(local_invocation_index) index: u32', 'lane = index;'];
  return `@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) id: vec3u, ${inputs}) { ${numbering} ${entry}(id.x); }`;
}

/** What the kernels of a program share. */
function parse(program: Program, groupOperations: string) {
  const views = Object.entries(program.views);
  const structs = new Set(views.flatMap(([, type]) => (typeof type === 'string' ? [] : [type])));
  const source = [
    LANE_SOURCE + groupOperations,
    ...[...structs].map(declareStruct),
    getViewFunctions(program)
  ];
  return {
    declarations: splitDeclarations([...source, program.source].join('\n'), program.boundsLoops),
    accessors: new Map(views.flatMap(([view, type]) => [...getAccessors(view, type)])),
    mentions: new Map<string, string[]>(),
    kernels: new Map<string, Kernel>()
  };
}

type Parsed = ReturnType<typeof parse>;

function listMentions({declarations, accessors}: Parsed, name: string): string[] {
  const text = declarations.get(name) ?? accessors.get(name)?.define(undefined) ?? '';
  // A local may have a function's name.
  return [...text.matchAll(MENTION)]
    .filter(([, used, call]) => call || !declarations.get(used)?.startsWith('fn'))
    .map(([, used]) => used);
}

/** Every name that some names lead to. The less text a shader has, the sooner it compiles. */
function reach(parsed: Parsed, names: string[]): Set<string> {
  // A Set's iterator visits what is added while it runs.
  const reached = new Set(names);
  for (const name of reached) {
    const mentions = parsed.mentions.get(name) ?? listMentions(parsed, name);
    parsed.mentions.set(name, mentions);
    for (const used of mentions) reached.add(used);
  }
  return reached;
}

function link(program: Program, parsed: Parsed, entry: string, profile: Profile): Kernel {
  const {declarations, accessors} = parsed;
  const views = Object.entries(program.views);
  const reached = reach(parsed, [entry, 'lane', 'nonUniform']);
  const subgroups = profile.subgroups && [...reached].some(name => name.startsWith('subgroup'));
  if (subgroups) for (const name of reach(parsed, ['numberLanes'])) reached.add(name);

  const called = [...reached].flatMap((name): Accessor[] => {
    const accessor = accessors.get(name);
    return accessor ? [accessor] : [];
  });
  const accesses = new Map<string, number>();
  const fields: Fields = {groups: 'u32', ...program.params};
  for (const [view] of views) {
    const uses = called.filter(accessor => accessor.view === view).map(({access}) => access);
    const isMeasured = reached.has(`${view}_length`) || reached.has(`${view}_present`);
    if (uses.length) fields[`${view}Base`] = 'u32';
    if (isMeasured) fields[`${view}Length`] = 'u32';
    if (uses.length || isMeasured) accesses.set(view, Math.max(Access.none, ...uses));
  }
  const params = defineStruct('Params', fields);

  function getSource(
    bindingOf: ReadonlyMap<string, number>,
    bindingAccesses: readonly number[]
  ): string {
    const bindings = bindingAccesses.map((access, index) => {
      const mode = access <= Access.read ? 'read' : 'read_write';
      const word = {[Access.quads]: 'vec4u', [Access.atomic]: 'atomic<u32>'}[access] ?? 'u32';
      const variable = `var<storage, ${mode}> words${index + 1}: array<${word}>`;
      return `@group(0) @binding(${index + 1}) ${variable};`;
    });
    return [
      subgroups
        ? 'enable subgroups;\nrequires subgroup_id;\ndiagnostic(off, subgroup_uniformity);'
        : '',
      `const LANES = ${profile.lanes}u;`,
      `const WORKGROUP_BYTES = ${profile.workgroupBytes}u;`,
      declareStruct(params),
      '@group(0) @binding(0) var<uniform> params: Params;',
      ...bindings,
      ...views
        .filter(([view]) => reached.has(`${view}_present`))
        .map(([view]) => `fn ${view}_present()->bool{return ${bindingOf.has(view)};}`),
      ...called.map(({view, define}) => {
        const binding = bindingOf.get(view);
        if (!binding) return define(undefined);
        return define({array: `words${binding}`, access: bindingAccesses[binding - 1]});
      }),
      ...[...reached].flatMap(name => declarations.get(name) ?? []),
      getMain(entry, subgroups)
    ].join('\n');
  }

  const label = `${program.name}-${entry}`;
  if (!declarations.has(entry)) throw new Error(`${label} is not defined`);
  return {label, accesses, params, getSource};
}

const programs = new WeakMap<Program, Map<string, Parsed>>();

export function getKernel(program: Program, entry: string, profile: Profile): Kernel {
  const {groupOperations = GROUP_OPERATIONS} = profile;
  const variants = programs.get(program) ?? new Map<string, Parsed>();
  const parsed = variants.get(groupOperations) ?? parse(program, groupOperations);
  programs.set(program, variants.set(groupOperations, parsed));
  const key = `${entry} ${profile.lanes} ${profile.workgroupBytes} ${profile.subgroups}`;
  const kernel = parsed.kernels.get(key) ?? link(program, parsed, entry, profile);
  parsed.kernels.set(key, kernel);
  return kernel;
}
