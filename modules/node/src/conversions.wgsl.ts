/** A float that is rounded and then converted to an integer type. */
const CONVERSION = /\b([iu]32|vec[23][iu])\((?=(?:round|trunc|floor|ceil)\()/g;

/** Saturates as WGSL's conversion does, to the integers that a float can hold. */
function defineConversion(type: string): string {
  const size = /^vec\d/.exec(type)?.[0];
  const [float, word] = size ? [`${size}f`, `${size}u`] : ['f32', 'u32'];
  const isSigned = type.includes('i');
  const [least, most] = isSigned ? ['-0x1p31f', '0x1.fffffep30f'] : ['0.0', '0x1.fffffep31f'];
  return /* wgsl */ `
fn to_${type}(value: ${float}) -> ${type} {
  let bits = bitcast<${word}>(clamp(value, ${float}(${least}), ${float}(${most})));
  let shift = 158u - ((bits >> ${word}(23u)) & ${word}(255u));
  let digits = (bits << ${word}(8u)) | ${word}(0x80000000u);
  let whole = ${type}(select(digits >> shift, ${word}(), shift > ${word}(31u)));
  return ${isSigned ? `select(whole, -whole, value < ${float}())` : 'whole'};
}`;
}

/**
 * Lavapipe converts floats to integers lane by lane, which is slow to compile and to run. This does
 * it with shifts, wherever `round`, `trunc`, `floor` or `ceil` shows that the argument is a float.
 */
export function convertByShifting(source: string): string {
  const types = new Set([...source.matchAll(CONVERSION)].map(([, type]) => type));
  return source.replace(CONVERSION, 'to_$1(') + [...types].map(defineConversion).join('');
}
