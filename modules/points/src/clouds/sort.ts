import type {Profile, Step} from '../../../kernel/src/index.js';
import {SortKey} from './layout.js';
import {TILE_RUN} from './sort.wgsl.js';

/**
 * A dispatch merges runs of 2^`level` rows `levels` times, into the rows from `half`. The first
 * also lists equal clouds, whose trees are fitted `tileLeaves` leaves at a time.
 */
export const SORT_PARAMS = {level: 'u32', levels: 'u32', half: 'u32', tileLeaves: 'u32'} as const;

const RANK_BYTES_PER_LANE = 2 * 4 * SortKey.words;

type SortStep = Exclude<Step<typeof SORT_PARAMS>, string>;

/** The dispatches of `SORT_SOURCE` and `RANK_SOURCE`. */
export function getSortSteps(rows: number, profile: Profile): SortStep[] {
  const {lanes, wideLanes, workgroupBytes} = profile;
  const tiles = rows / (TILE_RUN * lanes);
  const height = Math.ceil(Math.log2(Math.max(1, rows)));
  // The less the device has to do, the more it spends on ranking, and on levels in one dispatch.
  const ranks = tiles <= 128;
  const isTiny = tiles <= 16;
  const rankLanes = isTiny || workgroupBytes <= 1024 * RANK_BYTES_PER_LANE ? 512 : 1024;
  const tileRows = ranks ? Math.min(rankLanes, wideLanes) : TILE_RUN * lanes;
  const tileLevels = Math.min(height, Math.log2(tileRows));
  const mostLevels = isTiny ? Math.log2(lanes) : ranks ? 3 : 1;
  const first = {groups: rows / tileRows, params: {level: 0, levels: tileLevels}};
  const steps: SortStep[] = [
    ranks ? {entry: 'rankTiles', lanes: rankLanes, ...first} : {entry: 'sortTiles', ...first}
  ];
  for (let level = tileLevels; level < height; level += mostLevels) {
    const params = {level, levels: Math.min(mostLevels, height - level)};
    steps.push(
      ranks
        ? {entry: 'mergeByRank', groups: (rows * 2 ** params.levels) / lanes, params}
        : {entry: 'mergeLevel', groups: tiles, params}
    );
  }
  return steps.map(({params, ...step}, index) => ({
    ...step,
    crowded: true,
    params: {...params, tileLeaves: lanes, half: ((steps.length - 1 - index) % 2) * rows}
  }));
}
