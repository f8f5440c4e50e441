export {type BufferView, createBufferView} from './buffer-view.js';
export {compileShaders} from './compile.js';
export {getNativeDevice} from './native.js';
export {addPass, type Step} from './pass.js';
export {defineRunningSum, defineVectorScan} from './prefix-sums.wgsl.js';
export {getProfile, type Profile, setProfile} from './profile.js';
export {
  declareConstants,
  defineProgram,
  getRowWords,
  type Program,
  type RowFormat,
  type RowType
} from './program.js';
export {readRows} from './read-rows.js';
export {catchGPUErrors, Runner, type Uploads} from './runner.js';
export {RunnerCache, roundCapacity} from './runner-cache.js';
export {
  borrowScratch,
  carveViews,
  createViews,
  getLayoutByteLength,
  type Layout,
  type LayoutViews
} from './scratch.js';
export {defineStruct, type Struct, type StructRow} from './struct.js';
export {
  getRowCount,
  requireProps,
  validateChoice,
  validateInteger,
  validateNumber,
  validateViews
} from './validate.js';
export {WIDE_INTEGERS} from './wide-integers.wgsl.js';
