import {basename, dirname, join, parse} from 'node:path';
import {
  type BodyOptions,
  type HullFile,
  type LabeledDecomposition,
  writeGLB,
  writeHullOBJs,
  writeJSON,
  writeMJCF,
  writeOBJ,
  writeURDF
} from '../../../io/src/index.js';

/** A file with its content, or a folder with its hulls. */
export type Output = {path: string; content: string | Uint8Array | HullFile[]};

export type OutputFormat = {
  /** What `--format` calls it. */
  name: string;
  /** In lower case, with its dot. */
  extension: string;
  /** Whether it gives the solid's mass properties. */
  hasSolid?: boolean;
  /** Whether the output itself is a folder. */
  isFolder?: boolean;
  /** The folder of hulls that goes with an output, if one does. */
  getHullFolder?: (path: string) => string;
  /** What to write for the output at `path`, which comes last. */
  write: (path: string, objects: LabeledDecomposition[], options: BodyOptions) => Output[];
};

function asFile(
  write: (objects: LabeledDecomposition[], options: BodyOptions) => string | Uint8Array
): OutputFormat['write'] {
  return (path, objects, options) => [{path, content: write(objects, options)}];
}

/** Not `NAME.hulls`, whose files are in the input's coordinates and not the link's. */
const getURDFFolder = (path: string): string => join(dirname(path), `${parse(path).name}.meshes`);

/** The first is the default. */
export const OUTPUT_FORMATS: OutputFormat[] = [
  {name: 'obj', extension: '.obj', write: asFile(writeOBJ)},
  {
    name: 'obj-hulls',
    extension: '.hulls',
    isFolder: true,
    getHullFolder: path => path,
    write: (path, objects) => [{path, content: writeHullOBJs(objects)}]
  },
  {name: 'glb', extension: '.glb', write: asFile(writeGLB)},
  {name: 'mjcf', extension: '.xml', hasSolid: true, write: asFile(writeMJCF)},
  {
    name: 'urdf',
    extension: '.urdf',
    hasSolid: true,
    getHullFolder: getURDFFolder,
    write: (path, objects, options) => {
      const folder = getURDFFolder(path);
      const {text, hullFiles} = writeURDF(objects, {...options, folder: basename(folder)});
      return [
        {path: folder, content: hullFiles},
        {path, content: text}
      ];
    }
  },
  {name: 'json', extension: '.json', hasSolid: true, write: asFile(writeJSON)}
];

export const FORMAT_NAMES = OUTPUT_FORMATS.map(format => format.name).join(', ');
