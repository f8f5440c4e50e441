import {defineProgram} from '../../../kernel/src/index.js';
import {WALK_SOURCE} from '../segmented-bvh/walk.wgsl.js';
import {TRIANGLE_DISTANCE_SOURCE} from '../triangle-bvh/index.js';
import {BURIAL_SOURCE} from './burial.wgsl.js';
import {EXAMINE_SOURCE} from './examine.wgsl.js';
import {HULL_SOURCE} from './hull.wgsl.js';
import {JOBS_SOURCE} from './jobs.wgsl.js';
import {Cursors, HausdorffResult, Job, Patch} from './layout.js';
import {PATCHES_SOURCE} from './patches.wgsl.js';
import {SEARCH_SOURCE} from './search.wgsl.js';
import {SIDES_SOURCE} from './sides.wgsl.js';
import {TRAVERSAL_SOURCE} from './traversal.wgsl.js';

const SIDE_VIEWS = {
  Meshes: 'uint32x4',
  Count: 'uint32',
  Groups: 'uint32x2',
  Members: 'uint32',
  /** Three rows hold the boxes of two siblings. */
  Boxes: 'float32x4',
  Corners: 'float32x4'
} as const;

/** Names one side's views as the program does. */
export function nameSide<Views extends object>(
  side: 'first' | 'second',
  views: Views
): Record<string, Views[keyof Views]> {
  return Object.fromEntries(Object.entries(views).map(([name, view]) => [side + name, view]));
}

export const program = defineProgram({
  name: 'hausdorff',
  boundsLoops: true,
  views: {
    ...nameSide('first', SIDE_VIEWS),
    ...nameSide('second', SIDE_VIEWS),
    /** These four stand for the second side if it is hulls. */
    hulls: 'uint32x4',
    secondPositions: 'float32x3',
    secondTriangles: 'uint32x3',
    secondPlanes: 'float32x4',
    pairs: 'uint32x2',
    count: 'uint32',
    scales: 'float32',
    teams: 'uint32',
    results: HausdorffResult,
    jobCount: 'uint32',
    jobs: Job,
    /** Status and number of partial results of each pair: its probe's, then its slices'. */
    outcomes: 'uint32x2',
    cursors: Cursors,
    /** Per team: whether one of its pairs is above the ceiling. */
    fallen: 'uint32',
    /** Rows of `partials` whose slices are to be searched. Later slices start at the job count. */
    tasks: 'uint32',
    partials: HausdorffResult,
    queue: Patch
  },
  // A negative tolerance or seam area stands for its default, which depends on the pair's size.
  params: {
    firstRows: 'u32',
    secondRows: 'u32',
    /** Whether the first side is groups. */
    grouped: 'u32',
    slices: 'u32',
    probing: 'u32',
    maxSamples: 'u32',
    tolerance: 'f32',
    relativeTolerance: 'f32',
    floor: 'f32',
    pivot: 'f32',
    ceiling: 'f32',
    seamArea: 'f32'
  },
  source: [
    TRIANGLE_DISTANCE_SOURCE,
    SIDES_SOURCE,
    JOBS_SOURCE,
    WALK_SOURCE,
    TRAVERSAL_SOURCE,
    HULL_SOURCE,
    BURIAL_SOURCE,
    PATCHES_SOURCE,
    EXAMINE_SOURCE,
    SEARCH_SOURCE
  ].join('')
});
