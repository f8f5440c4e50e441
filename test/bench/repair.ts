import {GPUCommandGraph} from '@luma.gl/gpgpu/gpu-core';
import {GPUMeshRepair, RepairResult} from '../../modules/decomposition/src/repair/index.js';
import {createBufferView} from '../../modules/kernel/src/index.js';
import {isClosed} from '../oracles/geometry.js';
import {dropTriangles, flipSome, unweld} from '../support/damage.js';
import {createRandom} from '../support/random.js';
import {
  box,
  flip,
  getTriangles,
  join,
  rippledTorus,
  scale,
  torus,
  translate
} from '../support/shapes.js';
import {median, printRow, time} from './measure.js';
import {loadMeshes} from './meshes.js';

/** Copies of a mesh, three units apart, in a cube of this many a side. */
function lattice(mesh, side) {
  const place = index => [1, side, side * side].map(step => 3 * (Math.floor(index / step) % side));
  return join(...Array.from({length: side ** 3}, (_, index) => translate(mesh, place(index))));
}

function* generateMeshes(device) {
  const sound = rippledTorus(100_000);
  const count = sound.indices.length / 3;
  const holes = Array.from({length: 500}, (_, index) => (index * 7919) % count);
  yield ['sound', sound];
  yield ['damaged', unweld(flipSome(dropTriangles(sound, ...holes), 0.1, createRandom(1)))];
  yield ['half', {...sound, indices: sound.indices.slice(0, 3 * Math.floor(count / 2))}];
  const band = torus(1, 0.25, 1250, 40);
  const slit = getTriangles(band).flatMap((points, index) =>
    points.every(([x, , z]) => x > -0.9 && z > 0.246) ? [index] : []
  );
  yield ['long rim', dropTriangles(band, ...slit)];
  // The rest would take a software driver minutes.
  if (device.info.gpuType === 'cpu') return;
  for (const size of [500_000, 1_000_000, 2_000_000]) {
    // The largest scratch buffer takes 120 bytes a triangle.
    if (120 * size < device.limits.maxStorageBufferBindingSize) yield ['large', rippledTorus(size)];
  }
  const ring = rippledTorus(1000);
  yield ['shells', lattice(ring, 10)];
  yield ['cavities', join(box([-2, -2, -2], [29, 29, 29]), flip(lattice(ring, 10)))];
  const bead = join(box([-1, -1, -1], [1, 1, 1]), flip(scale(ring, 0.5)));
  yield ['hollows', lattice(bead, 10)];
  yield ['foam', join(box([-1, -1, -1], [130, 130, 130]), flip(lattice(box(), 43)))];
}

/** Repairs one mesh `runs` times after a first run, and reads the last output back. */
export async function measureRepair(device, mesh, runs, options = {}) {
  const graph = new GPUCommandGraph(device);
  const corners = mesh.indices.length;
  const create = (id, type, contents) => [id, createBufferView(graph, id, type, contents)];
  const entries = [
    create('positions', 'float32x3', Float32Array.from(mesh.positions)),
    create('triangles', 'uint32x3', Uint32Array.from(mesh.indices)),
    create('outputPositions', 'float32x3', 2 * corners),
    create('outputTriangles', 'uint32x3', 3 * corners),
    create('outputMeshes', 'uint32x4', 1),
    create('results', RepairResult, 1),
    create('totals', 'uint32', 2)
  ];
  const views = Object.fromEntries(entries.map(([id, {view}]) => [id, view]));
  const buffers = Object.fromEntries(entries.map(([id, {buffer}]) => [id, buffer]));
  const read = async (id, Type) => new Type((await buffers[id].readAsync()).slice().buffer);
  new GPUMeshRepair({...views, ...options}).addToGraph(graph);
  const compiled = graph.compile();
  const submit = () => {
    const encoder = device.createCommandEncoder();
    compiled.encode(encoder, {parameters: undefined});
    device.submit(encoder.finish());
    return read('totals', Uint32Array);
  };
  const [vertices, triangles] = await submit();
  const times = [];
  while (times.length < runs) times.push((await time(submit)).milliseconds);
  const measured = {
    milliseconds: median(times),
    scratch: compiled.stats.physicalTransientBytes,
    result: RepairResult.decode(await read('results', Uint32Array))[0],
    positions: (await read('outputPositions', Float32Array)).subarray(0, 3 * vertices),
    indices: (await read('outputTriangles', Uint32Array)).subarray(0, 3 * triangles)
  };
  compiled.destroy();
  for (const buffer of Object.values(buffers)) buffer.destroy();
  return measured;
}

export async function run(device, directory, {runs}) {
  const cold = await time(() => measureRepair(device, rippledTorus(100), 0));
  console.log(`Cold start to the first result: ${cold.milliseconds.toFixed(0)} ms`);
  console.log(`Times are the median of ${runs}, from encoding to the readback of the totals\n`);
  printRow('mesh', ['triangles', 'ms', 'B/triangle', 'holes', 'sheets', 'isSheet', 'closed']);
  for await (const [name, mesh] of directory ? loadMeshes(directory) : generateMeshes(device)) {
    const {milliseconds, scratch, result, ...output} = await measureRepair(device, mesh, runs);
    const triangles = mesh.indices.length / 3;
    const closed = result.status === 0 && isClosed(output);
    if (!closed) process.exitCode = 1;
    printRow(name, [
      triangles,
      milliseconds.toFixed(2),
      (scratch / triangles).toFixed(0),
      result.closedHoles,
      result.sheets,
      result.isSheet,
      closed ? 'yes' : 'NO'
    ]);
  }
}
