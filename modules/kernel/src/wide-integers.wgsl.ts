/** 64-bit two's-complement integers as (low, high) words. Arithmetic wraps modulo 2^64. */
export const WIDE_INTEGERS = /* wgsl */ `
alias Wide = vec2u;

fn wideAdd(a: Wide, b: Wide) -> Wide {
  let low = a.x + b.x;
  return Wide(low, a.y + b.y + u32(low < a.x));
}

fn wideSubtract(a: Wide, b: Wide) -> Wide {
  return Wide(a.x - b.x, a.y - b.y - u32(a.x < b.x));
}

fn wideScale(a: Wide, factor: i32) -> Wide {
  let b = bitcast<u32>(factor);
  let lowLow = (a.x & 0xffffu) * (b & 0xffffu);
  let highLow = (a.x >> 16u) * (b & 0xffffu) + (lowLow >> 16u);
  let lowHigh = (a.x & 0xffffu) * (b >> 16u) + (highLow & 0xffffu);
  let carry = (a.x >> 16u) * (b >> 16u) + (highLow >> 16u) + (lowHigh >> 16u);
  return Wide(a.x * b, carry + a.y * b + a.x * bitcast<u32>(factor >> 31u));
}

fn wideProduct(a: i32, b: i32) -> Wide {
  return wideScale(bitcast<vec2u>(vec2i(a, a >> 31u)), b);
}

/** a.x·b.y − a.y·b.x, exactly. */
fn wideCross(a: vec2i, b: vec2i) -> Wide {
  return wideSubtract(wideProduct(a.x, b.y), wideProduct(a.y, b.x));
}

fn wideSign(a: Wide) -> i32 {
  return select(i32((a.x | a.y) != 0u), -1, bitcast<i32>(a.y) < 0);
}

/** Zero only for zero. Below 2^56 the relative error is at most 2^-22. */
fn wideToFloat(a: Wide) -> f32 {
  let negative = bitcast<i32>(a.y) < 0;
  let size = select(a, wideSubtract(Wide(), a), negative);
  let value = f32(size.y) * 4294967296.0 + f32(size.x);
  return select(value, -value, negative);
}

/** Drops the fraction. The magnitude must be below 2^63. */
fn wideFromFloat(value: f32) -> Wide {
  let high = floor(abs(value) / 4294967296.0);
  let size = vec2u(trunc(vec2f(abs(value) - high * 4294967296.0, high)));
  return select(size, wideSubtract(Wide(), size), value < 0.0);
}
`;
