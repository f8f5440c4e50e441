import {Buffer, type Device} from '@luma.gl/core';
import type {GPUCommandGraph, GraphBufferHandle, GraphDataView} from '@luma.gl/gpgpu/gpu-core';
import {Access} from './accessors.js';
import {type BoundViews, isTable, planBindings, type Table} from './bindings.js';
import {compilers, getGraphPipelines} from './compile.js';
import {createBindGroup, dispatch, getPipeline} from './native.js';
import {getProfile} from './profile.js';
import type {Program, RowTypes} from './program.js';
import {getKernel} from './shader.js';
import type {Fields} from './struct.js';

/** One dispatch. A bare name runs that entry point on the device's full grid. */
export type Step<P extends Fields> =
  | string
  | {
      entry: string;
      /** Most workgroups worth starting. */
      groups?: number;
      /** Whether its work is so plentiful and uneven that a GPU should get a larger grid. */
      crowded?: boolean;
      /** Rows that its items may have in all. With very many, a GPU gets a larger grid. */
      rows?: number;
      /** Most lanes worth having, if not 256. The profile's `wideLanes` limits them. */
      lanes?: 32 | 128 | 512 | 1024;
      /** Overrides for this dispatch. */
      params?: {[Name in keyof P]?: number};
    };

export type PassProps<V extends RowTypes, P extends Fields> = {
  id: string;
  /** The class that the graph's diagnostics attribute this node to. */
  operation: string;
  program: Program<V, P>;
  views: {[Name in keyof V]?: GraphDataView | Table};
  params?: {[Name in keyof P]: number};
  steps: readonly Step<P>[];
};

const UNIFORM_ALIGNMENT = 256;
const ROWS_PER_GRID = 2 ** 19;
const MOST_GRIDS = 16;

function concatenate(
  device: Device,
  id: string,
  usage: number,
  chunks: Map<Table, number>
): Buffer {
  const ends = [...chunks].map(([chunk, offset]) => offset + chunk.byteLength);
  const bytes = new Uint8Array(Math.max(4, ...ends));
  for (const [{buffer, byteOffset, byteLength}, offset] of chunks) {
    bytes.set(new Uint8Array(buffer, byteOffset, byteLength), offset);
  }
  // Given as `data`, they would get their own staging buffer, which is slow to make and to free.
  const buffer = device.createBuffer({
    id,
    usage: usage | Buffer.COPY_DST,
    byteLength: bytes.length
  });
  buffer.write(bytes);
  return buffer;
}

/** Byte offset of each chunk when they are laid end to end. */
function layOut(chunks: readonly Table[], alignment: number): Map<Table, number> {
  const offsets = new Map<Table, number>();
  let end = 0;
  for (const chunk of chunks) {
    offsets.set(chunk, end);
    end += Math.ceil(chunk.byteLength / alignment) * alignment;
  }
  return offsets;
}

/** Adds one graph node that runs entry points of a program in order, each a direct dispatch. */
export function addPass<Parameters, V extends RowTypes, P extends Fields>(
  graph: GPUCommandGraph<Parameters>,
  props: PassProps<V, P>
): void {
  const {device} = graph;
  const {id, operation, program} = props;
  const views: BoundViews = props.views;
  const profile = getProfile(device);
  const given = Object.keys(program.views).flatMap(name => views[name] ?? []);
  const tableOffsets = layOut(given.filter(isTable), 4);
  if (given.some(view => !isTable(view) && view.buffer.graph !== graph)) {
    throw new Error(`${id} was given a view that belongs to another graph`);
  }

  const accesses = new Map<GraphBufferHandle, number>();
  const steps = props.steps.map(given => {
    const step = typeof given === 'string' ? {entry: given} : given;
    const lanes = step.lanes ? Math.min(step.lanes, profile.wideLanes) : profile.lanes;
    const kernel = getKernel(program, step.entry, {...profile, lanes});
    const plan = planBindings(device, program, kernel, views, tableOffsets);
    const wanted = step.crowded ? Infinity : Math.floor((step.rows ?? 0) / ROWS_PER_GRID);
    const grids = device.info.gpuType === 'cpu' ? 1 : Math.min(MOST_GRIDS, Math.max(1, wanted));
    const most = profile.groups * grids;
    const groups = Math.max(1, Math.min(most, Math.ceil(step.groups ?? Infinity)));
    for (const {buffer, access} of plan.bindings) {
      if (buffer !== 'tables') accesses.set(buffer, Math.max(access, accesses.get(buffer) ?? 0));
    }
    const values = {...props.params, ...step.params, ...plan.placement, groups};
    const pipeline = getPipeline(
      device,
      kernel,
      plan.bindingOf,
      plan.bindings.map(({access}) => access)
    );
    return {pipeline, groups, lanes, uniforms: kernel.params.encode([values]), ...plan};
  });
  const pipelines = getGraphPipelines(graph);
  for (const {pipeline} of steps) {
    pipelines.add(pipeline);
    compilers.get(device)?.notice?.(pipeline);
  }
  const handles = [...accesses.keys()];
  const groupTotal = steps.reduce((sum, {groups}) => sum + groups, 0);

  graph.addComputePass({
    id,
    resources: [...accesses].map(([buffer, access]) => ({
      buffer,
      usage: access <= Access.read ? 'storage-read' : 'storage-read-write'
    })),
    workload: {
      operation,
      commandCount: steps.length,
      maximumWorkgroupCount: groupTotal,
      maximumInvocationCount: steps.reduce((sum, {groups, lanes}) => sum + groups * lanes, 0)
    },
    compile: () => {
      const uniformOffsets = layOut(
        steps.map(step => step.uniforms),
        UNIFORM_ALIGNMENT
      );
      const uniforms = concatenate(device, `${id}-params`, Buffer.UNIFORM, uniformOffsets);
      const tables = tableOffsets.size
        ? concatenate(device, `${id}-tables`, Buffer.STORAGE, tableOffsets)
        : uniforms;
      for (const {pipeline} of steps) if (pipelines.has(pipeline)) pipeline.compile();
      let bound: Buffer[] | undefined;
      let bindGroups: GPUBindGroup[] = [];

      return {
        encode: ({computePass, getBuffer}) => {
          // An imported buffer can be replaced from one encoding to the next.
          const buffers = handles.map(handle => getBuffer(handle));
          if (!bound?.every((buffer, index) => buffer === buffers[index])) {
            bound = buffers;
            bindGroups = steps.map(step =>
              createBindGroup(device, step.pipeline, [
                {
                  buffer: uniforms,
                  offset: uniformOffsets.get(step.uniforms) ?? 0,
                  size: step.uniforms.byteLength
                },
                ...step.bindings.map(({buffer, start, end}) => ({
                  buffer: buffer === 'tables' ? tables : getBuffer(buffer),
                  offset: start,
                  size: end - start
                }))
              ])
            );
          }
          steps.forEach(({pipeline, groups}, index) => {
            dispatch(computePass, pipeline, bindGroups[index], groups);
          });
        },
        destroy: () => {
          for (const buffer of new Set([uniforms, tables])) buffer.destroy();
        }
      };
    }
  });
}
