import {getRowWords} from '../../../kernel/src/index.js';
import {COPIES, OUTPUTS, type OutputName} from './layout.js';

/** As words, so that no float is flushed or made canonical on the way. */
function copyOutput(name: OutputName): string {
  const [type, count] = OUTPUTS[name];
  const words = getRowWords(type);
  return /* wgsl */ `{
    let end = ${words}u * min(published_${count}(0u), ${name}Back_length() / ${words}u);
    for (var i = gridStart(group); i < end; i += gridStride()) {
      ${name}Front_set(i, ${name}Back_get(i));
    }
  }`;
}

/** One dispatch decides for all the copies, so they cannot disagree. */
export const PUBLISH = /* wgsl */ `
fn decide(group: u32) {
  let totals = summary_get(0u);
  let meshes = results_count();
  var isHeld = totals.finished != 1u;
  for (var i = lane; i < meshes; i += LANES) {
    isHeld |= (results_status(i) & params.reject) != 0u;
  }
  var points = 0u;
  for (var i = lane; i < min(totals.hullCount, bindings_length()); i += LANES) {
    points = max(points, bindings_pointOffset(i) + bindings_pointCount(i));
  }
  points = groupMax(points);
  isHeld = groupAny(isHeld);
  if (lane > 0u) { return; }
  if (isHeld) {
    published_set(0u, PublishedRows());
    return;
  }
  published_set(0u,
    PublishedRows(1u, meshes, totals.hullCount, totals.vertexCount, totals.triangleCount, points));
  version_set(0u, version_get(0u) + 1u);
}

${Object.entries(COPIES)
  .map(([entry, names]) => `fn ${entry}(group: u32) { ${names.map(copyOutput).join('\n')} }`)
  .join('\n')}
`;
