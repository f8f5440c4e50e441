/**
 * A sort key is a floating Morton code: the octant, the exponent of the largest coordinate, and 26
 * bits an axis from that exponent down. It needs no bounding box, and compares in a few
 * instructions. Where keys are equal, the points themselves decide.
 */
export const KEYS_SOURCE = /* wgsl */ `
/** Interleaves ten bits of each axis, x first. */
fn interleave(digits: vec3u) -> u32 {
  var bits = digits & vec3u(0x3ffu);
  bits = (bits | (bits << vec3u(16u))) & vec3u(0x030000ffu);
  bits = (bits | (bits << vec3u(8u))) & vec3u(0x0300f00fu);
  bits = (bits | (bits << vec3u(4u))) & vec3u(0x030c30c3u);
  bits = (bits | (bits << vec3u(2u))) & vec3u(0x09249249u);
  return dot(bits, vec3u(4u, 2u, 1u));
}

fn loadSorted(row: u32) -> SortedPoint { return toSortedPoint(points_load(row), row); }

fn getKey(row: u32) -> SortKey {
  let bits = bitcast<vec3u>(loadSorted(row).position);
  let negative = bits >> vec3u(31u);
  let fields = (bits >> vec3u(23u)) & vec3u(0xffu);
  let exponents = max(fields, vec3u(1u));
  let exponent = max(exponents.x, max(exponents.y, exponents.z));
  let significands = (bits & vec3u(0x7fffffu)) | (min(fields, vec3u(1u)) << vec3u(23u));
  let sizes = (significands << vec3u(2u)) >> min(exponent - exponents, vec3u(31u));
  let digits = sizes ^ (negative * 0x3ffffffu);
  let high = interleave(digits >> vec3u(20u));
  // Points of smaller exponents share the cell at zero. Those before that cell descend to it.
  let cellAtZero = dot(negative, vec3u(4u, 2u, 1u));
  let scale = select(256u - exponent, 256u + exponent, (high >> 15u) > cellAtZero);
  let first = ((7u - cellAtZero) << 27u) | (scale << 18u) | high;
  return SortKey(vec3u(first, interleave(digits >> vec3u(10u)), interleave(digits)), row);
}

fn sortsBefore(a: SortKey, b: SortKey) -> bool {
  if (a.code.x != b.code.x) { return a.code.x < b.code.x; }
  if (all(a.code == b.code)) { return precedes(loadSorted(a.row), loadSorted(b.row)); }
  return select(a.code.y < b.code.y, a.code.z < b.code.z, a.code.y == b.code.y);
}
`;
