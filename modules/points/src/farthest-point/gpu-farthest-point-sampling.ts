import type {GPUCommandGraph, GraphDataView} from '@luma.gl/gpgpu/gpu-core';
import {
  addPass,
  borrowScratch,
  getProfile,
  requireProps,
  validateInteger,
  validateViews
} from '../../../kernel/src/index.js';
import {type GPUPointsView, getBatch, MAX_POINTS} from '../clouds/batch.js';
import {type GPUPointBVH, getTreeInputs} from '../point-bvh/gpu-point-bvh.js';
import {
  Farthest,
  FarthestPointResult,
  MAX_BUCKETS,
  Progress,
  Standing,
  Tally,
  TEAM_LANES
} from './layout.js';
import {checkSamplingOptions, type FarthestPointOptions} from './options.js';
import {PROGRAM} from './program.js';
import {getSchedule} from './schedule.js';

export type GPUFarthestPointSamplingProps = FarthestPointOptions & {
  /** Name of the graph node, and prefix of error messages. */
  id?: string;
  /** The clouds to sample. It must be built, in this graph or an earlier one. */
  bvh: GPUPointBVH;
  /** Anchors a cloud. Each output per anchor has this many rows a cloud. */
  sampleCount: number;
  /** Receives the anchors' indices in their cloud, in the order chosen, or `NO_POINT`. */
  indices: GraphDataView<'uint32'>;
  /** Receives each point's nearest anchor, as a position in its cloud's `indices`. */
  nearestAnchors?: GraphDataView<'uint32'>;
  /** Receives each point's squared distance from that anchor. */
  distancesSquared?: GraphDataView<'float32'>;
  /** Receives each anchor's position. */
  anchorPositions?: GPUPointsView;
  /** Receives how many points each anchor is nearest to, itself included. */
  anchorCounts?: GraphDataView<'uint32'>;
  /** Receives each anchor's distance from the farthest of those points. */
  anchorRadii?: GraphDataView<'float32'>;
  /** Receives each cloud's anchors, as positions in its `indices`, in the tree's Morton order. */
  coarseOrder?: GraphDataView<'uint32'>;
  /** Receives a `FarthestPointResult` per cloud. */
  results?: GraphDataView<'uint32'>;
};

/** Chooses well-spread anchors in each cloud, and assigns every point to its nearest. */
export class GPUFarthestPointSampling {
  readonly id: string;
  readonly props: Readonly<GPUFarthestPointSamplingProps>;
  readonly #options: Required<FarthestPointOptions>;

  constructor(props: GPUFarthestPointSamplingProps) {
    const id = props.id ?? 'gpu-farthest-point-sampling';
    requireProps(id, props, ['bvh', 'sampleCount', 'indices']);
    validateInteger(`${id} sampleCount`, props.sampleCount, 1, MAX_POINTS);
    this.#options = checkSamplingOptions(`${id} `, props);
    const {points, cloudCount} = getBatch(props.bvh);
    const anchors = cloudCount * props.sampleCount;
    validateViews(id, getTreeInputs(props.bvh), {
      indices: [props.indices, 'uint32', anchors],
      nearestAnchors: [props.nearestAnchors, 'uint32', points.length],
      distancesSquared: [props.distancesSquared, 'float32', points.length],
      anchorPositions: [props.anchorPositions, points.format, anchors],
      anchorCounts: [props.anchorCounts, 'uint32', anchors],
      anchorRadii: [props.anchorRadii, 'float32', anchors],
      coarseOrder: [props.coarseOrder, 'uint32', anchors],
      results: [props.results, FarthestPointResult, cloudCount]
    });
    this.id = id;
    this.props = {...props};
  }

  addToGraph<Parameters>(graph: GPUCommandGraph<Parameters>): void {
    const {bvh, sampleCount} = this.props;
    const {points, cloudCount, dimension} = getBatch(bvh);
    const {mode, seed, anchorsPerRound, alpha} = this.#options;
    // A round with one candidate takes the farthest point, and so is exact.
    const candidates = mode === 'approximate' ? this.#options.candidates : 1;
    const profile = getProfile(graph.device);
    const schedule = getSchedule(this.#options, sampleCount, points.length, cloudCount, profile);
    const scratch = borrowScratch(graph, 'work', {
      standings: [Standing, points.length],
      buckets: [Farthest, Math.ceil(points.length / TEAM_LANES) + cloudCount],
      progress: [Progress, cloudCount],
      tallies: [Tally, Math.max(profile.groups, cloudCount)]
    });
    const {offers} = borrowScratch(graph, 'counters', {
      offers: ['uint32', cloudCount * candidates]
    });

    const byPoint = Math.max(cloudCount, points.length / profile.lanes);
    const byBucket = (cloudCount * MAX_BUCKETS * TEAM_LANES) / profile.lanes;
    const apply = {entry: 'apply', groups: Math.min(byPoint, byBucket)};
    const round = [{entry: 'choose', groups: cloudCount}, apply];
    // A lane for each bucket, where the clouds are large and too few to fill the device.
    const isLarge = points.length >= cloudCount * MAX_BUCKETS * TEAM_LANES;
    const lanes = isLarge && cloudCount <= profile.groups / 4 ? MAX_BUCKETS : undefined;
    const serial = {entry: 'sampleSerially', groups: cloudCount, lanes};
    addPass(graph, {
      id: this.id,
      operation: 'GPUFarthestPointSampling',
      program: PROGRAM,
      views: {...this.props, ...bvh.getTreeViews(graph), ...scratch, offers, points},
      params: {
        anchorsPerRound,
        candidates,
        alpha,
        dimension,
        sampleCount,
        seed: seed >>> 0,
        scansAll: Number(mode === 'full-scan'),
        burst: schedule.burst
      },
      steps: [
        {entry: 'start', groups: byPoint},
        apply,
        ...new Array(schedule.rounds).fill(round).flat(),
        ...new Array(schedule.bursts).fill(serial),
        {entry: 'describeAnchors', groups: (cloudCount * sampleCount) / profile.lanes},
        {entry: 'assignPoints', groups: byPoint},
        {entry: 'orderAnchors', groups: byPoint}
      ]
    });
  }
}
