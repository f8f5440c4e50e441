import type {Device} from '@luma.gl/core';
import {Runner, type StructRow, type Uploads} from '../../kernel/src/index.js';
import {MassProperties} from '../../primitives/src/index.js';
import {GPUConvexDecomposition} from './gpu-convex-decomposition.js';
import {DecompositionHull, DecompositionResult, DecompositionSummary} from './layout.js';
import type {LocalMesh} from './localize.js';
import type {Plan, Summary} from './plan.js';
import {RepairResult} from './repair/index.js';
import type {Decomposition, Hull, Mass} from './types.js';

export type MeshOutcome = Omit<Decomposition, 'warnings'> & {status: number};
export type Outcome = {plan: Plan; summary: Summary; meshes: MeshOutcome[]};

/** The outputs have room for a box for each mesh as well. */
function getLayout({meshes, vertices, triangles, hullTriangles, partCapacity}: Plan) {
  return {
    positions: ['float32x3', vertices],
    triangles: ['uint32x3', triangles],
    meshes: ['uint32x4', meshes],
    count: ['uint32', 1],
    outputPositions: ['float32x3', Math.ceil(hullTriangles / 2) + 8 * meshes],
    outputTriangles: ['uint32x3', hullTriangles + 12 * meshes],
    outputPlanes: ['float32x4', hullTriangles + 12 * meshes],
    hulls: [DecompositionHull, partCapacity + meshes],
    hullMasses: [MassProperties, partCapacity + meshes],
    results: [DecompositionResult, meshes],
    repairs: [RepairResult, meshes],
    solidMasses: [MassProperties, meshes],
    summary: [DecompositionSummary, 1]
  } as const;
}

type Layout = ReturnType<typeof getLayout>;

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

/** A plan with its graph and buffers. */
export class CompiledPlan {
  private constructor(
    readonly plan: Plan,
    readonly runner: Runner<Layout>
  ) {}

  static async create(device: Device, plan: Plan): Promise<CompiledPlan> {
    const {settings, rounds, workCapacity, partCapacity} = plan;
    const props = {...settings, id: 'decompose', rounds, workCapacity, partCapacity};
    const omitted = settings.measureSolid === false && {solidMasses: undefined};
    try {
      const runner = await Runner.create(device, props.id, getLayout(plan), (graph, views) =>
        new GPUConvexDecomposition({...props, ...views, ...omitted}).addToGraph(graph)
      );
      return new CompiledPlan(plan, runner);
    } catch (cause) {
      if (!(cause instanceof RangeError)) throw cause;
      throw new RangeError(
        `The mesh is too large for this device (${cause.message}). Simplify or split it, ` +
          `${settings.effort === 'best' ? 'lower the effort, ' : ''}or ` +
          "request the device with its adapter's largest limits",
        {cause}
      );
    }
  }

  /** Packs meshes end to end, and clears the `finished` marker. */
  static getUploads(meshes: LocalMesh[]): Uploads<Layout> {
    const rows = new Uint32Array(4 * meshes.length);
    let [vertexEnd, triangleEnd] = [0, 0];
    meshes.forEach(({positions, indices}, index) => {
      rows.set([vertexEnd, positions.length / 3, triangleEnd, indices.length / 3], 4 * index);
      vertexEnd += positions.length / 3;
      triangleEnd += indices.length / 3;
    });
    const positions = meshes.map(mesh => mesh.positions);
    const triangles = meshes.map(mesh => mesh.indices);
    const count = Uint32Array.of(meshes.length);
    return {positions, triangles, meshes: rows, count, summary: DecompositionSummary.encode([{}])};
  }

  /** What the last submission made of these meshes. */
  async read(meshes: LocalMesh[]): Promise<Outcome> {
    const rows = meshes.length;
    const head = await this.runner.read({
      summary: 1,
      results: rows,
      repairs: rows,
      solidMasses: rows
    });
    const [summary] = DecompositionSummary.decode(new Uint32Array(head.summary));
    if (!summary.finished) throw new Error('The GPU did not finish the decomposition');
    const hulls = await this.#readHulls(summary);
    const repairs = RepairResult.decode(new Uint32Array(head.repairs));
    if (this.plan.settings.measureSolid === false) new Float32Array(head.solidMasses).fill(NaN);
    const solids = MassProperties.decode(new Uint32Array(head.solidMasses));

    const outcomes = DecompositionResult.decode(new Uint32Array(head.results)).map(
      ({hullOffset, hullCount, concavity, status}, index): MeshOutcome => {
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
    return {plan: this.plan, summary, meshes: outcomes};
  }

  #readHulls({hullCount, vertexCount, triangleCount}: Summary): Promise<Hull[]> {
    const rows = {
      hulls: hullCount,
      hullMasses: hullCount,
      outputPositions: vertexCount,
      outputTriangles: triangleCount,
      outputPlanes: triangleCount
    };
    return this.runner.peek(rows, data => {
      const masses = MassProperties.decode(data.hullMasses);
      return DecompositionHull.decode(data.hulls).map((hull, index) => {
        const {vertexOffset: vertex, triangleOffset: triangle, concavity, thickening} = hull;
        const [vertexEnd, end] = [vertex + hull.vertexCount, triangle + hull.triangleCount];
        return {
          positions: new Float32Array(
            data.outputPositions.slice(12 * vertex, 12 * vertexEnd).buffer
          ),
          indices: new Uint32Array(data.outputTriangles.slice(12 * triangle, 12 * end).buffer),
          planes: new Float32Array(data.outputPlanes.slice(16 * triangle, 16 * end).buffer),
          ...toMass(masses[index]),
          concavity,
          thickening
        };
      });
    });
  }

  destroy(): void {
    this.runner.destroy();
  }
}
