import {describe, expect, test} from 'vitest';
import {getArea, getVolume} from '../../../test/oracles/geometry.js';
import {getShellVolumes} from '../../../test/oracles/repair.js';
import {distanceToSurface, isInside} from '../../../test/oracles/solid.js';
import {
  doubleSide,
  dropTriangles,
  duplicateSome,
  flipSome,
  shuffleTriangles,
  unweld,
  weld
} from '../../../test/support/damage.js';
import {describeOnDevices, useDevice} from '../../../test/support/devices.js';
import {SENTINEL} from '../../../test/support/harness.js';
import {createRandom} from '../../../test/support/random.js';
import {
  box,
  cells,
  flip,
  fromPolygons,
  getPoints,
  getTriangles,
  join,
  lathe,
  rotate,
  scale,
  sphere,
  torus,
  translate
} from '../../../test/support/shapes.js';
import {CAP_TAG} from '../../primitives/src/index.js';
import {RepairStatus} from '../src/repair/index.js';
import {repair} from './repair-support.js';

const TILT = [0.3, 0.7, 1.1];
const cube = (low, high) => box([low, low, low], [high, high, high]);
const HOLLOW = join(cube(0, 3), flip(cube(1, 2)));
const DIAMOND = lathe(
  [
    [0, -1],
    [1, 0],
    [0, 1]
  ],
  4
);
const QUAD = {positions: [0, 0, 0, 2, 0, 0, 2, 1, 0, 0, 1, 0], indices: [0, 1, 2, 0, 2, 3]};
const rounded = mesh => ({...mesh, positions: Array.from(mesh.positions, Math.fround)});
const without = (mesh, isDropped) =>
  dropTriangles(mesh, ...getTriangles(mesh).flatMap((t, i) => (isDropped(t) ? [i] : [])));
const DOME = without(sphere(), points => points.some(([, , z]) => z < -1e-6));

/** Triangles drawn at random from a few lattice points: every kind of joint and repeat. */
function soup(random, points, triangles) {
  const pick = limit => Math.floor(random() * limit);
  return {
    positions: Array.from({length: 3 * points}, () => pick(4)),
    indices: Array.from({length: 3 * triangles}, () => pick(points))
  };
}

describeOnDevices('GPUMeshRepair', context => {
  test('closes anything, with the same bytes alone and in a batch', async () => {
    const random = createRandom(1);
    const meshes = [
      without(torus(), () => random() < 0.2),
      soup(random, 5, 600),
      flip(dropTriangles(HOLLOW, 2)),
      ...Array.from({length: 120}, (_, i) => soup(random, 4 + (i % 20), 1 + (i % 47)))
    ];
    for (const interior of ['auto', 'solid']) {
      const {outputs} = await repair(context.device, meshes, {interior});
      outputs.forEach((output, index) => {
        if (output.sheets > 0) return;
        const kept = new Set(getPoints(output).map(String));
        const needed = getTriangles(rounded(meshes[index])).filter(
          points => getArea(fromPolygons([points])) > 0
        );
        expect(needed.flat().filter(point => !kept.has(String(point)))).toEqual([]);
      });
      const reversed = await repair(context.device, meshes.toReversed(), {interior});
      expect(reversed.outputs.toReversed()).toEqual(outputs);
      const alone = await repair(context.device, meshes.slice(0, 1), {interior});
      expect(alone.outputs[0]).toEqual(outputs[0]);
    }
  });
});

