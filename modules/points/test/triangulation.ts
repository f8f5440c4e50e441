import {join} from '../../../test/oracles/delaunay-clouds.js';
import {Harness} from '../../../test/support/harness.js';
import {DelaunayResult, GPUDelaunay} from '../src/delaunay/index.js';

export function getOffsets(clouds) {
  let end = 0;
  return [0, ...clouds.map(cloud => (end += cloud.length / 2))];
}

/** A harness whose graph triangulates the clouds as one ragged batch. */
export function setUpTriangulation(device, clouds, getProps = () => ({})) {
  const harness = new Harness(device);
  const offsets = getOffsets(clouds);
  const rows = offsets.at(-1);
  const props = {
    points: harness.input('float32x2', join(...clouds)),
    offsets: harness.input('uint32', offsets),
    triangles: harness.output('uint32', 6 * rows),
    halfedges: harness.output('sint32', 6 * rows),
    hull: harness.output('uint32', rows),
    results: harness.output(DelaunayResult, clouds.length),
    representatives: harness.output('uint32', rows),
    ...getProps(harness)
  };
  const delaunay = new GPUDelaunay(props);
  delaunay.addToGraph(harness.graph);

  /** Each cloud's part of the outputs. */
  async function read(starts = offsets) {
    const [triangles, halfedges, hull, representatives, results] = await Promise.all(
      ['triangles', 'halfedges', 'hull', 'representatives', 'results'].map(name =>
        harness.read(props[name])
      )
    );
    return results.map((result, cloud) => {
      const start = starts[cloud];
      const edges = [6 * start, 6 * start + 3 * result.triangleCount];
      return {
        ...result,
        triangles: triangles.slice(...edges),
        halfedges: halfedges.slice(...edges),
        hull: hull.slice(start, start + result.hullPointCount),
        representatives: new Int32Array(representatives.slice(start, starts[cloud + 1]))
      };
    });
  }
  return {harness, props, delaunay, offsets, rows, read};
}
