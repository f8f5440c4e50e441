import {declareConstants, defineProgram, WIDE_INTEGERS} from '../../../kernel/src/index.js';
import {BRIDGES} from './bridges.wgsl.js';
import {CAP} from './cap.wgsl.js';
import {CLASSIFY} from './classify.wgsl.js';
import {EMIT} from './emit.wgsl.js';
import {GEOMETRY} from './geometry.wgsl.js';
import {
  CAP_TAG,
  Job,
  Marks,
  Node,
  Outline,
  PlaneClipperStatus,
  Row,
  SectionSizes,
  Segment,
  Sight,
  Slot,
  Tally,
  Tile,
  Workload
} from './layout.js';
import {LOOPS} from './loops.wgsl.js';
import {PACK} from './pack.wgsl.js';
import {RAYS} from './rays.wgsl.js';
import {SECTION} from './section.wgsl.js';
import {TRIANGULATE} from './triangulate.wgsl.js';

export const PLANE_CLIPPER = defineProgram({
  name: 'plane-clipper',
  boundsLoops: true,
  views: {
    positions: 'float32x3',
    triangles: 'uint32x3',
    tags: 'uint32',
    meshes: 'uint32x4',
    planes: 'float32x4',
    count: 'uint32',
    outputPositions: 'float32x3',
    outputTriangles: 'uint32x3',
    outputTags: 'uint32',
    outputMeshes: 'uint32x4',
    statuses: 'uint32',
    totals: 'uint32',
    workload: Workload,
    jobs: Job,
    rows: Row,
    tiles: Tile,
    blockStarts: 'uint32x2',
    segments: Segment,
    nodes: Node,
    slots: Slot,
    tables: 'uint32',
    tallies: Tally,
    marks: Marks,
    buckets: 'uint32',
    outlines: Outline,
    sights: Sight
  },
  params: {tolerance: 'f32'},
  source: [
    `const CAP_TAG = ${CAP_TAG}u;`,
    declareConstants('STATUS', PlaneClipperStatus),
    declareConstants('SIZE', SectionSizes),
    WIDE_INTEGERS,
    PACK,
    CLASSIFY,
    CAP,
    GEOMETRY,
    SECTION,
    LOOPS,
    RAYS,
    BRIDGES,
    TRIANGULATE,
    EMIT
  ].join('\n')
});
