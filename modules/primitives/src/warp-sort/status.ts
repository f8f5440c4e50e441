/** What `GPUWarpSort` writes to `statuses`. */
export const WarpSortStatus = {
  ok: 0,
  /** The segment reaches past the end of `keys`. None of its rows was written. */
  invalidRange: 1
} as const;
