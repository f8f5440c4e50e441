import {roundCapacity, type StructRow} from '../../kernel/src/index.js';
import {GPUConvexDecomposition, MOST_PARTS, MOST_ROUNDS} from './gpu-convex-decomposition.js';
import type {DecompositionSummary} from './layout.js';
import type {LocalMesh} from './localize.js';
import {DEFAULT_THRESHOLD, type DecomposeOptions, getRuns} from './options.js';
import {Sizes} from './state.js';

export type PlanSettings = Omit<DecomposeOptions, 'signal' | 'onProgress'>;

/** Everything that a compiled graph depends on. */
export type Plan = {
  settings: PlanSettings;
  meshes: number;
  vertices: number;
  triangles: number;
  rounds: number;
  workCapacity: number;
  partCapacity: number;
  /** Room in the outputs, which have a vertex for every two triangles. */
  hullTriangles: number;
};

export type Summary = StructRow<typeof DecompositionSummary.fields>;

/** From here on a capacity grows in small steps, as memory matters more than another retry. */
const LARGE_CAPACITY = 4_000_000;
const SMALL_STEP = 0.2;

/** Spare work, which saves most retries, is added up to a `workCapacity` of `room`. */
export function getFirstPlan(
  meshes: LocalMesh[],
  settings: PlanSettings,
  room: number = Infinity
): Plan {
  const {tolerance, threshold = DEFAULT_THRESHOLD} = settings;
  const runs = getRuns(settings);
  const sum = (size: (mesh: LocalMesh) => number): number =>
    meshes.reduce((total, mesh) => total + size(mesh), 0);
  const longestSide = Math.max(...meshes.map(mesh => mesh.longestSide));
  // Hulls multiply as the threshold shrinks, except on flat-faced solids: a retry covers the rest.
  const relative = tolerance ? (2 * tolerance) / longestSide : threshold;
  const fineness = Math.min(8, Math.ceil(DEFAULT_THRESHOLD / relative));
  const count = roundCapacity(meshes.length);
  const triangles = roundCapacity(sum(mesh => mesh.indices.length / 3));
  const work = GPUConvexDecomposition.getWorkCapacity(runs * triangles, runs * count * fineness);
  const spare = triangles <= Sizes.largeMesh * count ? 2 * runs * triangles : 0;
  return {
    settings,
    meshes: count,
    vertices: roundCapacity(sum(mesh => mesh.positions.length / 3)),
    triangles,
    rounds: 14 + Math.ceil(3 * Math.log2(fineness)),
    workCapacity: Math.max(work, Math.min(work + spare, Math.floor(room))),
    partCapacity: (1536 + 512 * runs * count) * fineness,
    hullTriangles: Math.min(fineness, 2) * triangles + 16_384 * count * fineness
  };
}

/** A plan with more of what ran out, or undefined if nothing did or no more can be had. */
export function getNextPlan(plan: Plan, summary: Summary, mostWork: number): Plan | undefined {
  const grow = (has: number, needed: number, most: number): number => {
    const step = has < LARGE_CAPACITY ? 1 : SMALL_STEP;
    const wanted = Math.ceil(Math.max((1 + step) * has, (1 + step / 2) * needed));
    return needed > has && most > has ? Math.min(most, wanted) : has;
  };
  const neededTriangles = Math.max(summary.neededTriangles, 2 * summary.neededVertices);
  const next = {
    ...plan,
    rounds: grow(plan.rounds, summary.neededRounds, MOST_ROUNDS / 4),
    workCapacity: grow(plan.workCapacity, summary.neededWork, mostWork),
    partCapacity: grow(plan.partCapacity, summary.neededParts, MOST_PARTS),
    hullTriangles: grow(plan.hullTriangles, neededTriangles, 2 * mostWork)
  };
  return covers(plan, next) ? undefined : next;
}

function listSizes({settings: _, ...sizes}: Plan): Exclude<keyof Plan, 'settings'>[] {
  return Object.keys(sizes) as (keyof typeof sizes)[];
}

/** The least plan that covers two with the same settings. */
export function unite(a: Plan, b: Plan): Plan {
  return {
    ...a,
    ...Object.fromEntries(listSizes(a).map(name => [name, Math.max(a[name], b[name])]))
  };
}

/** Spare capacity does not change a result, so a larger plan can stand in for a smaller. */
export function covers(larger: Plan, smaller: Plan): boolean {
  return (
    JSON.stringify(larger.settings) === JSON.stringify(smaller.settings) &&
    listSizes(smaller).every(name => larger[name] >= smaller[name])
  );
}
