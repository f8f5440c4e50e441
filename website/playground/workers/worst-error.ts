// Finds the point of the hulls that stands farthest off the solid. All is in unit space.
import type {Device} from '@luma.gl/core';
import {GPUCommandGraph} from '@luma.gl/gpgpu/gpu-core';
import {
  compileShaders,
  GPUHausdorff,
  GPUMeshRepair,
  HausdorffResult,
  HausdorffStatus,
  type Hull,
  RepairResult
} from 'luma-convex';
import {
  type Buffers,
  createBuffers,
  type Graph,
  getViews,
  NO_PARAMETERS
} from '../../../examples/shared/graph.js';
import {packMeshes, type Surface} from '../pack-meshes.js';
import type {LoadedMesh} from '../unit-space.js';

/** `point` is on hull number `hull`, and `nearest` is on the solid. */
export type WorstError = {distance: number; point: number[]; nearest: number[]; hull: number};

/** A group has at most 128 members, and the solid is one. */
const MOST_HULLS = 127;
/** Smaller errors are not marked. */
const FLOOR = 0.002;

/** Runs a graph once, reads some of its buffers, and destroys them all. */
async function runOnce<B extends Buffers>(graph: Graph, buffers: B, names: (keyof B)[]) {
  await compileShaders(graph);
  const compiled = graph.compile();
  try {
    const encoder = graph.device.createCommandEncoder();
    compiled.encode(encoder, NO_PARAMETERS);
    graph.device.submit(encoder.finish());
    const arrays = await Promise.all(names.map(name => buffers[name].buffer.readAsync()));
    return arrays.map(bytes => new Uint32Array(bytes.slice().buffer));
  } finally {
    compiled.destroy();
    for (const {buffer} of Object.values(buffers)) buffer.destroy();
  }
}

/** The closed solid that the decomposition works on. `room` is its vertices and triangles. */
export async function repair(device: Device, mesh: LoadedMesh, room = [1, 1]): Promise<Surface> {
  const graph: Graph = new GPUCommandGraph(device, {id: 'solid'});
  const buffers = createBuffers(graph, {
    positions: ['float32x3', mesh.unitPositions],
    triangles: ['uint32x3', mesh.indices],
    outputPositions: ['float32x3', room[0]],
    outputTriangles: ['uint32x3', room[1]],
    outputMeshes: ['uint32x4', 1],
    results: [RepairResult, 1],
    totals: ['uint32', 2]
  });
  new GPUMeshRepair(getViews(buffers)).addToGraph(graph);
  const [totals, positions, indices] = await runOnce(graph, buffers, [
    'totals',
    'outputPositions',
    'outputTriangles'
  ]);
  if (totals[1] > room[1]) return repair(device, mesh, [...totals]);
  return {positions: new Float32Array(positions.buffer), indices};
}

/** How far a point is outside the farthest of a hull's planes. */
function getHeight({planes}: Hull, [x, y, z]: number[]): number {
  let height = -Infinity;
  for (let at = 0; at < planes.length; at += 4) {
    height = Math.max(
      height,
      planes[at] * x + planes[at + 1] * y + planes[at + 2] * z - planes[at + 3]
    );
  }
  return height;
}

/**
 * Compares the solid with the union of itself and the most concave hulls. Being in the union, it
 * buries the seams between hulls, and is itself at no distance: only what stands off it counts.
 */
export async function findWorstError(
  device: Device,
  solid: Surface,
  hulls: Hull[]
): Promise<WorstError | undefined> {
  const suspects = hulls.toSorted((a, b) => b.concavity - a.concavity).slice(0, MOST_HULLS);
  const {positions, indices, rows} = packMeshes([solid, ...suspects]);
  const size = suspects.length + 1;
  const graph: Graph = new GPUCommandGraph(device, {id: 'worst-error'});
  const buffers = createBuffers(graph, {
    positions: ['float32x3', positions],
    triangles: ['uint32x3', indices],
    meshes: ['uint32x4', rows],
    groups: ['uint32x2', Uint32Array.of(0, size, 0, 1)],
    members: ['uint32', Uint32Array.from({length: size}, (_, row) => row)],
    pairs: ['uint32x2', Uint32Array.of(0, 1)],
    results: [HausdorffResult, 1]
  });
  const {pairs, results, ...side} = getViews(buffers);
  new GPUHausdorff({
    ...{first: side, second: side, pairs, results},
    ...{floor: FLOOR, tolerance: FLOOR / 2, relativeTolerance: 0.03, maxSamples: 500_000}
  }).addToGraph(graph);
  const [words] = await runOnce(graph, buffers, ['results']);
  const [{distance, point, nearest, status}] = HausdorffResult.decode(words);
  if (status > HausdorffStatus.unconverged) throw new Error('The mesh is too large to search');
  if (distance < FLOOR) return undefined;
  const gaps = hulls.map(hull => Math.abs(getHeight(hull, point)));
  return {distance, point, nearest, hull: gaps.indexOf(gaps.reduce((a, b) => Math.min(a, b)))};
}
