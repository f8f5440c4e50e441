import {declareConstants, defineProgram} from '../../../kernel/src/index.js';
import {TRIANGLE_DISTANCE_SOURCE} from '../../../primitives/src/triangle-bvh/triangle-distance.wgsl.js';
import {HULL_TABLE, REDUCTIONS, VECTORS} from '../shared.wgsl.js';
import {BIN} from './bin.wgsl.js';
import {
  Bins,
  HullHit,
  HullHitStatus,
  HullRay,
  HullTransform,
  QueryLeaf,
  QueryNode
} from './layout.js';
import {PLACE} from './place.wgsl.js';
import {SEARCH} from './search.wgsl.js';

export const program = defineProgram({
  name: 'hull-query',
  views: {
    positions: 'float32x3',
    triangles: 'uint32x3',
    planes: 'float32x4',
    hulls: 'uint32',
    hullCount: 'uint32',
    transforms: HullTransform,
    minima: 'float32x3',
    maxima: 'float32x3',
    nodeMinima: 'float32x3',
    nodeMaxima: 'float32x3',
    leafIds: 'uint32',
    rays: HullRay,
    points: 'float32x3',
    spheres: 'float32x4',
    count: 'uint32',
    hits: HullHit,
    nodes: QueryNode,
    leaves: QueryLeaf,
    binSizes: 'uint32',
    binStarts: 'uint32',
    tickets: 'uint32x2',
    order: 'uint32'
  },
  params: {hullWords: 'u32', hullsPerInstance: 'u32', placedHulls: 'u32', maxDistance: 'f32'},
  source: [
    declareConstants('HIT', HullHitStatus),
    declareConstants('BIN', Bins),
    VECTORS,
    REDUCTIONS,
    HULL_TABLE,
    TRIANGLE_DISTANCE_SOURCE,
    PLACE,
    SEARCH,
    BIN
  ].join('\n')
});
