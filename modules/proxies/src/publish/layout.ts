import {
  BoundPoint,
  DecompositionHull,
  DecompositionResult,
  DecompositionSummary,
  HullBinding,
  RepairResult
} from '../../../decomposition/src/index.js';
import {defineStruct} from '../../../kernel/src/index.js';
import {MassProperties} from '../../../primitives/src/index.js';

/** How many rows of each kind are copied. All are zero when a result is held back. */
export const PublishedRows = defineStruct('PublishedRows', {
  once: 'u32',
  meshes: 'u32',
  hulls: 'u32',
  vertices: 'u32',
  triangles: 'u32',
  points: 'u32'
});

/** Each output of a decomposition: its row type, and which count gives its live rows. */
export const OUTPUTS = {
  outputPositions: ['float32x3', 'vertices'],
  outputTriangles: ['uint32x3', 'triangles'],
  hulls: [DecompositionHull, 'hulls'],
  results: [DecompositionResult, 'meshes'],
  summary: [DecompositionSummary, 'once'],
  outputPlanes: ['float32x4', 'triangles'],
  hullMasses: [MassProperties, 'hulls'],
  solidMasses: [MassProperties, 'meshes'],
  repairs: [RepairResult, 'meshes'],
  bindings: [HullBinding, 'hulls'],
  boundPoints: [BoundPoint, 'points'],
  neededBoundPoints: ['uint32', 'once']
} as const;

export type OutputName = keyof typeof OUTPUTS;

export const OUTPUT_NAMES = Object.keys(OUTPUTS) as OutputName[];

/** The outputs that each entry point copies. Three pairs and the counts take seven bindings. */
export const COPIES: Record<string, OutputName[]> = {
  copyHulls: ['outputPositions', 'outputTriangles', 'hulls'],
  copyResults: ['results', 'summary', 'outputPlanes'],
  copyMeasures: ['hullMasses', 'solidMasses', 'repairs'],
  copyBinding: ['bindings', 'boundPoints', 'neededBoundPoints']
};
