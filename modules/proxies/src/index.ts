export {GPUHullDraw, type GPUHullDrawProps} from './draw/gpu-hull-draw.js';
export {
  type DecompositionOutputs,
  GPUHullPublish,
  type GPUHullPublishProps
} from './publish/gpu-hull-publish.js';
export {GPUHullBounds, type GPUHullBoundsProps} from './query/gpu-hull-bounds.js';
export {GPUHullQuery, type GPUHullQueryProps} from './query/gpu-hull-query.js';
export {HullHit, HullHitStatus, HullRay, HullTransform} from './query/layout.js';
export type {PlacedHulls} from './query/placement.js';
export {GPUHullRefit, type GPUHullRefitProps} from './refit/gpu-hull-refit.js';
export {RefitResult, RefitStatus} from './refit/layout.js';
export {shareBufferView} from './share-buffer-view.js';
