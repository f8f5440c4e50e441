import type {MeshFile, ObjectLabel} from './types.js';

/** One object of a file as a mesh of its own, still in the file's coordinates. */
export type SplitObject = Pick<MeshFile, 'positions' | 'indices'> & ObjectLabel;

export type SplitOptions = {
  /** Takes runs of one name for one object, as an OBJ's groups are. Default false. */
  joinNames?: boolean;
};

/** Gives each object of a file the vertices that it uses, and no others. */
export function splitObjects(mesh: MeshFile, {joinNames}: SplitOptions = {}): SplitObject[] {
  const groups = new Map<string | number, MeshFile['objects']>();
  for (const [index, object] of mesh.objects.entries()) {
    const key = joinNames ? object.name : index;
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)?.push(object);
  }
  return [...groups.values()].map(runs => {
    const renumbered = new Map<number, number>();
    const indices = new Uint32Array(runs.reduce((sum, run) => sum + 3 * run.triangleCount, 0));
    let corner = 0;
    for (const {triangleOffset: first, triangleCount: count} of runs) {
      for (const vertex of mesh.indices.subarray(3 * first, 3 * (first + count))) {
        if (!renumbered.has(vertex)) renumbered.set(vertex, renumbered.size);
        indices[corner++] = renumbered.get(vertex) as number;
      }
    }
    const positions = new Float64Array(3 * renumbered.size);
    for (const [from, to] of renumbered) {
      positions.set(mesh.positions.subarray(3 * from, 3 * from + 3), 3 * to);
    }
    const [{name, transform}] = runs;
    return {name, ...(transform && {transform}), positions, indices};
  });
}
