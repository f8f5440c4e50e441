import type {GPUCommandGraph, GraphDataView} from '@luma.gl/gpgpu/gpu-core';
import {
  DecompositionResult,
  DecompositionSummary,
  type DecompositionViews,
  HullBinding
} from '../../../decomposition/src/index.js';
import {
  addPass,
  createViews,
  defineProgram,
  getProfile,
  getRowCount,
  requireProps,
  validateInteger,
  validateViews
} from '../../../kernel/src/index.js';
import {COPIES, OUTPUT_NAMES, OUTPUTS, type OutputName, PublishedRows} from './layout.js';
import {PUBLISH} from './publish.wgsl.js';

/** The views that a `GPUConvexDecomposition` writes. */
export type DecompositionOutputs = Pick<DecompositionViews, OutputName>;

export type GPUHullPublishProps = {
  /** Prefix of the node's id. */
  id?: string;
  /** What the decomposition writes, and its `count` if it has one. Its own props serve. */
  back: DecompositionOutputs & Pick<DecompositionViews, 'count'>;
  /** Receives the outputs that it names. Each is at least as long as its twin in `back`. */
  front: Partial<DecompositionOutputs>;
  /** `DecompositionStatus` bits. If a mesh has one, `front` keeps what it holds. Default 0. */
  reject?: number;
  /** One word, which goes up by one with each result that is published. */
  version?: GraphDataView<'uint32'>;
};

const program = defineProgram({
  name: 'hull-publish',
  views: {
    summary: DecompositionSummary,
    results: DecompositionResult,
    bindings: HullBinding,
    count: 'uint32',
    version: 'uint32',
    published: PublishedRows,
    ...Object.fromEntries(
      OUTPUT_NAMES.flatMap(name => [`${name}Back`, `${name}Front`]).map(
        name => [name, 'uint32'] as const
      )
    )
  },
  params: {reject: 'u32'},
  source: PUBLISH
});

/**
 * Copies a finished decomposition to views that other graphs read. It is one node, which no budget
 * can split, so those views always hold one whole result.
 */
export class GPUHullPublish {
  readonly id: string;
  readonly props: Readonly<GPUHullPublishProps>;
  readonly #names: OutputName[];

  constructor(props: GPUHullPublishProps) {
    const {id = 'gpu-hull-publish', back, front, version} = props;
    requireProps(id, props, ['back', 'front']);
    const unknown = Object.keys(front).find(name => !Object.hasOwn(OUTPUTS, name));
    if (unknown) throw new Error(`${id} front.${unknown} is not an output of a decomposition`);
    const names = OUTPUT_NAMES.filter(name => front[name]);
    if (!names.length) throw new Error(`${id} front needs at least one view`);
    requireProps(`${id} back`, back, ['summary', 'results', ...names]);
    if (front.boundPoints) requireProps(`${id} back`, back, ['bindings']);
    validateInteger(`${id} reject`, props.reject ?? 0, 0, 2 ** 32 - 1);

    const inputs = OUTPUT_NAMES.map(name => {
      const [type, rows] = OUTPUTS[name];
      return [`back.${name}`, [back[name], type, Number(rows === 'once')]];
    });
    const outputs = names.map(name => {
      const [type] = OUTPUTS[name];
      return [`front.${name}`, [front[name], type, getRowCount(back[name] as GraphDataView, type)]];
    });
    validateViews(
      id,
      {...Object.fromEntries(inputs), 'back.count': [back.count, 'uint32', 1]},
      {...Object.fromEntries(outputs), version: [version, 'uint32', 1]}
    );
    this.id = id;
    this.props = {...props, back: {...back}, front: {...front}};
    this.#names = names;
  }

  addToGraph<Parameters>(graph: GPUCommandGraph<Parameters>): void {
    const {back, front, version, reject = 0} = this.props;
    const {summary, results, bindings, count} = back;
    const pairs = this.#names.flatMap(name => [
      [`${name}Back`, back[name]],
      [`${name}Front`, front[name]]
    ]);
    const copies = Object.entries(COPIES).flatMap(([entry, names]) => {
      const rows = names.flatMap(name => front[name]?.length ?? []);
      return rows.length ? {entry, groups: Math.max(...rows) / getProfile(graph.device).lanes} : [];
    });
    addPass(graph, {
      id: `${this.id}-copy`,
      operation: 'GPUHullPublish',
      program,
      views: {
        ...{summary, results, bindings, count, version},
        ...createViews(graph, `${this.id}-rows`, {published: [PublishedRows, 1]}),
        ...Object.fromEntries(pairs)
      },
      params: {reject},
      steps: [{entry: 'decide', groups: 1}, ...copies]
    });
  }
}
