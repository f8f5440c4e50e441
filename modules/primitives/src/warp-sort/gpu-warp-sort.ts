import type {GPUCommandGraph, GraphDataView} from '@luma.gl/gpgpu/gpu-core';
import {
  addPass,
  borrowScratch,
  getRowWords,
  requireProps,
  validateViews
} from '../../../kernel/src/index.js';
import {NARROW_SORT, WIDE_SORT} from './warp-sort.wgsl.js';

const KEY_FORMATS = ['uint32', 'uint32x2', 'uint32x3', 'uint32x4'] as const;

/** Keys of one to four unsigned words. The first word is the most significant. */
export type GPUWarpSortKeyView = GraphDataView<(typeof KEY_FORMATS)[number]>;

export type GPUWarpSortProps = {
  /** Name of the graph node, and prefix of error messages. */
  id?: string;
  /** The keys of every segment. */
  keys: GPUWarpSortKeyView;
  /** A word per key that moves with it. Needs `outputValues`. */
  values?: GraphDataView<'uint32'>;
  /** Offset and length of each segment, in rows of `keys`. Segments must not overlap. */
  segments: GraphDataView<'uint32x2'>;
  /** One word: how many rows of `segments` to sort. Default: all. */
  count?: GraphDataView<'uint32'>;
  /** Receives each segment's sorted keys at that segment's offset. */
  outputKeys: GPUWarpSortKeyView;
  /** Receives the values in sorted order or, without `values`, each key's index in its segment. */
  outputValues?: GraphDataView<'uint32'>;
  /** Receives a `WarpSortStatus` per segment. */
  statuses?: GraphDataView<'uint32'>;
};

/** Sorts many independent segments of any length, ascending and stably, in one dispatch. */
export class GPUWarpSort {
  readonly id: string;
  readonly props: Readonly<GPUWarpSortProps>;

  constructor(props: GPUWarpSortProps) {
    const id = props.id ?? 'gpu-warp-sort';
    requireProps(id, props, ['keys', 'segments', 'outputKeys']);
    const {keys, values, segments, count, outputKeys, outputValues, statuses} = props;
    if (!KEY_FORMATS.includes(keys.format)) {
      throw new Error(`${id} keys must be one of ${KEY_FORMATS.join(', ')}, not ${keys.format}`);
    }
    if (values && !outputValues) throw new Error(`${id} was given values but no outputValues`);
    validateViews(
      id,
      {
        keys: [keys, keys.format],
        values: [values, 'uint32', keys.length],
        segments: [segments, 'uint32x2'],
        count: [count, 'uint32', 1]
      },
      {
        outputKeys: [outputKeys, keys.format, keys.length],
        outputValues: [outputValues, 'uint32', keys.length],
        statuses: [statuses, 'uint32', segments.length]
      }
    );
    this.id = id;
    this.props = {...props};
  }

  addToGraph<Parameters>(graph: GPUCommandGraph<Parameters>): void {
    const {id: _, ...views} = this.props;
    const {keys, segments} = views;
    const keyWords = getRowWords(keys.format);
    addPass(graph, {
      id: this.id,
      operation: 'GPUWarpSort',
      program: keyWords > 1 ? WIDE_SORT : NARROW_SORT,
      views: {...views, ...borrowScratch(graph, 'work', {pairs: ['uint32x2', 2 * keys.length]})},
      params: {keyWords},
      steps: [{entry: 'sortSegments', groups: segments.length + keys.length / 256}]
    });
  }
}
