/**
 * Rebuilds the bins from the marks, in one workgroup. Where one block ends and the next starts, the
 * marks cancel, so those that remain bound the maximal free runs: coalescing needs no step of its
 * own. An end mark at 0 and a start mark at the capacity stand for the heap's walls.
 */
export const COLLECT_SOURCE = /* wgsl */ `
const NO_MARKS = NONE - 1u;

var<workgroup> binRuns: array<atomic<u32>, HEAP_BIN_COUNT>;
var<workgroup> binLargest: array<atomic<u32>, HEAP_BIN_COUNT>;
var<workgroup> binsInUse: array<atomic<u32>, HEAP_BIN_COUNT / 32u>;
// Where the run that is open at the end of each lane's share began, or NONE, or NO_MARKS.
var<workgroup> openRuns: array<u32, LANES>;
var<workgroup> lanesWithMarks: array<atomic<u32>, LANES / 32u>;

/** \`binRuns\` first counts each bin's runs, and then hands out their rows. */
fn listRun(begin: u32, end: u32, store: bool) {
  if (begin >= NO_MARKS) { return; }
  let bin = heapBinOf(end - begin);
  let row = atomicAdd(&binRuns[bin], 1u);
  atomicMax(&binLargest[bin], end - begin);
  if (store && row < params.runRows) {
    let at = heapRunsAt(params.capacity) + 2u * row;
    heap_set(at, begin);
    heap_set(at + 1u, end);
  }
}

/** Each lane reads its share of the marks, and lists the runs that end there. */
fn listRuns(store: bool) {
  let words = params.capacity / 32u + 1u;
  let share = (words - 1u) / LANES + 1u;
  var begin = NO_MARKS;
  var inheritedEnd = NONE;
  let end = min(words, (lane + 1u) * share);
  for (var first = lane * share; first < end; first += 4u) {
    // Loads that are made together wait together.
    let offsets = 32u * min(first + vec4u(0u, 1u, 2u, 3u), vec4u(end - 1u));
    var starts: vec4u;
    var marks: vec4u;
    for (var k = 0u; k < 4u; k++) {
      starts[k] = heap_get(heapStartsAt(offsets[k]));
      marks[k] = starts[k] ^ heap_get(heapEndsAt(offsets[k]));
    }
    if (all(marks == vec4u())) { continue; }
    for (var k = 0u; k < min(4u, end - first); k++) {
      for (var bits = marks[k]; bits != 0u; bits &= bits - 1u) {
        let offset = offsets[k] + firstTrailingBit(bits);
        if ((starts[k] & heapBit(offset)) == 0u) {
          begin = offset;
        } else {
          if (begin == NO_MARKS) { inheritedEnd = offset; }
          listRun(begin, offset, store);
          begin = NONE;
        }
      }
    }
  }
  openRuns[lane] = begin;
  if (begin != NO_MARKS) { atomicOr(&lanesWithMarks[lane / 32u], heapBit(lane)); }
  workgroupBarrier();
  if (inheritedEnd != NONE) {
    begin = NO_MARKS;
    for (var word = 0u; word <= lane / 32u; word++) {
      let earlier = atomicLoad(&lanesWithMarks[word]) &
        select(NONE, heapBit(lane) - 1u, word == lane / 32u);
      if (earlier != 0u) { begin = openRuns[32u * word + firstLeadingBit(earlier)]; }
    }
    listRun(begin, inheritedEnd, store);
  }
  workgroupBarrier();
}

/** The largest bins get their rows first, so that a full run table loses only the smallest runs. */
fn layOutBins() {
  var rowsBefore = 0u;
  for (var first = 0u; first < rolled(HEAP_BIN_COUNT); first += LANES) {
    let live = first + lane < HEAP_BIN_COUNT;
    let bin = HEAP_BIN_COUNT - 1u - min(first + lane, HEAP_BIN_COUNT - 1u);
    var found = 0u;
    if (live) { found = atomicLoad(&binRuns[bin]); }
    var total: u32;
    let firstRun = rowsBefore + groupScan(found, &total);
    rowsBefore += total;
    if (live) {
      let runs = min(found, params.runRows - min(firstRun, params.runRows));
      let at = heapBinAt(bin);
      heap_set(at + HEAP_BIN_FIRST_RUN, firstRun);
      heap_set(at + HEAP_BIN_RUNS, runs);
      heap_set(at + HEAP_BIN_LARGEST, atomicLoad(&binLargest[bin]));
      heap_set(at + HEAP_BIN_VISITS, 0u);
      atomicStore(&binRuns[bin], firstRun);
      if (runs > 0u) { atomicOr(&binsInUse[bin / 32u], heapBit(bin)); }
    }
  }
  workgroupBarrier();
}

fn clearState() {
  for (var at = lane; at < heapRunsAt(params.capacity); at += LANES) { heap_set(at, 0u); }
  groupSync();
  if (lane == 0u) {
    heap_set(HEAP_AT_CAPACITY, params.capacity);
    heap_set(heapEndsAt(0u), heapBit(0u));
    heap_set(heapStartsAt(params.capacity), heapBit(params.capacity));
  }
  groupSync();
}

fn collect(group: u32) {
  if (params.reset != 0u) { clearState(); }
  if (uniformBool(heapCapacity() != params.capacity)) {
    if (lane == 0u) { heap_set(HEAP_AT_STATUS, heapStatus() | HEAP_STATUS_NOT_RESET); }
    return;
  }
  let requested = groupAny(lane <= HEAP_CAPACITY_BITS && heap_get(HEAP_AT_REQUESTS + lane) != 0u);
  let freed = uniformBool(heap_get(HEAP_AT_HELD) != heapUsed());
  if (params.reset == 0u && !requested && !freed) { return; }
  for (var sweep = 0u; sweep < rolled(2u); sweep++) {
    listRuns(sweep == 1u);
    if (sweep == 0u) { layOutBins(); }
  }
  if (lane < HEAP_BIN_COUNT / 32u) {
    heap_set(HEAP_AT_BIN_BITMAP + lane, atomicLoad(&binsInUse[lane]));
  }
  if (lane <= HEAP_CAPACITY_BITS) { heap_set(HEAP_AT_REQUESTS + lane, 0u); }
  if (lane == 0u) {
    heap_set(HEAP_AT_HELD, heapUsed());
    heap_set(HEAP_AT_WANTED, heapUsed());
  }
}
`;
