// Cuts and distances on parts of meshes, beside Manifold and three-mesh-bvh.
import loadManifold from 'manifold-3d';
import {Mesh, Vector3} from 'three';
import {MeshSurfaceSampler} from 'three/addons/math/MeshSurfaceSampler.js';
import {MeshBVH} from 'three-mesh-bvh';
import {
  GPUHausdorff,
  GPUPlaneClipper,
  HausdorffResult,
  HausdorffStatus
} from '../../modules/index.js';
import {createRandom} from '../support/random.js';
import {unpack} from '../support/shapes.js';
import {loadMeshes} from './meshes.js';
import {addHulls} from './primitives-hull.js';
import {
  asBytes,
  asFloats,
  asWords,
  format,
  printPeer,
  printTime,
  timeCPU,
  timeGPU
} from './primitives-support.js';
import {createGeometry} from './three-geometry.js';

const SURFACE_SAMPLES = 2000;
/** In units where a whole mesh's longest side is 2. */
const ACCURACY = {tolerance: 0.002, floor: 0.01};
const ROUNDING = 1e-5;

const pickEvenly = (list, count) =>
  list.length <= count
    ? list
    : Array.from({length: count}, (_, i) => list[Math.floor((i * list.length) / count)]);
const countTriangles = meshes => meshes.reduce((sum, {indices}) => sum + indices.length / 3, 0);

function normalize({positions, indices}) {
  const geometry = createGeometry({positions: Float32Array.from(positions), indices}).center();
  const factor = 2 / Math.max(...geometry.boundingBox.getSize(new Vector3()));
  return {positions: geometry.scale(factor, factor, factor).attributes.position.array, indices};
}

function getVolume({positions, indices}) {
  const corners = [new Vector3(), new Vector3(), new Vector3()];
  let volume = 0;
  for (let index = 0; index < indices.length; index += 3) {
    const [a, b, c] = corners.map((corner, i) =>
      corner.fromArray(positions, 3 * indices[index + i])
    );
    volume += a.dot(b.cross(c)) / 6;
  }
  return volume;
}

/** Copies bytes, because `pack` takes seconds for millions of triangles. */
function upload(create, meshes) {
  const join = name => asWords(Buffer.concat(meshes.map(mesh => asBytes(mesh[name]))));
  const rows = new Uint32Array(4 * meshes.length);
  let [vertices, triangles] = [0, 0];
  for (const [index, {positions, indices}] of meshes.entries()) {
    rows.set([vertices, positions.length / 3, triangles, indices.length / 3], 4 * index);
    vertices += positions.length / 3;
    triangles += indices.length / 3;
  }
  return {
    positions: create('float32x3', join('positions')),
    triangles: create('uint32x3', join('indices')),
    meshes: create('uint32x4', rows)
  };
}

function toMeshes({outputPositions, outputTriangles: indices, outputMeshes: rows}) {
  const packed = {positions: asFloats(outputPositions), indices, rows};
  return Array.from({length: rows.length / 4}, (_, index) => unpack(packed, index));
}

/** A plane of any direction through the mean of a mesh's vertices. */
function choosePlane({positions}, random) {
  const normal = [...new Vector3(random() - 0.5, random() - 0.5, random() - 0.5).normalize()];
  const sum = positions.reduce((total, value, index) => total + value * normal[index % 3], 0);
  return [...normal, (3 * sum) / positions.length].map(Math.fround);
}

async function cut(context, meshes) {
  const random = createRandom(meshes.length);
  const planes = meshes.map(mesh => choosePlane(mesh, random));
  const room = 2 * countTriangles(meshes) + 500 * meshes.length;
  const result = await timeGPU(context, (graph, create) => {
    const outputs = {
      outputPositions: create('float32x3', Math.ceil(room / 2)),
      outputTriangles: create('uint32x3', room),
      outputMeshes: create('uint32x4', 2 * meshes.length),
      statuses: create('uint32', meshes.length),
      totals: create('uint32', 2)
    };
    const planeView = create('float32x4', Float32Array.from(planes.flat()));
    new GPUPlaneClipper({...upload(create, meshes), planes: planeView, ...outputs}).addToGraph(
      graph
    );
    return outputs;
  });
  return {...result, planes, halves: toMeshes(result)};
}

/** Halves the meshes until there are enough parts. Those that are open or cross themselves drop out. */
async function createParts(context) {
  let parts = [];
  for await (const [, mesh] of loadMeshes(context.meshDirectory)) parts.push(normalize(mesh));
  do {
    const {halves, statuses} = await cut({...context, runs: 0}, parts);
    parts = halves.filter((half, index) => statuses[index >> 1] === 0 && half.indices.length > 0);
    if (parts.length === 0) throw new Error('No mesh is closed');
  } while (parts.length < context.items);
  return pickEvenly(parts, context.items);
}

