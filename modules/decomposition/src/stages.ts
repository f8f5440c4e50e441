import type {GPUCommandGraph, GraphDataView} from '@luma.gl/gpgpu/gpu-core';
import {addPass, carveViews, type Step} from '../../kernel/src/index.js';
import {
  GPUHausdorff,
  type GPUHausdorffProps,
  type GPUHausdorffSide,
  GPUHeap,
  GPUHull,
  type GPUHullProps,
  GPUHullShaper,
  GPUMassProperties,
  GPUPlaneClipper,
  GPUTriangleBVH,
  GPUUnionFind,
  GPUWarpSort
} from '../../primitives/src/index.js';
import {EXTENT_AXES, SUPPORT_SPHERE} from './directions.js';
import {
  DEFAULT_THRESHOLD,
  type DecompositionSettings,
  getEffort,
  getLookAheadDepth,
  SEARCH_DEFAULTS
} from './options.js';
import {PROGRAM} from './program.js';
import {GPUMeshRepair} from './repair/index.js';
import {Sizes} from './state.js';
import type {DecompositionViews} from './types.js';
import type {Workspace} from './workspace.js';

const single = (entry: string): Step<never> => ({entry, groups: 1, lanes: 1024});
const wide = (entry: string): Step<never> => ({entry, lanes: 1024});

type Params = {[Name in keyof typeof PROGRAM.params]: number};
type Overrides = Record<string, GraphDataView | Float32Array | Uint32Array | undefined>;

const SPHERE = {sphereAxes: SUPPORT_SPHERE.axes, spherePatches: SUPPORT_SPHERE.patches};
const EXTENTS = {extentAxes: EXTENT_AXES};

/** Records the decomposition's stages. A node's id is `${id}-${stage}-${round}-…`. */
export class Stages<Parameters> {
  readonly #graph: GPUCommandGraph<Parameters>;
  readonly #id: string;
  readonly #views: Workspace & DecompositionViews;
  readonly #settings: DecompositionSettings;
  readonly #params: Params;
  /** The stored parts, as a side of a distance. */
  readonly #store: Pick<Required<GPUHausdorffSide>, 'positions' | 'triangles' | 'tree'>;

