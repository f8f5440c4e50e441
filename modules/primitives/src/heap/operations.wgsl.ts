import {defineProgram} from '../../../kernel/src/index.js';
import {COLLECT_SOURCE} from './collect.wgsl.js';
import {HEAP_SOURCE} from './heap.wgsl.js';

const BATCH_SOURCE = /* wgsl */ `
fn checkReset() -> bool {
  if (heapCapacity() == params.capacity) { return true; }
  heap_or(HEAP_AT_STATUS, HEAP_STATUS_NOT_RESET);
  return false;
}

fn allocate(group: u32) {
  for (var row = gridStart(group); row < sizes_count(); row += gridStride()) {
    var offset = HEAP_FAILED;
    if (checkReset()) { offset = heapAllocate(sizes_get(row)); }
    offsets_set(row, offset);
  }
}

fn free(group: u32) {
  for (var row = gridStart(group); row < sizes_count(); row += gridStride()) {
    if (checkReset()) { heapFree(offsets_get(row), sizes_get(row)); }
  }
}
`;

export const HEAP_OPERATIONS = defineProgram({
  name: 'heap',
  boundsLoops: true,
  views: {heap: 'uint32', sizes: 'uint32', offsets: 'uint32', count: 'uint32'},
  params: {capacity: 'u32', runRows: 'u32', reset: 'u32'},
  source: HEAP_SOURCE + COLLECT_SOURCE + BATCH_SOURCE
});
