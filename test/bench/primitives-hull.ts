// Convex hulls, beside Qhull as SciPy wraps it.
import {GPUHull, HullResult} from '../../modules/index.js';
import {createRandom} from '../support/random.js';
import {
  asBytes,
  attempt,
  createRanges,
  format,
  printPeer,
  printTime,
  runPython,
  timeGPU
} from './primitives-support.js';

/** Qhull gets the first clouds, up to this many points. */
const SAMPLE_POINTS = 2 ** 20;

/** Drawing every point would take seconds, so each past the sample is an earlier one, turned. */
function fillBall(count) {
  const random = createRandom(1);
  const points = new Float32Array(3 * count);
  const drawn = 3 * Math.min(count, SAMPLE_POINTS);
  for (let index = 0; index < drawn; ) {
    for (let axis = 0; axis < 3; axis++) points[index + axis] = 2 * random() - 1;
    if (points[index] ** 2 + points[index + 1] ** 2 + points[index + 2] ** 2 <= 1) index += 3;
  }
  for (let index = drawn; index < points.length; index += 3) {
    const x = points[index - drawn];
    const y = points[index - drawn + 1];
    points[index] = 0.6 * x - 0.8 * y;
    points[index + 1] = 0.8 * x + 0.6 * y;
    points[index + 2] = points[index - drawn + 2];
  }
  return points;
}

/** Adds a `GPUHull` with room for `vertexCount` vertices in all, and returns its outputs. */
export function addHulls(graph, create, vertexCount, props) {
  const outputs = {
    outputPositions: create('float32x3', vertexCount),
    outputTriangles: create('uint32x3', 2 * vertexCount),
    outputMeshes: create('uint32x4', props.clouds.length),
    results: create(HullResult, props.clouds.length)
  };
  new GPUHull({...props, ...outputs}).addToGraph(graph);
  return outputs;
}

async function timeHulls(context, points, size) {
  const {device, items} = context;
  // The hull of n points in a ball has about 4√n vertices.
  const vertexCapacity = Math.min(size, Math.ceil(16 * Math.sqrt(size)));
  const scratchBytes = items * (40 * size + 240 * vertexCapacity);
  const operations = Math.ceil((1.1 * scratchBytes) / device.limits.maxStorageBufferBindingSize);
  const share = Math.ceil(items / operations);
  const {milliseconds, ...outputs} = await timeGPU(context, (graph, create) => {
    const results = [];
    for (let first = 0; first < items; first += share) {
      const count = Math.min(share, items - first);
      const own = points.subarray(3 * size * first, 3 * size * (first + count));
      results.push(
        addHulls(graph, create, count * vertexCapacity, {
          id: `hull-${first}`,
          positions: create('float32x3', own),
          clouds: create('uint32x2', createRanges(count, size)),
          vertexCapacity
        }).results
      );
    }
    return results;
  });
  const results = Object.values(outputs).flatMap(words => HullResult.decode(asBytes(words)));
  return {milliseconds, operations, volumes: results.map(({volume}) => volume)};
}

export async function benchHull(context) {
  const {items, cloudSizes, runs} = context;
  console.log(`\nHulls of ${format(items)} clouds, uniform in a ball`);
  const points = fillBall(items * Math.max(...cloudSizes));
  const samples = cloudSizes.map(size => Math.min(items, Math.ceil(SAMPLE_POINTS / size)));
  const jobs = cloudSizes.map((size, i) => [size, points.subarray(0, 3 * size * samples[i])]);
  const qhull = await attempt('Qhull', () => runPython('hull', runs, jobs));
  for (const [index, size] of cloudSizes.entries()) {
    const name = `GPUHull, ${format(size)} points each`;
    const ours = await attempt(name, () => timeHulls(context, points, size));
    if (!ours) continue;
    printTime(name, ours, ours.operations > 1 ? `as ${ours.operations} operations, for room` : '');
    if (!qhull) continue;
    const {milliseconds, volumes} = qhull[index];
    const agrees =
      ours.volumes.every(volume => volume > 0) &&
      volumes.every((volume, cloud) => Math.abs(ours.volumes[cloud] / volume - 1) < 1e-4);
    const peerName = `  Qhull${volumes.length < items ? `, scaled from ${volumes.length} clouds` : ''}`;
    const scaled = {milliseconds: (milliseconds * items) / volumes.length};
    printPeer(peerName, scaled, ours, agrees, 'volumes within 0.01%');
  }
}
