import type {Step} from '../../../kernel/src/index.js';
import {TILE_RUN} from './sort.wgsl.js';

/** A dispatch merges runs of 2^`level` rows `levels` times, into the rows from `half`. */
export const SORT_PARAMS = {level: 'u32', levels: 'u32', half: 'u32'} as const;

/** Levels that a merging dispatch runs: more, the less the device has to do. */
function getLevelsPerMerge(tiles: number): number {
  return tiles <= 16 ? 4 : tiles <= 128 ? 3 : 1;
}

/** The dispatches of `SORT_SOURCE`. */
export function getSortSteps(rows: number, lanes: number): Step<typeof SORT_PARAMS>[] {
  const tiles = rows / (TILE_RUN * lanes);
  const height = Math.ceil(Math.log2(Math.max(1, rows)));
  const tileLevels = Math.min(height, Math.log2(TILE_RUN * lanes));
  const mostLevels = getLevelsPerMerge(tiles);
  const passes = [{entry: 'sortTiles', groups: tiles, level: 0, levels: tileLevels}];
  for (let level = tileLevels; level < height; level += mostLevels) {
    const levels = Math.min(mostLevels, height - level);
    passes.push(
      mostLevels > 1
        ? {entry: 'mergeByRank', groups: (rows * 2 ** levels) / lanes, level, levels}
        : {entry: 'mergeLevel', groups: tiles, level, levels}
    );
  }
  return passes.map(({entry, groups, ...params}, index) => ({
    entry,
    groups,
    crowded: true,
    params: {...params, half: ((passes.length - 1 - index) % 2) * rows}
  }));
}
