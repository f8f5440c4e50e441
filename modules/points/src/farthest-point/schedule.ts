import type {Profile} from '../../../kernel/src/index.js';
import type {FarthestPointOptions} from './options.js';

const MAX_ROUNDS = 8192;

/** Points that one workgroup sweeps in a dispatch, which keeps it short of a GPU's watchdog. */
const BURST_POINTS = 2 ** 28;

/** Rounds of two dispatches come first. Serial dispatches of `burst` anchors add what is left. */
export type Schedule = {rounds: number; bursts: number; burst: number};

export function getSchedule(
  {mode, anchorsPerRound, candidates}: Required<FarthestPointOptions>,
  sampleCount: number,
  pointCount: number,
  cloudCount: number,
  {lanes, groups}: Profile
): Schedule {
  const wanted = Math.max(0, Math.min(sampleCount, pointCount) - 1);
  const cloudSize = pointCount / Math.max(1, cloudCount);
  // A round pays once an anchor changes more points than one workgroup sweeps in as long.
  const heavyAnchors = cloudCount < groups ? Math.floor(cloudSize / (32 * lanes)) : 0;
  // About two candidates in three win, once the anchors have had some rounds to multiply.
  const yielded = Math.max(1, Math.min(anchorsPerRound, 0.65 * candidates, cloudSize / 16));
  const roundsByMode = {
    exact: heavyAnchors,
    'full-scan': heavyAnchors > 1 ? wanted : 0,
    approximate: Math.ceil(wanted / yielded + 1.25 * Math.log2(yielded))
  };
  const rounds = Math.min(roundsByMode[mode], wanted, MAX_ROUNDS);
  const swept = mode === 'full-scan' ? pointCount : pointCount / 64;
  const burst = Math.min(16_384, Math.ceil(BURST_POINTS / swept));
  // Every round adds at least one anchor.
  return {rounds, burst, bursts: Math.ceil((wanted - rounds) / burst)};
}
