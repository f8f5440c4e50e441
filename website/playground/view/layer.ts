import {Buffer, type Device, type RenderPass, type RenderPipelineParameters} from '@luma.gl/core';
import {Model} from '@luma.gl/engine';

type Arrays = Record<string, Float32Array | Uint32Array>;

export type LayerProps = {
  source: string;
  /** Vertex attributes, by name: positions as floats, or one integer. */
  attributes?: Arrays;
  /** Storage bindings, by name. */
  storage?: Arrays;
  indices?: Uint32Array;
  vertexCount?: number;
  instanceCount?: number;
  parameters?: RenderPipelineParameters;
  /** Draws depth first, so that only the nearest surface is blended. */
  isGlass?: boolean;
};

const PARAMETERS: RenderPipelineParameters = {
  depthFormat: 'depth24plus',
  depthCompare: 'less-equal',
  depthWriteEnabled: true,
  blend: true,
  blendColorSrcFactor: 'one',
  blendColorDstFactor: 'one-minus-src-alpha',
  blendAlphaSrcFactor: 'one',
  blendAlphaDstFactor: 'one-minus-src-alpha'
};

/** One shader, with the buffers that it draws. */
export class Layer {
  readonly buffers: Record<string, Buffer>;
  readonly #color: Model;
  readonly #depth?: Model;

  constructor(device: Device, scene: Buffer, props: LayerProps) {
    const upload = (arrays: Arrays = {}, usage = 0): Record<string, Buffer> =>
      Object.fromEntries(
        Object.entries(arrays).map(([id, data]) => [
          id,
          device.createBuffer({id, data, usage: usage | Buffer.COPY_DST})
        ])
      );
    const attributes = upload(props.attributes, Buffer.VERTEX);
    const storage = upload(props.storage, Buffer.STORAGE);
    const indices = upload(props.indices && {indexBuffer: props.indices}, Buffer.INDEX);
    this.buffers = {...attributes, ...storage, ...indices};
    const createModel = (parameters?: RenderPipelineParameters): Model =>
      new Model(device, {
        source: props.source,
        bufferLayout: Object.entries(props.attributes ?? {}).map(([name, data]) => ({
          name,
          format: data instanceof Float32Array ? 'float32x3' : 'uint32'
        })),
        attributes,
        ...indices,
        bindings: {scene, ...storage},
        vertexCount: props.indices?.length ?? props.vertexCount,
        isInstanced: true,
        instanceCount: props.instanceCount ?? 1,
        parameters: {...PARAMETERS, ...props.parameters, ...parameters}
      });
    this.#color = createModel();
    if (props.isGlass) {
      const keep = {blendColorSrcFactor: 'zero', blendColorDstFactor: 'one'} as const;
      this.#depth = createModel({...keep, blendAlphaSrcFactor: 'zero', blendAlphaDstFactor: 'one'});
    }
  }

  drawDepth(pass: RenderPass): void {
    this.#depth?.draw(pass);
  }

  draw(pass: RenderPass): void {
    this.#color.draw(pass);
  }

  destroy(): void {
    for (const part of [this.#color, this.#depth, ...Object.values(this.buffers)]) part?.destroy();
  }
}
