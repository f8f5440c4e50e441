export type Surface = {positions: Float32Array; indices: Uint32Array};

/** Meshes end to end, with local indices and a mesh row for each. */
export function packMeshes(meshes: Surface[]): Surface & {rows: Uint32Array} {
  const rows = new Uint32Array(4 * meshes.length);
  let [vertices, triangles] = [0, 0];
  for (const [row, {positions, indices}] of meshes.entries()) {
    rows.set([vertices, positions.length / 3, triangles, indices.length / 3], 4 * row);
    vertices += positions.length / 3;
    triangles += indices.length / 3;
  }
  const [positions, indices] = [new Float32Array(3 * vertices), new Uint32Array(3 * triangles)];
  for (const [row, mesh] of meshes.entries()) {
    positions.set(mesh.positions, 3 * rows[4 * row]);
    indices.set(mesh.indices, 3 * rows[4 * row + 2]);
  }
  return {positions, indices, rows};
}
