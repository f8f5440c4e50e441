// Draws the mesh, its hulls and the balls with luma.gl.
import {Buffer, type Device} from '@luma.gl/core';
import type {Hull} from 'luma-convex';
import {packMeshes} from '../pack-meshes.js';
import {getBounds, type LoadedMesh} from '../unit-space.js';
import type {WorstError} from '../workers/worst-error.js';
import {type Camera, getView} from './camera.js';
import {Layer, type LayerProps} from './layer.js';
import {BALL_VERTICES, BALLS, CAPS, FLOOR, HULLS, MESH} from './shaders.wgsl.js';

export type Look = {
  /** Each hull moves out by this share of its distance from the centre. */
  explode: number;
  /** The share of the mesh that is cut away, along `sectionAxis`. */
  section: number;
  sectionAxis: number;
  opacity: number;
  showsMesh: boolean;
  showsWorst: boolean;
  isZUp: boolean;
};

export type Picture = {
  mesh: LoadedMesh;
  hulls?: Hull[];
  worst?: WorstError;
  balls?: Float32Array;
  look: Look;
  camera: Camera;
};

/** Where the worst error's two points are, as percentages across and down the canvas. */
export type Marker = {point: number[]; nearest: number[]};

function describeHulls(hulls: Hull[]): LayerProps[] {
  const {positions, indices, rows} = packMeshes(hulls);
  const owners = new Uint32Array(positions.length / 3);
  const planes = new Float32Array((4 * indices.length) / 3);
  const table = new Float32Array(8 * hulls.length);
  for (const [row, hull] of hulls.entries()) {
    const [vertex, vertices, triangle, triangles] = rows.subarray(4 * row);
    const {center, halfSides} = getBounds(hull.positions, hull.indices);
    owners.fill(row, vertex, vertex + vertices);
    indices.set(
      hull.indices.map(index => index + vertex),
      3 * triangle
    );
    planes.set(hull.planes, 4 * triangle);
    table.set([...center, triangle, ...halfSides, triangles], 8 * row);
  }
  const surfaces = {attributes: {positions, owners}, indices, storage: {hulls: table}};
  const caps = {storage: {hulls: table, planes}, vertexCount: 6, instanceCount: hulls.length};
  return [
    {source: HULLS, ...surfaces, isGlass: true, parameters: {cullMode: 'back'}},
    {source: CAPS, ...caps, isGlass: true}
  ];
}

export class Viewer {
  readonly #scene: Buffer;
  readonly #kept = new Map<string, {key: unknown; layers: Layer[]}>();

  constructor(readonly device: Device) {
    this.#scene = device.createBuffer({byteLength: 128, usage: Buffer.UNIFORM | Buffer.COPY_DST});
  }

  /** The layers of a slot, made anew when `key` has changed. */
  #getLayers(slot: string, key: unknown, describe: () => LayerProps[]): Layer[] {
    const old = this.#kept.get(slot);
    if (old && old.key === key) return old.layers;
    // Made before the old ones go, so that they share their pipelines.
    const layers = describe().map(props => new Layer(this.device, this.#scene, props));
    for (const layer of old?.layers ?? []) layer.destroy();
    this.#kept.set(slot, {key, layers});
    return layers;
  }

  draw({mesh, hulls, worst, balls, look, camera}: Picture): Marker | undefined {
    const context = this.device.getDefaultCanvasContext();
    const [width, height] = context.getDrawingBufferSize();
    // A tiny window leaves the canvas no area, and a texture cannot be empty.
    if (width * height === 0) return undefined;
    const framebuffer = context.getCurrentFramebuffer();
    const explode = hulls ? look.explode : 0;
    const radius = mesh.radius * (1.1 + 0.8 * explode);
    const {matrix, eye, up} = getView(camera, radius, width / height, look.isZUp);
    const axis = look.sectionAxis;
    const normal = [0, 1, 2].map(other => Number(other === axis));
    const level = look.section
      ? (1 - 2 * look.section) * (1 + explode) * mesh.halfSides[axis]
      : 1e9;
    const words = [matrix, eye, [explode], up, [look.opacity], normal, [level], mesh.halfSides];
    this.#scene.write(Float32Array.from(words.flatMap(part => [...part])));

    const solids = [
      ...this.#getLayers('mesh', mesh, () => [
        {source: MESH, attributes: {positions: mesh.unitPositions}, indices: mesh.indices}
      ]).filter(() => look.showsMesh || !hulls),
      ...this.#getLayers('floor', 0, () => [
        {source: FLOOR, vertexCount: 6, parameters: {depthWriteEnabled: false}}
      ])
    ];
    if (balls) {
      const [layer] = this.#getLayers('balls', balls.length, () => [
        {
          source: BALLS,
          storage: {balls},
          vertexCount: BALL_VERTICES,
          instanceCount: balls.length / 4
        }
      ]);
      layer.buffers.balls.write(balls);
      solids.unshift(layer);
    }
    const glass = hulls ? this.#getLayers('hulls', hulls, () => describeHulls(hulls)) : [];
    const pass = this.device.beginRenderPass({
      framebuffer,
      clearColor: [0, 0, 0, 0],
      clearDepth: 1
    });
    for (const layer of solids) layer.draw(pass);
    for (const layer of glass) layer.drawDepth(pass);
    for (const layer of glass) layer.draw(pass);
    pass.end();
    this.device.submit();

    if (!worst || !hulls || !look.showsWorst) return;
    const {positions, indices} = hulls[worst.hull];
    const {center} = getBounds(positions, indices);
    if (worst.point[axis] + explode * center[axis] > level) return;
    const [point, nearest] = [worst.point, worst.nearest].map(at => {
      const [x, y] = matrix.transformAsPoint(at.map((value, k) => value + explode * center[k]));
      return [50 + 50 * x, 50 - 50 * y];
    });
    return {point, nearest};
  }
}
