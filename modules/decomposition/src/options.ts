import {validateChoice, validateInteger, validateNumber} from '../../kernel/src/index.js';
import {ENGINES, type Engine} from './engines.js';
import {INTERIORS, type Interior} from './repair/layout.js';
import {Sizes} from './state.js';

/**
 * Rounds of refinement, cuts looked ahead, and runs with other seeds of which the best is kept.
 * Hulls that only steer the search leave out points within `slack` thresholds, which is quicker but
 * takes twice that from the threshold.
 */
export const EFFORTS = {
  fast: {refineRounds: 0, lookAheadDepth: 0, runs: 1, slack: 1 / 100},
  balanced: {refineRounds: 7, lookAheadDepth: 0, runs: 1, slack: 1 / 250},
  best: {refineRounds: 14, lookAheadDepth: 1, runs: 4, slack: 1 / 250}
} as const;

export type Effort = keyof typeof EFFORTS;

export function getEffort({effort = 'balanced'}: DecompositionSettings): (typeof EFFORTS)[Effort] {
  return EFFORTS[effort];
}

/** A cap takes two runs, which reach it in different ways. */
export function getRuns(settings: DecompositionSettings): number {
  return Math.max(getEffort(settings).runs, settings.maxHulls ? 2 : 1);
}

export function getLookAheadDepth(settings: DecompositionSettings): number {
  return settings.lookAheadDepth ?? getEffort(settings).lookAheadDepth;
}

/** What a decomposition should achieve. */
export type DecompositionSettings = {
  /**
   * Largest concavity of a hull, in units where the mesh's longest side is 2. From 0.001 to 2.
   * Default 0.05.
   */
  threshold?: number;
  /** In place of `threshold`: the largest distance from hull to surface, in the mesh's units. */
  tolerance?: number;
  /** How hard to look for fewer hulls. Default `'balanced'`. */
  effort?: Effort;
  /** A ceiling on each mesh's hulls, which then exceed the threshold if they must. */
  maxHulls?: number;
  /** Whether surfaces bound solids or are thin sheets. Default `'auto'`. */
  interior?: Interior;
  /** A sheet's thickness, as a share of the mesh's longest side. Default 0.0005. */
  sheetThickness?: number;
  /** Whether to fill sealed cavities. Default false. */
  fillCavities?: boolean;
  /** How far to grow each hull, or if negative to shrink it, in the mesh's units. Default 0. */
  margin?: number;
  /** A thinner hull is thickened to this, in the mesh's units. Default 0. */
  minThickness?: number;
  /** A hull is thickened until it is at most this many times as long as thick. From 2 up. */
  maxSlenderness?: number;
  /** Most vertices of a hull, from 8 up. A hull with more grows as little as it can. */
  maxVertices?: number;
  /** Gives `minThickness`, `maxSlenderness` and `maxVertices` defaults that suit an engine. */
  engine?: Engine;
  /** Advanced: seeds the choice of candidate planes. Default 0. */
  seed?: number;
  /** Advanced: the weight of a hull's excess volume in its concavity, from 0 to 10. Default 0.3. */
  volumeWeight?: number;
  /** Advanced: planes tried along each normal of a cut, from 1 to 16. Default 16. */
  cutPlanes?: number;
  /** Advanced: planes tried along each normal when a cut is moved, from 1 to 16. Default 6. */
  movePlanes?: number;
  /** Advanced: concave edges of each part that give further planes, from 0 to 8. Default 8. */
  concaveEdges?: number;
  /** Advanced: further cuts that judge a plane, from 0 to 4. Default 1 at `'best'`, else 0. */
  lookAheadDepth?: number;
  /** Advanced: the cheapest planes of each part that are so judged, from 1 to 8. Default 4. */
  lookAheadWidth?: number;
};

export type DecomposeOptions = DecompositionSettings & {
  /** Default true. Without it, every figure of the result's `solid` is NaN. */
  measureSolid?: boolean;
  /** Stops the work between two submissions, and rejects with the signal's reason. */
  signal?: AbortSignal;
  /** Receives the share of the work that is done, from 0 to 1. */
  onProgress?: (progress: number) => void;
};

