/** What `GPUUnionFind` writes to `statuses`. */
export const UnionFindStatus = {
  ok: 0,
  /** The segment reaches past `labels` or its links. It has no labels and no components. */
  invalidRange: 1,
  /** A link names a vertex that the segment does not have. Such links were left out. */
  invalidIndex: 2
} as const;
