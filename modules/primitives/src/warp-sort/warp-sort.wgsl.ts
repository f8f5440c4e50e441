import {declareConstants, defineProgram} from '../../../kernel/src/index.js';
import {getPeerSource} from './peers.wgsl.js';
import {RADIX_SOURCE} from './radix.wgsl.js';
import {WarpSortStatus} from './status.js';

const SOURCE = /* wgsl */ `
${declareConstants('STATUS', WarpSortStatus)}

struct Segment { offset: u32, size: u32 }

const SHORT = min(LANES, 256u);
var<workgroup> shortKeys: array<vec4u, SHORT>;

fn keyRows() -> u32 { return keys_length() / params.keyWords; }

fn loadValue(segment: Segment, index: u32) -> u32 {
  return select(index, values_get(segment.offset + index), values_present());
}

/** With a key per lane, each counts the keys that go before its own. */
fn sortShort(segment: Segment) {
  let live = lane < segment.size;
  var key = vec4u();
  for (var word = 0u; live && word < params.keyWords; word++) {
    key[word] = keys_get((segment.offset + lane) * params.keyWords + word);
  }
  if (live) { shortKeys[lane] = key; }
  workgroupBarrier();
  if (live) {
    var row = segment.offset;
    for (var index = 0u; index < segment.size; index++) {
      let other = shortKeys[index];
      // Each weight exceeds the sum of the later ones, so the first difference decides.
      let order = vec4i(other > key) - vec4i(other < key);
      row += u32(dot(order, vec4i(16, 8, 4, 2)) < i32(index < lane));
    }
    for (var word = 0u; word < params.keyWords; word++) {
      outputKeys_set(row * params.keyWords + word, key[word]);
    }
    outputValues_set(row, loadValue(segment, lane));
  }
}

fn sortSegments(group: u32) {
  let items = uniformU32(segments_count());
  for (var item = group; item < items; item += groupCount()) {
    let row = segments_get(item);
    let fits = rangeFits(row.x, row.y, keyRows());
    if (lane == 0u) { statuses_set(item, select(STATUS_INVALID_RANGE, STATUS_OK, fits)); }
    // These barriers also end the previous segment's use of workgroup memory.
    let segment = Segment(uniformU32(row.x), uniformU32(select(0u, row.y, fits)));
    if (segment.size > SHORT) {
      sortLong(segment);
    } else if (segment.size > 0u) {
      sortShort(segment);
    }
  }
}
`;

function defineSort(subgroups: boolean) {
  return defineProgram({
    name: 'warp-sort',
    // Keys are addressed by word, so that one pipeline serves every key width.
    views: {
      keys: 'uint32',
      values: 'uint32',
      segments: 'uint32x2',
      count: 'uint32',
      outputKeys: 'uint32',
      outputValues: 'uint32',
      statuses: 'uint32',
      pairs: 'uint32x2'
    },
    params: {keyWords: 'u32'},
    source: getPeerSource(subgroups) + RADIX_SOURCE + SOURCE
  });
}

export const SORT_WITH_SUBGROUPS = defineSort(true);
export const SORT_WITHOUT_SUBGROUPS = defineSort(false);
