import type {GPUCommandGraph} from '@luma.gl/gpgpu/gpu-core';
import {getRowCount, requireProps, validateInteger, validateViews} from '../../kernel/src/index.js';
import {MassProperties} from '../../primitives/src/index.js';
import {
  BoundPoint,
  DecompositionHull,
  DecompositionResult,
  DecompositionSummary,
  HullBinding
} from './layout.js';
import {
  type DecompositionSettings,
  getEffort,
  getLookAheadDepth,
  getRuns,
  readSettings
} from './options.js';
import {RepairResult} from './repair/index.js';
import {Stages} from './stages.js';
import {Sizes} from './state.js';
import type {DecompositionViews} from './types.js';
import {createWorkspace} from './workspace.js';

export type GPUConvexDecompositionProps = DecompositionViews &
  DecompositionSettings & {
    /** Prefix of the graph's node ids. */
    id?: string;
    /** Rounds of cutting, each of which halves every part that is known to fail. Default 16. */
    rounds?: number;
    /** Rounds of merging alone. Refining merges too. Default: 4 less `refineRounds`, at least 1. */
    mergeRounds?: number;
    /** Rounds of moving cuts to save hulls. Default: 0, 7 or 14, by `effort`. */
    refineRounds?: number;
    /**
     * Runs of each mesh, side by side, of which the best is kept. Default: 4 for `best`, else 2
     * with `maxHulls`, else 1.
     */
    runs?: number;
    /** Most triangles in all parts at once. Default: `getWorkCapacity` of the input views. */
    workCapacity?: number;
    /**
     * Most parts, counting those that are cut again. Default: 8 for each row of `hulls` and run.
     */
    partCapacity?: number;
  };

/** Each removes up to a third of the hulls that are over `maxHulls`. */
const CAP_ROUNDS = 14;

export const MOST_ROUNDS = 256;
export const MOST_WORK = 2 ** 25;
export const MOST_PARTS = 2 ** 20;

/** Decomposes triangle meshes into convex hulls, with no readback. */
export class GPUConvexDecomposition {
  readonly id: string;
  readonly settings: Readonly<DecompositionSettings>;
  readonly rounds: number;
  readonly mergeRounds: number;
  readonly refineRounds: number;
  readonly runs: number;
  readonly workCapacity: number;
  readonly partCapacity: number;
  readonly #views: DecompositionViews;

  /** A `workCapacity` that leaves room for a part beside its halves, and for their caps. */
  static getWorkCapacity(triangles: number, meshes: number = 1): number {
    const inTwoWaves = 4 * Math.min(triangles, Sizes.largeMesh * meshes);
    return (
      Math.max(inTwoWaves, Math.ceil(2.2 * triangles)) + 98_304 + 32_768 * Math.min(meshes, 64)
    );
  }

  constructor(props: GPUConvexDecompositionProps) {
    const {id = 'gpu-convex-decomposition', positions, triangles, meshes, count} = props;
    const {outputPositions, outputTriangles, hulls, results, summary} = props;
    const outputs = {outputPositions, outputTriangles, hulls, results, summary};
    this.id = id;
    const {repairs, solidMasses, hullMasses, outputPlanes} = props;
    const extras = {repairs, solidMasses, hullMasses, outputPlanes};
    const {bindings, boundPoints, neededBoundPoints} = props;
    const binding = {bindings, boundPoints, neededBoundPoints};
    this.#views = {positions, triangles, meshes, count, ...outputs, ...extras, ...binding};
    requireProps(id, this.#views, [
      'positions',
      ...(Object.keys(outputs) as (keyof typeof outputs)[])
    ]);
    if (outputPlanes) requireProps(`${id} with outputPlanes`, extras, ['hullMasses']);
    if (Object.values(binding).some(Boolean)) {
      requireProps(`${id} with a binding`, binding, ['bindings', 'boundPoints']);
    }
    const hullRows = getRowCount(hulls, DecompositionHull);
    // There is always room for each mesh's bounding box.
    const meshRows = meshes?.length ?? 1;
    validateViews(
      id,
      {
        positions: [positions, 'float32x3'],
        triangles: [triangles, 'uint32x3'],
        meshes: [meshes, 'uint32x4', 1],
        count: [count, 'uint32', 1]
      },
      {
        outputPositions: [outputPositions, 'float32x3', 8 * meshRows],
        outputTriangles: [outputTriangles, 'uint32x3', 12 * meshRows],
        hulls: [hulls, DecompositionHull, meshRows],
        results: [results, DecompositionResult, meshRows],
        summary: [summary, DecompositionSummary, 1],
        repairs: [repairs, RepairResult, meshRows],
        solidMasses: [solidMasses, MassProperties, meshRows],
        hullMasses: [hullMasses, MassProperties, Math.floor(hullRows)],
        outputPlanes: [outputPlanes, 'float32x4', outputTriangles.length],
        bindings: [bindings, HullBinding, Math.floor(hullRows)],
        boundPoints: [boundPoints, BoundPoint],
        neededBoundPoints: [neededBoundPoints, 'uint32', 1]
      }
    );

    this.settings = readSettings(props);
    this.rounds = props.rounds ?? 16;
    this.refineRounds = props.refineRounds ?? getEffort(props).refineRounds;
    this.mergeRounds = props.mergeRounds ?? Math.max(1, 4 - this.refineRounds);
    this.runs = props.runs ?? getRuns(props);
    validateInteger(`${id} runs`, this.runs, 1, 64);
    this.workCapacity =
      props.workCapacity ??
      GPUConvexDecomposition.getWorkCapacity(
        this.runs * (triangles?.length ?? Math.ceil(positions.length / 3)),
        this.runs * meshRows
      );
    this.partCapacity = props.partCapacity ?? Math.min(MOST_PARTS, 8 * this.runs * hullRows);
    validateInteger(`${id} refineRounds`, this.refineRounds, 0, MOST_ROUNDS);
    validateInteger(`${id} rounds`, this.rounds, 0, MOST_ROUNDS);
    validateInteger(`${id} mergeRounds`, this.mergeRounds, 0, MOST_ROUNDS);
    validateInteger(`${id} workCapacity`, this.workCapacity, 16, MOST_WORK);
    validateInteger(`${id} partCapacity`, this.partCapacity, this.runs * meshRows, MOST_PARTS);
  }

  addToGraph<Parameters>(graph: GPUCommandGraph<Parameters>): void {
    const workspace = createWorkspace(graph, this.id, {
      meshes: this.#views.meshes?.length ?? 1,
      runs: this.runs,
      hulls: getRowCount(this.#views.hulls, DecompositionHull),
      parts: this.partCapacity,
      work: this.workCapacity,
      refines: this.refineRounds > 0,
      looksAhead: getLookAheadDepth(this.settings) > 0
    });
    const repairResults = this.#views.repairs ?? workspace.repairResults;
    const stages = new Stages(
      graph,
      this.id,
      {...workspace, ...this.#views, repairResults},
      this.settings
    );
    stages.start(this.runs);
    for (let round = 0; round <= this.rounds; round++) stages.divide(round, this.rounds);
    stages.startClusters();
    for (let round = 1; round <= this.mergeRounds; round++) stages.merge(`merge-${round}`);
    for (let round = 1; round <= this.refineRounds; round++) {
      stages.refine(round, this.refineRounds);
    }
    if (this.settings.maxHulls) stages.cap(CAP_ROUNDS);
    if (this.runs > 1) stages.chooseRuns(this.runs);
    stages.deliver();
  }
}
