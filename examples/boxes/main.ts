import {GPUCommandGraph} from '@luma.gl/gpgpu/gpu-core';
import {GPUSegmentedBVH} from 'luma-convex';
import {
  addKernel,
  createTree,
  getViews,
  NO_PARAMETERS,
  readFloats,
  shareBuffers
} from '../shared/graph.js';
import {readSetting, runExample} from '../shared/page.js';
import {FLOOR_LAYER, Stage} from '../shared/stage.js';
import {drawLevel, MOVE_BOXES} from './shaders.wgsl.js';

runExample(device => {
  const depth = readSetting('depth', 11, 1, 18);
  const level = readSetting('level', Math.min(5, depth), 0, depth);
  const size = 2 ** depth;

  // Every frame: move the boxes, fit the hierarchy round them again, and draw.
  const frame = new GPUCommandGraph<void>(device, {id: 'boxes'});
  const stage = new Stage(frame, {height: 0.5, distance: 5.4, yaw: 0.5, pitch: 0.6});
  const {scene} = stage;
  const {tree, segments} = createTree(frame, size);
  const {minima, maxima, nodeMinima, nodeMaxima} = tree;
  const move = {id: 'move', source: MOVE_BOXES, invocations: size};
  addKernel(frame, {...move, reads: {scene}, writes: {minima, maxima}});
  new GPUSegmentedBVH({...getViews(tree), segments, refit: true}).addToGraph(frame);
  const cubes = {buffers: {nodeMinima, nodeMaxima}, vertexCount: 36};
  stage.draw([
    FLOOR_LAYER,
    {...cubes, source: drawLevel(depth, level, 'solid'), instanceCount: size},
    {...cubes, source: drawLevel(level, level, 'outline'), instanceCount: 2 ** level}
  ]);

  // Once, ahead of the first frame: sort the leaves along a Hilbert curve.
  const build = new GPUCommandGraph<void>(device, {id: 'build'});
  const first = shareBuffers(build, tree);
  const writes = {minima: first.minima, maxima: first.maxima};
  addKernel(build, {...move, reads: shareBuffers(build, {scene}), writes});
  new GPUSegmentedBVH({...getViews(first), segments, ordering: 'hilbert'}).addToGraph(build);

  const compiled = frame.compile();
  const pending = [build.compile()];
  return {
    buffers: Object.values({scene, ...tree}),
    encode(encoder, clock) {
      stage.update(clock);
      pending.pop()?.encode(encoder, NO_PARAMETERS);
      compiled.encode(encoder, NO_PARAMETERS);
    },
    async describe() {
      const [low, high] = await Promise.all([nodeMinima, nodeMaxima].map(readFloats));
      const root = [0, 1, 2].map(axis => (high[axis] - low[axis]).toFixed(2)).join(' × ');
      return `${size} boxes, and the ${2 ** level} nodes of level ${level}. The root is ${root}.`;
    }
  };
});
