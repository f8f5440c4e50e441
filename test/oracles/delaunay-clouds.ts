import {createRandom} from '../support/random.js';

// Flat x, y coordinates for the triangulation's tests and benchmark.

export function generate(size, place) {
  const coordinates = new Float32Array(2 * size);
  for (let index = 0; index < size; index++) coordinates.set(place(index), 2 * index);
  return coordinates;
}

export const join = (...clouds) => Float32Array.from(clouds.flatMap(cloud => [...cloud]));

export const transform = (cloud, move) =>
  generate(cloud.length / 2, index => move(cloud[2 * index], cloud[2 * index + 1]));

/** In the unit square. */
export function uniform(size, seed = 1) {
  const random = createRandom(seed);
  return generate(size, () => [random(), random()]);
}

/** Forty heavy-tailed clumps, 10^-1.5 to 10^-4 wide, with a tenth of the points between them. */
export function clustered(size, seed = 1) {
  const random = createRandom(seed);
  const clumps = Array.from({length: 40}, () => [
    random(),
    random(),
    10 ** (-1.5 - 2.5 * random())
  ]);
  return generate(size, index => {
    if (index % 10 === 0) return [random(), random()];
    const [x, y, width] = clumps[Math.floor(random() * clumps.length)];
    const radius = width * Math.sqrt(1 / (1 - random()) - 1);
    const angle = 2 * Math.PI * random();
    return [x + radius * Math.cos(angle), y + radius * Math.sin(angle)];
  });
}

export function lattice(columns, rows = columns) {
  return generate(columns * rows, index => [index % columns, Math.floor(index / columns)]);
}

/** As near the unit circle as float32 allows. */
export function ring(size) {
  const step = (2 * Math.PI) / size;
  return generate(size, index => [Math.cos(step * index), Math.sin(step * index)]);
}

/** The whole points that are exactly so far from the origin: 108 for 1105. */
export function wholeRing(radius = 1105) {
  const coordinates = [];
  for (let x = -radius; x <= radius; x++) {
    const y = Math.sqrt(radius ** 2 - x ** 2);
    if (Number.isInteger(y)) coordinates.push(x, y, ...(y ? [x, -y] : []));
  }
  return Float32Array.from(coordinates);
}

export function shuffle(cloud, seed = 1) {
  const random = createRandom(seed);
  const order = Array.from({length: cloud.length / 2}, (_, index) => [random(), index]);
  order.sort((a, b) => a[0] - b[0]);
  return generate(order.length, k => cloud.subarray(2 * order[k][1], 2 * order[k][1] + 2));
}

const scale = (cloud, factor) => transform(cloud, (x, y) => [x * factor, y * factor]);

/** Small clouds drawn from few values, so that ties of every kind meet. */
export function crowded(seed) {
  const random = createRandom(seed);
  const values = [2, 3, 5, 9][seed % 4];
  const step = [1, 0.1, 3e-8][seed % 3];
  const pick = () => (Math.floor(random() * values) - 1) * step;
  return generate(Math.floor(random() * 40), () => [pick(), pick()]);
}

/** Inputs that break inexact code, by name. */
export const HARD_CLOUDS = {
  lattice: lattice(23, 17),
  'shuffled lattice of tenths': shuffle(scale(lattice(20), 0.1)),
  'diagonal lattice': transform(lattice(15), (x, y) => [x + y, x - y]),
  'turned lattice': transform(lattice(16), (x, y) => [0.8 * x + 0.6 * y, 0.8 * y - 0.6 * x]),
  'uneven grid': transform(lattice(14), (x, y) => [Math.sinh(x - 6.3), Math.sqrt(y)]),
  'lattice, a last bit off': transform(lattice(14), (x, y) => [
    (x + 0.5) * (1 + (((x * y) % 3) - 1) * 2 ** -23),
    (y + 0.5) * (1 + ((x + y * y) % 2) * 2 ** -23)
  ]),
  'two rows': lattice(150, 2),
  'two columns': lattice(2, 150),
  ring: ring(120),
  'ring and centre': join(ring(120), [0, 0]),
  'exact ring': wholeRing(),
  'exact ring and centre': join([0, 0], wholeRing()),
  'nearly a line': transform(uniform(150), x => [x, 0.3 * x + 0.1]),
  'a line and a point': join(
    generate(100, index => [index, 2 * index]),
    [3, 7]
  ),
  sliver: transform(uniform(300), (x, y) => [x, 1e-9 * y]),
  'a millionth': join(uniform(100), scale(uniform(400, 2), 1e-6)),
  'a millionth, off the origin': join(
    uniform(100),
    transform(uniform(300, 2), (x, y) => [0.5 + 1e-6 * x, 0.25 + 1e-6 * y])
  ),
  'far from the origin': transform(uniform(300), (x, y) => [1e6 + 9 * x, 9 * y - 1e6]),
  copies: shuffle(
    join(
      lattice(6),
      lattice(6),
      lattice(4),
      generate(300, () => [2, 2]),
      [-0, -0]
    )
  ),
  clustered: clustered(600),
  'one point': Float32Array.of(0.5, 0.25),
  'two points': Float32Array.of(1, 0, 0, 1),
  'one point, many times': generate(50, () => [3, 4]),
  'a level line': shuffle(lattice(40, 1)),
  'an upright line': shuffle(lattice(1, 40)),
  'a falling line, with copies': shuffle(generate(90, index => [index % 70, -3 * (index % 70)])),
  'non-finite points': shuffle(join(uniform(60), [NaN, 0, 1, Infinity, -Infinity, NaN])),
  empty: new Float32Array()
};

/** Clouds at the ends of float32's range. */
export const EXTREME_CLOUDS = {
  subnormal: scale(uniform(60), 1e-42),
  'subnormal lattice': transform(lattice(7), (x, y) => [(x - 3) * 2 ** -149, y * 2 ** -149]),
  'subnormal steps in a lattice': transform(lattice(9), (x, y) => [x || (y % 3) * -1e-45, y]),
  huge: transform(uniform(100), (x, y) => [8e37 * (x - 0.5), 8e37 * (y - 0.5)]),
  'every exponent': transform(uniform(100), (x, y) => [
    (-1) ** Math.floor(1e4 * x) * 2 ** (273 * x - 149),
    (-1) ** Math.floor(1e4 * y) * 2 ** (273 * y - 149)
  ]),
  'nested rings': join(
    ...[-149, -100, -30, 0, 60, 110].map(power => scale(wholeRing(5), 2 ** power))
  )
};
