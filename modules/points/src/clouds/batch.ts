import type {GraphDataView} from '@luma.gl/gpgpu/gpu-core';
import {validateInteger, validateViews} from '../../../kernel/src/index.js';

/** Packed 2D or 3D positions. */
export type GPUPointsView = GraphDataView<'float32x2'> | GraphDataView<'float32x3'>;

/** Most rows in a view of points or queries. */
export const MAX_POINTS = 2 ** 26;

/** Positions, and how they divide into clouds. */
export type Batch = {
  readonly points: GPUPointsView;
  readonly offsets?: GraphDataView<'uint32'>;
  readonly count?: GraphDataView<'uint32'>;
  readonly cloudCount: number;
  readonly dimension: 2 | 3;
};

/** Checks a batch. `names` are what the caller's props call the positions and the offsets. */
export function createBatch(
  id: string,
  names: readonly [string, string],
  {points, offsets, count}: Pick<Batch, 'points' | 'offsets' | 'count'>,
  batchSize: number | undefined
): Batch {
  if (points.format !== 'float32x2' && points.format !== 'float32x3') {
    const {format} = points as GraphDataView;
    throw new Error(`${id} ${names[0]} must be float32x2 or float32x3, not ${format}`);
  }
  validateViews(
    id,
    {
      [names[0]]: [points, points.format],
      [names[1]]: [offsets, 'uint32', 1],
      count: [count, 'uint32', 1]
    },
    {}
  );
  validateInteger(`${id} ${names[0]} length`, points.length, 0, MAX_POINTS);
  if (!offsets && batchSize !== undefined) {
    validateInteger(`${id} batchSize`, batchSize, 1, MAX_POINTS);
  }
  const cloudCount = batchSize ?? (offsets ? offsets.length - 1 : 1);
  if (offsets && offsets.length !== cloudCount + 1) {
    throw new RangeError(
      `${id} ${names[1]} must have ${cloudCount + 1} rows for ${cloudCount} clouds, not ${offsets.length}`
    );
  }
  if (!offsets && points.length % cloudCount !== 0) {
    throw new RangeError(
      `${id} ${names[0]} has ${points.length} rows, which do not divide into ${cloudCount} equal clouds`
    );
  }
  return {points, offsets, count, cloudCount, dimension: points.format === 'float32x2' ? 2 : 3};
}

type BatchProps = Pick<Batch, 'points' | 'offsets' | 'count'> & {batchSize?: number};

/** The checked batch of an operation whose props are `points`, `offsets` and the like. */
export function getBatch({id, props}: {id: string; props: BatchProps}): Batch {
  return createBatch(id, ['points', 'offsets'], props, props.batchSize);
}
