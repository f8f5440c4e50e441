import {declareConstants} from '../../../kernel/src/index.js';
import {LEAF_POINTS, PointCloudStatus} from './layout.js';

/** Writes WGSL out `count` times, so that values stay in registers and loads overlap. */
export function unroll(count: number, write: (index: number) => string): string {
  return Array.from({length: count}, (_, index) => write(index)).join('\n');
}

/** What every program over points starts with. It needs the parameter `dimension` to load. */
export const POINTS_SOURCE = /* wgsl */ `
${declareConstants('CLOUD', PointCloudStatus)}
const LEAF_POINTS = ${LEAF_POINTS}u;
const NON_FINITE = 0x80000000u;
const INFINITY_BITS = 0x7f800000u;

fn divideUp(value: u32, divisor: u32) -> u32 { return (value + divisor - 1u) / divisor; }

/**
 * As \`firstLeadingBit\` of 1 to 2^31, which Dawn expands into twenty instructions. Clearing the
 * bit after the first keeps the conversion from rounding up to a power of two.
 */
fn floorLog2(value: u32) -> u32 {
  return (bitcast<u32>(f32(value & ~(value >> 1u))) >> 23u) - 127u;
}

fn ceilLog2(value: u32) -> u32 { return floorLog2(2u * max(value, 1u) - 1u); }

/** Spelled out, so that every kernel rounds it alike. */
fn distanceSquared(a: vec3f, b: vec3f) -> f32 {
  let gap = a - b;
  return fma(gap.z, gap.z, fma(gap.y, gap.y, gap.x * gap.x));
}

/** A non-finite point moves to the end of the Morton order, and −0 joins +0. */
fn toSortedPoint(position: vec3f, index: u32) -> SortedPoint {
  if (!isFinite(position)) { return SortedPoint(vec3f(FLOAT_MAX), index | NON_FINITE); }
  let bits = bitcast<vec3u>(position);
  return SortedPoint(bitcast<vec3f>(select(bits, vec3u(), bits == vec3u(0x80000000u))), index);
}
`;

/**
 * Defines `view_load(row) -> vec3f` and `view_store(row, value)` for a view that the program
 * declares as `float32` and that holds `params.dimension` floats a row, so one pipeline serves 2D
 * and 3D.
 */
export function defineVectorAccess(view: string): string {
  return /* wgsl */ `
fn ${view}_load(row: u32) -> vec3f {
  let at = row * params.dimension;
  var value = vec3f(${view}_get(at), ${view}_get(at + 1u), 0.0);
  if (params.dimension == 3u) { value.z = ${view}_get(at + 2u); }
  return value;
}

fn ${view}_store(row: u32, value: vec3f) {
  let at = row * params.dimension;
  ${view}_set(at, value.x);
  ${view}_set(at + 1u, value.y);
  if (params.dimension == 3u) { ${view}_set(at + 2u, value.z); }
}`;
}

/** Defines `fn name(value: u32) -> u32`: the last live cloud whose `column` is at most `value`. */
export function defineCloudSearch(name: string, column: string, totals: string): string {
  return /* wgsl */ `
fn ${name}(value: u32) -> u32 {
  var low = 0u;
  for (var size = ${totals}_clouds(0u); size > 1u; size -= size / 2u) {
    if (${column}(low + size / 2u) <= value) { low += size / 2u; }
  }
  return low;
}`;
}

/** For a program with the views `clouds` and `totals`, and `results` if it counts. */
export const CLOUDS_SOURCE = /* wgsl */ `
${defineCloudSearch('findCloud', 'clouds_offset', 'totals')}

/** An invalid cloud leaves rows that belong to none. */
fn holdsRow(cloud: PointCloud, row: u32) -> bool { return row - cloud.offset < cloud.size; }

fn countNonFinite(cloud: u32) {
  results_status_or(cloud, CLOUD_NON_FINITE);
  results_nonFiniteCount_add(cloud, 1u);
}
`;
