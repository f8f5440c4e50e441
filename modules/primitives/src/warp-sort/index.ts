export {GPUWarpSort, type GPUWarpSortKeyView, type GPUWarpSortProps} from './gpu-warp-sort.js';
export {WarpSortStatus} from './status.js';
