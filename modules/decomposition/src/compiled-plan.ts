import type {Device} from '@luma.gl/core';
import {Runner, type Uploads} from '../../kernel/src/index.js';
import {MassProperties} from '../../primitives/src/index.js';
import {GPUConvexDecomposition} from './gpu-convex-decomposition.js';
import {DecompositionHull, DecompositionResult, DecompositionSummary} from './layout.js';
import type {LocalMesh} from './localize.js';
import {decodeMeshes, type MeshOutcome, type Outputs} from './outputs.js';
import type {Plan, Summary} from './plan.js';
import {RepairResult} from './repair/index.js';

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

/** Triangles. Larger meshes' hulls are read only once their size is known. */
const MOST_GUESSED = 2 ** 17;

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
    const {plan, runner} = this;
    const rows = meshes.length;
    const given = meshes.reduce((sum, {indices}) => sum + indices.length / 3, 0);
    // Small hulls come with the summary, as a second read would take longer than the spare rows.
    const guess = given < MOST_GUESSED ? Math.min(plan.hullTriangles, given + 4096) : 0;
    let counts = {hullCount: 256, vertexCount: guess >> 1, triangleCount: guess};
    const take = (data: Outputs): Outcome | undefined => {
      const [summary] = DecompositionSummary.decode(data.summary);
      if (!summary.finished) throw new Error('The GPU did not finish the decomposition');
      const names = ['hullCount', 'vertexCount', 'triangleCount'] as const;
      if (names.every(name => summary[name] <= counts[name])) {
        return {plan, summary, meshes: decodeMeshes(data, summary.hullCount, meshes, plan)};
      }
      counts = summary;
    };
    const peek = (): Promise<Outcome | undefined> =>
      runner.peek(
        {
          summary: 1,
          results: rows,
          repairs: rows,
          solidMasses: rows,
          hulls: counts.hullCount,
          hullMasses: counts.hullCount,
          outputPositions: counts.vertexCount,
          outputTriangles: counts.triangleCount,
          outputPlanes: counts.triangleCount
        },
        take
      );
    return ((await peek()) ?? (await peek())) as Outcome;
  }

  destroy(): void {
    this.runner.destroy();
  }
}
