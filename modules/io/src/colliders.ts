import type {Decomposition} from '../../decomposition/src/index.js';
import {getQuaternion} from './write/frame.js';
import {getPrincipalMoments} from './write/inertia.js';

type Hulls = Pick<Decomposition, 'hulls' | 'origin' | 'solid'>;

export type ColliderOptions = {
  /** Mass for each unit of the solid's volume. Default: the engine's, 1 or in Jolt 1000. */
  density?: number;
};

/** Hulls overlap and overshoot, so they must be less dense to weigh what the solid does. */
function getHullDensity({hulls, solid}: Hulls, density: number): number {
  return (density * solid.volume) / hulls.reduce((sum, hull) => sum + hull.volume, 0);
}

type XYZ = {x: number; y: number; z: number};

const toXYZ = ([x, y, z]: number[]): XYZ => ({x, y, z});

type RapierCollider = {
  setTranslation(x: number, y: number, z: number): unknown;
  setMassProperties(mass: number, center: XYZ, moments: XYZ, frame: XYZ & {w: number}): unknown;
};

/** Describes a collider for each hull. Attached to one body, they make its compound shape. */
export function toRapierColliders<Collider extends RapierCollider>(
  rapier: {ColliderDesc: {convexHull(points: Float32Array): Collider | null}},
  decomposition: Hulls,
  {density = 1}: ColliderOptions = {}
): Collider[] {
  const hullDensity = getHullDensity(decomposition, density);
  return decomposition.hulls.map(({positions, volume, centerOfMass, inertia}, hull) => {
    const collider = rapier.ColliderDesc.convexHull(positions);
    if (!collider) throw new Error(`Rapier refused hull ${hull}`);
    collider.setTranslation(...decomposition.origin);
    // Rapier's own figures for a hull of many small faces can be wrong by half.
    const {moments, axes} = getPrincipalMoments(inertia);
    const [x, y, z, w] = getQuaternion({axes});
    collider.setMassProperties(
      hullDensity * volume,
      toXYZ(centerOfMass),
      toXYZ(moments.map(moment => hullDensity * moment)),
      {x, y, z, w}
    );
    return collider;
  });
}

/** What is used of the module that `jolt-physics` initialises. */
export type JoltModule<Shape> = {
  Vec3: new (x: number, y: number, z: number) => unknown;
  Quat: new (x: number, y: number, z: number, w: number) => unknown;
  ConvexHullShapeSettings: new () => {
    mPoints: {push_back(point: unknown): void};
    mMaxConvexRadius: number;
    mDensity: number;
  };
  ScaledShapeSettings: new (shape: never, scale: never) => unknown;
  StaticCompoundShapeSettings: new () => {
    AddShape(position: unknown, rotation: unknown, shape: unknown, userData: number): void;
    Create(): {IsValid(): boolean; GetError(): {c_str(): string}; Get(): Shape; Clear(): void};
  };
  destroy(object: unknown): void;
};

/**
 * Jolt's hull builder has absolute tolerances: it shaves off a millimetre, and refuses specks. So a
 * small hull is built larger by this power of two, which rounds nothing, and then scaled back.
 */
function getEnlargement(positions: Float32Array): number {
  const reach = positions.reduce(
    (most, value, at) => Math.max(most, Math.abs(value - positions[at % 3])),
    0
  );
  return 2 ** Math.max(0, Math.ceil(-Math.log2(reach)));
}

function describeJoltHull(
  jolt: JoltModule<unknown>,
  positions: Float32Array,
  density: number
): unknown {
  const settings = new jolt.ConvexHullShapeSettings();
  // Rounded edges would open the seams between hulls.
  settings.mMaxConvexRadius = 0;
  settings.mDensity = density;
  const factor = getEnlargement(positions);
  const enlarged = positions.map(value => factor * value);
  for (let at = 0; at < enlarged.length; at += 3) {
    const point = new jolt.Vec3(enlarged[at], enlarged[at + 1], enlarged[at + 2]);
    settings.mPoints.push_back(point);
    jolt.destroy(point);
  }
  if (factor === 1) return settings;
  const scale = new jolt.Vec3(1 / factor, 1 / factor, 1 / factor);
  const scaled = new jolt.ScaledShapeSettings(settings as never, scale as never);
  jolt.destroy(scale);
  return scaled;
}

/** Makes a compound shape that holds one reference: call its `Release()` when you are done. */
export function toJoltShape<Shape extends {AddRef(): void}>(
  jolt: JoltModule<Shape>,
  decomposition: Hulls,
  {density = 1000}: ColliderOptions = {}
): Shape {
  const compound = new jolt.StaticCompoundShapeSettings();
  const position = new jolt.Vec3(...decomposition.origin);
  const rotation = new jolt.Quat(0, 0, 0, 1);
  const hullDensity = getHullDensity(decomposition, density);
  try {
    for (const [hull, {positions}] of decomposition.hulls.entries()) {
      // The compound owns the settings.
      compound.AddShape(position, rotation, describeJoltHull(jolt, positions, hullDensity), hull);
    }
    const result = compound.Create();
    if (!result.IsValid()) throw new Error(`Jolt refused a hull: ${result.GetError().c_str()}`);
    const shape = result.Get();
    shape.AddRef();
    result.Clear();
    return shape;
  } finally {
    for (const object of [compound, position, rotation]) jolt.destroy(object);
  }
}
