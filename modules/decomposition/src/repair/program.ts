import {declareConstants, defineProgram, WIDE_INTEGERS} from '../../../kernel/src/index.js';
import {CAP_TAG} from '../../../primitives/src/index.js';
import {CAVITIES} from './cavities.wgsl.js';
import {COMMON} from './common.wgsl.js';
import {EMIT} from './emit.wgsl.js';
import {GATHER} from './gather.wgsl.js';
import {HEMS} from './hems.wgsl.js';
import {HOLES} from './holes.wgsl.js';
import {
  HEM_SHELL,
  HEM_SUMS,
  Hem,
  INTERIORS,
  Link,
  ListSizes,
  MOST_TRIANGLES,
  RepairResult,
  RepairStatus,
  Shell,
  SLOTS,
  SPOKES,
  Table,
  Tally,
  VECTOR_WORDS
} from './layout.js';
import {OPENINGS} from './openings.wgsl.js';
import {PAIR} from './pair.wgsl.js';
import {SHELLS} from './shells.wgsl.js';
import {VISIT} from './visit.wgsl.js';
import {WELD} from './weld.wgsl.js';

export const REPAIR = defineProgram({
  name: 'repair',
  boundsLoops: true,
  views: {
    positions: 'float32x3',
    triangles: 'uint32x3',
    meshes: 'uint32x4',
    count: 'uint32',
    outputPositions: 'float32x3',
    outputTriangles: 'uint32x3',
    outputTags: 'uint32',
    outputMeshes: 'uint32x4',
    results: RepairResult,
    totals: 'uint32',
    sideGraph: 'uint32x4',
    cornerGraph: 'uint32x4',
    graphCount: 'uint32',
    triangleTotal: 'uint32',
    stretches: 'uint32x2',
    owners: 'uint32',
    faces: 'uint32',
    faceSlots: 'uint32',
    sides: 'uint32',
    vertexRows: 'uint32',
    mates: 'uint32',
    fans: 'uint32',
    loops: 'uint32',
    links: Link,
    edgeLists: 'uint32',
    places: 'uint32',
    openings: 'uint32',
    earKeys: 'uint32',
    successors: 'uint32',
    vertexNumbers: 'uint32',
    triangleNumbers: 'uint32',
    slots: 'uint32',
    vectors: 'uint32',
    tallies: Tally,
    shells: Shell,
    boxes: 'uint32',
    sums: 'uint32',
    probes: 'uint32',
    earLists: 'uint32',
    hems: Hem,
    hemSums: 'uint32',
    spokes: 'uint32',
    listSizes: ListSizes,
    largeTriangles: 'uint32',
    coveredCells: 'uint32'
  },
  params: {
    step: 'u32',
    interior: 'u32',
    sheetThickness: 'f32',
    fillCavities: 'u32',
    vertexRoom: 'u32',
    triangleRoom: 'u32'
  },
  source: [
    declareConstants('STATUS', RepairStatus),
    declareConstants('INTERIOR', INTERIORS),
    declareConstants('TABLE', Table),
    declareConstants('SIZE', {
      mostTriangles: MOST_TRIANGLES,
      slots: SLOTS,
      vectorWords: VECTOR_WORDS,
      hemShell: HEM_SHELL,
      hemSums: HEM_SUMS,
      spokes: SPOKES
    }),
    declareConstants('CAP', {tag: CAP_TAG}),
    WIDE_INTEGERS,
    COMMON,
    GATHER,
    WELD,
    PAIR,
    SHELLS,
    OPENINGS,
    VISIT,
    HOLES,
    HEMS,
    CAVITIES,
    EMIT
  ].join('\n')
});
