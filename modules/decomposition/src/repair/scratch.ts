import type {GPUCommandGraph} from '@luma.gl/gpgpu/gpu-core';
import {borrowScratch, getProfile} from '../../../kernel/src/index.js';
import {
  HEM_SHELL,
  HEM_SUMS,
  Hem,
  ListSizes,
  Shell,
  SLOTS,
  SPOKES,
  Table,
  Tally,
  VECTOR_WORDS
} from './layout.js';

/** Scratch for `triangles` triangles in `meshes` meshes, worked on by `groups` workgroups. */
export function borrowRepairScratch<Parameters>(
  graph: GPUCommandGraph<Parameters>,
  triangles: number,
  meshes: number,
  groups: number
) {
  const corners = 3 * triangles;
  const bodies = triangles + 2 * meshes;
  const hems = Math.ceil(triangles / HEM_SHELL);
  // GPUUnionFind does not borrow this pool.
  const work = borrowScratch(graph, 'work', {
    // The graphs imply it, but their buffer is atomic in the shaders that loop up to it.
    triangleTotal: ['uint32', 1],
    stretches: ['uint32x2', groups],
    owners: ['uint32', triangles],
    faces: ['uint32', triangles],
    sides: ['uint32', 2 * triangles],
    vertexRows: ['uint32', corners],
    mates: ['uint32', corners],
    fans: ['uint32', corners],
    loops: ['uint32', corners],
    links: ['uint32x2', corners],
    earKeys: ['uint32', corners],
    successors: ['uint32', corners]
  });
  return {
    ...work,
    // Each of these is in use only before or after the view whose memory it takes.
    faceSlots: work.fans,
    edgeLists: work.links,
    places: work.earKeys,
    openings: work.successors,
    vertexNumbers: work.successors,
    largeTriangles: work.successors,
    coveredCells: work.faces,
    triangleNumbers: work.faces,
    // GPUUnionFind borrows this one: the slots are done before its first use, and the vectors
    // begin after its last.
    ...borrowScratch(graph, 'counters', {vectors: ['uint32', VECTOR_WORDS * corners]}),
    ...borrowScratch(graph, 'counters', {slots: ['uint32', (Table.face + 1) * SLOTS * triangles]}),
    ...borrowScratch(graph, 'outer', {
      // Apart from the links and labels, and with a count, as the decomposition has its own. The
      // two then share GPUUnionFind's pipelines.
      sideGraph: ['uint32x4', 1],
      cornerGraph: ['uint32x4', 1],
      graphCount: ['uint32', 1],
      tallies: [Tally, meshes],
      shells: [Shell, triangles],
      boxes: ['uint32', 6 * bodies],
      sums: ['uint32', 6 * bodies],
      probes: ['uint32', 6 * triangles],
      hems: [Hem, hems],
      hemSums: ['uint32', HEM_SUMS * hems],
      spokes: ['uint32', SPOKES * hems],
      listSizes: [ListSizes, 1],
      earLists: ['uint32', groups * getProfile(graph.device).lanes]
    })
  };
}
