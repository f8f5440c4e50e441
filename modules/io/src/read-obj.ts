import {describeIndexFault, quote} from './faults.js';
import {findCornerFault, MeshBuilder, type ObjectStart} from './mesh-builder.js';
import {TextCursor} from './text-cursor.js';
import type {MeshFile} from './types.js';

const LETTER_F = 102;
const LETTER_V = 118;

export function readOBJ(bytes: Uint8Array): MeshFile {
  const cursor: TextCursor = new TextCursor(bytes);
  const builder = new MeshBuilder();
  const objects: ObjectStart[] = [];
  const groups: ObjectStart[] = [];
  // A face may come before its vertices, so the highest index is checked last.
  const highest = {index: 0, line: 0};
  const row = new Float64Array(8);

  const readIndex = (): number => {
    const word = cursor.word('a corner');
    const slash = word.indexOf('/');
    const index = cursor.integer('a vertex index', slash > 0 ? word.slice(0, slash) : word);
    if (slash > 0 && !/^[^/]+(\/-?\d*){1,2}$/.test(word)) {
      cursor.fail(`expected a corner such as 1/2/3, got ${quote(word)}`);
    }
    return index;
  };

  const addCorner = (index: number): void => {
    if (index === 0) cursor.fail('vertex index 0 is out of range: OBJ counts from 1');
    if (index < -builder.vertexCount) cursor.fail(describeIndexFault(index, builder.vertexCount));
    if (index > highest.index) {
      highest.index = index;
      highest.line = cursor.line;
    }
    builder.addCorner(index < 0 ? builder.vertexCount + index : index - 1);
  };

  const readVertex = (): void => {
    let count = cursor.plainRow(row, 'decimals', 3);
    if (count > 0) {
      builder.addVertex(row[0], row[1], row[2]);
    } else {
      builder.addVertex(cursor.number('x'), cursor.number('y'), cursor.number('z'));
      for (count = 3; cursor.hasWord(); count++) cursor.number('a weight or colour');
    }
    // A weight, RGB or RGBA may follow the position.
    if (count === 5 || count > 7) {
      cursor.fail(`a vertex has 3, 4, 6 or 7 numbers, and this has ${count}`);
    }
  };

  const readFace = (): void => {
    let size = cursor.plainRow(row, 'corners', 3);
    for (let corner = 0; corner < size; corner++) addCorner(row[corner]);
    if (size === 0) {
      for (; cursor.hasWord(); size++) addCorner(cursor.plainNumber(false) ?? readIndex());
    }
    if (size < 3 && cursor.remaining === 0) cursor.failTruncated('a corner');
    const fault = findCornerFault(size);
    if (fault) cursor.fail(fault);
    builder.endFace(size);
  };

  const readStatement = (word: string): void => {
    const keyword = word.toLowerCase();
    if (keyword === 'v') {
      readVertex();
    } else if (keyword === 'f' || keyword === 'fo') {
      readFace();
    } else if (keyword === 'o' || keyword === 'g') {
      const starts = keyword === 'o' ? objects : groups;
      const name = cursor.rest();
      // Exporters restate the group at each change of material.
      if (keyword === 'o' || name !== groups.at(-1)?.name) {
        starts.push({name, triangleOffset: builder.triangleCount});
      }
    } else if (keyword === 'surf') {
      cursor.fail('free-form surfaces are not supported; export them as polygons');
    } else if (/^([a-z][a-z_]*|curv2)$/.test(keyword)) {
      cursor.skipWords();
    } else {
      cursor.fail(`expected an OBJ keyword, got ${quote(word)}`);
    }
  };

  while (cursor.nextLine()) {
    if (cursor.takeLetter(LETTER_V)) readVertex();
    else if (cursor.takeLetter(LETTER_F)) readFace();
    else readStatement(cursor.word('a keyword'));
  }

  if (highest.index > builder.vertexCount) {
    cursor.fail(describeIndexFault(highest.index, builder.vertexCount), highest.line);
  }
  return builder.finish(objects.length > 0 ? objects : groups);
}
