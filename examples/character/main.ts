import type {Device} from '@luma.gl/core';
import {GPUCommandGraph} from '@luma.gl/gpgpu/gpu-core';
import * as convex from 'luma-convex';
import {createClay, describeMesh, type Mesh} from '../shared/clay.js';
import {
  addKernel,
  createBuffers,
  createTree,
  getViews,
  NO_PARAMETERS,
  shareBuffers
} from '../shared/graph.js';
import {readSetting, runExample} from '../shared/page.js';
import {FLOOR_LAYER, Stage} from '../shared/stage.js';
import {BODY, HULLS, MOVE_PARTICLES, PARTICLES, SKIN} from './shaders.wgsl.js';
import {BONES, getPose, getWeights} from './skeleton.js';

const MOST_HULLS = 32;
const MAX_VERTICES = 32;
const MAX_TRIANGLES = 2 * MAX_VERTICES - 4;

/** Once: decomposes the rest pose, and binds each hull to the triangles that it covers. */
function bind(device: Device, mesh: Mesh) {
  const graph = new GPUCommandGraph<void>(device, {id: 'bind'});
  const room = mesh.indices.length / 3 + 4096;
  const buffers = createBuffers(graph, {
    ...describeMesh(mesh),
    outputPositions: ['float32x3', room],
    outputTriangles: ['uint32x3', 2 * room],
    hulls: [convex.DecompositionHull, MOST_HULLS],
    results: [convex.DecompositionResult, 1],
    summary: [convex.DecompositionSummary, 1],
    bindings: [convex.HullBinding, MOST_HULLS],
    boundPoints: [convex.BoundPoint, room]
  });
  const settings = {effort: 'fast', threshold: 0.045, rounds: 8, mergeRounds: 3} as const;
  new convex.GPUConvexDecomposition({...getViews(buffers), ...settings}).addToGraph(graph);
  const compiled = graph.compile();
  const encoder = device.createCommandEncoder();
  compiled.encode(encoder, NO_PARAMETERS);
  device.submit(encoder.finish());
  compiled.destroy();
  const {positions: rest, triangles, meshes, summary, bindings, boundPoints} = buffers;
  return {rest, triangles, meshes, summary, bindings, boundPoints};
}

// Every frame, in one graph: skin, refit, build the hierarchy, move the particles, query and draw.
runExample(device => {
  const particles = readSetting('particles', 6000, 1, 1_000_000);
  const mesh = createClay(BONES, readSetting('cells', 32, 10, 64), 0.02);
  const graph = new GPUCommandGraph<void>(device, {id: 'character'});
  const stage = new Stage(graph, {height: 1.05, distance: 4.2, yaw: 0.35, pitch: 0.2});
  const {scene} = stage;
  const bound = shareBuffers(graph, bind(device, mesh));
  const {tree, segments} = createTree(graph, MOST_HULLS);
  const own = createBuffers(graph, {
    weights: ['float32', getWeights(mesh.positions)],
    pose: ['float32', getPose(0)],
    skinned: ['float32x3', bound.rest.view.length],
    outputPositions: ['float32x3', MOST_HULLS * MAX_VERTICES],
    outputTriangles: ['uint32x3', MOST_HULLS * MAX_TRIANGLES],
    outputPlanes: ['float32x4', MOST_HULLS * MAX_TRIANGLES],
    outputMeshes: ['uint32x4', MOST_HULLS],
    results: [convex.RefitResult, MOST_HULLS],
    spheres: ['float32x4', particles],
    motions: ['float32x4', particles],
    touched: ['uint32', particles],
    hits: [convex.HullHit, particles]
  });
  const {weights, pose, skinned, spheres, motions, touched, hits} = own;
  const views = getViews({...bound, ...tree, ...own});
  const hulls = {triangles: views.outputTriangles, hulls: views.outputMeshes};

  addKernel(graph, {
    id: 'skin',
    source: SKIN,
    invocations: skinned.view.length,
    reads: {rest: bound.rest, weights, pose},
    writes: {skinned}
  });
  new convex.GPUHullRefit({
    ...views,
    positions: views.skinned,
    bindingCount: views.summary,
    maxVertices: MAX_VERTICES
  }).addToGraph(graph);
  new convex.GPUSegmentedBVH({...getViews(tree), segments, ordering: 'hilbert'}).addToGraph(graph);
  addKernel(graph, {
    id: 'move-particles',
    source: MOVE_PARTICLES,
    invocations: particles,
    reads: {scene, hits},
    writes: {spheres, motions, touched}
  });
  new convex.GPUHullQuery({
    ...getViews({...tree, spheres, hits}),
    ...hulls,
    positions: views.outputPositions,
    planes: views.outputPlanes
  }).addToGraph(graph);
  const body = {positions: skinned, triangles: views.triangles, hulls: views.meshes};
  stage.draw([
    FLOOR_LAYER,
    stage.packMeshes('body', body, {source: BODY}),
    {source: PARTICLES, buffers: {spheres, touched}, vertexCount: 6, instanceCount: particles},
    stage.packMeshes(
      'hulls',
      {...hulls, positions: own.outputPositions},
      {source: HULLS, isGlass: true}
    )
  ]);

  const compiled = graph.compile();
  return {
    buffers: Object.values({scene, ...bound, ...own}),
    encode(encoder, clock) {
      stage.update(clock);
      pose.buffer.write(getPose(clock.time));
      compiled.encode(encoder, NO_PARAMETERS);
    },
    async describe() {
      const results = convex.RefitResult.decode(await own.results.buffer.readAsync());
      const live = results.filter(({status}) => status === convex.RefitStatus.ok);
      const drift = Math.max(0, ...live.map(hull => hull.drift)).toFixed(3);
      return `${live.length} hulls follow ${views.triangles.length} triangles, and drift by up to ${drift}.`;
    }
  };
});