export const DEFAULT_THRESHOLD = 0.05;

export const SEARCH_DEFAULTS = {
  seed: 0,
  volumeWeight: 0.3,
  cutPlanes: Sizes.sweepPlanes,
  movePlanes: 6,
  concaveEdges: Sizes.concaveEdges,
  lookAheadWidth: 4
};

/** The finest `tolerance`, as a share of the mesh's longest side. */
export const LEAST_TOLERANCE = 1e-4;

type Checks<Options> = {
  [Name in keyof Options]-?: (name: string, value: NonNullable<Options[Name]>) => void;
};

const SETTING_CHECKS: Checks<DecompositionSettings> = {
  threshold: (name, value) => validateNumber(name, value, 0.001, 2),
  tolerance: (name, value) => validateNumber(name, value, 1e-20, 1e20),
  effort: (name, value) => validateChoice(name, value, Object.keys(EFFORTS)),
  maxHulls: (name, value) => validateInteger(name, value, 1, 2 ** 20),
  interior: (name, value) => validateChoice(name, value, Object.keys(INTERIORS)),
  sheetThickness: (name, value) => validateNumber(name, value, 1e-6, 1),
  fillCavities: (name, value) => validateChoice(name, value, [true, false]),
  margin: (name, value) => validateNumber(name, value, -1e20, 1e20),
  minThickness: (name, value) => validateNumber(name, value, 0, 1e20),
  maxSlenderness: (name, value) => validateNumber(name, value, 2, 1e20),
  maxVertices: (name, value) => validateInteger(name, value, 8, 2 ** 22),
  engine: (name, value) => validateChoice(name, value, Object.keys(ENGINES)),
  seed: (name, value) => validateInteger(name, value, 0, 2 ** 32 - 1),
  volumeWeight: (name, value) => validateNumber(name, value, 0, 10),
  cutPlanes: (name, value) => validateInteger(name, value, 1, Sizes.sweepPlanes),
  movePlanes: (name, value) => validateInteger(name, value, 1, Sizes.sweepPlanes),
  concaveEdges: (name, value) => validateInteger(name, value, 0, Sizes.concaveEdges),
  lookAheadDepth: (name, value) => validateInteger(name, value, 0, 4),
  lookAheadWidth: (name, value) => validateInteger(name, value, 1, Sizes.lookAheadWidth)
};

/** The settings among some props, checked, over the engine's preset and in a fixed order. */
export function readSettings(props: DecompositionSettings): DecompositionSettings {
  const names = Object.keys(SETTING_CHECKS) as (keyof DecompositionSettings)[];
  const given = names.filter(name => props[name] !== undefined);
  for (const name of given) SETTING_CHECKS[name](name, props[name] as never);
  if (props.threshold !== undefined && props.tolerance !== undefined) {
    throw new RangeError(
      `Give threshold (${props.threshold}) or tolerance (${props.tolerance}), not both`
    );
  }
  const preset = props.engine && ENGINES[props.engine].settings;
  return {...preset, ...Object.fromEntries(given.map(name => [name, props[name]]))};
}

/** Throws for an unknown option or a bad value, naming both. */
export function validateDecomposeOptions(options: DecomposeOptions): void {
  const {measureSolid = true, signal, onProgress, ...settings} = options;
  validateChoice('measureSolid', measureSolid, [true, false]);
  for (const [name, value] of Object.entries(settings)) {
    if (!Object.hasOwn(SETTING_CHECKS, name)) {
      throw new RangeError(`${name} is not an option (it was given as ${value})`);
    }
  }
  if (signal !== undefined && !(signal instanceof AbortSignal)) {
    throw new TypeError(`signal must be an AbortSignal, not ${signal}`);
  }
  if (onProgress !== undefined && typeof onProgress !== 'function') {
    throw new TypeError(`onProgress must be a function, not ${onProgress}`);
  }
  readSettings(settings);
}
