import {GPUCommandGraph, type GPUCommandGraphExecution} from '@luma.gl/gpgpu/gpu-core';
import {Vector3} from '@math.gl/core';
import * as convex from 'luma-convex';
import {createClay, describeMesh, followCurve} from '../shared/clay.js';
import {createBuffers, getViews, NO_PARAMETERS, shareBuffers} from '../shared/graph.js';
import {readSetting, runExample} from '../shared/page.js';
import {FLOOR_LAYER, Stage} from '../shared/stage.js';
import {BLADE, GHOST, HULLS} from './shaders.wgsl.js';

const {sin, cos, PI} = Math;
const MOST_HULLS = 64;

const KNOT = followCurve(60, 0.12, share => {
  const t = 2 * PI * share;
  return [
    0.3 * (sin(t) + 2 * sin(2 * t)),
    1.1 + 0.3 * (cos(t) - 2 * cos(2 * t)),
    0.36 * sin(3 * t)
  ];
});

/** The plane rocks, and sweeps up and down through the knot. */
function getPlane(time: number): Float32Array {
  const normal = new Vector3(0.5 * sin(0.5 * time), 1, 0.3).normalize();
  return Float32Array.of(...normal, normal.y + 0.2 - 0.6 * sin(0.6 * time));
}

runExample(device => {
  const mesh = createClay(KNOT, readSetting('cells', 14, 6, 40), 0.02);
  const room = mesh.indices.length / 3 + 4096;
  const outputs = {
    outputPositions: ['float32x3', room],
    outputTriangles: ['uint32x3', 2 * room],
    hulls: [convex.DecompositionHull, MOST_HULLS],
    hullMasses: [convex.MassProperties, MOST_HULLS],
    results: [convex.DecompositionResult, 1],
    summary: [convex.DecompositionSummary, 1]
  } as const;

  // The work: cut the knot, decompose what is below the plane, and publish the hulls.
  const work = new GPUCommandGraph<void>(device, {id: 'slice'});
  const knot = createBuffers(work, {...describeMesh(mesh), planes: ['float32x4', 1]});
  const halves = {
    outputPositions: ['float32x3', room],
    outputTriangles: ['uint32x3', 2 * room],
    outputMeshes: ['uint32x4', 2],
    statuses: ['uint32', 1],
    totals: ['uint32', 2]
  } as const;
  const cut = createBuffers(work, halves, 'cut-');
  const back = getViews(createBuffers(work, outputs, 'back-'));
  const front = createBuffers(work, outputs);
  new convex.GPUPlaneClipper(getViews({...knot, ...cut})).addToGraph(work);
  new convex.GPUConvexDecomposition({
    ...back,
    positions: cut.outputPositions.view,
    triangles: cut.outputTriangles.view,
    // The clipper's first row, whose counts only the GPU knows, is the half below.
    meshes: work.createDataView(cut.outputMeshes.view.buffer, {format: 'uint32x4', length: 1}),
    effort: 'fast',
    tolerance: readSetting('tolerance', 6, 3, 100) / 100,
    rounds: readSetting('rounds', 10, 1, 16),
    mergeRounds: 3
  }).addToGraph(work);
  new convex.GPUHullPublish({back, front: getViews(front)}).addToGraph(work);

  // The picture, of whichever hulls were published last.
  const picture = new GPUCommandGraph<void>(device, {id: 'picture'});
  const stage = new Stage(picture, {height: 1, distance: 4.6, yaw: 0.2, pitch: 0.3});
  const shown = shareBuffers(picture, {...knot, ...front});
  const {positions, outputPositions, hullMasses, planes} = shown;
  const {triangles, meshes, outputTriangles, hulls, summary} = getViews(shown);
  stage.draw([
    FLOOR_LAYER,
    stage.packMeshes(
      'hulls',
      {positions: outputPositions, triangles: outputTriangles, hulls, hullCount: summary},
      {source: HULLS, buffers: {hullMasses}}
    ),
    stage.packMeshes(
      'ghost',
      {positions, triangles, hulls: meshes},
      {source: GHOST, isGlass: true}
    ),
    {source: BLADE, buffers: {planes}, vertexCount: 6, isGlass: true}
  ]);

  const [compiledWork, compiledPicture] = [work.compile(), picture.compile()];
  const spread = readSetting('spread', 1, 1, 100);
  const budget = {
    maximumInvocationCount: Number.MAX_SAFE_INTEGER,
    maximumNodeCount: Math.ceil(compiledWork.preflight.nodes.length / spread)
  };
  let execution: GPUCommandGraphExecution | undefined;
  return {
    buffers: Object.values({scene: stage.scene, ...shown}),
    encode(encoder, clock) {
      stage.update(clock);
      // Only the clipper reads the plane, in an execution's first step, so it is free to move on.
      planes.buffer.write(getPlane(clock.time));
      if (!execution || execution.completed) execution = compiledWork.createExecution(budget);
      execution.encodeNext(encoder, NO_PARAMETERS);
      compiledPicture.encode(encoder, NO_PARAMETERS);
    },
    async describe() {
      const [result] = convex.DecompositionResult.decode(await front.results.buffer.readAsync());
      const flags = Object.entries(convex.DecompositionStatus).filter(
        ([, bit]) => result.status & bit
      );
      const status = flags.map(([name]) => name).join(', ') || 'ok';
      return `${result.hullCount} hulls cover what is left of ${triangles.length} triangles. Status: ${status}.`;
    }
  };
});
