import {BufferAttribute, BufferGeometry} from 'three';

/** The indices are copied, as a `MeshBVH` reorders them. */
export function createGeometry({positions, indices}) {
  const geometry = new BufferGeometry().setAttribute('position', new BufferAttribute(positions, 3));
  return geometry.setIndex(new BufferAttribute(indices.slice(), 1));
}
