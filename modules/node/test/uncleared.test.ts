// The command's device does not clear new buffers, so no result may depend on what they hold.
import {Buffer} from '@luma.gl/core';
import {afterAll, beforeAll, expect, test} from 'vitest';
import {useDevice} from '../../../test/support/devices.js';
import {box, CUP, ELL, flip, join, torus, toTypedMesh} from '../../../test/support/shapes.js';
import {decomposeBatch} from '../../index.js';
import {createDawnDevice} from '../src/node-device.js';

const clean = useDevice({limits: 'max'});
const errors = [];
const dirty = {device: undefined};
beforeAll(async () => {
  dirty.device = await createDawnDevice({onError: error => errors.push(error.message)}, [
    'disable-dawn-features=lazy_clear_resource_on_first_use',
    'enable-dawn-features=nonzero_clear_resources_on_creation_for_testing'
  ]);
});
afterAll(() => dirty.device?.destroy());

const withoutFirst = (mesh, triangles) => ({...mesh, indices: mesh.indices.slice(3 * triangles)});
const MESHES = [
  torus(1, 0.3, 12, 6),
  withoutFirst(ELL, 1),
  withoutFirst(CUP, CUP.indices.length / 6),
  join(box([0, 0, 0], [3, 3, 3]), flip(box([1, 1, 1], [2, 2, 2]))),
  {positions: [0, 0, 0, 1, 0, 0, 2, 0, 0], indices: [0, 1, 2]}
].map(toTypedMesh);

test('new buffers are dirty', async () => {
  const buffer = dirty.device.createBuffer({
    byteLength: 64,
    usage: Buffer.STORAGE | Buffer.COPY_SRC
  });
  expect([...(await buffer.readAsync())]).not.toContain(0);
});

test.each([
  {measureSolid: false},
  {effort: 'fast', maxHulls: 3, fillCavities: true},
  {effort: 'best', threshold: 0.2, maxVertices: 12, margin: 0.01, minThickness: 0.05}
])('dirty buffers change nothing with %j', async options => {
  const expected = await decomposeBatch(clean.device, MESHES, options);
  expect(expected.filter(({value}) => value?.hulls.length)).toHaveLength(MESHES.length - 1);
  expect(await decomposeBatch(dirty.device, MESHES, options)).toEqual(expected);
  expect(errors).toEqual([]);
});
