import type {GraphDataView} from '@luma.gl/gpgpu/gpu-core';
import {carveViews, getLayoutByteLength, type LayoutViews} from '../../../kernel/src/index.js';

function getLayout(rows: number) {
  return {boxes: ['float32x3', 4 * rows], corners: ['float32x4', 3 * rows]} as const;
}

/** The parts of a `tree` view. */
export type GPUTriangleTreeViews = LayoutViews<ReturnType<typeof getLayout>>;

const WORDS_PER_ROW = getLayoutByteLength(getLayout(1)) / 4;

export function getTreeLength(triangleRows: number): number {
  return WORDS_PER_ROW * Math.max(1, triangleRows);
}

export function getTreeViews(tree: GraphDataView<'uint32'>): GPUTriangleTreeViews {
  const layout = getLayout(Math.floor(tree.length / WORDS_PER_ROW));
  const graph = tree.buffer.graph as Parameters<typeof carveViews>[0];
  return carveViews(graph, tree.buffer, layout, tree.byteOffset);
}
