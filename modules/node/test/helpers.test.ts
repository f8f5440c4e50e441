import {spawnSync} from 'node:child_process';
import {expect, test, vi} from 'vitest';
import {getDawn} from '../src/dawn.js';
import {createLocalHelper, createThreadHelper} from '../src/helpers.js';
import {requestDevice} from '../src/request-device.js';
import {cacheShareBlocking} from '../src/shader-queue.js';

const request = {subgroups: true, limits: 'core', flags: []};
const getShader = lanes => `@compute @workgroup_size(${lanes}) fn main() {}`;

function createQueue(codes) {
  const taken = new Int32Array(new SharedArrayBuffer(4 * codes.length));
  return {sources: codes.map(code => ({label: '', entries: [], code})), taken, isLavapipe: false};
}

test.each([
  ['this thread', createLocalHelper],
  ['its own thread', createThreadHelper]
])('a helper on %s compiles what is left, and names what succeeded', async (_, create) => {
  const queue = createQueue([1, 2, 0, 4, 8].map(getShader));
  queue.taken[3] = 1;
  const cached = [];
  await create(request, 1)(queue, index => cached.push(index));
  expect(cached.toSorted()).toEqual([0, 1, 4]);
  expect([...queue.taken]).toEqual([1, 1, 1, 1, 1]);
});

test.each([1, 0])('a helper destroys its device after a shader of %i lanes', async lanes => {
  await getDawn();
  const destroy = vi.spyOn(GPUDevice.prototype, 'destroy');
  await createLocalHelper(request, 1)(createQueue([getShader(lanes)]), () => {});
  expect(destroy).toHaveBeenCalledOnce();
  destroy.mockRestore();
});

test('a thread that finds no adapter rejects and takes nothing', async () => {
  const queue = createQueue([getShader(1)]);
  const helper = createThreadHelper({...request, name: 'No such card'});
  await expect(helper(queue, () => {})).rejects.toThrow(/No adapter has "No such card"/);
  expect([...queue.taken]).toEqual([0]);
});

test('a process that exits while a thread compiles keeps its status', () => {
  const program = `
    import {createThreadHelper} from '${new URL('../src/helpers.ts', import.meta.url)}';
    const getCode = lanes => '@compute @workgroup_size(' + lanes + ') fn main() {}';
    const sources = Array.from({length: 200}, (_, at) => ({entries: [], code: getCode(at + 1)}));
    const taken = new Int32Array(new SharedArrayBuffer(800));
    await createThreadHelper(${JSON.stringify(request)})({sources, taken}, () => process.exit(7));`;
  const args = ['--import', 'tsx', '--input-type=module', '--eval', program];
  expect(spawnSync(process.execPath, args)).toMatchObject({status: 7, signal: null});
});

test("a helper's own thread takes the longest shaders first, and names what succeeded", async () => {
  const {handle} = await requestDevice(request);
  const cached = [];
  await cacheShareBlocking(handle, createQueue([1, 0, 2].map(getShader)), at => cached.push(at));
  handle.destroy();
  expect(cached).toEqual([0, 2]);
});
