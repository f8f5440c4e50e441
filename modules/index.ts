export * from './decomposition/src/index.js';
export {
  type BufferView,
  compileShaders,
  createBufferView,
  type Struct,
  type StructRow
} from './kernel/src/index.js';
export * from './points/src/index.js';
export * from './primitives/src/index.js';
export * from './proxies/src/index.js';
