// Checks hulls against a closed mesh with three-mesh-bvh, at any threshold.
import {Box3, DoubleSide, Mesh, Ray, Vector3} from 'three';
import {MeshSurfaceSampler} from 'three/addons/math/MeshSurfaceSampler.js';
import {MeshBVH} from 'three-mesh-bvh';
import {getPlanes} from '../oracles/hull.js';
import {createRandom} from '../support/random.js';
import {mean} from './measure.js';
import {createGeometry} from './three-geometry.js';

const SAMPLES_PER_HULL = 100;
const MOST_WORK = 2e8;
const RAY = new Vector3(0.36, 0.48, 0.8);
/** In units where the mesh's longest side is 2. */
const NEAR = 1e-4;

/** How far a point is in front of the planes, or infinity if that is more than `most`. */
function getHeight(planes, {x, y, z}, most) {
  let height = -Infinity;
  for (const {normal, offset} of planes) {
    height = Math.max(height, normal[0] * x + normal[1] * y + normal[2] * z - offset);
    if (height > most) return Infinity;
  }
  return height;
}

/**
 * In the units of `threshold`: how far the hulls stand outside the solid, how deep its exposed
 * surface lies in one, and how far outside them all, which is infinite if more than `NEAR`. The
 * surface is sampled at the corners and centre of each triangle, or if the hulls have very many
 * faces, of every few.
 */
export function checkHulls(mesh, {hulls, origin}) {
  const shifted = Float32Array.from(mesh.positions, (value, word) => value - origin[word % 3]);
  const geometry = createGeometry({...mesh, positions: shifted});
  const bvh = new MeshBVH(geometry);
  const unit = Math.max(...bvh.getBoundingBox(new Box3()).getSize(new Vector3())) / 2;
  const isInside = point =>
    bvh
      .raycast(new Ray(point, RAY), DoubleSide)
      .reduce((winding, {face}) => winding + Math.sign(face.normal.dot(RAY)), 0) !== 0;
  const isBuried = (point, triangle) => {
    const step = triangle.getNormal(new Vector3()).multiplyScalar(NEAR * unit);
    // Off the corner, where a ray could start on another triangle.
    const start = triangle.getMidpoint(new Vector3()).lerp(point, 0.99);
    return isInside(start.clone().add(step)) && isInside(start.sub(step));
  };

  const random = createRandom(1);
  const triangles = mesh.indices.length / 3;
  const stride = Math.ceil(
    (triangles * mean(hulls.map(hull => hull.indices.length / 3))) / MOST_WORK
  );
  const leaks = new Float32Array(4 * Math.ceil(triangles / stride)).fill(Infinity);
  const point = new Vector3();
  let [gap, depth] = [0, 0];
  for (const hull of hulls) {
    const surface = createGeometry(hull);
    const sampler = new MeshSurfaceSampler(new Mesh(surface)).setRandomGenerator(random).build();
    for (let sample = 0; sample < SAMPLES_PER_HULL; sample++) {
      sampler.sample(point);
      const {distance} = bvh.closestPointToPoint(point);
      if (distance > gap && !isInside(point)) gap = distance;
    }

    const planes = getPlanes(hull);
    const box = new Box3().setFromArray(hull.positions).expandByScalar(NEAR * unit);
    bvh.shapecast({
      intersectsBounds: bounds => bounds.intersectsBox(box),
      intersectsTriangle: (triangle, index) => {
        if (index % stride) return;
        const {a, b, c} = triangle;
        [a, b, c, triangle.getMidpoint(point)].forEach((sample, k) => {
          const height = getHeight(planes, sample, NEAR * unit);
          const row = (4 * index) / stride + k;
          leaks[row] = Math.min(leaks[row], height);
          if (-height > depth && !isBuried(sample, triangle)) depth = -height;
        });
      }
    });
  }
  const leak = leaks.reduce((most, height) => Math.max(most, height), 0);
  return {gap: gap / unit, depth: depth / unit, leak: leak / unit};
}

/** Prints the worst of some checks, and fails the run if it is past the threshold. */
export function reportChecks(checks, threshold) {
  const [gap, depth, leak] = ['gap', 'depth', 'leak'].map(key =>
    Math.max(...checks.map(check => check[key]))
  );
  const holds = Math.max(gap, depth) <= threshold && leak <= NEAR;
  console.log(
    `  ${holds ? 'Within' : 'NOT within'} ${threshold.toPrecision(3)}: gap ${gap.toFixed(5)}, ` +
      `depth ${depth.toFixed(5)}, leak ${leak.toFixed(6)}`
  );
  if (!holds) process.exitCode = 1;
}
