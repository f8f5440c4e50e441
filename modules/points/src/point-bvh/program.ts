import {defineProgram} from '../../../kernel/src/index.js';
import {CLOUDS_SOURCE, defineVectorAccess} from '../clouds/common.wgsl.js';
import {KEYS_SOURCE} from '../clouds/keys.wgsl.js';
import {SortKey} from '../clouds/layout.js';
import {RANK_SOURCE} from '../clouds/rank.wgsl.js';
import {SORT_PARAMS} from '../clouds/sort.js';
import {SORT_SOURCE} from '../clouds/sort.wgsl.js';
import {TABLE_PARAMS, TABLE_VIEWS} from '../clouds/table.js';
import {TABLE_SOURCE} from '../clouds/table.wgsl.js';
import {FIT_SOURCE} from './fit.wgsl.js';
import {POINT_TREE_SOURCE, POINT_TREE_VIEWS} from './tree.wgsl.js';

export const PROGRAM = defineProgram({
  name: 'point-bvh',
  views: {
    ...POINT_TREE_VIEWS,
    ...TABLE_VIEWS,
    points: 'float32',
    sorting: SortKey,
    sortedIndices: 'uint32'
  },
  params: {...TABLE_PARAMS, ...SORT_PARAMS, crownNodes: 'u32'},
  source: [
    POINT_TREE_SOURCE,
    CLOUDS_SOURCE,
    defineVectorAccess('points'),
    TABLE_SOURCE,
    KEYS_SOURCE,
    SORT_SOURCE,
    RANK_SOURCE,
    FIT_SOURCE
  ].join('\n')
});
