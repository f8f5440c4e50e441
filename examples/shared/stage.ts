// An orbiting camera, and one render node that draws layers to the canvas.
import {Buffer} from '@luma.gl/core';
import {Model} from '@luma.gl/engine';
import {DrawCommandBuffer, type GraphBufferUse} from '@luma.gl/gpgpu/gpu-core';
import {Matrix4, Vector3} from '@math.gl/core';
import {type BufferView, GPUHullDraw, type GPUHullDrawProps} from 'luma-convex';
import {type Buffers, createBuffers, type Graph, getBindings, listReads} from './graph.js';
import type {Clock} from './page.js';
import {FLOOR, MESHES} from './stage.wgsl.js';

/** Looks at the point `height` above the origin. Angles are in radians. */
export type Camera = {height: number; distance: number; yaw: number; pitch: number};

export type Layer = {
  source: string;
  /** Bound by name, beside `scene`. */
  buffers?: Buffers;
  vertexCount?: number;
  instanceCount?: number;
  /** Hides nothing that is drawn after it. */
  isGlass?: boolean;
  /** In place of the counts. */
  indirect?: {indexBuffer: Buffer; commands: DrawCommandBuffer; resources: GraphBufferUse[]};
};

/** A table of meshes, in the form that `GPUHullDraw` takes. */
type Meshes = Pick<GPUHullDrawProps, 'triangles' | 'hulls' | 'hullCount'> & {
  positions: BufferView<'float32x3'>;
};

export const FLOOR_LAYER: Layer = {source: FLOOR, vertexCount: 6, isGlass: true};

const SCENE_WORDS = 24;

export class Stage {
  /** The `scene` uniform of stage.wgsl.ts. */
  readonly scene: Buffers[string];
  readonly #graph: Graph;
  readonly #camera: Camera;

  constructor(graph: Graph, camera: Camera) {
    const usage = Buffer.UNIFORM | Buffer.COPY_DST | Buffer.COPY_SRC;
    const layout = {id: 'scene', byteLength: 4 * SCENE_WORDS, usage};
    const buffer = graph.device.createBuffer(layout);
    const handle = graph.importBuffer(layout, buffer);
    const view = graph.createDataView(handle, {format: 'float32', length: SCENE_WORDS});
    this.scene = {buffer, view};
    this.#graph = graph;
    this.#camera = camera;
    const canvas = graph.device.getDefaultCanvasContext().canvas as HTMLCanvasElement;
    canvas.addEventListener('pointermove', ({buttons, movementX, movementY}) => {
      if (!buttons) return;
      camera.yaw -= movementX / 150;
      camera.pitch = Math.max(0, Math.min(1.5, camera.pitch + movementY / 150));
    });
  }

  /** Writes the camera and the clock for the next submission. */
  update({time, step}: Clock): void {
    const {height, distance, yaw, pitch} = this.#camera;
    const center = [0, height, 0];
    const eye = new Vector3(0, 0, distance)
      .rotateX({radians: -pitch})
      .rotateY({radians: yaw})
      .add(center);
    const [width, rows] = this.#graph.device.getDefaultCanvasContext().getDrawingBufferSize();
    const viewProjection = new Matrix4()
      .perspective({fovy: 0.6, aspect: width / rows, near: 0.1, far: 50})
      .multiplyRight(new Matrix4().lookAt({eye, center, up: [0, 1, 0]}));
    this.scene.buffer.write(Float32Array.of(...viewProjection, ...eye, time, step));
  }

  /** A layer that draws meshes whose number and sizes only the GPU knows, in one indirect call. */
  packMeshes(id: string, meshes: Meshes, style: Layer): Layer {
    const graph = this.#graph;
    const {positions, triangles} = meshes;
    const usage = Buffer.STORAGE | Buffer.INDEX;
    const layout = {id: `${id}-indices`, byteLength: 12 * triangles.length, usage};
    const indexBuffer = graph.device.createBuffer({...layout, indexType: 'uint32'});
    const indices = graph.importBuffer(layout, indexBuffer);
    const commands = new DrawCommandBuffer(graph.device, {type: 'draw-indexed', capacity: 1});
    const command = commands.importToGraph(graph, `${id}-command`).words;
    const {vertexRows} = createBuffers(graph, {vertexRows: ['uint32', positions.view.length]}, id);
    new GPUHullDraw({
      ...{...meshes, id, command},
      positions: positions.view,
      outputTriangles: graph.createDataView(indices, {
        format: 'uint32x3',
        length: triangles.length
      }),
      vertexHulls: vertexRows.view
    }).addToGraph(graph);
    const resources: GraphBufferUse[] = [
      {buffer: indices, usage: 'index'},
      {buffer: command, usage: 'indirect'}
    ];
    return {
      ...style,
      source: MESHES + style.source,
      buffers: {positions, vertexRows, ...style.buffers},
      indirect: {indexBuffer, commands, resources}
    };
  }

  /** Adds the render node. Layers are drawn in order, so glass goes over what it covers. */
  draw(layers: Layer[]): void {
    const {device} = this.#graph;
    const getBuffers = (layer: Layer): Buffers => ({scene: this.scene, ...layer.buffers});
    const createModel = (layer: Layer): Model =>
      new Model(device, {
        source: layer.source,
        bindings: getBindings(getBuffers(layer)),
        indexBuffer: layer.indirect?.indexBuffer,
        vertexCount: layer.vertexCount ?? 0,
        isInstanced: true,
        instanceCount: layer.indirect ? 0 : (layer.instanceCount ?? 1),
        parameters: {
          cullMode: layer.indirect ? 'back' : 'none',
          depthFormat: 'depth24plus',
          depthCompare: 'less',
          depthWriteEnabled: !layer.isGlass,
          blend: true,
          blendColorSrcFactor: 'src-alpha',
          blendColorDstFactor: 'one-minus-src-alpha',
          blendAlphaSrcFactor: 'zero',
          blendAlphaDstFactor: 'one'
        }
      });
    this.#graph.addRenderPass({
      id: 'draw',
      resources: layers.flatMap(layer => [
        ...listReads(getBuffers(layer)),
        ...(layer.indirect?.resources ?? [])
      ]),
      compile: () => {
        const models = layers.map(createModel);
        return {
          getRenderPassProps: () => ({
            framebuffer: device.getDefaultCanvasContext().getCurrentFramebuffer(),
            clearColor: [0.085, 0.09, 0.105, 1],
            clearDepth: 1
          }),
          encode: ({renderPass}) => {
            models.forEach((model, index) => {
              // A Model has no indirect draw. With no instances, this only sets its state.
              model.draw(renderPass);
              layers[index].indirect?.commands.draw(renderPass, 0);
            });
          },
          destroy: () => {
            for (const model of models) model.destroy();
          }
        };
      }
    });
  }
}
