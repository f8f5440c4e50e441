import {afterAll, afterEach, beforeAll, describe, expect} from 'vitest';
import {setProfile} from '../../modules/kernel/src/index.js';
import {createNodeDevice} from '../../modules/node/src/index.js';

// All run at core limits. The last has a GPU's workgroup size even on a software driver.
const CONFIGURATIONS = [
  {name: 'subgroups', subgroups: true},
  {name: 'no subgroups', subgroups: false},
  {name: '256 lanes', subgroups: true, lanes: 256}
];

const WIDE = {name: 'wide', subgroups: true, lanes: 256, wideLanes: 512, limits: 'max'};

/** Gives the enclosing suite a device. Any WebGPU error fails the test that caused it. */
export function useDevice({subgroups = true, lanes = 0, wideLanes = lanes, limits = 'core'} = {}) {
  const context = {device: undefined};
  const errors = [];
  beforeAll(async () => {
    context.device = await createNodeDevice({
      subgroups,
      limits,
      onError: error => errors.push(error.message)
    });
    if (lanes) setProfile(context.device, {lanes, wideLanes});
  });
  afterEach(() => expect(errors.splice(0)).toEqual([]));
  afterAll(() => context.device?.destroy());
  return context;
}

const describeOn = configurations => (title, suite) => {
  for (const configuration of configurations) {
    describe(`${title} (${configuration.name})`, () => suite(useDevice(configuration)));
  }
};

/** Runs a suite once per configuration. Read `context.device` inside a test. */
export const describeOnDevices = describeOn(CONFIGURATIONS);

/** The same for an operation that takes larger workgroups where the device's limits allow. */
export const describeOnWideDevices = describeOn(CONFIGURATIONS.with(-1, WIDE));
