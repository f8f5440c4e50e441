import {basename, extname} from 'node:path';
import {
  type LabeledDecomposition,
  type MeshFile,
  MeshFileError,
  type SplitObject,
  splitObjects
} from '../../../io/src/index.js';
import {readMeshFile} from './files.js';
import {OUTPUT_FORMATS, type Output, type OutputFormat} from './formats.js';
import type {Job} from './plan.js';

export type Contents = {file: MeshFile; meshes: SplitObject[]};

export type RenderOptions = {
  /** The name of an output format. */
  format: string;
  /** Mass for each unit of volume. */
  density?: number;
  /** The mesh to draw, if the job has a preview. */
  file?: MeshFile;
};

/** The command's work on the CPU. It may run on another thread, so all that passes is plain data. */
export const FILE_TASKS = {
  /** Rejects with the cause alone, without the file's name. */
  async load(input: string, perObject?: boolean): Promise<Contents> {
    try {
      const file = await readMeshFile(input);
      const joinNames = extname(input).toLowerCase() === '.obj';
      return {file, meshes: perObject ? splitObjects(file, {joinNames}) : [file]};
    } catch (error) {
      throw error instanceof MeshFileError
        ? new Error(error.message.slice(input.length + 2))
        : error;
    }
  },

  /** Makes a job's outputs, and writes none of them. */
  async render(
    job: Job,
    objects: LabeledDecomposition[],
    options: RenderOptions
  ): Promise<Output[]> {
    const {density, file} = options;
    const format = OUTPUT_FORMATS.find(({name}) => name === options.format) as OutputFormat;
    const outputs = format.write(job.output, objects, {name: basename(job.name), density});
    if (job.preview && file) {
      const {drawPreview} = await import('./preview.js');
      outputs.unshift({path: job.preview, content: drawPreview(file, objects)});
    }
    return outputs;
  }
};
