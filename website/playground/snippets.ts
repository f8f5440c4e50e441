// The command and the code that do what the playground did.
import {FORMATS, type Format, getOutputStem} from './formats.js';
import type {Settings} from './settings.js';

const listGiven = (settings: Settings): [string, string | number][] =>
  Object.entries(settings).filter(([, value]) => value !== undefined);

/** For a POSIX shell. */
function quotePath(name: string): string {
  const path = name.startsWith('-') ? `./${name}` : name;
  return /^[\w./-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
}

export function writeCommand(fileName: string, settings: Settings, format: Format): string {
  const output = getOutputStem(fileName) + FORMATS[format].extension;
  const flags = listGiven(settings).map(
    ([name, value]) => `--${name.replace(/[A-Z]/g, '-$&').toLowerCase()} ${value}`
  );
  return ['npx luma-convex', quotePath(fileName), '-o', output, ...flags].join(' ');
}

export function writeCode(fileName: string, settings: Settings): string {
  const options = listGiven(settings).map(([name, value]) => `${name}: ${JSON.stringify(value)}`);
  const resources = /\.gltf$/i.test(fileName) ? ', {readResource: readFile}' : '';
  return `import {readFile} from "node:fs/promises";
import {decompose} from "luma-convex";
import {readMesh} from "luma-convex/io";
import {createNodeDevice} from "luma-convex/node";

const file = ${JSON.stringify(fileName)};
const mesh = await readMesh(await readFile(file), file${resources});
const device = await createNodeDevice();
const {hulls} = await decompose(device, mesh, {${options.join(', ')}});
console.log(hulls.length);
device.destroy();`;
}