  constructor(
    graph: GPUCommandGraph<Parameters>,
    id: string,
    views: Workspace & DecompositionViews,
    settings: DecompositionSettings
  ) {
    this.#settings = settings;
    this.#graph = graph;
    this.#id = id;
    this.#views = views;
    const defaults = {threshold: DEFAULT_THRESHOLD, tolerance: 0, maxHulls: 0};
    const perStep = {runs: 0, round: 0, rounds: 0, unjudged: 0, tentative: 0, capping: 0};
    this.#params = {
      ...defaults,
      ...SEARCH_DEFAULTS,
      ...settings,
      lookAheadDepth: getLookAheadDepth(settings),
      slack: getEffort(settings).slack,
      ...perStep
    };
    const {storePositions: positions, storeTriangles: triangles, storeTree: tree} = views;
    this.#store = {positions, triangles, tree};
  }

  /** Repairs the meshes, and makes a job of each run of each. */
  start(runs: number): void {
    const {positions, triangles, meshes, count, solidMasses, ...views} = this.#views;
    const {interior, sheetThickness, fillCavities} = this.#settings;
    this.#add(
      new GPUMeshRepair({
        id: `${this.#id}-repair-0`,
        ...{positions, triangles, meshes, count, interior, sheetThickness, fillCavities},
        outputPositions: views.storePositions,
        outputTriangles: views.storeTriangles,
        outputTags: views.storeTags,
        outputMeshes: views.repairedMeshes,
        results: views.repairResults,
        totals: views.repairTotals
      })
    );
    if (solidMasses) {
      const solids = {...this.#store, meshes: views.repairedMeshes, count, overlapping: true};
      this.#add(new GPUMassProperties({id: `${this.#id}-mass-0`, ...solids, results: solidMasses}));
    }
    this.#heap('normalize-0', 'reset');
    this.#steps('normalize-0', [single('reset'), wide('normalizeMeshes')], {runs});
  }

  /** Cuts the jobs, unless they are still whole meshes, and makes jobs of what is too concave. */
  divide(round: number, rounds: number): void {
    const {maxHulls, tolerance} = this.#settings;
    // A cap may leave any part as it is, and under a tolerance the volume condemns few.
    const skips = rounds > Sizes.unjudgedRounds && !maxHulls && !tolerance;
    const firstJudged = skips ? Sizes.unjudgedRounds : 0;
    const unjudged = round < firstJudged;
    if (round > 0) {
      const ahead = this.#params.lookAheadDepth
        ? [{entry: 'lookAhead', groups: Sizes.lookAheadGroups}]
        : [];
      const steps = [
        this.#sliced('insertEdges'),
        this.#sliced('weighEdges'),
        wide('prepareSearch'),
        'evaluateCandidates',
        ...ahead,
        'choosePlanes'
      ];
      this.#steps(`search-${round}`, steps, {}, SPHERE);
      this.#cut(`cut-${round}`);
    }
    const parts = {...this.#store, meshes: this.#views.measuredMeshes};
    this.#split(`split-${round}`, {unjudged: Number(round > 0 && round <= firstJudged)});
    if (!unjudged) {
      this.#hull(`hull-${round}`, {positions: parts.positions});
      this.#tree(`concavity-${round}`);
      // Only a part that may stay as it is needs an upper bound.
      const mayStay = round === rounds || maxHulls;
      this.#measure(`concavity-${round}`, parts, mayStay ? {} : {ceiling: 1.5});
    }
    this.#steps(`concavity-${round}`, ['judge'], {round, rounds, unjudged: Number(unjudged)});
  }

  startClusters(): void {
    this.#steps('merge-0', ['keyLeaves']);
    this.#sort('merge-0');
    this.#steps('merge-0', ['startClusters'], {}, EXTENTS);
  }

  merge(stage: string, params: Partial<Params> = {}): void {
    this.#steps(stage, ['countTrials', 'listTrials', 'gatherTrials']);
    this.#measureTrials(stage, params);
    this.#steps(stage, [single('matchTrials')], params);
  }

  refine(round: number, rounds: number): void {
    const stage = `refine-${round}`;
    const steps = ['listMoves', 'estimateMoves', single('selectMoves')];
    this.#steps(stage, steps, {round, rounds}, {...SPHERE, ...EXTENTS});
    this.#cut(`${stage}-cut`);
    this.#split(stage, {tentative: 1});
    this.#tree(stage);
    this.#steps(stage, ['countTrials', single('listSides'), 'listTrials', 'gatherTrials']);
    this.#measureTrials(stage, {});
    this.#steps(stage, [single('commitMoves'), 'keepHulls'], {}, EXTENTS);
    this.#heap(`${stage}-freed`, 'collect');
  }

  cap(rounds: number): void {
    for (let round = 1; round <= rounds; round++) {
      this.#steps(`cap-${round}`, ['widenReaches']);
      this.merge(`cap-${round}`, {capping: 1, round, rounds});
    }
    this.#steps('cap-0', ['enforceCap']);
  }

  chooseRuns(runs: number): void {
    this.#steps('deliver-0', [single('chooseRuns')], {runs});
  }

  deliver(): void {
    const views = this.#views;
    this.#steps('deliver-0', ['gatherClusters']);
    this.#hull('deliver-0-hull', {count: views.clusterCount, cornersOnly: true});
    const steps = ['sizeDeliveries', single('placeDeliveries'), 'writeDeliveries'];
    this.#steps('deliver-0', steps, {}, this.#shape());
    if (views.hullMasses) {
      this.#add(
        new GPUMassProperties({
          id: `${this.#id}-mass-1`,
          positions: views.outputPositions,
          triangles: views.outputTriangles,
          meshes: views.deliveredMeshes,
          // Its first word is the hull count. Reading it also keeps this node ahead of the marker.
          count: views.summary,
          results: views.hullMasses,
          planes: views.outputPlanes
        })
      );
    }
    const binding = views.bindings ? [single('placeBindings'), 'bindClusters'] : [];
    this.#steps('deliver-0', [...binding, single('finish')]);
  }

  /** Shapes the hulls if a setting asks for it. Returns the views that then hold them. */
  #shape(): Overrides {
    const views = this.#views;
    const {margin, minThickness, maxSlenderness, maxVertices} = this.#settings;
    if (!(margin || minThickness || maxSlenderness || maxVertices)) {
      return {growths: undefined, thickenings: undefined};
    }
    const {cutPositions, cutTriangles, shapedMeshes, shapedResults, growths, thickenings} = views;
    this.#add(
      new GPUHullShaper({
        id: `${this.#id}-shape-0`,
        positions: views.hullPositions,
        triangles: views.hullTriangles,
        meshes: views.hullMeshes,
        count: views.clusterCount,
        ...{margin, minThickness, maxSlenderness, maxVertices, growths, thickenings},
        pointCapacity: cutPositions.length,
        outputPositions: cutPositions,
        outputTriangles: cutTriangles,
        outputMeshes: shapedMeshes,
        results: shapedResults
      })
    );
    return {
      hullPositions: cutPositions,
      hullTriangles: cutTriangles,
      hullMeshes: shapedMeshes,
      hullResults: shapedResults
    };
  }

  /** A step that shares each item's triangles out among workgroups. */
  #sliced(entry: string): Step<never> {
    return {entry, rows: this.#views.storeTriangles.length};
  }

  #add(operation: {addToGraph(graph: GPUCommandGraph<Parameters>): void}): void {
    operation.addToGraph(this.#graph);
  }

  #steps(
    stage: string,
    steps: Step<never>[],
    params: Partial<Params> = {},
    overrides: Overrides = {}
  ): void {
    const [first] = steps;
    addPass(this.#graph, {
      id: `${this.#id}-${stage}-${typeof first === 'string' ? first : first.entry}`,
      operation: 'GPUConvexDecomposition',
      program: PROGRAM,
      views: {...this.#views, ...overrides},
      params: {...this.#params, ...params},
      steps
    });
  }

  #cut(stage: string): void {
    const views = this.#views;
    this.#add(
      new GPUPlaneClipper({
        id: `${this.#id}-${stage}`,
        positions: views.storePositions,
        triangles: views.storeTriangles,
        tags: views.storeTags,
        meshes: views.jobMeshes,
        planes: views.planes,
        count: views.jobCount,
        // So that a plane along a face holds all of it.
        tolerance: 2e-6,
        outputPositions: views.cutPositions,
        outputTriangles: views.cutTriangles,
        outputTags: views.cutTags,
        outputMeshes: views.halves,
        statuses: views.cutStatuses,
        totals: views.cutTotals
      })
    );
  }

  /** Turns the components of the halves into fresh parts. */
  #split(stage: string, params: Partial<Params>): void {
    const {cutPositions, cutTriangles, halves, halfCount, keys} = this.#views;
    const layout = {labels: ['uint32', cutPositions.length]} as const;
    this.#add(
      new GPUUnionFind({
        id: `${this.#id}-${stage}-components`,
        triangles: cutTriangles,
        segments: halves,
        count: halfCount,
        ...carveViews(this.#graph, keys.buffer, layout, keys.byteOffset)
      })
    );
    this.#steps(stage, [this.#sliced('keyTriangles')]);
    this.#sort(stage);
    this.#steps(stage, [wide('findShells'), {entry: 'adopt', lanes: 512}], params);
    if (!params.tentative) this.#heap(stage, 'collect');
  }

  #measureTrials(stage: string, params: Partial<Params>): void {
    const {partMeshes: meshes, memberRanges: groups, members} = this.#views;
    this.#hull(`${stage}-hull`, {});
    this.#steps(stage, ['screenTrials'], params);
    // Two hulls' tolerances are added to a trial's distance.
    const ceiling = 1 - 2 * this.#params.slack;
    const verdicts = params.capping ? {} : {floor: 3 / 4, ceiling, teams: this.#views.teams};
    this.#measure(stage, {...this.#store, meshes, groups, members}, verdicts);
  }

  #heap(stage: string, operation: 'reset' | 'collect'): void {
    const {heap: state, storeTriangles} = this.#views;
    const id = `${this.#id}-${stage}-heap`;
    this.#add(new GPUHeap({id, state, capacity: storeTriangles.length, operation}));
  }

  #sort(stage: string): void {
    const {keys, runs, runCount, sortedKeys, order} = this.#views;
    this.#add(
      new GPUWarpSort({
        id: `${this.#id}-${stage}-order`,
        keys,
        segments: runs,
        count: runCount,
        outputKeys: sortedKeys,
        outputValues: order
      })
    );
  }

  #hull(stage: string, props: Partial<GPUHullProps>): void {
    const views = this.#views;
    this.#add(
      new GPUHull({
        id: `${this.#id}-${stage}`,
        positions: views.cutPositions,
        clouds: views.measuredMeshes,
        count: views.measuredCount,
        tolerance: views.tolerances,
        cornersOnly: false,
        pointCapacity: views.cutPositions.length,
        outputPositions: views.hullPositions,
        outputTriangles: views.hullTriangles,
        outputMeshes: views.hullMeshes,
        outputPlanes: views.hullPlanes,
        results: views.hullResults,
        ...props
      })
    );
  }

  /** Builds the trees of the fresh parts. */
  #tree(stage: string): void {
    const {measuredMeshes: meshes, measuredCount: count, storeTags: tags} = this.#views;
    const id = `${this.#id}-${stage}-parts`;
    this.#add(new GPUTriangleBVH({...this.#store, id, meshes, tags, count}));
  }

  /** The distance between each measured item and its hull. */
  #measure(stage: string, first: GPUHausdorffSide, props: Partial<GPUHausdorffProps>): void {
    const views = this.#views;
    const second = {
      positions: views.hullPositions,
      triangles: views.hullTriangles,
      planes: views.hullPlanes,
      meshes: views.hullMeshes
    };
    this.#add(
      new GPUHausdorff({
        id: `${this.#id}-${stage}-distance`,
        first,
        second,
        pairs: views.measuredPairs,
        count: views.measuredCount,
        results: views.distances,
        // Lengths are in thresholds, and precision matters only near 1.
        scales: views.thresholds,
        floor: 1 / 2,
        tolerance: 1 / 200,
        relativeTolerance: props.ceiling ? 0.3 : 0.03,
        pivot: 1,
        seamArea: 1 / 9,
        ...props
      })
    );
  }
}
