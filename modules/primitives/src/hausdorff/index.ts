export {
  GPUHausdorff,
  type GPUHausdorffHulls,
  type GPUHausdorffProps,
  type GPUHausdorffSide
} from './gpu-hausdorff.js';
export {HausdorffResult, HausdorffStatus} from './layout.js';
