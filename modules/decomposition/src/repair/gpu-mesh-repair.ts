import type {GPUCommandGraph, GraphDataView} from '@luma.gl/gpgpu/gpu-core';
import {
  addPass,
  getProfile,
  requireProps,
  type Step,
  validateChoice,
  validateNumber,
  validateViews
} from '../../../kernel/src/index.js';
import {GPUUnionFind} from '../../../primitives/src/index.js';
import {INTERIORS, type Interior, RepairResult, Table, Visit} from './layout.js';
import {REPAIR} from './program.js';
import {borrowRepairScratch} from './scratch.js';

export type GPUMeshRepairProps = {
  /** Prefix of the graph's node ids and of error messages. */
  id?: string;
  /** The vertices of every mesh. */
  positions: GraphDataView<'float32x3'>;
  /** Indices local to each mesh. Default: each three vertices are a triangle. */
  triangles?: GraphDataView<'uint32x3'>;
  /** Rows of (vertexOffset, vertexCount, triangleOffset, triangleCount). Default: one of all. */
  meshes?: GraphDataView<'uint32x4'>;
  /** One word: how many meshes are live. Default: all. */
  count?: GraphDataView<'uint32'>;
  /** Whether surfaces bound solids or are thin sheets. Default `'auto'`. */
  interior?: Interior;
  /** A sheet's thickness, as a share of its mesh's longest side. Default 0.0005. */
  sheetThickness?: number;
  /** Whether to drop sealed cavities. Default false. */
  fillCavities?: boolean;
  /** Receives the vertices, packed in mesh order. */
  outputPositions: GraphDataView<'float32x3'>;
  /** Receives the triangles, with indices local to each mesh. */
  outputTriangles: GraphDataView<'uint32x3'>;
  /** Receives, per output triangle, its source's index in the mesh, or `CAP_TAG`. */
  outputTags?: GraphDataView<'uint32'>;
  /** Receives a row per mesh. */
  outputMeshes: GraphDataView<'uint32x4'>;
  /** Receives a `RepairResult` per mesh. */
  results: GraphDataView<'uint32'>;
  /** Receives the vertices and the triangles that all meshes need, even if they did not fit. */
  totals: GraphDataView<'uint32'>;
};

type RepairStep = Step<typeof REPAIR.params>;

/** Turns any triangle meshes into closed, outward ones, with no readback. */
export class GPUMeshRepair {
  readonly id: string;
  readonly interior: Interior;
  readonly sheetThickness: number;
  readonly fillCavities: boolean;
  readonly props: Readonly<GPUMeshRepairProps>;

  constructor(props: GPUMeshRepairProps) {
    const {id = 'gpu-mesh-repair', interior = 'auto', sheetThickness = 0.0005} = props;
    const {fillCavities = false, positions, triangles, meshes, outputTriangles} = props;
    requireProps(id, props, [
      'positions',
      'outputPositions',
      'outputTriangles',
      'outputMeshes',
      'results',
      'totals'
    ]);
    const meshRows = meshes?.length ?? 1;
    validateViews(
      id,
      {
        positions: [positions, 'float32x3'],
        triangles: [triangles, 'uint32x3'],
        meshes: [meshes, 'uint32x4'],
        count: [props.count, 'uint32', 1]
      },
      {
        outputPositions: [props.outputPositions, 'float32x3'],
        outputTriangles: [outputTriangles, 'uint32x3'],
        outputTags: [props.outputTags, 'uint32', outputTriangles.length],
        outputMeshes: [props.outputMeshes, 'uint32x4', meshRows],
        results: [props.results, RepairResult, meshRows],
        totals: [props.totals, 'uint32', 2]
      }
    );
    if (!triangles && !meshes && positions.length % 3 !== 0) {
      throw new RangeError(
        `${id} has no triangles, so positions must hold three rows for each, not ${positions.length}`
      );
    }
    validateChoice(`${id} interior`, interior, Object.keys(INTERIORS));
    validateChoice(`${id} fillCavities`, fillCavities, [true, false]);
    validateNumber(`${id} sheetThickness`, sheetThickness, 1e-6, 1);
    this.id = id;
    this.interior = interior;
    this.sheetThickness = sheetThickness;
    this.fillCavities = fillCavities;
    this.props = {...props};
  }

  addToGraph<Parameters>(graph: GPUCommandGraph<Parameters>): void {
    const {positions, triangles, meshes, outputPositions, outputTriangles} = this.props;
    const rows = Math.max(1, triangles?.length ?? Math.floor(positions.length / 3));
    const profile = getProfile(graph.device);
    const groups = Math.min(profile.groups, Math.ceil((3 * rows) / profile.lanes));
    const scratch = borrowRepairScratch(graph, rows, meshes?.length ?? 1, groups);
    const params = {
      step: 0,
      interior: INTERIORS[this.interior],
      sheetThickness: this.sheetThickness,
      fillCavities: Number(this.fillCavities),
      vertexRoom: outputPositions.length,
      triangleRoom: outputTriangles.length
    };
    const run = (entry: string, step: number = 0): RepairStep => ({entry, groups, params: {step}});
    const visit = (step: number): RepairStep => run('visit', step);
    const add = (name: string, steps: RepairStep[]): void =>
      addPass(graph, {
        id: `${this.id}-${name}`,
        operation: 'GPUMeshRepair',
        program: REPAIR,
        views: {...this.props, ...scratch},
        params,
        steps
      });
    const label = (name: 'sides' | 'fans' | 'loops' | 'openings'): void =>
      new GPUUnionFind({
        id: `${this.id}-${name}`,
        edges: scratch.links,
        segments: name === 'sides' ? scratch.sideGraph : scratch.cornerGraph,
        count: scratch.graphCount,
        labels: scratch[name]
      }).addToGraph(graph);

    add('weld', [
      {entry: 'layOut', groups: 1},
      run('inspect'),
      run('weld'),
      run('pairEdges', Table.edgeIndex),
      run('pairEdges', Table.edgePlace),
      visit(Visit.linkSides)
    ]);
    label('sides');
    add('orient', [visit(Visit.linkFans)]);
    label('fans');
    add('measure', [visit(Visit.linkLoops)]);
    label('loops');
    add('bid', [visit(Visit.linkOpenings)]);
    label('openings');
    add('close', [
      visit(Visit.collectBids),
      visit(Visit.traceOpenings),
      visit(Visit.measureOpenings),
      visit(Visit.clearLoops),
      visit(Visit.traceLoops),
      visit(Visit.measureLoops),
      run('fillHoles'),
      run('visitFilled', Visit.judgeShell),
      run('visitFilled', Visit.prepareShell),
      run('visitFilled', Visit.aimRays),
      run('probeCavities'),
      run('numberOutput', 0),
      run('numberOutput', 1),
      {entry: 'placeMeshes', groups: 1},
      run('emit')
    ]);
  }
}
