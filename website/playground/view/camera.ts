import {Matrix4, Vector3} from '@math.gl/core';
import {fromUpright} from '../unit-space.js';

/** Looks at the origin of unit space. Angles are in radians. */
export type Camera = {yaw: number; pitch: number; zoom: number};

export const DEFAULT_CAMERA: Camera = {yaw: 0.5, pitch: 0.5, zoom: 1};

const FIELD = 0.5;
const clamp = (value: number, low: number, high: number): number =>
  Math.max(low, Math.min(high, value));

export function moveCamera(camera: Camera, yaw: number, pitch: number, zoom = 1): void {
  camera.yaw += yaw;
  camera.pitch = clamp(camera.pitch + pitch, -1.5, 1.5);
  camera.zoom = clamp(camera.zoom * zoom, 0.4, 4);
}

/** At a zoom of 1, a ball of this radius fits the view. */
export function getView(
  {yaw, pitch, zoom}: Camera,
  radius: number,
  aspect: number,
  isZUp: boolean
) {
  const distance = radius / zoom / (Math.tan(FIELD / 2) * Math.min(1, aspect));
  const upright = new Vector3(0, 0, distance).rotateX({radians: -pitch}).rotateY({radians: yaw});
  const [eye, up] = [[...upright], [0, 1, 0]].map(vector => fromUpright(vector, isZUp));
  const matrix = new Matrix4()
    .perspective({fovy: FIELD, aspect, near: distance / 20, far: distance + 20})
    .multiplyRight(new Matrix4().lookAt({eye, center: [0, 0, 0], up}));
  return {matrix, eye, up};
}
