import type {DecompositionSettings, Effort, Engine} from 'luma-convex';

export type Settings = Pick<DecompositionSettings, 'maxHulls' | 'maxVertices' | 'engine'> & {
  threshold: number;
  effort: Effort;
};

export const DEFAULT_SETTINGS: Settings = {threshold: 0.05, effort: 'balanced'};

// A slider's stops. `undefined` is no cap.
export const THRESHOLDS = [
  0.01, 0.015, 0.02, 0.03, 0.04, 0.05, 0.06, 0.08, 0.1, 0.15, 0.2, 0.3, 0.5
];
export const HULL_CAPS = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 128, 256, undefined];
export const VERTEX_CAPS = [8, 12, 16, 24, 32, 48, 64, 128, 256, undefined];

export const EFFORTS: Record<Effort, string> = {fast: 'Fast', balanced: 'Balanced', best: 'Best'};

export const ENGINES: Record<Engine, string> = {
  rapier: 'Rapier',
  jolt: 'Jolt',
  mujoco: 'MuJoCo',
  physx: 'PhysX',
  unity: 'Unity',
  godot: 'Godot',
  bullet: 'Bullet'
};