async function getParts(context) {
  context.parts ??= await createParts(context);
  const {parts} = context;
  console.log(`\n${format(parts.length)} parts, ${format(countTriangles(parts))} triangles in all`);
  return parts;
}

function printSampledPeer(name, {milliseconds}, sampled, parts, ...comparison) {
  const scaled = {milliseconds: (milliseconds * parts.length) / sampled.length};
  printPeer(`  ${name}, scaled from ${sampled.length} parts`, scaled, ...comparison);
}

export async function benchClipper(context) {
  const parts = await getParts(context);
  const ours = await cut(context, parts);
  const unclean = ours.statuses.filter(status => status !== 0).length;
  printTime('GPUPlaneClipper, both halves', ours, `${unclean} statuses other than ok`);

  const manifold = await loadManifold();
  manifold.setup();
  const sampled = pickEvenly([...parts.keys()], context.clipperSample);
  const solids = sampled.map(index => {
    const {positions: vertProperties, indices: triVerts} = parts[index];
    return manifold.Manifold.ofMesh(new manifold.Mesh({numProp: 3, vertProperties, triVerts}));
  });
  const peer = await timeCPU(context.runs, () =>
    solids.flatMap((solid, job) => {
      const plane = ours.planes[sampled[job]];
      const [above, below] = solid.splitByPlane(plane.slice(0, 3), plane[3]);
      const volumes = [below.volume(), above.volume()];
      for (const half of [above, below]) half.delete();
      return volumes;
    })
  );
  const agrees = peer.result.every((volume, index) => {
    const part = sampled[index >> 1];
    const error = Math.abs(getVolume(ours.halves[2 * part + (index % 2)]) - volume);
    return error <= 1e-3 * Math.abs(getVolume(parts[part]));
  });
  printSampledPeer('manifold-3d', peer, sampled, parts, ours, agrees, 'volumes within 0.1%');
}

/** The farthest of each side's vertices and surface samples from the other side: a lower bound. */
function sampleHausdorff(pair) {
  const geometries = pair.map(createGeometry);
  const trees = geometries.map(geometry => new MeshBVH(geometry));
  const [point, hit] = [new Vector3(), {}];
  let farthest = 0;
  for (const [side, geometry] of geometries.entries()) {
    const {position} = geometry.attributes;
    const sampler = new MeshSurfaceSampler(new Mesh(geometry));
    sampler.setRandomGenerator(createRandom(1)).build();
    for (let index = 0; index < SURFACE_SAMPLES + position.count; index++) {
      if (index < SURFACE_SAMPLES) sampler.sample(point);
      else point.fromBufferAttribute(position, index - SURFACE_SAMPLES);
      // A query stops at the first triangle that is too near to matter.
      const enough = Math.max(farthest, ACCURACY.floor);
      const {distance} = trees[1 - side].closestPointToPoint(point, hit, enough);
      if (distance > enough) farthest = distance;
    }
  }
  return {farthest, trees};
}

export async function benchHausdorff(context) {
  const parts = await getParts(context);
  const hulls = toMeshes(
    await timeGPU({...context, runs: 0}, (graph, create) => {
      const {positions, meshes} = upload(create, parts);
      return addHulls(graph, create, positions.length, {positions, clouds: meshes});
    })
  );
  const ours = await timeGPU(context, (graph, create) => {
    const results = create(HausdorffResult, parts.length);
    const pairs = Uint32Array.from({length: 2 * parts.length}, (_, index) => index >> 1);
    new GPUHausdorff({
      first: upload(create, parts),
      second: upload(create, hulls),
      pairs: create('uint32x2', pairs),
      results,
      ...ACCURACY
    }).addToGraph(graph);
    return {results};
  });
  const results = HausdorffResult.decode(asBytes(ours.results));
  const unclean = results.filter(({status}) => status !== HausdorffStatus.ok).length;
  printTime(
    'GPUHausdorff, part to hull, with trees',
    ours,
    `tolerance ${ACCURACY.tolerance}, floor ${ACCURACY.floor}; ${unclean} statuses other than ok`
  );

  const sampled = pickEvenly([...parts.keys()], context.hausdorffSample);
  const peer = await timeCPU(context.runs, () =>
    sampled.map(index => sampleHausdorff([parts[index], hulls[index]]))
  );
  const agrees = peer.result.every(({farthest, trees}, job) => {
    const {distance, upperBound, point, side} = results[sampled[job]];
    const theirs = trees[1 - side].closestPointToPoint(new Vector3(...point)).distance;
    return farthest <= upperBound + ROUNDING && Math.abs(theirs - distance) <= ROUNDING;
  });
  const what = `our distance at our point, and its ${format(SURFACE_SAMPLES)} samples a side and vertices within our bound`;
  printSampledPeer('three-mesh-bvh', peer, sampled, parts, ours, agrees, what);
}
