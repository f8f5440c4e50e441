import type {Buffer} from '@luma.gl/core';
import type {GPUCommandGraph, GraphDataView} from '@luma.gl/gpgpu/gpu-core';

/**
 * Imports the buffer of another graph's view, under the same id, and returns this graph's view of
 * the same rows. A view belongs to one graph, but its buffer can pass results between graphs.
 */
export function shareBufferView<Parameters, View extends GraphDataView>(
  graph: GPUCommandGraph<Parameters>,
  {buffer, view}: {buffer: Buffer; view: View}
): {buffer: Buffer; view: View} {
  const {byteLength, usage} = buffer;
  const handle = graph.importBuffer({id: view.buffer.id, byteLength, usage}, buffer);
  const {format, length, byteOffset, byteStride, rowByteLength} = view;
  const shape = {format, length, byteOffset, byteStride, rowByteLength};
  return {buffer, view: graph.createDataView(handle, shape) as View};
}
