import type {GPUCommandGraph, GraphDataView} from '@luma.gl/gpgpu/gpu-core';
import {
  addPass,
  borrowScratch,
  declareConstants,
  defineProgram,
  getProfile,
  requireProps,
  validateViews,
  WIDE_INTEGERS
} from '../../../kernel/src/index.js';
import {MASS_INTEGRATE} from './integrate.wgsl.js';
import {MassFrame, MassProperties, MassStatus, MOMENT_COUNT, Rays} from './layout.js';
import {TRIANGLE_NORMAL} from './normal.wgsl.js';
import {MASS_OVERLAP} from './overlap.wgsl.js';

export type GPUMassPropertiesProps = {
  /** Prefix of the node's id. */
  id?: string;
  /** The vertices of every mesh. */
  positions: GraphDataView<'float32x3'>;
  /** Outward triangles, with indices local to each mesh. */
  triangles: GraphDataView<'uint32x3'>;
  /** Per closed mesh: vertex offset, vertex count, triangle offset and triangle count. */
  meshes: GraphDataView<'uint32x4'>;
  /** How many meshes are live. Default: all. */
  count?: GraphDataView<'uint32'>;
  /** Whether a mesh's shells may cross, and their shared space must count once. Default false. */
  overlapping?: boolean;
  /** Per mesh: its `MassProperties`. */
  results: GraphDataView<'uint32'>;
  /** Per row of `triangles`: the unit normal `n`, and `d` such that `n · x = d` on the triangle. */
  planes?: GraphDataView<'float32x4'>;
};

const program = defineProgram({
  name: 'mass-properties',
  boundsLoops: true,
  views: {
    positions: 'float32x3',
    triangles: 'uint32x3',
    meshes: 'uint32x4',
    count: 'uint32',
    results: MassProperties,
    planes: 'float32x4',
    frames: MassFrame,
    sums: 'uint32'
  },
  source: [
    declareConstants('MASS', MassStatus),
    declareConstants('MOMENT', {count: MOMENT_COUNT}),
    declareConstants('RAY', Rays),
    WIDE_INTEGERS,
    TRIANGLE_NORMAL,
    MASS_INTEGRATE,
    MASS_OVERLAP
  ].join('\n')
});

/** Volume, centre of mass, inertia and face planes of many closed meshes. */
export class GPUMassProperties {
  readonly id: string;
  readonly props: Readonly<GPUMassPropertiesProps>;

  constructor(props: GPUMassPropertiesProps) {
    const {id = 'gpu-mass-properties', overlapping = false} = props;
    requireProps(id, props, ['positions', 'triangles', 'meshes', 'results']);
    if (typeof overlapping !== 'boolean') {
      throw new TypeError(`${id} overlapping must be true or false, not ${overlapping}`);
    }
    validateViews(
      id,
      {
        positions: [props.positions, 'float32x3'],
        triangles: [props.triangles, 'uint32x3'],
        meshes: [props.meshes, 'uint32x4'],
        count: [props.count, 'uint32', 1]
      },
      {
        results: [props.results, MassProperties, props.meshes.length],
        planes: [props.planes, 'float32x4', props.triangles.length]
      }
    );
    this.id = id;
    this.props = {...props};
  }

  addToGraph<Parameters>(graph: GPUCommandGraph<Parameters>): void {
    const {id, overlapping, ...views} = this.props;
    const rows = views.meshes.length;
    const scratch = borrowScratch(graph, 'counters', {
      frames: [MassFrame, rows],
      sums: ['uint32', 2 * MOMENT_COUNT * rows]
    });
    const correction = [
      {entry: 'correct', groups: rows * Rays.tilesPerSide ** 2, crowded: true},
      {entry: 'finish', groups: rows / getProfile(graph.device).lanes}
    ];
    addPass(graph, {
      id: `${this.id}-integrate`,
      operation: 'GPUMassProperties',
      program,
      views: {...views, ...scratch},
      steps: [{entry: 'integrate', groups: rows, lanes: 512}, ...(overlapping ? correction : [])]
    });
  }
}
