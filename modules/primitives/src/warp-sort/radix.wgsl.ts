/**
 * One workgroup's least-significant-digit radix sort of a segment. Only (key word, index) pairs
 * move between the halves of `pairs`; whole rows are gathered once at the end. Every sweep loads
 * four rows a lane before it uses any, because a lone workgroup waits on memory latency.
 */
export const RADIX_SOURCE = /* wgsl */ `
const DIGITS = 256u;
const DIGITS_PER_LANE = max(1u, DIGITS / LANES);
const BATCH = vec4u(0u, 1u, 2u, 3u);
const UNSORTED = 1u << 16u;

// Per team and digit: first a count, then the next position to write.
var<workgroup> cursors: array<atomic<u32>, MOST_TEAMS * DIGITS>;
var<workgroup> surveyBits: atomic<u32>;

/** Word \`word\`, counted from the least significant, of four keys of the segment. */
fn loadWords(segment: Segment, indices: vec4u, word: u32) -> vec4u {
  let at = (segment.offset + indices + 1u) * params.keyWords - 1u - word;
  return vec4u(keys_get(at.x), keys_get(at.y), keys_get(at.z), keys_get(at.w));
}

struct Items { words: vec4u, indices: vec4u }

/**
 * Four places of the order so far, which starts at row \`order\` of pairs, or is NONE: as given.
 */
fn loadItems(segment: Segment, order: u32, places: vec4u) -> Items {
  let clamped = min(places, vec4u(segment.size - 1u));
  if (order == NONE) { return Items(vec4u(), clamped); }
  let at = order + clamped;
  let front = vec4u(pairs_get(at.x), pairs_get(at.y));
  let back = vec4u(pairs_get(at.z), pairs_get(at.w));
  return Items(vec4u(front.xz, back.xz), vec4u(front.yw, back.yw));
}

/** A bit for each byte that varies among the keys, or none if they are already in order. */
fn findDigitsToSort(segment: Segment) -> u32 {
  var bits = 0u;
  for (var first = lane; first + 1u < segment.size; first += 4u * LANES) {
    let indices = min(first + BATCH * LANES, vec4u(segment.size - 2u));
    var descends = vec4<bool>();
    for (var word = 0u; word < params.keyWords; word++) {
      let left = loadWords(segment, indices, word);
      let right = loadWords(segment, indices + 1u, word);
      descends = select(left > right, descends, left == right);
      let changes = left ^ right;
      let bytes =
        (vec4u(changes.x | changes.y | changes.z | changes.w) >> (BATCH * 8u)) & vec4u(255u);
      bits |= dot(min(bytes, vec4u(1u)), vec4u(1u, 2u, 4u, 8u)) << (4u * word);
    }
    if (any(descends)) { bits |= UNSORTED; }
  }
  atomicOr(&surveyBits, bits);
  workgroupBarrier();
  if (lane == 0u) { bits = atomicExchange(&surveyBits, 0u); }
  return uniformU32(select(0u, bits - UNSORTED, bits >= UNSORTED));
}

/** Turns counts into positions, in order of digit and then team. */
fn scanCursors(teams: u32) {
  let firstDigit = lane * DIGITS_PER_LANE;
  let owned = select(0u, DIGITS_PER_LANE, firstDigit < DIGITS);
  var sum = 0u;
  for (var i = 0u; i < owned * teams; i++) {
    sum += atomicLoad(&cursors[i / DIGITS_PER_LANE * DIGITS + firstDigit + i % DIGITS_PER_LANE]);
  }
  var total: u32;
  var position = groupScan(sum, &total);
  for (var digit = firstDigit; digit < firstDigit + owned; digit++) {
    for (var team = 0u; team < teams; team++) {
      position += atomicExchange(&cursors[team * DIGITS + digit], position);
    }
  }
}

/** Reorders stably by one byte. \`carried\` says that the pairs already hold that byte's word. */
fn sortByte(segment: Segment, byte: u32, carried: bool, order: u32, nextOrder: u32) {
  let width = teamWidth();
  let teams = min(MOST_TEAMS, LANES / width);
  let steps = uniformU32((segment.size - 1u) / (teams * width) + 1u);
  let team = lane / width;
  // A lane with no team starts past the end of the segment.
  let start = team * steps * width + lane % width;
  let histogram = min(team, teams - 1u) * DIGITS;

  for (var i = lane; i < teams * DIGITS; i += LANES) { atomicStore(&cursors[i], 0u); }
  workgroupBarrier();
  for (var sweep = 0u; sweep < 2u; sweep++) {
    for (var step = 0u; step < steps; step += 4u) {
      let places = start + (step + BATCH) * width;
      var items = loadItems(segment, order, places);
      if (!carried) { items.words = loadWords(segment, items.indices, byte / 4u); }
      for (var i = 0u; i < min(4u, steps - step); i++) {
        let live = places[i] < segment.size;
        let digit = extractBits(items.words[i], byte % 4u * 8u, 8u);
        let cursor = &cursors[histogram + digit];
        if (sweep == 0u) {
          if (live) { atomicAdd(cursor, 1u); }
        } else {
          let peers = findPeers(digit, live);
          let position = atomicLoad(cursor) + peers.x;
          workgroupBarrier();
          releasePeers();
          if (live && peers.x == 0u) { atomicAdd(cursor, peers.y); }
          // Only segments that overlap each other can produce a position past the end.
          if (live && position < segment.size) {
            pairs_set(nextOrder + position, vec2u(items.words[i], items.indices[i]));
          }
          workgroupBarrier();
        }
      }
    }
    groupSync();
    if (sweep == 0u) {
      scanCursors(teams);
      workgroupBarrier();
    }
  }
}

fn gatherRows(segment: Segment, order: u32) {
  for (var first = lane; first < segment.size; first += 4u * LANES) {
    // A place past the end repeats the lane's first, which is then written twice alike.
    let spread = first + BATCH * LANES;
    let places = select(vec4u(first), spread, spread < vec4u(segment.size));
    let indices = loadItems(segment, order, places).indices;
    let rows = segment.offset + places;
    let values = vec4u(loadValue(segment, indices.x), loadValue(segment, indices.y),
      loadValue(segment, indices.z), loadValue(segment, indices.w));
    for (var word = 0u; word < params.keyWords; word++) {
      let words = loadWords(segment, indices, word);
      let at = (rows + 1u) * params.keyWords - 1u - word;
      for (var i = 0u; i < 4u; i++) { outputKeys_set(at[i], words[i]); }
    }
    for (var i = 0u; i < 4u; i++) { outputValues_set(rows[i], values[i]); }
  }
}

fn sortLong(segment: Segment) {
  var order = NONE;
  var word = NONE;
  for (var bytes = findDigitsToSort(segment); bytes != 0u; bytes &= bytes - 1u) {
    let byte = firstTrailingBit(bytes);
    let nextOrder = segment.offset + select(0u, keyRows(), order == segment.offset);
    sortByte(segment, byte, byte / 4u == word, order, nextOrder);
    order = nextOrder;
    word = byte / 4u;
  }
  gatherRows(segment, order);
}
`;
