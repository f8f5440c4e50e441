import {defineProgram} from '../../../kernel/src/index.js';
import {FIT_SOURCE} from './fit.wgsl.js';
import {KEYS_SOURCE} from './keys.wgsl.js';
import {BVHSegment} from './layout.js';
import {getSegmentSource, LEAF_ORDER_SOURCE} from './segment.wgsl.js';

function defineForDimension(dimension: 2 | 3) {
  const point = `float32x${dimension}` as const;
  return defineProgram({
    name: `segmented-bvh-${dimension}d`,
    boundsLoops: true,
    views: {
      segments: BVHSegment,
      count: 'uint32',
      minima: point,
      maxima: point,
      nodeMinima: point,
      nodeMaxima: point,
      nodeChildren: 'uint32x2',
      leafIds: 'uint32',
      counts: 'uint32',
      overflows: 'uint32',
      statuses: 'uint32',
      sliceBounds: 'float32x3',
      sortSegments: 'uint32x2',
      keys: 'uint32',
      order: 'uint32'
    },
    params: {metadataRows: 'u32', leafSource: 'u32', hilbert: 'u32', crown: 'u32'},
    source: getSegmentSource(dimension) + LEAF_ORDER_SOURCE + KEYS_SOURCE + FIT_SOURCE
  });
}

export const PROGRAMS = {2: defineForDimension(2), 3: defineForDimension(3)};
