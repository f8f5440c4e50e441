import {defineProgram, defineStruct} from '../../../kernel/src/index.js';
import {CLOUDS_SOURCE, POINTS_SOURCE} from '../clouds/common.wgsl.js';
import {CLOUD_VIEWS} from '../clouds/table.js';
import {DelaunayResult} from '../delaunay/layout.js';
import {PREDICATES_SOURCE} from '../delaunay/predicates.wgsl.js';
import {CELLS_SOURCE} from './cells.wgsl.js';
import {CLIP_SOURCE} from './clip.wgsl.js';

export const CellShape = defineStruct('CellShape', {size: 'u32', area: 'f32', centroid: 'vec2f'});

export const PROGRAM = defineProgram({
  name: 'voronoi',
  views: {
    ...CLOUD_VIEWS,
    points: 'float32x2',
    triangles: 'uint32',
    halfedges: 'sint32',
    hull: 'uint32',
    delaunayResults: DelaunayResult,
    triangulations: DelaunayResult,
    entries: 'uint32',
    shapes: CellShape,
    centers: 'float32x2',
    starts: 'uint32',
    chunkSums: 'uint32',
    circumcenters: 'float32x2',
    areas: 'float32',
    centroids: 'float32x2',
    cells: 'uint32x2',
    vertices: 'float32x2',
    neighbors: 'uint32',
    vertexCount: 'uint32',
    overflow: 'uint32'
  },
  params: {lowX: 'f32', lowY: 'f32', highX: 'f32', highY: 'f32', writesPolygons: 'u32'},
  source: POINTS_SOURCE + CLOUDS_SOURCE + PREDICATES_SOURCE + CLIP_SOURCE + CELLS_SOURCE
});
