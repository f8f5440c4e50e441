import type {GPUCommandGraph, GraphDataView} from '@luma.gl/gpgpu/gpu-core';
import {
  addPass,
  borrowScratch,
  getProfile,
  getRowCount,
  requireProps,
  validateNumber,
  validateViews
} from '../../../kernel/src/index.js';
import {Bins, HullHit, HullRay, QueryLeaf, QueryNode} from './layout.js';
import {type PlacedHulls, readPlacement} from './placement.js';
import {program} from './program.js';

export type GPUHullQueryProps = PlacedHulls & {
  /** Prefix of the node's id. */
  id?: string;
  /** Per row of `triangles`: its outward unit normal and its offset. */
  planes: GraphDataView<'float32x4'>;
  /** Of one `GPUSegmentedBVH` segment over the boxes of the placed hulls. */
  nodeMinima: GraphDataView<'float32x3'>;
  /** Of the same segment. */
  nodeMaxima: GraphDataView<'float32x3'>;
  /** Of the same segment: exactly its `leafCapacity` rows. */
  leafIds: GraphDataView<'uint32'>;
  /** `HullRay` rows. Give one of `rays`, `points` and `spheres`. */
  rays?: GraphDataView<'uint32'>;
  /** Spheres with no radius. */
  points?: GraphDataView<'float32x3'>;
  /** Centre and radius. */
  spheres?: GraphDataView<'float32x4'>;
  /** How many queries are live. Default: all. */
  count?: GraphDataView<'uint32'>;
  /** How far from a point or a sphere a hull still counts. Default 0. */
  maxDistance?: number;
  /** A `HullHit` per query. */
  hits: GraphDataView<'uint32'>;
};

/** Finds the first hull along each ray, or the nearest to each point or sphere. */
export class GPUHullQuery {
  readonly id: string;
  readonly props: Readonly<GPUHullQueryProps>;
  readonly #queries: number;

  constructor(props: GPUHullQueryProps) {
    const {id = 'gpu-hull-query', rays, points, spheres, leafIds} = props;
    const {rules} = readPlacement(id, props);
    requireProps(id, props, ['planes', 'nodeMinima', 'nodeMaxima', 'leafIds', 'hits']);
    if ([rays, points, spheres].filter(Boolean).length !== 1) {
      throw new Error(`${id} needs exactly one of rays, points and spheres`);
    }
    if (rays && props.maxDistance !== undefined) {
      throw new Error(`${id} takes no maxDistance with rays: each ray has its own`);
    }
    validateNumber(`${id} maxDistance`, props.maxDistance ?? 0, 0, Infinity);
    this.#queries = rays ? getRowCount(rays, HullRay) : ((points ?? spheres)?.length ?? 0);
    const nodes = 2 * leafIds.length - 1;
    validateViews(
      id,
      {
        ...rules,
        planes: [props.planes, 'float32x4', props.triangles.length],
        leafIds: [leafIds, 'uint32', 1],
        nodeMinima: [props.nodeMinima, 'float32x3', nodes],
        nodeMaxima: [props.nodeMaxima, 'float32x3', nodes],
        rays: [rays, HullRay],
        points: [points, 'float32x3'],
        spheres: [spheres, 'float32x4'],
        count: [props.count, 'uint32', 1]
      },
      {hits: [props.hits, HullHit, this.#queries]}
    );
    this.id = id;
    this.props = {...props};
  }

  addToGraph<Parameters>(graph: GPUCommandGraph<Parameters>): void {
    const {id, props} = this;
    const {lanes} = getProfile(graph.device);
    const leaves = props.leafIds.length;
    const queries = this.#queries;
    const binned = queries >= Bins.leastQueries;
    const tree = {nodes: [QueryNode, 2 * leaves - 1], leaves: [QueryLeaf, leaves]} as const;
    const scratch = binned
      ? {
          ...borrowScratch(graph, 'counters', {binSizes: ['uint32', Bins.count]}),
          ...borrowScratch(graph, 'work', {
            ...tree,
            binStarts: ['uint32', Bins.count + 1],
            tickets: ['uint32x2', queries],
            order: ['uint32', queries]
          })
        }
      : borrowScratch(graph, 'work', tree);
    const groups = queries / lanes;
    const binning = [
      {entry: 'binQueries', groups, crowded: true},
      {entry: 'sumBins', groups: 1},
      {entry: 'orderQueries', groups}
    ];
    const maxDistance = Math.min(props.maxDistance ?? 0, 1e30);
    addPass(graph, {
      id: `${id}-search`,
      operation: 'GPUHullQuery',
      program,
      views: {...props, ...scratch},
      params: {...readPlacement(id, props).params, maxDistance},
      steps: [
        {entry: 'gatherTree', groups: (2 * leaves) / lanes},
        ...(binned ? binning : []),
        {entry: 'search', groups, crowded: true}
      ]
    });
  }
}
