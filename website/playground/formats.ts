/** By the command's name for each. `extension` is the command's too. */
export const FORMATS = {
  obj: {label: 'OBJ', extension: '.obj'},
  'obj-hulls': {label: 'An OBJ per hull (zip)', extension: '.hulls'},
  glb: {label: 'GLB with colliders', extension: '.glb'},
  mjcf: {label: 'MJCF for MuJoCo', extension: '.xml'},
  urdf: {label: 'URDF with meshes (zip)', extension: '.urdf'},
  json: {label: 'JSON', extension: '.json'}
};

export type Format = keyof typeof FORMATS;

/** Names the output after the input, safely for any system, shell or archive. */
export function getOutputStem(fileName: string): string {
  const stem = fileName.replace(/\.[^.]*$/, '').replace(/[^\p{L}\p{N}-]+/gu, '_');
  return `${[...stem.replace(/^[-_]+|_+$/g, '')].slice(0, 48).join('') || 'mesh'}-hulls`;
}
