import type {GPUCommandGraph, GraphDataView} from '@luma.gl/gpgpu/gpu-core';
import {addPass, borrowScratch, requireProps, validateViews} from '../../../kernel/src/index.js';
import {Tally, UNION_FIND} from './union-find.wgsl.js';

export type GPUUnionFindProps = {
  /** Name of the graph node, and prefix of error messages. */
  id?: string;
  /** Links of two vertices, local to their segment. Give this or `triangles`. */
  edges?: GraphDataView<'uint32x2'>;
  /** Links of three vertices, local to their segment. Give this or `edges`. */
  triangles?: GraphDataView<'uint32x3'>;
  /** Rows of (vertexOffset, vertexCount, linkOffset, linkCount). Vertex ranges must not overlap. */
  segments: GraphDataView<'uint32x4'>;
  /** One word: how many rows of `segments` to label. Default: all. */
  count?: GraphDataView<'uint32'>;
  /** Receives, at `vertexOffset + v`, the least local vertex of v's component. */
  labels: GraphDataView<'uint32'>;
  /** Receives each segment's number of components. A vertex with no link is one. */
  componentCounts?: GraphDataView<'uint32'>;
  /** Receives a `UnionFindStatus` per segment. */
  statuses?: GraphDataView<'uint32'>;
};

/** Labels the connected components of many independent graphs or meshes. */
export class GPUUnionFind {
  readonly id: string;
  readonly props: Readonly<GPUUnionFindProps>;

  constructor(props: GPUUnionFindProps) {
    const id = props.id ?? 'gpu-union-find';
    requireProps(id, props, ['segments', 'labels']);
    const {edges, triangles, segments, count, labels, componentCounts, statuses} = props;
    if (!edges === !triangles) {
      throw new Error(
        `${id} needs either edges or triangles, but has ${edges ? 'both' : 'neither'}`
      );
    }
    validateViews(
      id,
      {
        edges: [edges, 'uint32x2'],
        triangles: [triangles, 'uint32x3'],
        segments: [segments, 'uint32x4'],
        count: [count, 'uint32', 1]
      },
      {
        labels: [labels, 'uint32'],
        componentCounts: [componentCounts, 'uint32', segments.length],
        statuses: [statuses, 'uint32', segments.length]
      }
    );
    this.id = id;
    this.props = {...props};
  }

  addToGraph<Parameters>(graph: GPUCommandGraph<Parameters>): void {
    const {id: _, edges, triangles, ...views} = this.props;
    const scratch = borrowScratch(graph, 'counters', {
      parents: ['uint32', views.labels.length],
      least: ['uint32', views.labels.length],
      tallies: [Tally, views.segments.length]
    });
    addPass(graph, {
      id: this.id,
      operation: 'GPUUnionFind',
      program: UNION_FIND,
      views: {...views, ...scratch, links: edges ?? triangles},
      params: {corners: edges ? 2 : 3},
      steps: ['plant', 'link', 'elect', 'label'].map(entry => ({entry, rows: views.labels.length}))
    });
  }
}
