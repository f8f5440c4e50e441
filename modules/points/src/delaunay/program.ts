import {defineProgram} from '../../../kernel/src/index.js';
import {PointCloudResult} from '../clouds/layout.js';
import {defineByPackets} from '../point-bvh/packet.wgsl.js';
import {POINT_TREE_SOURCE, POINT_TREE_VIEWS} from '../point-bvh/tree.wgsl.js';
import {ASSEMBLE_SOURCE} from './assemble.wgsl.js';
import {CloudSurvey, DelaunayResult} from './layout.js';
import {NEARBY_SOURCE} from './nearby.wgsl.js';
import {PREDICATES_SOURCE} from './predicates.wgsl.js';
import {SEARCH_SOURCE} from './search.wgsl.js';
import {SURVEY_SOURCE} from './survey.wgsl.js';

export const getProgram = defineByPackets(packets =>
  defineProgram({
    name: 'delaunay',
    views: {
      ...POINT_TREE_VIEWS,
      treeResults: PointCloudResult,
      surveys: CloudSurvey,
      edgeTable: 'uint32',
      openCount: 'uint32',
      openSides: 'uint32',
      sides: 'uint32x2',
      starts: 'uint32',
      chunkSums: 'uint32',
      hullPoints: 'uint32',
      hullLinks: 'uint32x2',
      representatives: 'uint32',
      triangles: 'uint32',
      halfedges: 'sint32',
      hull: 'uint32',
      results: DelaunayResult
    },
    params: {searchLimit: 'u32'},
    source:
      POINT_TREE_SOURCE +
      PREDICATES_SOURCE +
      packets +
      SURVEY_SOURCE +
      NEARBY_SOURCE +
      SEARCH_SOURCE +
      ASSEMBLE_SOURCE
  })
);
