// Tries every hull of a folder of OBJ outputs in each engine, and measures how much the hulls overlap.
// Usage: npx tsx test/engines-survey.ts HULLS_DIR
import loadManifold from 'manifold-3d';
import {splitObjects, toJoltShape, writeMJCF, writeURDF} from '../modules/io/src/index.js';
import {mean, median, printRow} from './bench/measure.js';
import {loadMeshes} from './bench/meshes.js';
import {createRapierWorld, jolt, loadMuJoCoModel, loadPlainJoltHull} from './engines-support.js';

if (!process.argv[2]) throw new Error('Usage: npx tsx test/engines-survey.ts HULLS_DIR');
const manifold = await loadManifold();
manifold.setup();

function checkOneGeom({model, data}) {
  const count = model.ngeom;
  for (const object of [data, model]) object.delete();
  if (count !== 1) throw new Error(`it has ${count} geoms`);
}

/** Each throws if it refuses a hull. Jolt, which may drop vertices, gives the volume that is left. */
const TRIALS = {
  Rapier(decomposition) {
    const {world, body} = createRapierWorld(decomposition);
    const count = body.numColliders();
    world.free();
    if (count !== 1) throw new Error(`it has ${count} colliders`);
  },
  Jolt(decomposition) {
    const shape = toJoltShape(jolt, decomposition, {density: 1});
    const volume = shape.GetMassProperties().mMass;
    shape.Release();
    return volume;
  },
  'Jolt plain': ({hulls}) => loadPlainJoltHull(hulls[0]),
  MJCF: decomposition => checkOneGeom(loadMuJoCoModel(writeMJCF(decomposition))),
  URDF: decomposition => checkOneGeom(loadMuJoCoModel(...Object.values(writeURDF(decomposition))))
};

const totals = Object.keys(TRIALS).map(() => ({refused: 0, worst: 0}));
const overlaps = [];
let hullCount = 0;
printRow('Mesh', ['hulls', 'sum/union', ...Object.keys(TRIALS)]);
for await (const [name, file] of loadMeshes(process.argv[2])) {
  const hulls = splitObjects(file).map(({positions, indices}) => ({
    positions: Float32Array.from(positions),
    indices
  }));
  const solids = hulls.map(({positions: vertProperties, indices: triVerts}) =>
    manifold.Manifold.ofMesh(new manifold.Mesh({numProp: 3, vertProperties, triVerts}))
  );
  const volumes = solids.map(solid => solid.volume());
  const union = manifold.Manifold.union(solids);
  overlaps.push((mean(volumes) * volumes.length) / union.volume());
  for (const solid of [union, ...solids]) solid.delete();

  const accepted = Object.entries(TRIALS).map(([engine, load], trial) => {
    const total = totals[trial];
    const before = total.refused;
    for (const [index, volume] of volumes.entries()) {
      const solid = {volume, centerOfMass: [0, 0, 0], inertia: [1, 1, 1, 0, 0, 0]};
      try {
        const own =
          load({hulls: [{...hulls[index], ...solid}], origin: [0, 0, 0], solid}) ?? volume;
        total.worst = Math.max(total.worst, Math.abs(own / volume - 1));
      } catch (error) {
        total.refused++;
        console.log(`${name}, hull ${index}, ${engine}: ${error.message}`);
      }
    }
    return hulls.length - (total.refused - before);
  });
  hullCount += hulls.length;
  printRow(name, [hulls.length, overlaps.at(-1).toFixed(4), ...accepted]);
}
printRow('Accepted', [hullCount, '', ...totals.map(({refused}) => hullCount - refused)]);
printRow('Worst volume error', ['', '', '', totals[1].worst.toFixed(4)]);
const figures = [mean(overlaps), median(overlaps), Math.max(...overlaps)].map(x => x.toFixed(4));
console.log(`Summed volume over the union's, as mean, median and most: ${figures.join(', ')}`);
