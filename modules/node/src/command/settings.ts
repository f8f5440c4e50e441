import {ENGINES} from '../../../decomposition/src/engines.js';
import {
  type DecompositionSettings,
  validateDecomposeOptions
} from '../../../decomposition/src/index.js';
import {getCause, UsageError} from './messages.js';

/** `value` names the flag's value in the help: `N` for a number, and none for a switch. */
export type Flag = {value?: string; short?: string; help: string};

/** The type makes a setting with no flag an error. */
const SETTINGS: Record<keyof DecompositionSettings, Flag> = {
  threshold: {
    value: 'N',
    help: "Largest concavity of a hull, where the mesh's longest side is 2. From 0.001 to 2; smaller gives more hulls. Default 0.05"
  },
  tolerance: {
    value: 'N',
    help: "In place of --threshold: the largest distance from hull to surface, in the mesh's units"
  },
  effort: {value: 'NAME', help: 'fast, balanced or best. Default balanced'},
  maxHulls: {value: 'N', help: 'Most hulls of a mesh'},
  maxVertices: {value: 'N', help: 'Most vertices of a hull, from 8 up'},
  margin: {value: 'N', help: 'Grow each hull by this distance, or if negative shrink it'},
  minThickness: {value: 'N', help: 'Thicken a thinner hull to this distance'},
  maxSlenderness: {value: 'N', help: 'Thicken a hull that is over N times as long as thick'},
  engine: {value: 'NAME', help: `Keep to the limits of ${Object.keys(ENGINES).join(', ')}`},
  interior: {value: 'NAME', help: 'auto, solid or sheet. Default auto'},
  sheetThickness: {
    value: 'N',
    help: "A sheet's thickness, as a share of the longest side. Default 0.0005"
  },
  fillCavities: {help: 'Fill sealed cavities'},
  seed: {value: 'N', help: 'Seeds the choice of candidate planes. Default 0'},
  volumeWeight: {
    value: 'N',
    help: 'Advanced: weight of excess volume in the concavity. Default 0.3'
  },
  cutPlanes: {value: 'N', help: 'Advanced: planes per normal of a cut, 1 to 16. Default 16'},
  movePlanes: {value: 'N', help: 'Advanced: the same for a moved cut. Default 6'},
  concaveEdges: {value: 'N', help: 'Advanced: concave edges tried per cut, 0 to 8. Default 8'},
  lookAheadDepth: {value: 'N', help: 'Advanced: cuts looked ahead, 0 to 4. Default 1 at best'},
  lookAheadWidth: {value: 'N', help: 'Advanced: planes so judged, 1 to 8. Default 4'}
};

const toFlagName = (name: string): string => name.replace(/[A-Z]/g, '-$&').toLowerCase();

export const SETTING_FLAGS = Object.fromEntries(
  Object.entries(SETTINGS).map(([name, flag]) => [toFlagName(name), flag])
);

/** Unlike `Number`, it does not take blank text for zero. */
export const parseNumber = (text: string): number => (text.trim() ? Number(text) : Number.NaN);

/** Reads the settings among the flags' values. */
export function parseSettings(values: Map<string, string>): DecompositionSettings {
  const settings: Record<string, unknown> = {};
  for (const [name, {value}] of Object.entries(SETTINGS)) {
    const text = values.get(toFlagName(name));
    if (text === undefined) continue;
    settings[name] = value === 'N' ? parseNumber(text) : !value || text.toLowerCase();
    try {
      validateDecomposeOptions(settings);
    } catch (error) {
      throw new UsageError(`--${toFlagName(name)} ${text}: ${getCause(error)}`);
    }
  }
  return settings;
}
