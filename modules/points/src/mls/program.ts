import {defineProgram, defineStruct, WIDE_INTEGERS} from '../../../kernel/src/index.js';
import {CLOUDS_SOURCE, defineVectorAccess, POINTS_SOURCE} from '../clouds/common.wgsl.js';
import {CLOUD_VIEWS} from '../clouds/table.js';
import {SEARCH_PARAMS, SEARCH_VIEWS} from '../nearest-neighbors/layout.js';
import {getSearchSource} from '../nearest-neighbors/search.wgsl.js';
import {defineBySlots} from '../nearest-neighbors/slots.js';
import {POINT_TREE_VIEWS} from '../point-bvh/tree.wgsl.js';
import {BACKWARD_SOURCE} from './backward.wgsl.js';
import {getFitSource} from './fit.wgsl.js';
import {getForwardSource} from './forward.wgsl.js';

/** The bits of a sum's largest term, and the sum as a 64-bit integer. */
export const FeatureSum = defineStruct('FeatureSum', {largest: 'u32', low: 'u32', high: 'u32'});

const FIT_PARAMS = {
  dimension: 'u32',
  k: 'u32',
  channels: 'u32',
  regularization: 'f32',
  hitTolerance: 'f32'
} as const;

export const getForwardProgram = defineBySlots(slots =>
  defineProgram({
    name: `mls-${slots}`,
    views: {
      ...SEARCH_VIEWS,
      neighbors: 'uint32',
      features: 'float32',
      values: 'float32',
      gradients: 'float32'
    },
    params: {...SEARCH_PARAMS, ...FIT_PARAMS, fillValue: 'f32'},
    source: [
      getSearchSource(slots),
      defineVectorAccess('gradients'),
      getFitSource(slots),
      getForwardSource(slots)
    ].join('\n')
  })
);

const VECTOR_VIEWS = {
  points: 'float32',
  queries: 'float32',
  gradientGradients: 'float32',
  queryGradients: 'float32'
} as const;

export const getBackwardProgram = defineBySlots(slots =>
  defineProgram({
    name: `mls-backward-${slots}`,
    views: {
      ...POINT_TREE_VIEWS,
      ...CLOUD_VIEWS,
      ...VECTOR_VIEWS,
      neighbors: 'uint32',
      features: 'float32',
      valueGradients: 'float32',
      featureGradients: 'uint32',
      pointOffsets: 'uint32',
      sums: FeatureSum
    },
    params: {...FIT_PARAMS, measures: 'u32'},
    source: [
      POINTS_SOURCE,
      CLOUDS_SOURCE,
      WIDE_INTEGERS,
      ...Object.keys(VECTOR_VIEWS).map(defineVectorAccess),
      getFitSource(slots),
      BACKWARD_SOURCE
    ].join('\n')
  })
);
