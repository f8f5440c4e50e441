import {expect, test} from 'vitest';
import {useDevice} from '../../../test/support/devices.js';
import {Harness} from '../../../test/support/harness.js';
import {createRandom} from '../../../test/support/random.js';
import {addPass, defineProgram, defineStruct, setProfile} from '../src/index.js';

const context = useDevice({limits: 'max'});

const Totals = defineStruct('Totals', {words: 'vec4u', any: 'u32', floats: 'vec3f'});
const program = defineProgram({
  name: 'test',
  views: {words: 'uint32', floats: 'float32', before: 'uint32', totals: Totals},
  source: `
fn reduce(group: u32) {
  for (var row = 0u; row < totals_length(); row++) {
    let word = words_get(row * LANES + lane);
    let float = floats_get(row * LANES + lane);
    var total = 0u;
    before_set(row * LANES + lane, groupScan(word, &total));
    let floats = vec3f(groupSumF32(float), groupMinF32(float), groupMaxF32(float));
    let words = vec4u(total, groupSum(word), groupMin(word), groupMax(word));
    let found = Totals(words, u32(groupAny(word != 0u)), floats);
    if (lane == LANES - 1u) { totals_set(row, found); }
  }
}`
});

const sum = values => values.reduce((a, b) => a + b, 0);

test.each([32, 64, 128, 256, 512, 1024])(
  '%i lanes scan and reduce again and again',
  async wanted => {
    const lanes = Math.min(wanted, context.device.limits.maxComputeInvocationsPerWorkgroup);
    setProfile(context.device, {lanes});
    const random = createRandom(lanes);
    const list = pick => Array.from({length: lanes}, (_, lane) => pick(lane));
    // Quarters, so that sums are exact in any order.
    const quarters = (from, to) => list(() => Math.floor(4 * (from + (to - from) * random())) / 4);
    const words = [
      list(() => Math.floor(random() * 2 ** 32)),
      list(() => 0),
      list(() => 2 ** 32 - 1),
      list(lane => Number(lane === lanes - 1))
    ];
    const floats = [quarters(-500, 500), list(() => 0), quarters(-500, -1), quarters(1, 500)];
    const harness = new Harness(context.device);
    const views = {
      words: harness.input('uint32', words.flat()),
      floats: harness.input('float32', floats.flat()),
      before: harness.output('uint32', words.length * lanes),
      totals: harness.output(Totals, words.length)
    };
    const steps = [{entry: 'reduce', groups: 1}];
    addPass(harness.graph, {id: 'test', operation: 'test', program, views, steps});
    harness.run();

    expect([...(await harness.read(views.before))]).toEqual(
      words.flatMap(row => list(lane => sum(row.slice(0, lane)) >>> 0))
    );
    const totals = await harness.read(views.totals);
    // A zero may have either sign.
    expect(totals.map(row => ({...row, floats: row.floats.map(value => value + 0)}))).toEqual(
      words.map((row, at) => ({
        words: [sum(row) >>> 0, sum(row) >>> 0, Math.min(...row), Math.max(...row)],
        any: Number(row.some(Boolean)),
        floats: [sum(floats[at]), Math.min(...floats[at]), Math.max(...floats[at])]
      }))
    );
  }
);
