import {describeIndexFault, FormatError, quote} from './faults.js';
import {findCornerFault, MeshBuilder} from './mesh-builder.js';
import {TextCursor} from './text-cursor.js';
import type {MeshFile} from './types.js';

/** The shortest lines are `0 0 0` and `3 0 1 2`, each after a line break. */
const VERTEX_CHARACTERS = 6;
const FACE_CHARACTERS = 8;

export function readOFF(bytes: Uint8Array): MeshFile {
  const cursor: TextCursor = new TextCursor(bytes);
  if (!cursor.nextLine()) throw new FormatError('it has no faces');
  const {vertexCount, faceCount} = readHeader(cursor);
  if (vertexCount * VERTEX_CHARACTERS + faceCount * FACE_CHARACTERS > cursor.remaining) {
    cursor.fail(
      `the file is truncated: too short for ${vertexCount} vertices and ${faceCount} faces`
    );
  }

  const builder = new MeshBuilder();
  let firstExtras: number | undefined;
  for (let vertex = 0; vertex < vertexCount; vertex++) {
    if (!cursor.nextLine()) cursor.failTruncated(`vertex ${vertex + 1} of ${vertexCount}`);
    builder.addVertex(cursor.number('x'), cursor.number('y'), cursor.number('z'));
    const extras = cursor.skipWords();
    // This is how a face shows when the header counts too many vertices.
    firstExtras ??= extras;
    if (extras !== firstExtras) {
      cursor.fail(
        `vertex ${vertex + 1} of ${vertexCount} has ${3 + extras} numbers, ` +
          `and the first has ${3 + firstExtras}`
      );
    }
  }

  for (let face = 0; face < faceCount; face++) {
    if (!cursor.nextLine()) cursor.failTruncated(`face ${face + 1} of ${faceCount}`);
    const size = cursor.count('a corner count');
    // The format stores points and lines as faces of one and two corners.
    const isSurface = size !== 1 && size !== 2;
    const fault = isSurface && findCornerFault(size);
    if (fault) cursor.fail(fault);
    for (let corner = 0; corner < size; corner++) {
      const index = cursor.integer('a vertex index');
      if (index < 0 || index >= vertexCount) cursor.fail(describeIndexFault(index, vertexCount));
      if (isSurface) builder.addCorner(index);
    }
    if (isSurface) builder.endFace(size);
  }
  if (cursor.nextLine()) cursor.fail(`there is more than the ${faceCount} faces of the header`);
  return builder.finish();
}

function readHeader(cursor: TextCursor): {vertexCount: number; faceCount: number} {
  const first = cursor.word('OFF');
  // The keyword is optional, and ModelNet's files join it to the vertex count.
  const match = /^(?:(?:ST)?C?N?C?OFF)?(\d*)$/i.exec(first);
  if (!match) {
    cursor.fail(`expected OFF or one of its 3D forms (COFF, NOFF, STOFF), got ${quote(first)}`);
  }
  if (!match[1] && !cursor.hasWord()) cursor.nextLine();
  const vertexCount = match[1] ? Number(match[1]) : cursor.count('the vertex count');
  return {vertexCount, faceCount: cursor.count('the face count')};
}
