import type {StructRow} from '../../kernel/src/index.js';
import {MassProperties} from '../../primitives/src/index.js';
import {DecompositionHull, DecompositionResult} from './layout.js';
import type {LocalMesh} from './localize.js';
import type {Plan} from './plan.js';
import {RepairResult} from './repair/index.js';
import type {Decomposition, Hull, Mass} from './types.js';

export type MeshOutcome = Omit<Decomposition, 'warnings'> & {status: number};

/** The first rows of a graph's outputs. Those past the live ones hold anything. */
export type Outputs = Record<
  | 'summary'
  | 'results'
  | 'repairs'
  | 'solidMasses'
  | 'hulls'
  | 'hullMasses'
  | `output${'Positions' | 'Triangles' | 'Planes'}`,
  Uint8Array
>;

function toMass({
  volume,
  center,
  inertiaPerMass,
  productsPerMass
}: StructRow<typeof MassProperties.fields>): Mass {
  return {
    volume,
    centerOfMass: center as Mass['centerOfMass'],
    inertia: [...inertiaPerMass, ...productsPerMass].map(entry => entry * volume) as Mass['inertia']
  };
}

function decodeHulls(data: Outputs, count: number): Hull[] {
  const masses = MassProperties.decode(
    data.hullMasses.subarray(0, 4 * MassProperties.words * count)
  );
  const rows = DecompositionHull.decode(
    data.hulls.subarray(0, 4 * DecompositionHull.words * count)
  );
  return rows.map((hull, index) => {
    const {vertexOffset: vertex, triangleOffset: triangle, concavity, thickening} = hull;
    const [vertexEnd, end] = [vertex + hull.vertexCount, triangle + hull.triangleCount];
    return {
      positions: new Float32Array(data.outputPositions.slice(12 * vertex, 12 * vertexEnd).buffer),
      indices: new Uint32Array(data.outputTriangles.slice(12 * triangle, 12 * end).buffer),
      planes: new Float32Array(data.outputPlanes.slice(16 * triangle, 16 * end).buffer),
      ...toMass(masses[index]),
      concavity,
      thickening
    };
  });
}

/** Copies out each mesh's results. */
export function decodeMeshes(
  data: Outputs,
  hullTotal: number,
  meshes: LocalMesh[],
  {settings}: Plan
): MeshOutcome[] {
  const hulls = decodeHulls(data, hullTotal);
  const repairs = RepairResult.decode(data.repairs);
  // Every bit set is a NaN.
  const solids = MassProperties.decode(
    settings.measureSolid === false ? data.solidMasses.map(() => 255) : data.solidMasses
  );
  return DecompositionResult.decode(data.results).map(
    ({hullOffset, hullCount, concavity, status}, index) => {
      const {status: _, isSheet, ...counts} = repairs[index];
      return {
        hulls: hulls.slice(hullOffset, hullOffset + hullCount),
        origin: meshes[index].origin,
        concavity,
        error: (concavity * meshes[index].longestSide) / 2,
        solid: toMass(solids[index]),
        repairs: {isSheet: isSheet !== 0, ...counts},
        status
      };
    }
  );
}
