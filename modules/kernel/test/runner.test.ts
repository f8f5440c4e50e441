import {expect, test} from 'vitest';
import {useDevice} from '../../../test/support/devices.js';
import {Runner} from '../src/index.js';

const context = useDevice();

test('a read that throws does not spoil the next', async () => {
  const runner = await Runner.create(context.device, 'test', {words: ['uint32', 2]}, () => {});
  await runner.submit({words: Uint32Array.of(3, 4)});
  const failing = runner.peek({words: 2}, () => {
    throw new Error('No memory');
  });
  await expect(failing).rejects.toThrow('No memory');
  expect([...new Uint32Array((await runner.read({words: 2})).words)]).toEqual([3, 4]);
  runner.destroy();
});
