import {addPass, defineProgram, Runner, readRows} from '../../modules/kernel/src/index.js';

const PROGRAM = defineProgram({
  name: 'spin',
  views: {sink: 'float32'},
  source: /* wgsl */ `
fn spin(group: u32) {
  var value = f32(lane);
  for (var step = 0u; step < 100000u; step++) { value = 0.999 * value + 1.0; }
  if (value < 0.0) { sink_set(0u, value); }
}`
});

/** Keeps a card busy for a while, because an idle one runs at a fraction of its clock. */
export async function raiseClocks(device, milliseconds = 100) {
  if (device.info.gpuType === 'cpu') return;
  const runner = await Runner.create(device, 'spin', {sink: ['float32', 1]}, (graph, views) =>
    addPass(graph, {id: 'spin', operation: 'spin', program: PROGRAM, views, steps: ['spin']})
  );
  for (const start = performance.now(); performance.now() - start < milliseconds; ) {
    await runner.submit({});
    await readRows(runner, {sink: 1});
  }
  runner.destroy();
}
