import type {GPUCommandGraph, GraphDataView} from '@luma.gl/gpgpu/gpu-core';
import {
  addPass,
  borrowScratch,
  getProfile,
  getRowCount,
  requireProps,
  validateViews
} from '../../../kernel/src/index.js';
import {GPUWarpSort} from '../warp-sort/index.js';
import {LeafSource} from './fit.wgsl.js';
import {BVHSegment, type GPUBVHSegment} from './layout.js';
import {PROGRAMS} from './program.js';
import {validateSegments} from './validate-segments.js';

const ORDERINGS = ['source', 'morton', 'hilbert'] as const;

export type GPUBVHOrdering = (typeof ORDERINGS)[number];
export type GPUBVHBoundsView = GraphDataView<'float32x2'> | GraphDataView<'float32x3'>;

type Segments = readonly GPUBVHSegment[] | GraphDataView<'uint32'>;

export type GPUSegmentedBVHProps = {
  /** Prefix of the graph's node ids. */
  id?: string;
  /** Low corner of each source box, in two or three dimensions. */
  minima: GPUBVHBoundsView;
  /** High corners, in the format and length of `minima`. */
  maxima: GPUBVHBoundsView;
  /** Receives the low corner of each node. */
  nodeMinima: GPUBVHBoundsView;
  /** Receives the high corner of each node. */
  nodeMaxima: GPUBVHBoundsView;
  /** Receives each node's children within its segment; 0xffffffff for a leaf. */
  nodeChildren?: GraphDataView<'uint32x2'>;
  /** Receives each leaf's source within its segment; 0xffffffff for padding. Read by a refit. */
  leafIds: GraphDataView<'uint32'>;
  /** Receives each `sourceCount`, at its `metadataOffset`. */
  counts?: GraphDataView<'uint32'>;
  /** Receives 1 at the `metadataOffset` of a segment with more sources than leaves, else 0. */
  overflows?: GraphDataView<'uint32'>;
  /** The hierarchies: an array, or a GPU table of `BVHSegment` rows. */
  segments: Segments;
  /** Number of segments in use. Default: all. */
  count?: GraphDataView<'uint32'>;
  /** Receives a `BVHStatus` for each segment. */
  statuses?: GraphDataView<'uint32'>;
  /** Order of the leaves: as given (the default), or along a curve through the boxes' centres. */
  ordering?: GPUBVHOrdering;
  /** Keeps the `leafIds` of an earlier build, and fits the nodes to the sources as they are now. */
  refit?: boolean;
};

function isTable(segments: Segments): segments is GraphDataView<'uint32'> {
  return !Array.isArray(segments);
}

/** Builds or refits many independent bounding-volume hierarchies, each a binary heap. */
export class GPUSegmentedBVH {
  readonly id: string;
  readonly minima: GPUBVHBoundsView;
  readonly maxima: GPUBVHBoundsView;
  readonly nodeMinima: GPUBVHBoundsView;
  readonly nodeMaxima: GPUBVHBoundsView;
  readonly nodeChildren?: GraphDataView<'uint32x2'>;
  readonly leafIds: GraphDataView<'uint32'>;
  readonly counts?: GraphDataView<'uint32'>;
  readonly overflows?: GraphDataView<'uint32'>;
  /** The GPU table, or a snapshot of the array. */
  readonly segments: Segments;
  readonly count?: GraphDataView<'uint32'>;
  readonly statuses?: GraphDataView<'uint32'>;
  readonly ordering: GPUBVHOrdering;
  readonly refit: boolean;
  readonly dimension: 2 | 3;
  readonly topology = 'complete-binary' as const;
  /** Whether an encoding keeps each source at its leaf, or sorts the sources again. */
  readonly updatePolicy: 'refit' | 'rebuild';

  constructor(props: GPUSegmentedBVHProps) {
    this.id = props.id ?? 'gpu-segmented-bvh';
    requireProps(this.id, props, [
      'minima',
      'maxima',
      'nodeMinima',
      'nodeMaxima',
      'leafIds',
      'segments'
    ]);
    this.minima = props.minima;
    this.maxima = props.maxima;
    this.nodeMinima = props.nodeMinima;
    this.nodeMaxima = props.nodeMaxima;
    this.nodeChildren = props.nodeChildren;
    this.leafIds = props.leafIds;
    this.counts = props.counts;
    this.overflows = props.overflows;
    this.segments = isTable(props.segments)
      ? props.segments
      : props.segments.map(segment => ({...segment}));
    this.count = props.count;
    this.statuses = props.statuses;
    this.ordering = props.ordering ?? 'source';
    this.refit = props.refit ?? false;
    this.dimension = this.minima.format === 'float32x2' ? 2 : 3;
    this.updatePolicy = this.refit || this.ordering === 'source' ? 'refit' : 'rebuild';
    this.#validate();
  }

