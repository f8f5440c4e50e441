// Reads and writes files off the page's thread.
import {expose} from 'comlink';
import dracoUrl from 'draco3dgltf/draco_decoder_gltf.wasm?url';
import {strToU8, zipSync} from 'fflate';
import type {Decomposition} from 'luma-convex';
import * as io from 'luma-convex/io';
import {FORMATS, type Format, getOutputStem} from '../formats.js';
import {SAMPLES, type Sample} from '../samples.js';
import {type LoadedMesh, placeMesh} from '../unit-space.js';

const readBytes = async (file: File | Response): Promise<Uint8Array> =>
  new Uint8Array(await file.arrayBuffer());

async function createDracoDecoder(): Promise<unknown> {
  const {default: create} = await import('draco3dgltf/draco_decoder_gltf_nodejs.js');
  return create({wasmBinary: await readBytes(await fetch(dracoUrl))});
}

function zip(folder: string, hulls: io.HullFile[], beside: io.HullFile[] = []): Uint8Array {
  const files = [...hulls.map(hull => ({...hull, name: `${folder}/${hull.name}`})), ...beside];
  return zipSync(Object.fromEntries(files.map(({name, text}) => [name, strToU8(text)])));
}

const WRITERS: Record<Format, (result: Decomposition, name: string) => string | Uint8Array> = {
  obj: result => io.writeOBJ(result),
  'obj-hulls': (result, name) => zip(`${name}.hulls`, io.writeHullOBJs(result)),
  glb: result => io.writeGLB(result),
  mjcf: (result, name) => io.writeMJCF(result, {name}),
  urdf(result, name) {
    const folder = `${name}.meshes`;
    const {text, hullFiles} = io.writeURDF(result, {name, folder});
    return zip(folder, hullFiles, [{name: `${name}.urdf`, text}]);
  },
  json: result => io.writeJSON(result)
};

const api = {
  /** One mesh, with any buffer files that a glTF names. */
  async read(files: File[]): Promise<LoadedMesh> {
    const meshes = files.filter(({name}) =>
      io.MESH_EXTENSIONS.some(extension => name.toLowerCase().endsWith(extension))
    );
    if (meshes.length > 1) throw new Error(`That is ${meshes.length} meshes. Open one at a time.`);
    const file = meshes[0] ?? files[0];
    const readResource = (uri: string): Promise<Uint8Array> => {
      const resource = files.find(({name}) => name === uri.split('/').at(-1));
      if (!resource) throw new Error('open that file together with the glTF');
      return readBytes(resource);
    };
    const bytes = await readBytes(file).catch(() => {
      throw new Error(`${file.name}: it cannot be read. If it is a folder, open the mesh in it.`);
    });
    return placeMesh(
      await io.readMesh(bytes, file.name, {readResource, createDracoDecoder}),
      file.name
    );
  },

  /** A sample is an OBJ file like any other, so the command can be run on it. */
  createSample: (sample: Sample): File =>
    new File(
      [io.writeOBJ({hulls: [SAMPLES[sample]()]}).replace(/^o .*\n/m, '')],
      `${sample.toLowerCase()}.obj`
    ),

  write(result: Decomposition, fileName: string, format: Format): File {
    const stem = getOutputStem(fileName);
    const extension =
      format === 'urdf' || format === 'obj-hulls' ? '.zip' : FORMATS[format].extension;
    const content = WRITERS[format](result, stem) as BlobPart;
    // With no type, a browser may add an extension of its own.
    return new File([content], stem + extension, {type: 'application/octet-stream'});
  }
};

export type FilesApi = typeof api;
expose(api);
