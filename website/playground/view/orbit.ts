// Moves a camera by dragging, pinching, the wheel and the keyboard.
import {type Camera, DEFAULT_CAMERA, moveCamera} from './camera.js';

const KEYS: Record<string, [yaw: number, pitch: number, zoom?: number]> = {
  ArrowLeft: [0.15, 0],
  ArrowRight: [-0.15, 0],
  ArrowUp: [0, -0.15],
  ArrowDown: [0, 0.15],
  '+': [0, 0, 1.15],
  '=': [0, 0, 1.15],
  '-': [0, 0, 1 / 1.15]
};

/** Event handlers for a canvas. */
export function createOrbit(camera: Camera) {
  const pointers = new Map<number, PointerEvent>();
  const getGap = (a: PointerEvent, b: PointerEvent): number =>
    Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) || 1;
  return {
    onPointerdown(event: PointerEvent): void {
      (event.target as Element).setPointerCapture(event.pointerId);
      pointers.set(event.pointerId, event);
    },
    onLostpointercapture: ({pointerId}: PointerEvent) => pointers.delete(pointerId),
    onPointermove(event: PointerEvent): void {
      const last = pointers.get(event.pointerId);
      if (!last) return;
      pointers.set(event.pointerId, event);
      const other = [...pointers.values()].find(pointer => pointer !== event);
      if (other) moveCamera(camera, 0, 0, getGap(event, other) / getGap(last, other));
      else
        moveCamera(
          camera,
          (last.clientX - event.clientX) / 150,
          (event.clientY - last.clientY) / 150
        );
    },
    onWheel(event: WheelEvent): void {
      // The wheel scrolls the page until the view is chosen. A trackpad's pinch sets `ctrlKey`.
      if (document.activeElement !== event.target && !event.ctrlKey) return;
      event.preventDefault();
      moveCamera(camera, 0, 0, Math.exp(-event.deltaY / (event.ctrlKey ? 150 : 700)));
    },
    onKeydown(event: KeyboardEvent): void {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.key === 'Home') Object.assign(camera, DEFAULT_CAMERA);
      else if (event.key in KEYS) moveCamera(camera, ...KEYS[event.key]);
      else return;
      event.preventDefault();
    }
  };
}
