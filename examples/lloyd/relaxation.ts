import type {Device} from '@luma.gl/core';
import {Model} from '@luma.gl/engine';
import {type CompiledGPUCommandGraph, GPUCommandGraph} from '@luma.gl/gpgpu/gpu-core';
import {
  type BufferView,
  createBufferView,
  DelaunayResult,
  GPUDelaunay,
  GPUVoronoi
} from 'luma-convex';
import {CELLS_SOURCE, MOST_EDGES} from './cells.wgsl.js';

export type Relaxation = {
  /** Draws the cells on the device's canvas, then moves each point to its cell's centroid. */
  compiled: CompiledGPUCommandGraph<void>;
  /** The areas of the cells that were last drawn. */
  areas: BufferView<'float32'>;
};

/** Builds one graph that does a whole step for points in the unit square, with no readback. */
export function createRelaxation(device: Device, coordinates: Float32Array): Relaxation {
  const size = coordinates.length / 2;
  const graph = new GPUCommandGraph<void>(device, {id: 'lloyd'});
  const points = createBufferView(graph, 'points', 'float32x2', coordinates);
  const areas = createBufferView(graph, 'areas', 'float32', size);
  const centroids = createBufferView(graph, 'centroids', 'float32x2', size);
  const cells = createBufferView(graph, 'cells', 'uint32x2', size);
  const vertices = createBufferView(graph, 'vertices', 'float32x2', 6 * size + 4);

  const delaunay = new GPUDelaunay({
    points: points.view,
    triangles: createBufferView(graph, 'triangles', 'uint32', 6 * size).view,
    halfedges: createBufferView(graph, 'halfedges', 'sint32', 6 * size).view,
    hull: createBufferView(graph, 'hull', 'uint32', size).view,
    results: createBufferView(graph, 'results', DelaunayResult, 1).view
  });
  delaunay.addToGraph(graph);
  new GPUVoronoi({
    delaunay,
    bounds: [0, 0, 1, 1],
    areas: areas.view,
    centroids: centroids.view,
    cells: cells.view,
    vertices: vertices.view
  }).addToGraph(graph);

  const drawn = Object.entries({points, areas, cells, vertices});
  graph.addRenderPass({
    id: 'draw-cells',
    resources: drawn.map(([, {view}]) => ({buffer: view, usage: 'storage-read'})),
    compile: () => {
      const model = new Model(device, {
        source: CELLS_SOURCE,
        bindings: Object.fromEntries(drawn.map(([name, {buffer}]) => [name, buffer])),
        vertexCount: 3 * MOST_EDGES,
        instanceCount: size
      });
      const canvas = device.getDefaultCanvasContext();
      return {
        getRenderPassProps: () => ({
          framebuffer: canvas.getCurrentFramebuffer({depthStencilFormat: false}),
          clearColor: [0, 0, 0, 1]
        }),
        encode: ({renderPass}) => model.draw(renderPass),
        destroy: () => model.destroy()
      };
    }
  });

  graph.addCopyPass({
    id: 'move-points',
    resources: [
      {buffer: centroids.view, usage: 'copy-source'},
      {buffer: points.view, usage: 'copy-destination'}
    ],
    compile: () => ({
      encode: ({commandEncoder}) =>
        commandEncoder.copyBufferToBuffer({
          sourceBuffer: centroids.buffer,
          destinationBuffer: points.buffer,
          size: coordinates.byteLength
        })
    })
  });

  return {compiled: graph.compile(), areas};
}
