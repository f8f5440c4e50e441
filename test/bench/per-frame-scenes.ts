import {BoundPoint, HullBinding} from '../../modules/decomposition/src/index.js';
import {addPass, defineProgram} from '../../modules/kernel/src/index.js';
import {GPUSegmentedBVH} from '../../modules/primitives/src/index.js';
import {
  GPUHullBounds,
  GPUHullQuery,
  GPUHullRefit,
  HullHit,
  HullTransform,
  RefitResult
} from '../../modules/proxies/src/index.js';
import {bend} from '../../modules/proxies/test/refit-support.js';
import {Harness} from '../support/harness.js';
import {createRandom} from '../support/random.js';
import {getPoints, join, mapPoints, pack, rotate, sphere, translate} from '../support/shapes.js';

/** A trunk, a head and four curled limbs: 24 × rings × (rings − 1) triangles. */
export function createCharacter(rings) {
  const limb = (width, length, curvature) =>
    bend(
      mapPoints(sphere(1, rings), ([x, y, z]) => [x * width, y * width, z * length]),
      curvature
    );
  return join(
    limb(0.25, 0.6, 0.3),
    translate(sphere(0.18, rings), [0, 0, 0.7]),
    ...[-1, 1].flatMap(side => [
      translate(rotate(limb(0.08, 0.55, 2), [1.4 * side, 0, 0]), [0.1, 0.65 * side, 0.3]),
      translate(limb(0.11, 0.65, -1.5), [0, 0.17 * side, -0.95])
    ])
  );
}

/** Stands in for skinning: every instance sways, out of step with the others. */
const SWAY = defineProgram({
  name: 'sway',
  views: {rest: 'float32x3', positions: 'float32x3', clock: 'float32'},
  source: /* wgsl */ `
fn tick(group: u32) { if (lane == 0u) { clock_set(0u, clock_get(0u) + 0.05); } }
fn sway(group: u32) {
  for (var i = gridStart(group); i < positions_length(); i += gridStride()) {
    let instance = i / rest_length();
    let point = rest_get(i % rest_length());
    let place = 3.0 * vec3f(vec3u(instance % 10u, instance / 10u, 0u));
    positions_set(i, place + point + 0.15 * sin(2.0 * point.zzy + clock_get(0u) + f32(instance)));
  }
}`
});

function addTree(harness, boxes) {
  const size = boxes.minima.length;
  const tree = {
    nodeMinima: harness.output('float32x3', 2 * size - 1),
    nodeMaxima: harness.output('float32x3', 2 * size - 1),
    leafIds: harness.output('uint32', size)
  };
  const offsets = {sourceOffset: 0, nodeOffset: 0, leafOffset: 0, metadataOffset: 0};
  const segments = [{...offsets, sourceCount: size, leafCapacity: size}];
  new GPUSegmentedBVH({...boxes, ...tree, segments, ordering: 'hilbert'}).addToGraph(harness.graph);
  return tree;
}

const createBoxes = (harness, size) => ({
  minima: harness.output('float32x3', size),
  maxima: harness.output('float32x3', size)
});

/** Deforms, refits and builds the hierarchy. With `spheres`, it also finds their contacts. */
export function createRefitScene(device, mesh, binding, {instances, maxVertices, spheres}) {
  const harness = new Harness(device);
  const vertices = mesh.positions.length / 3;
  const rows = instances * binding.bindings.length;
  const positions = harness.output('float32x3', instances * vertices);
  const rest = harness.input('float32x3', mesh.positions);
  addPass(harness.graph, {
    id: 'sway',
    operation: 'Sway',
    program: SWAY,
    views: {rest, positions, clock: harness.input('float32', [0])},
    steps: [{entry: 'tick', groups: 1}, 'sway']
  });
  const placed = {
    positions: harness.output('float32x3', rows * maxVertices),
    triangles: harness.output('uint32x3', rows * (2 * maxVertices - 4)),
    planes: harness.output('float32x4', rows * (2 * maxVertices - 4)),
    hulls: harness.output('uint32x4', rows)
  };
  const boxes = createBoxes(harness, rows);
  const results = harness.output(RefitResult, rows);
  const ranges = Array.from({length: instances}, (_, i) => [i * vertices, vertices]);
  new GPUHullRefit({
    ...{positions, maxVertices, results, ...boxes},
    instances: harness.input('uint32x2', ranges.flat()),
    bindings: harness.input(HullBinding, binding.bindings),
    boundPoints: harness.input(BoundPoint, binding.boundPoints),
    outputPositions: placed.positions,
    outputTriangles: placed.triangles,
    outputPlanes: placed.planes,
    outputMeshes: placed.hulls
  }).addToGraph(harness.graph);
  const tree = addTree(harness, boxes);
  if (spheres) {
    new GPUHullQuery({
      ...{...placed, ...tree},
      spheres: harness.input('float32x4', spheres.flat()),
      hits: harness.output(HullHit, spheres.length)
    }).addToGraph(harness.graph);
  }
  return {harness, results, hulls: placed.hulls};
}

/**
 * About 1,000 placed hulls, and queries in random order that are aimed near their vertices. Each
 * instance has its own copy of the hulls, as after a refit.
 */
export function createQueryScene(device, hulls, kind, size) {
  const random = createRandom(1);
  const jitter = reach => reach * (2 * random() - 1);
  const harness = new Harness(device);
  const transforms = Array.from({length: Math.ceil(1000 / hulls.length)}, (_, i) => ({
    rotation: [0, 0, 0, 1],
    translation: [3 * (i % 6), 3 * Math.floor(i / 6), 0],
    scale: 1
  }));
  const copies = transforms.flatMap(() => hulls);
  const mesh = pack(copies);
  const corners = hulls.flatMap(getPoints);
  const pick = list => list[Math.floor(random() * list.length)];
  const words = kind === 'rays' ? 7 : 4;
  const numbers = new Float32Array(size * words);
  for (let row = 0; row < size; row++) {
    const {translation} = pick(transforms);
    const corner = pick(corners);
    for (let k = 0, at = row * words; k < 3; k++, at++) {
      const direction = kind === 'rays' ? jitter(2) : 0;
      numbers[at] = corner[k] + translation[k] + jitter(0.08) - direction;
      if (kind === 'rays') numbers[at + 3] = direction;
    }
    numbers[(row + 1) * words - 1] = kind === 'rays' ? Infinity : 0.05;
  }
  const placed = {
    positions: harness.input('float32x3', mesh.positions),
    triangles: harness.input('uint32x3', mesh.indices),
    hulls: harness.input('uint32x4', mesh.rows),
    transforms: harness.input(HullTransform, transforms),
    hullsPerInstance: hulls.length
  };
  const boxes = createBoxes(harness, transforms.length * hulls.length);
  const planes = copies.flatMap(hull =>
    hull.planes.flatMap(({normal, offset}) => [...normal, offset])
  );
  const hits = harness.output('uint32', size * HullHit.words);
  new GPUHullBounds({...placed, ...boxes}).addToGraph(harness.graph);
  new GPUHullQuery({
    ...{...placed, ...addTree(harness, boxes), hits},
    planes: harness.input('float32x4', planes),
    [kind]:
      kind === 'rays'
        ? harness.input('uint32', new Uint32Array(numbers.buffer))
        : harness.input('float32x4', numbers)
  }).addToGraph(harness.graph);
  return {harness, hits, placedHulls: boxes.minima.length};
}
