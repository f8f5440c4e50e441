import type {Device} from '@luma.gl/core';
import {
  type GraphBufferHandle,
  type GraphDataView,
  getViewBindingRange
} from '@luma.gl/gpgpu/gpu-core';
import {Access} from './accessors.js';
import {getRowWords, type Program} from './program.js';
import type {Kernel} from './shader.js';

/** Constant data that a node uploads once, in place of a view. */
export type Table = Uint32Array | Float32Array;
export type BoundViews = Record<string, GraphDataView | Table | undefined>;

/** A byte range of a graph buffer, or of the node's buffer of tables. */
export type Binding = {buffer: GraphBufferHandle | 'tables'; start: number; end: number};

export type BindingPlan = {
  bindings: (Binding & {access: number})[];
  /** Binding number of each given view; 0 if the kernel asks only for its length. */
  bindingOf: Map<string, number>;
  /** Each view's base word and row count, by parameter name. */
  placement: Record<string, number>;
};

export function isTable(view: GraphDataView | Table): view is Table {
  return ArrayBuffer.isView(view);
}

/**
 * Gives each buffer one binding that spans its views: WebGPU rejects a buffer that is bound both
 * read-only and writable, and has only eight bindings at core limits.
 */
export function planBindings(
  device: Device,
  program: Program,
  kernel: Kernel,
  views: BoundViews,
  tableOffsets: ReadonlyMap<Table, number>
): BindingPlan {
  const plan: BindingPlan = {bindings: [], bindingOf: new Map(), placement: {}};
  const byteOffsets = new Map<string, number>();
  for (let [name, access] of kernel.accesses) {
    const [view, type] = [views[name], program.views[name]];
    if (!view) continue;
    const byteLength = isTable(view) ? view.byteLength : view.length * view.rowByteLength;
    plan.placement[`${name}Length`] = Math.floor(byteLength / 4 / getRowWords(type));
    plan.bindingOf.set(name, 0);
    if (access === Access.none) continue;

    const byteOffset = isTable(view) ? (tableOffsets.get(view) ?? 0) : view.byteOffset;
    const isQuads = (type === 'float32x4' || type === 'uint32x4') && byteLength >= 16;
    if (access === Access.read && isQuads && (byteOffset | byteLength) % 16 === 0) {
      access = Access.quads;
    }
    const range = getRange(view, byteOffset);
    let binding = plan.bindings.find(({buffer}) => buffer === range.buffer);
    if (!binding) {
      binding = {...range, access};
      plan.bindings.push(binding);
    }
    binding.start = Math.min(binding.start, range.start);
    binding.end = Math.max(binding.end, range.end);
    binding.access = Math.max(binding.access, access);
    plan.bindingOf.set(name, plan.bindings.indexOf(binding) + 1);
    byteOffsets.set(name, byteOffset);
  }

  const {maxStorageBufferBindingSize, maxStorageBuffersPerShaderStage} = device.limits;
  for (const [name, byteOffset] of byteOffsets) {
    const {start, end} = plan.bindings[(plan.bindingOf.get(name) ?? 0) - 1];
    plan.placement[`${name}Base`] = (byteOffset - start) / 4;
    if (end - start > maxStorageBufferBindingSize) {
      throw new RangeError(
        `${kernel.label} needs ${end - start} bytes of the buffer that holds ${name}; ` +
          `the device binds at most ${maxStorageBufferBindingSize}`
      );
    }
  }
  if (plan.bindings.length > maxStorageBuffersPerShaderStage) {
    throw new RangeError(
      `${kernel.label} needs ${plan.bindings.length} storage buffers; ` +
        `the device allows ${maxStorageBuffersPerShaderStage}`
    );
  }
  return plan;
}

function getRange(view: GraphDataView | Table, byteOffset: number): Binding {
  if (isTable(view)) {
    return {buffer: 'tables', start: 0, end: Math.max(4, byteOffset + view.byteLength)};
  }
  const {offset, size} = getViewBindingRange(view);
  // An empty view may sit at the very end of its buffer, and a binding cannot be empty.
  const end = Math.min(offset + size, view.buffer.byteLength);
  return {buffer: view.buffer, start: offset < end ? offset : 0, end};
}
