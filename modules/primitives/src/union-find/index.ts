export {GPUUnionFind, type GPUUnionFindProps} from './gpu-union-find.js';
export {UnionFindStatus} from './status.js';
