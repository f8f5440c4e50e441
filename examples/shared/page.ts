// What every example's page does: the device, the settings, the frame loop and the caption.
import {type Buffer, type CommandEncoder, type Device, luma} from '@luma.gl/core';
import {webgpuAdapter} from '@luma.gl/webgpu';

/** In seconds. `step` is 0 when a paused example is only drawn again. */
export type Clock = {time: number; step: number};

export type Example = {
  /** Records one frame. */
  encode(encoder: CommandEncoder, clock: Clock): void;
  /** The caption. It may read buffers back: no frame waits for it. */
  describe(): Promise<string>;
  /** Left in `window.buffers` under their ids, for the console and the tests. */
  buffers: {buffer: Buffer}[];
};

export type PageOptions = {
  /** Frames to run before pausing, unless `?frames=` is given. Default: no end. */
  frames?: number;
  /** Canvas pixels along each CSS pixel. Default 2, which smooths edges. */
  pixelRatio?: number;
};

const CAPTION_MILLISECONDS = 500;
const LONGEST_STEP = 1 / 30;

/** A whole number from the page's query string. */
export function readSetting(name: string, usual: number, least: number, most: number): number {
  const text = new URLSearchParams(location.search).get(name);
  if (text === null) return usual;
  const value = Number(text);
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  throw new RangeError(`${name} must be a whole number from ${least} to ${most}, not ${text}`);
}

function append<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {}
): HTMLElementTagNameMap[Tag] {
  return document.body.appendChild(Object.assign(document.createElement(tag), properties));
}

/** Adds a canvas, a caption and a button to the page, and runs an example in them. */
export function runExample(create: (device: Device) => Example, options: PageOptions = {}): void {
  document.body.classList.toggle('embedded', self !== top);
  const canvas = append('canvas');
  const caption = append('p', {role: 'status', textContent: 'Compiling shaders…'});
  const button = append('button', {textContent: 'Pause', disabled: true});
  let hasFailed = false;
  function fail(error: {message: string}): void {
    if (!hasFailed) caption.textContent = error.message;
    hasFailed = button.disabled = true;
  }

  async function run(): Promise<void> {
    const frames = readSetting('frames', options.frames ?? Infinity, 1, 1_000_000);
    const rate = readSetting('rate', 0, 1, 1000);
    if (!navigator.gpu) throw new Error('This page needs a browser with WebGPU');
    const device = await luma.createDevice({
      type: 'webgpu',
      adapters: [webgpuAdapter],
      optionalFeatures: ['subgroups'],
      createCanvasContext: {canvas, useDevicePixels: options.pixelRatio ?? 2},
      onError: fail
    });
    device.lost.then(({message}) => fail({message: `The GPU device was lost: ${message}`}));
    await device.getDefaultCanvasContext().initialized;
    const example = create(device);
    const buffers = Object.fromEntries(example.buffers.map(({buffer}) => [buffer.id, buffer]));
    Object.assign(window, {buffers});

    let [frame, end, time, lastTick, lastCaption] = [0, frames, 0, -Infinity, -Infinity];
    let isStale = false;
    canvas.addEventListener('pointermove', ({buttons}) => {
      isStale ||= buttons > 0;
    });
    button.onclick = () => {
      end = frame < end ? frame : frame + frames;
      lastCaption = -Infinity;
    };
    async function showCaption(): Promise<void> {
      const [label, isPaused] = [`Frame ${frame}`, frame === end];
      const text = await example.describe();
      if (hasFailed) return;
      caption.textContent = `${label}${isPaused ? ', paused' : ''}: ${text}`;
      Object.assign(button, {textContent: isPaused ? 'Play' : 'Pause', disabled: false});
    }

    let inFlight = Promise.resolve();
    while (!hasFailed) {
      const tick = await new Promise(requestAnimationFrame);
      // A hidden canvas has no area, and a texture cannot be empty.
      if (device.getDefaultCanvasContext().getDrawingBufferSize().includes(0)) continue;
      const isPlaying = frame < end;
      if (isPlaying || isStale) {
        const elapsed = rate ? 1 / rate : Math.min(LONGEST_STEP, (tick - lastTick) / 1000);
        const step = isPlaying ? elapsed : 0;
        [frame, time, isStale] = [frame + Number(isPlaying), time + step, false];
        const encoder = device.createCommandEncoder();
        example.encode(encoder, {time, step});
        device.submit(encoder.finish());
        // A slow GPU is never more than one frame behind.
        await inFlight;
        inFlight = device.createFence().signaled;
      }
      lastTick = tick;
      if (
        frame === end ? isPlaying || lastCaption < 0 : tick > lastCaption + CAPTION_MILLISECONDS
      ) {
        lastCaption = tick;
        showCaption().catch(fail);
      }
    }
  }
  run().catch(fail);
}
