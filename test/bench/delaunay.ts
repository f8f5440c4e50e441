import Delaunator from 'delaunator';
import {getLayoutByteLength, Runner, readRows} from '../../modules/kernel/src/index.js';
import {getTriangulationLayout} from '../../modules/points/src/delaunay/triangulate.js';
import {
  DelaunayResult,
  GPUDelaunay,
  GPUVoronoi,
  triangulate
} from '../../modules/points/src/index.js';
import {clustered, lattice, uniform} from '../oracles/delaunay-clouds.js';
import {median, printRow, time} from './measure.js';
import {raiseClocks} from './points-clocks.js';

/** A slow task gets fewer runs. */
const PATIENCE_MILLISECONDS = 2000;

/** The median time of a warm task, and its last result. */
async function measure(runs, task) {
  const samples = [];
  let result = null;
  for (let total = 0; samples.length < runs && total < PATIENCE_MILLISECONDS; ) {
    const sample = await time(task);
    samples.push(sample.milliseconds);
    total += sample.milliseconds;
    result = sample.result;
  }
  return {result, milliseconds: median(samples)};
}

/** Adds cells with their polygons, and a copy that moves each point to its cell's centroid. */
function addRelaxation(graph, delaunay, {areas, centroids, cells, vertices, neighbors}) {
  const {points} = delaunay.props;
  const outputs = {areas, centroids, cells, vertices, neighbors};
  new GPUVoronoi({delaunay, bounds: [0, 0, 1, 1], ...outputs}).addToGraph(graph);
  graph.addCopyPass({
    id: 'move',
    resources: [
      {buffer: centroids, usage: 'copy-source'},
      {buffer: points, usage: 'copy-destination'}
    ],
    compile: () => ({
      encode: ({commandEncoder, getBuffer}) =>
        commandEncoder.copyBufferToBuffer({
          sourceBuffer: getBuffer(centroids),
          destinationBuffer: getBuffer(points),
          size: 8 * points.length
        })
    })
  });
}

/** Times a graph whose points stay on the card. Each frame waits for its result row. */
async function measureFrames(device, coordinates, frames, moves) {
  const rows = coordinates.length / 2;
  const cellLayout = {
    areas: ['float32', rows],
    centroids: ['float32x2', rows],
    cells: ['uint32x2', rows],
    vertices: ['float32x2', 6 * rows + 4],
    neighbors: ['uint32', 6 * rows + 4]
  };
  const layout = {
    points: ['float32x2', rows],
    ...getTriangulationLayout(rows),
    ...(moves && cellLayout)
  };
  const runner = await Runner.create(device, 'frames', layout, (graph, views) => {
    const delaunay = new GPUDelaunay(views);
    delaunay.addToGraph(graph);
    if (moves) addRelaxation(graph, delaunay, views);
  });
  await runner.submit({points: coordinates});
  await readRows(runner, {results: 1});
  await raiseClocks(device);
  const {milliseconds} = await measure(frames, async () => {
    await runner.submit({});
    const {results} = await readRows(runner, {results: 1});
    const [{triangleCount, status}] = DelaunayResult.decode(new Uint32Array(results));
    if (triangleCount === 0) throw new Error(`A frame has no triangles: status ${status}`);
  });
  const bytes = getLayoutByteLength(layout) + runner.compiled.stats.physicalTransientBytes;
  runner.destroy();
  return {milliseconds, bytesPerPoint: Math.round(bytes / rows)};
}

export async function run(device, _meshDirectory, {runs = 5} = {}) {
  const side = device.info.gpuType === 'cpu' ? 200 : 1000;
  const size = side * side;
  const cold = await time(() => triangulate(device, uniform(1000)));
  console.log(`Cold start, 1,000 points: ${cold.milliseconds.toFixed(0)} ms`);
  await raiseClocks(device, 1000);
  // Lets V8 optimise Delaunator.
  await measure(3, () => new Delaunator(Float64Array.from(uniform(size / 20))));
  console.log(
    `Medians of up to ${runs} runs, in ms. Ours is triangulate, with upload and readback.`
  );
  printRow('', ['points', 'ours', 'Delaunator', 'speed-up', 'on card', 'B/point']);

  const times = [];
  // The smallest goes first, as triangulate keeps buffers that are large enough.
  for (const [name, coordinates] of [
    ['uniform', uniform(size / 10)],
    ['uniform', uniform(size)],
    ['clustered', clustered(size)],
    ['lattice', lattice(side)]
  ]) {
    await triangulate(device, coordinates);
    await raiseClocks(device);
    const ours = await measure(runs, () => triangulate(device, coordinates));
    const doubles = Float64Array.from(coordinates);
    const theirs = await measure(runs, () => new Delaunator(doubles));
    const resident = await measureFrames(device, coordinates, runs, false);
    const counts = [ours, theirs].map(({result}) => result.triangles.length / 3);
    if (counts[0] !== counts[1]) {
      throw new Error(`${name}: ${counts[0]} triangles, but Delaunator has ${counts[1]}`);
    }
    times.push(ours.milliseconds);
    printRow(name, [
      coordinates.length / 2,
      ...[ours, theirs].map(({milliseconds}) => milliseconds.toFixed(1)),
      (theirs.milliseconds / ours.milliseconds).toFixed(2),
      resident.milliseconds.toFixed(1),
      resident.bytesPerPoint
    ]);
  }
  console.log(
    `Ten times the uniform points take ${(times[1] / times[0]).toFixed(1)} times as long`
  );

  for (const create of [uniform, clustered]) {
    const frame = await measureFrames(device, create(size / 10), 4 * runs, true);
    console.log(
      `${size / 10} moving ${create.name} points, with cells: ` +
        `${frame.milliseconds.toFixed(2)} ms a frame, ${frame.bytesPerPoint} bytes a point`
    );
  }
}
