/**
 * An item is a key's first word and its index in the segment. No two are equal, so any correct sort
 * of items is stable and deterministic, whatever order they start in.
 */
export const ITEM_SOURCE = /* wgsl */ `
const LAST = vec2u(NONE);

var<private> segmentOffset: u32;

fn keyWords() -> u32 { return select(1u, params.keyWords, WIDE); }
fn keyRows() -> u32 { return keys_length() / keyWords(); }

fn keyWord(index: u32, word: u32) -> u32 {
  return keys_get((segmentOffset + index) * keyWords() + word);
}

fn keyItem(index: u32) -> vec2u { return vec2u(keyWord(index, 0u), index); }

/** Later words are read only to break a tie. LAST has none. */
fn precedes(a: vec2u, b: vec2u) -> bool {
  var pair = vec2u(a.x, b.x);
  if (WIDE && max(a.y, b.y) < keyRows() - segmentOffset) {
    for (var word = 1u; word < keyWords() && pair.x == pair.y; word++) {
      pair = vec2u(keyWord(a.y, word), keyWord(b.y, word));
    }
  }
  return (pair.x < pair.y) | ((pair.x == pair.y) & (a.y < b.y));
}

fn emit(place: u32, item: vec2u) {
  let row = segmentOffset + place;
  outputKeys_set(row * keyWords(), item.x);
  for (var word = 1u; word < keyWords(); word++) {
    outputKeys_set(row * keyWords() + word, keyWord(item.y, word));
  }
  outputValues_set(row, select(item.y, values_get(segmentOffset + item.y), values_present()));
}
`;
