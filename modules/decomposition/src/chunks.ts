import {MAX_SLICED_PAIRS} from '../../primitives/src/hausdorff/layout.js';
import type {LocalMesh} from './localize.js';
import {getFirstPlan, type Plan, type PlanSettings, unite} from './plan.js';

/** Meshes that run together. A shared plan serves other chunks too, so that they need one graph. */
export type Chunk = {meshes: LocalMesh[]; plan: Plan; isShared: boolean};

/** Divides a batch, in order, among plans of at most so much work. A larger mesh gets its own. */
export function splitBatch(meshes: LocalMesh[], settings: PlanSettings, room: number): Chunk[] {
  // With more parts, each distance gets fewer workgroups, and hulls could differ from those alone.
  const fits = ({workCapacity, vertices, partCapacity}: Plan): boolean =>
    Math.max(workCapacity, vertices) <= room && partCapacity <= MAX_SLICED_PAIRS;

  const groups: LocalMesh[][] = [];
  for (const mesh of meshes) {
    const last = groups.at(-1);
    if (last && fits(getFirstPlan([...last, mesh], settings))) last.push(mesh);
    else groups.push([mesh]);
  }
  const plans = groups.map(group => getFirstPlan(group, settings, room));
  const fitting = plans.filter(fits);
  const shared = fitting.reduce(unite, fitting[0]);
  return plans.map((plan, at) => ({
    meshes: groups[at],
    plan: fits(plan) ? shared : plan,
    isShared: fits(plan)
  }));
}
