/**
 * A prefix sum with no dispatch of its own, for a workgroup that takes every groupCount()-th item.
 * Defines `fn name(item: u32, sum: type) -> type`: given what it returned for the workgroup's last
 * item (zero for the first), it returns the sum of `size(i)` over all items before this one. The
 * result is uniform and stops at 2^31 − 1. Each size must be at most 2^22.
 */
export function defineRunningSum(
  name: string,
  size: string,
  type: 'u32' | 'vec2u' | 'vec3u'
): string {
  const components = {u32: [''], vec2u: ['.x', '.y'], vec3u: ['.x', '.y', '.z']}[type];
  const total = components.map(component => `groupSum(passed${component})`).join(', ');
  return /* wgsl */ `
fn ${name}(item: u32, sum: ${type}) -> ${type} {
  var passed = ${type}();
  for (var i = item - min(item, groupCount()) + lane; i < item; i += LANES) { passed += ${size}(i); }
  return min(sum + ${type}(${total}), ${type}(0x7fffffffu));
}`;
}

/**
 * Defines `fn groupScanVector(value, sum) -> vec`: a `groupScan` of each component that starts
 * from `*sum`, and adds the total to it.
 */
export function defineVectorScan(size: 2 | 3): string {
  return /* wgsl */ `
fn groupScanVector(value: vec${size}u, sum: ptr<function, vec${size}u>) -> vec${size}u {
  var before = *sum;
  for (var i = 0u; i < rolled(${size}); i++) {
    var total = 0u;
    before[i] += groupScan(value[i], &total);
    (*sum)[i] += total;
  }
  return before;
}`;
}