describe('GPUMeshRepair', () => {
  const context = useDevice();
  const run = async (meshes, options = {}) =>
    (await repair(context.device, meshes, options)).outputs;

  test('leaves a sound mesh as it is', async () => {
    const meshes = [torus(), HOLLOW, scale(sphere(), 1e-20), scale(sphere(), 1e30)].map(rounded);
    (await run(meshes)).forEach((output, index) => {
      const {positions, indices, tags, ...result} = output;
      expect(getTriangles(output)).toEqual(getTriangles(meshes[index]));
      expect(tags).toEqual(tags.map((_, i) => i));
      expect(Object.values(result).filter(Boolean)).toEqual([]);
    });
  });

  test('welds a seam that differs by the residue of a sine', async () => {
    const {positions, indices} = unweld(torus());
    const seamed = positions.map((value, i) =>
      value === 0 && i % 2 ? Math.sin(2 * Math.PI) : value
    );
    const [output] = await run([{positions: seamed, indices}]);
    expect(output).toMatchObject({weldedVertices: 1728 - 288, closedHoles: 0, sheets: 0});
  });

  test('counts what it repairs', async () => {
    const {positions, indices} = box();
    const outputs = await run([
      unweld(box()),
      flip(box()),
      dropTriangles(box(), 4),
      {positions, indices: [...indices, ...indices.slice(0, 3), 0, 0, 1]},
      weld(join(cube(0, 1), cube(1, 2)))
    ]);
    expect(outputs).toMatchObject([
      {weldedVertices: 28},
      {flippedTriangles: 12},
      {closedHoles: 1},
      {droppedTriangles: 2},
      {separatedJoints: 1}
    ]);
    expect(outputs.map(getShellVolumes)).toEqual([[1], [1], [1], [1], [1, 1]]);
    expect(outputs[2].tags.filter(tag => tag === CAP_TAG)).toHaveLength(1);
  });

  const block = Array.from({length: 27}, (_, i) =>
    translate(box(), [i % 3, Math.floor(i / 3) % 3, Math.floor(i / 9)])
  );
  test.each([
    ['a hollow box', HOLLOW, [-1, 27]],
    ['a cavity that touches the outside', join(cube(-1, 1), flip(DIAMOND)), [-1.333, 8]],
    ['a box in a box', join(cube(0, 3), cube(1, 2)), [1, 27]],
    ['an island in a cavity', join(cube(0, 5), flip(cube(1, 4)), cube(2, 3)), [-27, 1, 125]],
    ['an inverted box beside another', join(cube(0, 2), flip(cube(3, 4))), [1, 8]],
    ['an inverted box through another', join(cube(0, 2), flip(cube(1.5, 2.5))), [1, 8]],
    ['boxes on one edge', join(box(), translate(box(), [1, 1, 0])), [1, 1]],
    ['boxes face to face', join(box(), translate(box(), [1, 0, 0])), [1, 1]],
    ['a block of boxes', join(...block), block.map(() => 1)],
    ['a box twice', join(box(), box()), [1]],
    ['a box with both windings', doubleSide(box()), [1]]
  ])('keeps the shells of %s', async (_, mesh, volumes) => {
    const random = createRandom(2);
    const variants = [mesh, rotate(mesh, TILT)]
      .flatMap(shape => [shape, flip(shape)])
      .flatMap(shape => [shape, weld(shape), shuffleTriangles(unweld(shape), random)]);
    (await run(variants)).forEach((output, index) => {
      const found = getShellVolumes(output).map(volume => Number(volume.toFixed(3)));
      expect(found, `variant ${index}`).toEqual(volumes);
      expect(output.closedHoles + output.sheets).toBe(0);
    });
  });

  test('keeps solids that overlap and share a face', async () => {
    const mesh = join(box(), box([0, 0, 0], [2, 1, 1]));
    const outputs = await run([mesh, unweld(mesh)]);
    expect(getShellVolumes(outputs[0])).toEqual([1, 2]);
    expect(getVolume(outputs[1])).toBeCloseTo(3);
  });

  test('fills cavities on request, and tells them from solids in a hole', async () => {
    const speck = flip(cube(-0.1, 0.1));
    const meshes = [HOLLOW, flip(dropTriangles(HOLLOW, 0, 20)), join(torus(), speck)];
    const outputs = await run(meshes, {fillCavities: true});
    expect(outputs.map(output => output.filledCavities)).toEqual([1, 1, 0]);
    expect(outputs.map(output => getShellVolumes(output)[0])).toEqual([27, 27, 0.008]);
  });

  test('restores random unions of boxes after random damage', async () => {
    const random = createRandom(3);
    const cases = Array.from({length: 120}, (_, index) => {
      const boxes = Array.from({length: 2 + (index % 5)}, () =>
        translate(rotate(box(), [random(), random(), random()]), [random(), random(), random()])
      );
      const size = [1, 1e-6, 1e6][index % 3];
      const sound = rounded(scale(translate(join(...boxes), [100 * (index % 2), 0, 0]), size));
      let mesh = dropTriangles(sound, Math.floor(random() * 24));
      if (random() < 0.5) mesh = flipSome(mesh, 0.15, random);
      if (random() < 0.5) mesh = duplicateSome(mesh, 0.2, random);
      if (random() < 0.5) mesh = flip(mesh);
      if (random() < 0.5) mesh = unweld(mesh);
      return {sound, mesh: shuffleTriangles(mesh, random)};
    });
    (await run(cases.map(({mesh}) => mesh))).forEach((output, index) => {
      const {sound} = cases[index];
      expect(output.indices.length, `case ${index}`).toBe(sound.indices.length);
      expect(getVolume(output) / getVolume(sound)).toBeCloseTo(1, 6);
    });
  });

  test('fills holes within their rims', async () => {
    const comb = cells([9, 6, 4], (x, y) => y === 0 || x % 2 === 0);
    const bar = cells([3, 3, 3], () => true);
    // Holes of one triangle that touch only at vertices, and leave the surface in one piece.
    const random = createRandom(4);
    const faces = getTriangles(bar).map(points => points.map(String));
    const isBeside = (a, b) => a.filter(point => b.includes(point)).length > 1;
    const pinched = [];
    faces.forEach((face, index) => {
      const near = faces.filter(other => isBeside(face, other));
      const isClear = pinched.every(hole => !near.some(other => isBeside(faces[hole], other)));
      if (isClear && random() < 0.5) pinched.push(index);
    });
    const outputs = await run(
      [
        rotate(
          without(comb, points => points.every(([, , z]) => z === 4)),
          TILT
        ),
        dropTriangles(bar, ...pinched)
      ],
      {interior: 'solid'}
    );
    [comb, bar].forEach((sound, index) => {
      expect(getArea(outputs[index])).toBeCloseTo(getArea(sound), 3);
      expect(getVolume(outputs[index])).toBeCloseTo(getVolume(sound), 3);
    });
  });

  test('does not take a crack for an opening', async () => {
    const isTop = points => points.every(([, , z]) => z === 2);
    const lid = without(
      cells([2, 2, 2], () => true),
      points => !isTop(points)
    );
    const mesh = join(without(cube(0, 2), isTop), lid);
    for (const output of await run([mesh, flip(unweld(rotate(mesh, TILT)))])) {
      expect(output).toMatchObject({isSheet: 0, closedHoles: 1});
      expect(getShellVolumes(output).at(-1)).toBeCloseTo(8, 4);
    }
  });

  test('cuts a Möbius strip once, and thickens it', async () => {
    const rung = step => {
      const [turn, twist] = [2, 1].map(rate => (rate * Math.PI * step) / 24);
      return [-0.2, 0.2].map(offset => {
        const radius = 1 + offset * Math.cos(twist);
        return [radius * Math.cos(turn), radius * Math.sin(turn), offset * Math.sin(twist)];
      });
    };
    const quads = Array.from({length: 24}, (_, step) => [
      ...rung(step),
      ...(step < 23 ? rung(step + 1).toReversed() : rung(0))
    ]);
    const strip = fromPolygons(quads);
    const [output] = await run([strip]);
    expect(output).toMatchObject({sheets: 1, separatedJoints: 2, flippedTriangles: 0});
    expect(getArea(output) / getArea(strip)).toBeCloseTo(2, 1);
  });

  test('closes a long rim', async () => {
    const tube = cells([400, 1, 1], () => true);
    const trough = without(tube, points => points.every(([, , z]) => z === 1));
    const [output] = await run([trough], {interior: 'solid'});
    expect(getVolume(output)).toBeCloseTo(400, 3);
    expect(getArea(output)).toBeCloseTo(getArea(tube), 3);
  });

  test('thickens sheets around their surface', async () => {
    const pillow = {...QUAD, indices: [...QUAD.indices, 1, 0, 3, 1, 3, 2]};
    const quads = [QUAD, doubleSide(QUAD), unweld(doubleSide(QUAD))];
    const meshes = [...quads, dropTriangles(QUAD, 0), DOME, pillow].map(m => rotate(m, TILT));
    (await run(meshes, {sheetThickness: 0.001})).forEach((output, index) => {
      const axes = [0, 1, 2].map(axis =>
        getTriangles(meshes[index]).flatMap(t => t.map(p => p[axis]))
      );
      const thickness = 0.001 * Math.max(...axes.map(v => Math.max(...v) - Math.min(...v)));
      const area = index < quads.length ? 2 : getArea(meshes[index]);
      expect(output).toMatchObject({isSheet: 1, sheets: 1, closedHoles: 0});
      expect(getVolume(output) / (area * thickness)).toBeCloseTo(1, 1);
      const source = getTriangles(meshes[index]);
      for (const point of getPoints(output)) {
        expect(distanceToSurface(point, source)).toBeLessThan(0.501 * thickness);
      }
      const middle = [0, 1, 2].map(k => source[0].reduce((sum, p) => sum + p[k] / 3.001, 0));
      if (index < quads.length) expect(isInside(middle, getTriangles(output))).toBe(true);
    });
  });

  test('chooses between sheet and solid', async () => {
    const card = translate(QUAD, [0.5, 0.2, 0.5]);
    const meshes = [
      DOME,
      doubleSide(dropTriangles(sphere(), 0)),
      dropTriangles(sphere(), 0),
      join(cube(0, 3), card),
      join(dropTriangles(box(), 0), card),
      QUAD
    ];
    const choices = async interior =>
      (await run(meshes, {interior})).map(({isSheet, sheets}) => `${isSheet}${sheets}`).join(' ');
    expect(await choices('auto')).toBe('11 11 00 01 11 11');
    expect(await choices('solid')).toBe('00 00 00 01 01 11');
    expect(await choices('sheet')).toBe('11 11 11 12 12 11');
  });

  test('gives a bad mesh a status, and spoils no other', async () => {
    const {positions, indices} = box();
    const meshes = [
      {positions: [Number.NaN, ...positions.slice(1)], indices},
      {positions, indices: [8, ...indices.slice(1)]},
      {positions: [0, 0, 0, 1, 1, 1, 2, 2, 2], indices: [0, 1, 2, 0, 0, 1]},
      {positions: [], indices: []},
      box(),
      torus(),
      {positions: [...positions, Infinity, 0, 0], indices},
      box()
    ];
    const {outputs, totals, results} = await repair(context.device, meshes, {
      room: [20, 30],
      edit: (harness, {rows}) => ({
        meshes: harness.input('uint32x4', rows.with(4 * 4 + 2, 0xfffffffc)),
        count: harness.input('uint32', [7])
      })
    });
    const {nonFinite, invalidRange, empty, overflow, ok} = RepairStatus;
    const statuses = [nonFinite, invalidRange, empty, empty, invalidRange, overflow, ok];
    expect(outputs.map(({status}) => status)).toEqual(statuses);
    expect(getVolume(outputs[6])).toBeCloseTo(1);
    expect(totals).toEqual([288 + 8, 576 + 12]);
    expect(results[7].status).toBe(SENTINEL);
  });

  test('takes a mesh with no indices and no table', async () => {
    const edit = () => ({triangles: undefined, meshes: undefined});
    expect(await run([unweld(HOLLOW)], {edit})).toEqual(await run([unweld(HOLLOW)]));
  });

  test('refuses rows that need more triangles than the view has', async () => {
    const edit = harness => ({
      meshes: harness.input('uint32x4', [0, 8, 0, 12, 8, 8, 0, 12, 0, 8, 0, 12])
    });
    const outputs = await run([box(), cube(0, 2), {positions: [], indices: []}], {edit});
    expect(outputs.map(getShellVolumes)).toEqual([[1], [8], []]);
    expect(outputs[2].status).toBe(RepairStatus.invalidRange);
  });

  test.each([
    ['interior', 'hollow'],
    ['sheetThickness', 0],
    ['sheetThickness', Number.NaN],
    ['fillCavities', 'yes']
  ])('refuses %s %s', async (name, value) => {
    await expect(run([box()], {[name]: value})).rejects.toThrow(new RegExp(`${name}.*${value}`));
  });
});
