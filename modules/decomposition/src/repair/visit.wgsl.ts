import {declareConstants} from '../../../kernel/src/index.js';
import {Visit} from './layout.js';

/** The kernels of the steps that visit each triangle once: before holes are filled, and after. */
export const VISIT = /* wgsl */ `
${declareConstants('VISIT', Visit)}

/** The vectors serve openings, then loops, then the normals of sheets and the grids of rays. */
fn clearVectors(group: u32) {
  let words = 3u * SIZE_VECTOR_WORDS * liveTriangles();
  for (var word = gridStart(group); word < words; word += gridStride()) { vectors_set(word, 0u); }
}

fn visit(group: u32) {
  let step = params.step;
  if (step == VISIT_CLEAR_LOOPS) { clearEarLists(group); }
  if (step == VISIT_COLLECT_BIDS || step == VISIT_CLEAR_LOOPS) { clearVectors(group); }
  for (var triangle = gridStart(group); triangle < liveTriangles(); triangle += gridStride()) {
    if (step == VISIT_LINK_SIDES) {
      linkSides(triangle);
      continue;
    }
    // An unsound triangle has no mates, so its links stay empty.
    if (faces_get(triangle) == NONE) { continue; }
    let shell = getShell(triangle);
    if (step == VISIT_LINK_FANS) {
      linkFans(triangle, shell);
      continue;
    }
    let frame = getFrame(shell);
    switch (step) {
      case VISIT_LINK_LOOPS: { linkLoops(triangle, shell, frame); }
      case VISIT_LINK_OPENINGS: {
        linkOpenings(triangle);
        bidForFace(triangle, shell);
      }
      case VISIT_COLLECT_BIDS: { collectBids(triangle, shell); }
      case VISIT_TRACE_OPENINGS: { traceOpenings(triangle, shell); }
      case VISIT_MEASURE_OPENINGS: { measureOpenings(triangle, shell); }
      case VISIT_CLEAR_LOOPS: {
        for (var k = 0u; k < 3u; k++) { earKeys_set(3u * triangle + k, NONE); }
      }
      case VISIT_TRACE_LOOPS: { traceLoops(triangle, frame); }
      default: { measureLoops(triangle, shell); }
    }
  }
  flushGathered();
}

fn visitFilled(group: u32) {
  if (params.step == VISIT_JUDGE_SHELL) { clearVectors(group); }
  for (var triangle = gridStart(group); triangle < liveTriangles(); triangle += gridStride()) {
    if (faces_get(triangle) == NONE) { continue; }
    let shell = getShell(triangle);
    let frame = getFrame(shell);
    switch (params.step) {
      case VISIT_JUDGE_SHELL: {
        judgeShell(triangle, shell, frame);
        traceHem(triangle, shell, frame);
      }
      case VISIT_PREPARE_SHELL: { prepareShell(triangle, shell, frame); }
      default: {
        checkFunnel(triangle, shell, frame);
        aimRays(triangle, shell);
      }
    }
  }
  flushGathered();
}
`;
