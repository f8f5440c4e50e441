export {GPUHeap, type GPUHeapProps, type GPUHeapShaderOptions} from './gpu-heap.js';
export {type GPUHeapHeader, HeapStatus} from './layout.js';
