import type {GPUCommandGraph, GraphDataView} from '@luma.gl/gpgpu/gpu-core';
import {
  addPass,
  getProfile,
  requireProps,
  validateInteger,
  validateViews
} from '../../../kernel/src/index.js';
import {getStandaloneSource} from './heap.wgsl.js';
import {
  CAPACITY_BITS,
  FAILED,
  type GPUHeapHeader,
  getMarkWords,
  getRunRows,
  Header,
  OFFSETS
} from './layout.js';
import {HEAP_OPERATIONS} from './operations.wgsl.js';

const OPERATIONS = ['reset', 'collect', 'allocate', 'free'] as const;

export type GPUHeapProps = {
  /** Name of the graph node, and prefix of error messages. Default `gpu-heap-${operation}`. */
  id?: string;
  /** The whole allocator: at least `GPUHeap.getStateLength(capacity)` words. */
  state: GraphDataView<'uint32'>;
  /** Units in the heap. The same for every operation, from one reset to the next. */
  capacity: number;
  /** `reset` empties the heap; `collect` makes freed blocks reusable; the others act on a batch. */
  operation: (typeof OPERATIONS)[number];
  /** For `allocate` and `free`: each block's size in units. */
  sizes?: GraphDataView<'uint32'>;
  /** Each block's offset or `GPUHeap.FAILED`: written by `allocate`, read by `free`. */
  offsets?: GraphDataView<'uint32'>;
  /** For `allocate` and `free`, one word: how many rows of `sizes` to use. Default: all. */
  count?: GraphDataView<'uint32'>;
};

export type GPUHeapShaderOptions = {
  /** Bind group of the state's storage buffer. */
  group: number;
  /** Its binding number. */
  binding: number;
  /** Words from the start of the binding to the state. Default 0. */
  wordOffset?: number;
};

/** One operation on an allocator of offsets whose state lives in GPU memory. */
export class GPUHeap {
  /** The offset of a block that could not be allocated; `HEAP_FAILED` in WGSL. */
  static readonly FAILED: number = FAILED;
  /** The most units that a heap can have. */
  static readonly MAX_CAPACITY: number = 2 ** CAPACITY_BITS;
  /** Words at the start of the state that `decodeHeader` needs. */
  static readonly HEADER_LENGTH: number = Header.words;

  readonly id: string;
  readonly props: Readonly<GPUHeapProps>;

  /** Words of state that a heap of `capacity` units needs. */
  static getStateLength(capacity: number): number {
    validateInteger('GPUHeap capacity', capacity, 1, GPUHeap.MAX_CAPACITY);
    return OFFSETS.marks + getMarkWords(capacity) + 2 * getRunRows(capacity);
  }

  /** WGSL that binds the state and defines `heapAllocate`, `heapFree` and the header's getters. */
  static getShaderSource({group, binding, wordOffset = 0}: GPUHeapShaderOptions): string {
    for (const [name, value] of Object.entries({group, binding, wordOffset})) {
      validateInteger(`GPUHeap ${name}`, value, 0, 2 ** 31 - 1);
    }
    return getStandaloneSource(group, binding, wordOffset);
  }

  /** Reads the header from bytes that begin where the state does. */
  static decodeHeader({buffer, byteOffset, byteLength}: ArrayBufferView): GPUHeapHeader {
    const headerBytes = 4 * Header.words;
    if (byteLength < headerBytes) {
      throw new RangeError(`A GPUHeap header takes ${headerBytes} bytes, not ${byteLength}`);
    }
    return Header.decode(new Uint8Array(buffer, byteOffset, headerBytes).slice())[0];
  }

  constructor(props: GPUHeapProps) {
    const {state, capacity, operation, sizes, offsets, count} = props;
    const id = props.id ?? `gpu-heap-${operation}`;
    if (!OPERATIONS.includes(operation)) {
      throw new Error(
        `GPUHeap operation must be one of ${OPERATIONS.join(', ')}, not ${operation}`
      );
    }
    requireProps(id, props, ['state']);
    if (operation === 'allocate' || operation === 'free') {
      requireProps(id, props, ['sizes', 'offsets']);
    } else if (sizes || offsets || count) {
      throw new Error(`${id} takes sizes, offsets and count only to allocate or free`);
    }
    validateViews(
      id,
      {sizes: [sizes, 'uint32'], count: [count, 'uint32', 1]},
      {
        state: [state, 'uint32', GPUHeap.getStateLength(capacity)],
        offsets: [offsets, 'uint32', sizes?.length]
      }
    );
    this.id = id;
    this.props = {...props};
  }

  addToGraph<Parameters>(graph: GPUCommandGraph<Parameters>): void {
    const {state, capacity, operation, sizes, offsets, count} = this.props;
    const step = sizes
      ? {entry: operation, groups: sizes.length / getProfile(graph.device).lanes}
      : {entry: 'collect', groups: 1, lanes: 1024 as const};
    addPass(graph, {
      id: this.id,
      operation: 'GPUHeap',
      program: HEAP_OPERATIONS,
      views: {heap: state, sizes, offsets, count},
      params: {capacity, runRows: getRunRows(capacity), reset: Number(operation === 'reset')},
      steps: [step]
    });
  }
}
