import type {Device} from '@luma.gl/core';
import {NO_PARAMETERS, readFloats} from '../shared/graph.js';
import {type Example, readSetting, runExample} from '../shared/page.js';
import {createRelaxation} from './relaxation.js';

/** A spiral that is dense in the middle and leaves the corners empty. */
function scatter(size: number): Float32Array {
  const coordinates = new Float32Array(2 * size);
  for (let index = 0; index < size; index++) {
    const radius = (0.45 * (index + 1)) / size;
    const angle = 2.39996 * index + 0.4 * Math.sin(index * index);
    coordinates.set([0.5 + radius * Math.cos(angle), 0.5 + radius * Math.sin(angle)], 2 * index);
  }
  return coordinates;
}

function create(device: Device): Example {
  const size = readSetting('points', 1000, 1, 1_000_000);
  const {compiled, areas} = createRelaxation(device, scatter(size));
  return {
    buffers: [areas],
    encode(encoder, {step}) {
      if (step > 0) compiled.encode(encoder, NO_PARAMETERS);
    },
    async describe() {
      const sizes = await readFloats(areas);
      const total = sizes.reduce((sum, area) => sum + area, 0);
      const spread = Math.sqrt(sizes.reduce((sum, area) => sum + (area * size - 1) ** 2, 0) / size);
      return (
        `${size} cells cover ${(100 * total).toFixed(3)}% of the square ` +
        `and their areas vary by ${(100 * spread).toFixed(1)}%.`
      );
    }
  };
}

runExample(create, {frames: 300, pixelRatio: devicePixelRatio});