  addToGraph<Parameters>(graph: GPUCommandGraph<Parameters>): void {
    const {id, count, minima, maxima, nodeMinima, nodeMaxima, leafIds} = this;
    const {nodeChildren, counts, overflows, statuses} = this;
    const {lanes, groups} = getProfile(graph.device);
    const segments = isTable(this.segments) ? this.segments : BVHSegment.encode(this.segments);
    const views = {segments, count, minima, maxima, nodeMinima, nodeMaxima, leafIds};
    const sorts = this.updatePolicy === 'rebuild';
    const built = sorts ? LeafSource.sorted : LeafSource.position;
    const pass = {
      operation: 'GPUSegmentedBVH',
      program: PROGRAMS[this.dimension],
      params: {
        metadataRows: (counts ?? overflows)?.length ?? 0xffffffff,
        leafSource: this.refit ? LeafSource.kept : built,
        hilbert: Number(this.ordering === 'hilbert'),
        crown: 0
      }
    };

    let order: GraphDataView<'uint32'> | undefined;
    if (sorts) {
      // The sort does not borrow this pool.
      const scratch = borrowScratch(graph, 'counters', {
        sliceBounds: ['float32x3', 2 * Math.max(groups, this.#rows)],
        sortSegments: ['uint32x2', this.#rows],
        keys: ['uint32', leafIds.length],
        outputKeys: ['uint32', leafIds.length],
        outputValues: ['uint32', leafIds.length]
      });
      const {sliceBounds, sortSegments, keys, outputKeys, outputValues} = scratch;
      addPass(graph, {
        ...pass,
        id: `${id}-keys`,
        views: {...views, sliceBounds, sortSegments, keys},
        steps: ['boundSlices', 'writeKeys']
      });
      new GPUWarpSort({
        id: `${id}-sort`,
        segments: sortSegments,
        count,
        keys,
        outputKeys,
        outputValues
      }).addToGraph(graph);
      order = outputValues;
    }

    const exceeds = (leaves: number): boolean =>
      isTable(this.segments)
        ? leafIds.length > leaves
        : this.segments.some(({leafCapacity}) => leafCapacity > leaves);
    const hasCrown = exceeds(lanes);
    const fitViews = {...views, order, nodeChildren, counts, overflows, statuses};
    const describes = nodeChildren || counts || overflows || statuses;
    const bindings = Object.values(fitViews).filter(Boolean).length;
    const isSmall =
      !exceeds(lanes / 2) && bindings <= graph.device.limits.maxStorageBuffersPerShaderStage;
    // The size of the grid decides where the crown ends, so both fits have the same.
    const grid = hasCrown ? {} : {groups: this.#rows, crowded: true};
    addPass(graph, {
      ...pass,
      id: `${id}-fit`,
      views: fitViews,
      steps: [
        {entry: isSmall ? 'fitSmall' : 'fit', ...grid},
        ...(hasCrown ? [{entry: 'fit', params: {crown: 1}}] : []),
        ...(describes && !isSmall ? [{entry: 'describe', ...grid}] : [])
      ]
    });
  }

  get #rows(): number {
    return isTable(this.segments) ? getRowCount(this.segments, BVHSegment) : this.segments.length;
  }

  #validate(): void {
    const {id, segments} = this;
    if (!ORDERINGS.includes(this.ordering)) {
      throw new Error(
        `${id} ordering must be one of ${ORDERINGS.join(', ')}, not ${this.ordering}`
      );
    }
    const point = `float32x${this.dimension}` as const;
    validateViews(
      id,
      {
        minima: [this.minima, point],
        maxima: [this.maxima, point],
        segments: [isTable(segments) ? segments : undefined, BVHSegment],
        count: [this.count, 'uint32', 1]
      },
      {
        nodeMinima: [this.nodeMinima, point],
        nodeMaxima: [this.nodeMaxima, point],
        nodeChildren: [this.nodeChildren, 'uint32x2'],
        leafIds: [this.leafIds, 'uint32'],
        counts: [this.counts, 'uint32'],
        overflows: [this.overflows, 'uint32'],
        statuses: [this.statuses, 'uint32', this.#rows]
      }
    );
    for (const [first, second] of [
      ['minima', 'maxima'],
      ['nodeMinima', 'nodeMaxima'],
      ['nodeMinima', 'nodeChildren'],
      ['counts', 'overflows']
    ] as const) {
      const [a, b] = [this[first], this[second]];
      if (a && b && a.length !== b.length) {
        throw new Error(
          `${id} ${first} and ${second} must have matching lengths, not ${a.length} and ${b.length}`
        );
      }
    }
    if (isTable(segments)) return;
    validateSegments(id, segments, {
      sourceOffset: this.minima.length,
      nodeOffset: this.nodeMinima.length,
      leafOffset: this.leafIds.length,
      metadataOffset: (this.counts ?? this.overflows)?.length
    });
  }
}
