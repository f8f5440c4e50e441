import type {GLTF} from '@gltf-transform/core';
import type {OneOrMany, WritableDecomposition} from '../types.js';
import {getFrame, getQuaternion, toFrame} from './frame.js';
import {getHullColor, getHullNames, getHullPositions, toList} from './objects.js';

const PHYSICS = 'KHR_physics_rigid_bodies';

type Values = Float32Array | Uint32Array;

function describeAccessor(values: Values, bufferView: number): GLTF.IAccessor {
  if (values instanceof Uint32Array) {
    return {bufferView, componentType: 5125, type: 'SCALAR', count: values.length};
  }
  const [min, max] = [Infinity, -Infinity].map(bound => [bound, bound, bound]);
  for (let at = 0; at < values.length; at++) {
    min[at % 3] = Math.min(min[at % 3], values[at]);
    max[at % 3] = Math.max(max[at % 3], values[at]);
  }
  return {bufferView, componentType: 5126, type: 'VEC3', count: values.length / 3, min, max};
}

/** Adds the arrays to `json` as its accessors, and puts both in a GLB container. */
function pack(json: GLTF.IGLTF, arrays: Values[]): Uint8Array {
  let size = 0;
  const bufferViews = arrays.map(values => {
    const {byteLength} = values;
    const target = values instanceof Uint32Array ? 34963 : 34962;
    size += byteLength;
    return {buffer: 0, byteOffset: size - byteLength, byteLength, target};
  });
  const accessors = arrays.map(describeAccessor);
  const text = new TextEncoder().encode(
    JSON.stringify({...json, accessors, bufferViews, buffers: [{byteLength: size}]})
  );
  const textSize = 4 * Math.ceil(text.length / 4);
  const bytes = new Uint8Array(28 + textSize + size).fill(32, 20, 20 + textSize);
  const words = new Uint32Array(bytes.buffer);
  words.set([0x46546c67, 2, bytes.length, textSize, 0x4e4f534a]);
  bytes.set(text, 20);
  words.set([size, 0x004e4942], 5 + textSize / 4);
  for (const [index, {byteOffset}] of bufferViews.entries()) {
    bytes.set(new Uint8Array(arrays[index].buffer), 28 + textSize + byteOffset);
  }
  return bytes;
}

/** Writes a node for each object, and below it a coloured node with a collider for each hull. */
export function writeGLB(decompositions: OneOrMany<WritableDecomposition>): Uint8Array {
  const objects = toList(decompositions);
  const names = getHullNames(objects);
  const nodes: GLTF.INode[] = [];
  const meshes: GLTF.IMesh[] = [];
  const materials: GLTF.IMaterial[] = [];
  const arrays: Values[] = [];

  const roots = objects.map((object, index) => {
    const frame = getFrame(object);
    const {translation, scale} = frame;
    const children = getHullPositions(object).map((positions, hull) => {
      const name = names[index][hull];
      // Each hull's node, mesh and material have one index.
      const id = nodes.length;
      const local = toFrame(frame, positions);
      for (let at = 0; at < local.length; at++) local[at] /= scale[at % 3];
      const indices = new Uint32Array(object.hulls[hull].indices);
      // A mirrored node turns its triangles over.
      arrays.push(new Float32Array(local), scale[0] < 0 ? indices.reverse() : indices);
      const primitive = {attributes: {POSITION: 2 * id}, indices: 2 * id + 1, material: id};
      meshes.push({name, primitives: [primitive]});
      const baseColorFactor = [...getHullColor(id).map(value => value ** 2.2), 1];
      materials.push({pbrMetallicRoughness: {baseColorFactor, metallicFactor: 0}});
      const collider = {geometry: {node: id, convexHull: true}};
      nodes.push({name, mesh: id, extensions: {[PHYSICS]: {collider}}});
      return id;
    });
    return {
      name: object.name || 'object',
      translation,
      rotation: getQuaternion(frame),
      scale,
      children
    };
  });

  const json = {
    asset: {version: '2.0', generator: 'luma-convex'},
    extensionsUsed: [PHYSICS],
    scene: 0,
    scenes: [{nodes: roots.map((_, index) => nodes.length + index)}],
    nodes: [...nodes, ...roots],
    meshes,
    materials
  };
  return pack(json, arrays);
}
