// The writers, helpers and limits on decompositions whose answers are known, with no GPU.
import {Matrix4} from '@math.gl/core';
import {expect, test} from 'vitest';
import {findBrokenLimits} from '../modules/decomposition/src/engines.js';
import {readSettings} from '../modules/decomposition/src/options.js';
import {toJoltShape, writeMJCF, writeURDF} from '../modules/io/src/index.js';
import {boxDecomposition, boxHull, HOSTILE_NAME} from '../modules/io/test/decompositions.js';
import {
  createRapierWorld,
  ENGINES,
  jolt,
  loadMuJoCoModel,
  loadPlainJoltHull,
  mujoco
} from './engines-support.js';

const create = extra => boxDecomposition(undefined, undefined, extra);
const closeTo = (values, digits) => values.map(value => expect.closeTo(value, digits));

const LOADERS = {
  MJCF: (objects, options) => loadMuJoCoModel(writeMJCF(objects, options)),
  URDF: (objects, options) => loadMuJoCoModel(...Object.values(writeURDF(objects, options)))
};

test.each(Object.keys(LOADERS))('%s keeps names, poses, masses and hulls in MuJoCo', format => {
  const poses = [
    [0.3, 0.5, 0.7],
    [0.4, Math.PI / 2, 0],
    [0, 0, 0],
    [3, 0, -2]
  ];
  const objects = [HOSTILE_NAME, 'world', 'lid', 'lid'].map((name, at) => {
    const transform = [
      ...new Matrix4().translate([1, 2, at]).rotateXYZ(poses[at]).scale([-2, 1, 3])
    ];
    return create({name, transform, origin: [10 * at, 0, 0]});
  });
  const {model, data} = LOADERS[format](objects, {name: HOSTILE_NAME, density: 3});
  const names = ['../../<a b="c">&\'_#\\__]]>é', 'world_2', 'lid', 'lid_2'];
  for (const [at, name] of names.entries()) {
    const body = mujoco.mj_name2id(model, mujoco.mjtObj.mjOBJ_BODY.value, name);
    const row = (values, size, index = body) => [...values.slice(size * index, size * (index + 1))];
    expect(model.body_mass[body]).toBe(24);
    expect(row(data.xpos, 3)).toEqual(closeTo([1, 2, at], 6));
    expect(row(data.xipos, 3)).toEqual(closeTo([10 * at + 2, 1, 0.5], 6));
    // The box is upright in the world, however its body is turned.
    const [moments, axes] = [row(model.body_inertia, 3), row(data.ximat, 9)];
    const worldMoments = [0, 1, 2].map(i =>
      moments.reduce((sum, m, j) => sum + m * axes[3 * i + j] ** 2, 0)
    );
    expect(worldMoments).toEqual(closeTo([10, 34, 40], 2));
    const lastGeom = model.body_geomadr[body] + 1;
    expect(model.body_geomnum[body]).toBe(2);
    expect(row(data.geom_xpos, 3, lastGeom)).toEqual(closeTo([10 * at + 3, 1, 0.5], 4));
  }
  expect(() => LOADERS[format](objects, {density: -1})).toThrow('density');
  const unmeasured = {...objects[0], solid: {...objects[0].solid, volume: NaN}};
  expect(() => LOADERS[format]([unmeasured])).toThrow('measureSolid');
});

test('Rapier and Jolt give overlapping hulls the mass and place of the solid', () => {
  const decomposition = create({origin: [100, 0, 0]});
  expect(createRapierWorld(decomposition, {density: 3}).body.mass()).toBeCloseTo(24, 3);
  const shape = toJoltShape(jolt, decomposition, {density: 3});
  expect(shape.GetMassProperties().mMass).toBeCloseTo(24, 3);
  expect(shape.GetRefCount()).toBe(1);
  shape.Release();
  for (const {load} of Object.values(ENGINES)) {
    expect(load(decomposition).cast([110, 1, 0.4], [-1, 0, 0])).toBeCloseTo(6, 3);
  }
});

test.each([[[4, 2, 1]], [[1, 1, 3]], [[2, 2, 2]]])(
  'a turned box of sides %j has its own inertia in Rapier, whatever Rapier makes of its faces',
  sides => {
    const turn = new Matrix4().rotateXYZ([0.3, 0.5, 0.7]);
    const {inertia: moments, ...upright} = boxHull([0, 0, 0], sides);
    const inertia = ['00', '11', '22', '01', '02', '12'].map(([i, j]) =>
      [0, 1, 2].reduce((sum, k) => sum + moments[k] * turn[4 * k + +i] * turn[4 * k + +j], 0)
    );
    // The faces stay upright, so only the figures that were given can yield this tensor.
    const hull = {...upright, inertia, centerOfMass: [1, 0.5, 0.25]};
    const decomposition = {hulls: [hull], solid: hull, origin: [10, 0, 0]};
    const {world, body} = createRapierWorld(decomposition, {density: 3});
    body.setBodyType(0, true);
    world.gravity.z = 0;
    world.step();
    const {m11, m22, m33, m12, m13, m23} = body.effectiveAngularInertia();
    expect([m11, m22, m33, m12, m13, m23].map(entry => entry / 3)).toEqual(closeTo(inertia, 3));
    expect(Object.values(body.worldCom())).toEqual(closeTo([11, 0.5, 0.25], 4));
  }
);

test('a shape too small for Jolt to build keeps its size and mass', () => {
  const speck = boxDecomposition([0, 0, 0], [4e-4, 2e-4, 1e-4]);
  expect(toJoltShape(jolt, speck).GetMassProperties().mMass / 8e-9).toBeCloseTo(1, 4);
  expect(ENGINES.jolt.load(speck).cast([1e-3, 1e-4, 5e-5], [-1, 0, 0]) / 6e-4).toBeCloseTo(1, 3);
});

test('a Jolt shape that is released leaves nothing behind', () => {
  const getFree = () => {
    toJoltShape(jolt, boxDecomposition([0, 0, 0], [1.5, 0.1, 0.1])).Release();
    return jolt.JoltInterface.prototype.sGetFreeMemory();
  };
  expect(getFree()).toBe(getFree());
});

test.each([
  ['jolt', 5e-4, ({hulls}) => hulls.map(loadPlainJoltHull)],
  ['mujoco', 5e-6, ENGINES.mujoco.load]
])(
  '%s refuses the hull that gets a warning, and takes one as thick as its preset',
  (engine, side, load) => {
    const speck = size =>
      create({hulls: [boxHull([0, 0, 0], [1, 1, 1]), boxHull([0, 0, 0], [size, size, size])]});
    expect(() => load(speck(side))).toThrow();
    expect(findBrokenLimits(speck(side).hulls, engine)).toEqual([
      expect.stringContaining(`Hull 1 breaks a limit of ${engine}`)
    ]);
    const thick = speck(readSettings({engine}).minThickness);
    expect(() => load(thick)).not.toThrow();
    expect(findBrokenLimits(thick.hulls, engine)).toEqual([]);
  }
);

test('settings win over a preset, and an oblong hull is named', () => {
  expect(readSettings({engine: 'physx', maxVertices: 64})).toMatchObject({
    maxVertices: 64,
    maxSlenderness: 50
  });
  const hulls = [1 / 99, 1 / 200].map(thickness => boxHull([0, 0, 0], [1, 1, thickness]));
  expect(findBrokenLimits(hulls, 'physx')).toEqual([
    'Hull 1 breaks a limit of physx: its ratio of extent to inner radius is 200, over 100'
  ]);
});
