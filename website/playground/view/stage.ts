// Keeps a canvas showing a session: the device, the look, the drop test and the frames.
import type {Device} from '@luma.gl/core';
import {reactive, shallowReactive, watch} from 'vue';
import {createDevice, LOST_DEVICE} from '../device.js';
import type {Session} from '../session.js';
import {connectPhysics} from '../workers/connect.js';
import type {Drop} from '../workers/physics.worker.js';
import {DEFAULT_CAMERA} from './camera.js';
import {type Look, type Marker, Viewer} from './viewer.js';

type State = {marker?: Marker; problem?: string; dropStatus?: string};

const NO_WEBGPU =
  'The playground needs WebGPU, which this browser does not offer here. Try a current browser, ' +
  'over HTTPS and with graphics acceleration on, or run the command below.';

export class Stage {
  readonly camera = reactive({...DEFAULT_CAMERA});
  readonly look = reactive<Look>({
    ...{explode: 0, section: 0, sectionAxis: 2, opacity: 0.8},
    ...{showsMesh: true, showsWorst: true, isZUp: false}
  });
  readonly state = shallowReactive<State>({});
  readonly #physics = connectPhysics();
  #canvas?: HTMLCanvasElement;
  #viewer?: Viewer;
  #drop?: {playing?: Drop & {start: number}};
  #isStale = false;
  #isDrawing = false;

  constructor(private readonly session: Session) {
    const {state} = session;
    watch([this.camera, this.look, () => [state.mesh, state.outcome, state.worst]], () =>
      this.#redraw()
    );
    // Samples have y up.
    watch(
      () => state.sample,
      sample => sample && Object.assign(this.look, {isZUp: false})
    );
    // Balls belong to the hulls that they fell on, where those stood.
    watch(
      [() => state.outcome, () => this.look.isZUp, () => this.look.explode > 0],
      ([outcome, isZUp, isExploded], old) => {
        if (outcome === old[0] && isZUp === old[1] && !isExploded) return;
        this.#drop = undefined;
        this.state.dropStatus = undefined;
      }
    );
  }

  /** Gets a device, if it has none: at first, or after one was lost. */
  async start(canvas = this.#canvas): Promise<void> {
    if (this.#viewer) return this.session.enableGPU();
    const isFirst = !this.#canvas;
    this.#canvas = canvas;
    this.state.problem = undefined;
    let device: Device;
    try {
      device = await createDevice({
        // Two pixels along each CSS pixel smooth the edges.
        createCanvasContext: {canvas, useDevicePixels: 2, alphaMode: 'premultiplied'},
        onResize: () => this.#redraw(),
        onError: error => this.#fail(device, `Drawing failed: ${error.message}`)
      });
    } catch {
      this.state.problem = NO_WEBGPU;
      return;
    }
    this.#viewer = new Viewer(device);
    if (!canvas?.isConnected) return this.destroy();
    device.lost.then(() => this.#fail(device, LOST_DEVICE));
    if (isFirst && device.info.gpuType === 'cpu') this.session.settings.effort = 'fast';
    this.session.enableGPU();
    this.#redraw();
  }

  #fail(device: Device, problem?: string): void {
    if (this.#viewer?.device !== device) return;
    this.#viewer = undefined;
    device.getDefaultCanvasContext().destroy();
    device.destroy();
    Object.assign(this.state, {problem, marker: undefined});
  }

  async dropBalls(): Promise<void> {
    const {mesh, outcome} = this.session.state;
    if (!mesh || !outcome) return;
    this.look.explode = 0;
    const drop: {playing?: Drop & {start: number}} = {};
    this.#drop = drop;
    this.state.dropStatus = 'Dropping…';
    try {
      const recording = await this.#physics.call(physics =>
        physics.drop(outcome.unitHulls, outcome.result.solid, mesh.halfSides, this.look.isZUp)
      );
      drop.playing = {...recording, start: performance.now()};
      this.#redraw();
    } catch (error) {
      this.state.dropStatus = `The drop test failed: ${(error as Error).message}`;
    }
  }

  #playBalls(): Float32Array | undefined {
    if (!this.#drop?.playing) return;
    const {frames, frameRate, start, summary} = this.#drop.playing;
    const frame = Math.floor(((performance.now() - start) / 1000) * frameRate);
    if (frame < frames.length) this.#isStale = true;
    else this.state.dropStatus = summary;
    return frames[Math.min(frame, frames.length - 1)];
  }

  /** Draws only after a change, and one frame at a time, so a busy GPU gets no backlog. */
  async #redraw(): Promise<void> {
    this.#isStale = true;
    if (this.#isDrawing) return;
    this.#isDrawing = true;
    while (this.#isStale) {
      await new Promise(requestAnimationFrame);
      this.#isStale = false;
      const [viewer, {mesh, outcome, worst}] = [this.#viewer, this.session.state];
      if (!viewer || !mesh) break;
      try {
        this.state.marker = viewer.draw({
          ...{mesh, look: this.look, camera: this.camera},
          hulls: outcome?.unitHulls,
          worst: typeof worst === 'object' ? worst : undefined,
          balls: this.#playBalls()
        });
        await viewer.device.createFence().signaled;
      } catch (error) {
        const {isLost} = viewer.device;
        this.#fail(
          viewer.device,
          isLost ? LOST_DEVICE : `Drawing failed: ${(error as Error).message}`
        );
      }
    }
    this.#isDrawing = false;
  }

  destroy(): void {
    this.#physics.stop();
    if (this.#viewer) this.#fail(this.#viewer.device);
  }
}
