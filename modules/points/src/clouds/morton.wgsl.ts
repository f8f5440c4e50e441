/**
 * Morton order without codes (after Connor and Kumar, 2010): the axis whose coordinates differ in
 * the bit of greatest value decides. That is the order of codes long enough to hold every float, so
 * no cluster is too tight for it and it needs no bounding box.
 */
export const MORTON_SOURCE = /* wgsl */ `
/** A bit of level n is worth 2^(n − UNIT_LEVEL). */
const UNIT_LEVEL = 277u;

/** Per axis, the level of the first bit that differs: 512 for the sign, 0 for none. */
fn splitLevels(a: vec3f, b: vec3f) -> vec3u {
  let left = bitcast<vec3u>(a);
  let right = bitcast<vec3u>(b);
  let changes = left ^ right;
  let exponents = max(max(left << vec3u(1u), right << vec3u(1u)) >> vec3u(24u), vec3u(1u));
  let leading = bitcast<vec3u>(vec3f(min(changes, vec3u(1u << 23u)))) >> vec3u(23u);
  let levels = select(exponents + leading, vec3u(512u), changes >= vec3u(0x80000000u));
  return select(levels, vec3u(), changes == vec3u());
}

fn precedes(a: SortedPoint, b: SortedPoint) -> bool {
  let left = bitcast<vec3u>(a.position);
  let right = bitcast<vec3u>(b.position);
  let levels = splitLevels(a.position, b.position);
  let less = (left < right) != ((left | right) >= vec3u(0x80000000u));
  let level = max(levels.x, max(levels.y, levels.z));
  let byAxis = select(select(less.z, less.y, levels.y == level), less.x, levels.x == level);
  return select(byAxis, a.index < b.index, level == 0u);
}
`;
