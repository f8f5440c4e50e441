/** Needs the views `hulls` (as words) and `hullCount`, and the parameter `hullWords`. */
export const HULL_TABLE = /* wgsl */ `
fn hullRows() -> u32 { return hulls_length() / params.hullWords; }

fn liveHulls() -> u32 {
  return select(hullRows(), min(hullRows(), hullCount_get(0u)), hullCount_present());
}

/** Empty if the row is not live, or points outside its views. */
fn hullAt(row: u32) -> vec4u {
  if (row >= liveHulls()) { return vec4u(); }
  let word = row * params.hullWords;
  let hull =
    vec4u(hulls_get(word), hulls_get(word + 1u), hulls_get(word + 2u), hulls_get(word + 3u));
  let fits =
    rangeFits(hull.x, hull.y, positions_length()) && rangeFits(hull.z, hull.w, triangles_length());
  return select(vec4u(), hull, fits);
}
`;

export const VECTORS = /* wgsl */ `
fn least(value: vec3f) -> f32 { return min(value.x, min(value.y, value.z)); }

/** Of any length that a float can hold. Zero stays zero. */
fn unitVector(value: vec3f) -> vec3f {
  let scaled = value / max(largestOf(abs(value)), 1e-37);
  return scaled / max(length(scaled), 1e-10);
}
`;

const defineReduction = (name: string, combine: string): string => /* wgsl */ `
fn ${name}(value: vec4f) -> vec4f {
  var a = value;
  vectors[lane] = a;
  workgroupBarrier();
  if (lane < 16u) {
    for (var i = 1u; i < LANES / 16u; i++) {
      let b = vectors[16u * i + lane];
      a = ${combine};
    }
    vectors[lane] = a;
  }
  workgroupBarrier();
  a = vectors[0];
  for (var i = 1u; i < 16u; i++) {
    let b = vectors[i];
    a = ${combine};
  }
  workgroupBarrier();
  return a;
}`;

/**
 * Reductions of four floats at once, in a fixed order, over at most 256 lanes. Between them, and
 * between barriers, `vectors` is free for other uses. They keep subgroup operations out of a shader:
 * they are the suspected cause of wrong results from `fitHulls` on NVIDIA's driver 580.
 */
export const REDUCTIONS = /* wgsl */ `
const VECTOR_ROOM = 256u;
var<workgroup> vectors: array<vec4f, VECTOR_ROOM>;
${defineReduction('groupSum4', 'a + b')}
${defineReduction('groupMax4', 'max(a, b)')}

fn groupLargest(value: f32) -> f32 { return groupMax4(vec4f(value)).x; }

/** The box around every lane's box, as its low and high corners. */
fn groupBox(low: vec3f, high: vec3f) -> mat2x3f {
  return mat2x3f(-groupMax4(-low.xyzz).xyz, groupMax4(high.xyzz).xyz);
}
`;
