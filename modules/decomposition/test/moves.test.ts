import {expect, test} from 'vitest';
import {describeOnDevices} from '../../../test/support/devices.js';
import {Harness} from '../../../test/support/harness.js';
import {addPass, defineProgram} from '../../kernel/src/index.js';
import {SUPPORT_SPHERE} from '../src/directions.js';
import {PROGRAM} from '../src/program.js';
import {Cluster, Part, Sizes} from '../src/state.js';

const program = defineProgram({
  ...PROGRAM,
  source: `${PROGRAM.source}
fn fillFromUnitCube(group: u32) {
  let one = vec3f(1.0);
  let box = ProxyBox(vec3f(1, 0, 0), vec3f(0, 1, 0), vec3f(0, 0, 1), vec3f(), one, one, 0u, 0u);
  startSupports(group, box);
  fillAddedRow(box, 0u, 1u);
}`
});

describeOnDevices("a move's neighbour", context => {
  // A tetrahedron has no spare rows, so it keeps none of its cluster's hull vertices.
  test('has only its own points as supports, even if its first part has none', async () => {
    const directions = 2 * Sizes.supportAxes;
    const harness = new Harness(context.device);
    const views = {
      clusters: harness.input('uint32', Cluster.encode([{memberCount: 2, head: 0}])),
      parts: harness.input('uint32', Part.encode([{points: [0, 0], next: 1}, {points: [0, 1]}])),
      storePositions: harness.input('float32x3', [1, 0, 0]),
      sphereAxes: SUPPORT_SPHERE.axes,
      supports: harness.output('uint32', Sizes.supportRows * directions)
    };
    const steps = [{entry: 'fillFromUnitCube', groups: 1}];
    addPass(harness.graph, {id: 'test', operation: 'test', program, views, steps});
    harness.run();
    const lastRow = (await harness.read(views.supports)).slice(-directions);
    // x takes a packed point's low 11 bits.
    expect([...lastRow]).toEqual(Array(directions).fill(2047));
  });
});
