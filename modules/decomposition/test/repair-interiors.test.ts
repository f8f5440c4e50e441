import {describe, expect, test} from 'vitest';
import {getArea, getVolume} from '../../../test/oracles/geometry.js';
import {getShellVolumes, splitShells} from '../../../test/oracles/repair.js';
import {isInside} from '../../../test/oracles/solid.js';
import {dropTriangles, shuffleTriangles, unweld} from '../../../test/support/damage.js';
import {describeOnDevices, useDevice} from '../../../test/support/devices.js';
import {createRandom} from '../../../test/support/random.js';
import {
  box,
  cells,
  flip,
  fromPolygons,
  getPoints,
  getTriangles,
  join,
  rotate,
  scale,
  sphere,
  translate
} from '../../../test/support/shapes.js';
import {repair} from './repair-support.js';

const TILT = [0.3, 0.7, 1.1];

/** Rings of [radius, z] from an open hem upward, under a lid. The hem rises and falls by `wave`. */
function skirt(rings, wave) {
  const at = (ring, side) => {
    const [radius, z] = rings[ring];
    const angle = (Math.PI * (side % 24)) / 12;
    const lift = ring === 0 ? wave * Math.cos(2 * angle) : 0;
    return [radius * Math.cos(angle), radius * Math.sin(angle), z + lift];
  };
  const sides = Array.from({length: 24}, (_, side) => side);
  const quads = rings
    .slice(1)
    .flatMap((_, i) => sides.map(k => [at(i, k), at(i, k + 1), at(i + 1, k + 1), at(i + 1, k)]));
  return fromPolygons([...quads, sides.map(side => at(rings.length - 1, side))]);
}

const STRAIGHT = [
  [1, 0],
  [1, 2]
];
const WAISTED = [
  [1, 0],
  [0.9, 0.4],
  [0.1, 0.45],
  [0.1, 0.9],
  [0.8, 1],
  [0.8, 2.5]
];
// With this, the mesh as a whole is not wide open.
const BODY = box([-1.5, -1.5, 3], [1.5, 1.5, 5]);

describeOnDevices('GPUMeshRepair interiors', context => {
  test('tells hundreds of cavities from the inverted solids beside them', async () => {
    const random = createRandom(6);
    const isWall = (x, y) => x === 0 || y === 0;
    const specks = Array.from({length: 400}, () => {
      const cell = [3, 3, 1].map(size => Math.floor(random() * size));
      const low = cell.map(corner => corner + 0.05 + 0.8 * random());
      return {cell, mesh: translate(flip(scale(box(), 0.1)), low)};
    });
    const sealed = specks.filter(({cell}) => isWall(...cell)).length;
    const bubbly = join(cells([3, 3, 1], isWall), ...specks.map(({mesh}) => mesh));
    const beads = Array.from({length: 27}, (_, i) =>
      translate(
        join(sphere(0.4, 6), flip(sphere(0.3, 4))),
        [1, 3, 9].map(step => Math.floor(i / step) % 3)
      )
    );
    const meshes = [bubbly, flip(rotate(bubbly, TILT)), join(...beads), dropTriangles(bubbly, 0)];
    const {outputs} = await repair(context.device, meshes);
    const cavities = outputs.map(output => getShellVolumes(output).filter(volume => volume < 0));
    expect(cavities.map(({length}) => length)).toEqual([sealed, sealed, 27, sealed]);
    expect(getVolume(outputs[0])).toBeCloseTo(5 + (400 - 2 * sealed) / 1000, 4);
    expect(outputs[0]).toMatchObject({flippedTriangles: 12 * (400 - sealed), weldedVertices: 0});
  });
});

describe('GPUMeshRepair hems', () => {
  const context = useDevice();

  test('leaves the space under a skirt open', async () => {
    const mesh = join(skirt(STRAIGHT, 0.3), BODY);
    const random = createRandom(7);
    const cases = [
      [shape => shape, shape => shape],
      [shape => rotate(shape, TILT), flip],
      [shape => scale(shape, 1e-6), shape => shuffleTriangles(unweld(shape), random)],
      [shape => translate(scale(shape, 1e6), [1e8, 0, 0]), shape => dropTriangles(shape, 60)]
    ];
    const meshes = cases.map(([place, damage]) => damage(place(mesh)));
    const {outputs} = await repair(context.device, meshes);
    outputs.forEach((output, index) => {
      const [place] = cases[index];
      const probes = [0.02, 0.01, 0.4, 0.02, 0.01, 1.3, 0.02, 0.01, 1.7, 0.9, 0.01, 0.6];
      const triangles = getTriangles(output);
      const inside = getPoints(place({positions: probes})).map(p => isInside(p, triangles));
      expect(inside, `case ${index}`).toEqual([false, false, true, true]);
      expect(output).toMatchObject({isSheet: 0, sheets: 0});
      expect(output.positions.length).toBe(mesh.positions.length + 3);
    });
    // The funnel takes a quarter of the skirt.
    expect(getShellVolumes(outputs[0])[0] / (24 * Math.sin(Math.PI / 12))).toBeCloseTo(0.75, 1);
    expect((await repair(context.device, meshes.slice(1, 2))).outputs[0]).toEqual(outputs[1]);
  });

  test.each([
    ['a flat opening', skirt(STRAIGHT, 0), {}],
    ['an opening that is nearly flat', skirt(STRAIGHT, 0.1), {}],
    ['a narrow opening', skirt([[0.6, 0], [1, 0.5], STRAIGHT[1]], 0.3), {}],
    ['an opening whose funnel would cross the shell', skirt(WAISTED, 0.3), {}],
    ['any opening of a solid', skirt(STRAIGHT, 0.3), {interior: 'solid'}]
  ])('puts a lid on %s', async (_, shell, options) => {
    const [output] = (await repair(context.device, [join(shell, BODY)], options)).outputs;
    const [closed] = splitShells(output);
    expect(output).toMatchObject({closedHoles: 1, sheets: 0});
    expect(new Set(closed.indices).size).toBe(shell.positions.length / 3);
    expect(getArea(closed) - getArea(shell)).toBeLessThan(4.5);
  });
});
