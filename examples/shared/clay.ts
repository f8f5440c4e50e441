// The examples' meshes: capsules that melt into one closed surface.

export type Point = [x: number, y: number, z: number];
export type Capsule = {from: Point; to: Point; radius: number};
export type Mesh = {positions: Float32Array; indices: Uint32Array};

const AXES = [0, 1, 2] as const;
const mapAxes = (map: (axis: number) => number): Point => AXES.map(map) as Point;

/** Negative inside. */
export function getDistance({from, to, radius}: Capsule, point: ArrayLike<number>): number {
  const [a, b, c] = [to[0] - from[0], to[1] - from[1], to[2] - from[2]];
  const [x, y, z] = [point[0] - from[0], point[1] - from[1], point[2] - from[2]];
  const along = Math.max(0, Math.min(1, (x * a + y * b + z * c) / (a * a + b * b + c * c)));
  return Math.hypot(x - along * a, y - along * b, z - along * c) - radius;
}

/** Joins the points that `curve` gives from 0 to 1. */
export function followCurve(links: number, radius: number, curve: (t: number) => Point): Capsule[] {
  const at = (link: number): Point => curve(link / links);
  return Array.from({length: links}, (_, link) => ({from: at(link), to: at(link + 1), radius}));
}

/**
 * Surface nets, on a grid of `cells` a unit: a vertex in each cell that the surface crosses, and a
 * quad round each edge that it crosses. Capsules within about `blend` of each other melt together.
 */
export function createClay(capsules: Capsule[], cells: number, blend: number): Mesh {
  const field = (point: Point): number =>
    -blend *
    Math.log(capsules.reduce((sum, c) => sum + Math.exp(-getDistance(c, point) / blend), 0));
  const reach = (sign: number): Point =>
    mapAxes(k => {
      const farthest = capsules.map(c => Math.max(sign * c.from[k], sign * c.to[k]) + c.radius);
      return sign * (Math.max(...farthest) + blend * Math.log(capsules.length) + 1.5 / cells);
    });
  const [low, high] = [reach(-1), reach(1)];
  const size = mapAxes(k => Math.ceil((high[k] - low[k]) * cells) + 1);
  const strides = [1, size[0], size[0] * size[1]];
  const locate = (node: number): Point =>
    mapAxes(k => low[k] + (Math.floor(node / strides[k]) % size[k]) / cells);
  const values = Array.from({length: strides[2] * size[2]}, (_, node) => field(locate(node)));

  const crossings = new Map<number, Point[]>();
  const corners: number[] = [];
  values.forEach((value, node) => {
    for (const axis of AXES) {
      const next = values[node + strides[axis]] ?? value;
      if (value < 0 === next < 0) continue;
      const crossing = locate(node);
      crossing[axis] += value / (value - next) / cells;
      const [u, v] = [strides[(axis + 1) % 3], strides[(axis + 2) % 3]];
      const quad = [node - u - v, node - v, node, node - u];
      for (const cell of quad) crossings.set(cell, [...(crossings.get(cell) ?? []), crossing]);
      corners.push(...(value < 0 ? [0, 1, 2, 0, 2, 3] : [0, 2, 1, 0, 3, 2]).map(k => quad[k]));
    }
  });
  const vertexOf = new Map([...crossings.keys()].map((cell, vertex) => [cell, vertex]));
  const centers = [...crossings.values()].map(points =>
    mapAxes(k => points.reduce((sum, point) => sum + point[k], 0) / points.length)
  );
  return {
    positions: Float32Array.from(centers.flat()),
    indices: Uint32Array.from(corners, cell => vertexOf.get(cell) ?? 0)
  };
}

/** The buffers of a table of one mesh, as a layout for `createBuffers`. */
export function describeMesh({positions, indices}: Mesh) {
  return {
    positions: ['float32x3', positions],
    triangles: ['uint32x3', indices],
    meshes: ['uint32x4', Uint32Array.of(0, positions.length / 3, 0, indices.length / 3)]
  } as const;
}
