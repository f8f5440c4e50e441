import {readdirSync, readFileSync} from 'node:fs';
import {extname, join, parse} from 'node:path';
import {MESH_EXTENSIONS, readMesh} from '../../modules/io/src/index.js';
import {createRandom} from '../support/random.js';
import {CUP, mapPoints, rippledTorus, rotate, torus, toTypedMesh} from '../support/shapes.js';

/** A wavy ring of at least so many triangles. It takes 15 hulls or more, however it is turned. */
export function createRing(triangles) {
  const sides = Math.ceil(Math.sqrt(triangles / 5));
  const steps = Math.ceil(triangles / 2 / sides);
  const positions = new Float32Array(3 * steps * sides);
  const indices = new Uint32Array(6 * steps * sides);
  const at = (step, side) => (step % steps) * sides + (side % sides);
  for (let step = 0; step < steps; step++) {
    const around = (2 * Math.PI * step) / steps;
    for (let side = 0; side < sides; side++) {
      const across = (2 * Math.PI * side) / sides;
      const radius = (1 + 0.25 * Math.cos(across)) * (1 + 0.2 * Math.cos(5 * around));
      const height = 0.25 * Math.sin(across) + 0.41 * Math.sin(4 * around);
      const [a, b] = [at(step, side), at(step + 1, side)];
      const [c, d] = [at(step + 1, side + 1), at(step, side + 1)];
      positions.set([radius * Math.cos(around), radius * Math.sin(around), height], 3 * a);
      indices.set([a, b, c, a, c, d], 6 * a);
    }
  }
  return {positions, indices};
}

/** Distinct rings on a lattice. Every eight have 8,000 triangles. */
export function createObjects(side) {
  const random = createRandom(1);
  const [fine, coarse] = [1140, 980].map(size => rippledTorus(size));
  return Array.from({length: side ** 3}, (_, index) => {
    const ring = index % 8 ? coarse : fine;
    const stretch = 1 + 0.2 * random();
    const stretched = mapPoints(ring, ([x, y, z]) => [x * stretch, y / stretch, z]);
    const turned = rotate(stretched, [6 * random(), 6 * random(), 6 * random()]);
    const place = [1, side, side * side].map(step => 3.6 * (Math.floor(index / step) % side));
    return toTypedMesh(mapPoints(turned, point => point.map((value, k) => value + place[k])));
  });
}

export function listMeshFiles(directory) {
  return readdirSync(directory)
    .filter(file => MESH_EXTENSIONS.includes(extname(file).toLowerCase()))
    .sort();
}

/** The meshes of a folder, or with none given some generated ones, as [name, mesh]. */
export async function* loadMeshes(directory) {
  if (!directory) {
    yield ['torus', toTypedMesh(torus())];
    yield ['cup', toTypedMesh(CUP)];
    for (const size of [10_000, 100_000])
      yield [`ripples-${size}`, toTypedMesh(rippledTorus(size))];
    return;
  }
  for (const file of listMeshFiles(directory)) {
    yield [parse(file).name, await readMesh(readFileSync(join(directory, file)), file)];
  }
}
