import {GPUCommandGraph} from '@luma.gl/gpgpu/gpu-core';
import {GPUHausdorff, GPUHull, GPUPlaneClipper, HausdorffResult, HullResult} from 'luma-convex';
import {createClay, describeMesh, followCurve} from '../shared/clay.js';
import {addKernel, createBuffers, getViews, NO_PARAMETERS, readFloats} from '../shared/graph.js';
import {readSetting, runExample} from '../shared/page.js';
import {Stage} from '../shared/stage.js';
import {CANDIDATES, HALVES, HULLS, PROPOSE, RANK} from './shaders.wgsl.js';

const HALF_COUNT = 2 * CANDIDATES;

const HOOK = followCurve(24, 0.19, share => {
  const [angle, radius] = [4.3 * share - 0.6, 0.72 - 0.25 * share];
  return [radius * Math.cos(angle) - 0.08, radius * Math.sin(angle) - 0.08, 0.3 * share - 0.15];
});

runExample(device => {
  const mesh = createClay(HOOK, readSetting('cells', 14, 4, 40), 0.02);
  const graph = new GPUCommandGraph<void>(device, {id: 'search'});
  const stage = new Stage(graph, {height: 0, distance: 11, yaw: 0, pitch: 0.05});
  const {scene} = stage;
  const hook = describeMesh(mesh);
  const rows = (length: number, row: (index: number) => number[]): Uint32Array =>
    Uint32Array.from(Array.from({length}, (_, index) => row(index)).flat());
  const input = createBuffers(graph, {
    ...hook,
    // Every job cuts the same mesh, and half i is measured against hull i.
    meshes: ['uint32x4', rows(CANDIDATES, () => [...hook.meshes[1]])],
    planes: ['float32x4', CANDIDATES],
    pairs: ['uint32x2', rows(HALF_COUNT, half => [half, half])]
  });
  const room = CANDIDATES * (mesh.indices.length / 3 + 256);
  const table = {
    positions: ['float32x3', room],
    triangles: ['uint32x3', 2 * room],
    meshes: ['uint32x4', HALF_COUNT]
  } as const;
  const [halves, hulls] = ['half-', 'hull-'].map(prefix => createBuffers(graph, table, prefix));
  const {statuses, totals, results, distances, standings} = createBuffers(graph, {
    statuses: ['uint32', CANDIDATES],
    totals: ['uint32', 2],
    results: [HullResult, HALF_COUNT],
    distances: [HausdorffResult, HALF_COUNT],
    standings: ['float32x4', CANDIDATES]
  });
  const {planes} = input;
  const into = ({positions, triangles, meshes}: typeof halves) =>
    getViews({outputPositions: positions, outputTriangles: triangles, outputMeshes: meshes});

  const each = {invocations: CANDIDATES};
  addKernel(graph, {...each, id: 'propose', source: PROPOSE, reads: {scene}, writes: {planes}});
  new GPUPlaneClipper({...getViews({...input, statuses, totals}), ...into(halves)}).addToGraph(
    graph
  );
  new GPUHull({
    ...getViews({positions: halves.positions, clouds: halves.meshes, results}),
    ...into(hulls)
  }).addToGraph(graph);
  new GPUHausdorff({
    first: getViews(halves),
    second: getViews(hulls),
    pairs: input.pairs.view,
    results: distances.view,
    // Enough to rank by. Without a floor, faces that a half shares with its hull are searched too.
    tolerance: 0.005,
    floor: 0.05
  }).addToGraph(graph);
  addKernel(graph, {
    ...each,
    id: 'rank',
    source: RANK,
    reads: {scene, distances},
    writes: {standings}
  });

  const pack = (id: string, {positions, triangles, meshes}: typeof halves, source: string) =>
    stage.packMeshes(
      id,
      {positions, triangles: triangles.view, hulls: meshes.view},
      {source, buffers: {planes, standings}, isGlass: source === HULLS}
    );
  stage.draw([pack('halves', halves, HALVES), pack('hulls', hulls, HULLS)]);

  const compiled = graph.compile();
  return {
    buffers: [scene, standings, ...[input, halves, hulls].flatMap(Object.values)],
    encode(encoder, clock) {
      stage.update(clock);
      compiled.encode(encoder, NO_PARAMETERS);
    },
    async describe() {
      const scores = (await readFloats(standings)).filter((_, word) => word % 4 === 2);
      const [best, worst] = [Math.min(...scores), Math.max(...scores)].map(gap => gap.toFixed(3));
      return `the best of ${CANDIDATES} cuts leaves a gap of ${best}, and the worst ${worst}.`;
    }
  };
});
