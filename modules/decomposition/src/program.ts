import {declareConstants, defineProgram} from '../../kernel/src/index.js';
import {HEAP_SOURCE} from '../../primitives/src/heap/heap.wgsl.js';
import {CAP_TAG, HullStatus, PlaneClipperStatus} from '../../primitives/src/index.js';
import {
  BindingStatus,
  BoundPoint,
  DecompositionHull,
  DecompositionResult,
  DecompositionStatus,
  DecompositionSummary,
  HullBinding
} from './layout.js';
import {LEAST_TOLERANCE} from './options.js';
import {RepairStatus} from './repair/index.js';
import {ADOPT} from './shaders/adopt.wgsl.js';
import {ATTEMPTS} from './shaders/attempts.wgsl.js';
import {BIND} from './shaders/bind.wgsl.js';
import {CANDIDATES} from './shaders/candidates.wgsl.js';
import {CAP} from './shaders/cap.wgsl.js';
import {CLUSTERS} from './shaders/clusters.wgsl.js';
import {COMMON} from './shaders/common.wgsl.js';
import {CREASES} from './shaders/creases.wgsl.js';
import {DELIVER} from './shaders/deliver.wgsl.js';
import {EVALUATE} from './shaders/evaluate.wgsl.js';
import {JUDGE} from './shaders/judge.wgsl.js';
import {LOOK_AHEAD} from './shaders/look-ahead.wgsl.js';
import {MATCH} from './shaders/match.wgsl.js';
import {MOVES} from './shaders/moves.wgsl.js';
import {NORMALIZE} from './shaders/normalize.wgsl.js';
import {PRICE} from './shaders/price.wgsl.js';
import {PROXY} from './shaders/proxy.wgsl.js';
import {RUNS} from './shaders/runs.wgsl.js';
import {SHELLS} from './shaders/shells.wgsl.js';
import {SUPPORTS} from './shaders/supports.wgsl.js';
import {SWEEP} from './shaders/sweep.wgsl.js';
import {TRIALS} from './shaders/trials.wgsl.js';
import {MoveKind, Sizes, Strategy} from './state.js';
import {WORKSPACE_ROWS} from './workspace.js';

/** The steps between the primitives. Each binds only the views that it reaches. */
export const PROGRAM = defineProgram({
  name: 'decomposition',
  boundsLoops: true,
  views: {
    ...WORKSPACE_ROWS,
    positions: 'float32x3',
    triangles: 'uint32x3',
    meshes: 'uint32x4',
    count: 'uint32',
    outputPositions: 'float32x3',
    outputTriangles: 'uint32x3',
    hulls: DecompositionHull,
    results: DecompositionResult,
    summary: DecompositionSummary,
    bindings: HullBinding,
    boundPoints: BoundPoint,
    neededBoundPoints: 'uint32',
    sphereAxes: 'float32x3',
    spherePatches: 'uint32x3',
    extentAxes: 'float32x3'
  },
  params: {
    threshold: 'f32',
    /** In the meshes' own units, or zero. */
    tolerance: 'f32',
    /** Zero for no limit. */
    maxHulls: 'u32',
    seed: 'u32',
    volumeWeight: 'f32',
    cutPlanes: 'u32',
    movePlanes: 'u32',
    concaveEdges: 'u32',
    lookAheadDepth: 'u32',
    lookAheadWidth: 'u32',
    slack: 'f32',
    /** Until the best is chosen, run r of mesh m passes for mesh r × the live meshes + m. */
    runs: 'u32',
    /** The current round of a stage, and its last. */
    round: 'u32',
    rounds: 'u32',
    /** Whether no part has been judged, or for `judge` whether none is to be. */
    unjudged: 'u32',
    /** Whether the cuts are those of moves. */
    tentative: 'u32',
    /** Whether trials may exceed the threshold. */
    capping: 'u32'
  },
  source: [
    declareConstants('STATUS', DecompositionStatus),
    declareConstants('HULL', HullStatus),
    declareConstants('CLIPPER', PlaneClipperStatus),
    declareConstants('STRATEGY', Strategy),
    declareConstants('SIZE', Sizes),
    declareConstants('REPAIR', RepairStatus),
    declareConstants('CAP', {tag: CAP_TAG}),
    declareConstants('MOVE', MoveKind),
    declareConstants('BINDING', BindingStatus),
    `const LEAST_THRESHOLD = ${2 * LEAST_TOLERANCE};`,
    HEAP_SOURCE,
    COMMON,
    NORMALIZE,
    SHELLS,
    ADOPT,
    JUDGE,
    PROXY,
    CREASES,
    CANDIDATES,
    SUPPORTS,
    SWEEP,
    EVALUATE,
    LOOK_AHEAD,
    CLUSTERS,
    TRIALS,
    MATCH,
    MOVES,
    PRICE,
    ATTEMPTS,
    CAP,
    RUNS,
    DELIVER,
    BIND
  ].join('\n')
});
