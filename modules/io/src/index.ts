export {
  type ColliderOptions,
  type JoltModule,
  toJoltShape,
  toRapierColliders
} from './colliders.js';
export {
  fromLumaGeometry,
  fromThreeGeometry,
  type LumaGeometry,
  type ThreeGeometry
} from './geometries.js';
export {readJSON, writeJSON} from './json.js';
export {MESH_EXTENSIONS, MeshFileError, readMesh} from './read-mesh.js';
export {type SplitObject, type SplitOptions, splitObjects} from './split-objects.js';
export type * from './types.js';
export {writeGLB} from './write/glb.js';
export {writeMJCF} from './write/mjcf.js';
export {writeHullOBJs, writeOBJ} from './write/obj.js';
export {type URDFOptions, writeURDF} from './write/urdf.js';
