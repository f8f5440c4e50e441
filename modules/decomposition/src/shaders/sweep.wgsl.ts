/**
 * Measures the halves at parallel planes without cutting. A half's hull is estimated by mapping an
 * icosphere onto its farthest point in each of 162 directions. Those are found once for each slab
 * between two planes and for each section, and every half takes the best of its slabs and its
 * section.
 */
export const SWEEP = /* wgsl */ `
/** Sums are in integers, so that the order of the lanes does not matter. */
const FIXED_ONE = 268435456.0;

// Rows of a workgroup's supports. The halves replace the sections and the slabs.
fn slabRow(slab: u32) -> u32 { return planeCount + slab; }
fn belowRow(plane: u32) -> u32 { return plane; }
fn wholeRow() -> u32 { return slabRow(0u); }
fn aboveRow(plane: u32) -> u32 { return slabRow(plane + 1u); }
/** Keeps a section once the half below has replaced it. */
fn spareRow(plane: u32) -> u32 { return aboveRow(planeCount + plane); }
/** Points that join every half on one side. */
fn addedRow(side: u32) -> u32 { return SIZE_SUPPORT_ROWS - 2u + side; }

var<private> planeCount: u32;
/** The normal in the proxy's unit cube, of length one there. */
var<private> sweepNormal: vec3f;

/** The planes' levels, then 2, which is above everything. */
var<workgroup> levels: array<f32, 32>;
/**
 * Per level: the volume under the triangles that cross it, then the area and the moment of those
 * whose tops are in the slab below it.
 */
var<workgroup> levelSums: array<array<atomic<i32>, 3>, SIZE_SWEEP_PLANES + 1u>;
var<workgroup> rowMeasures: array<array<atomic<i32>, 2>, 2u * SIZE_SWEEP_PLANES + 1u>;

/** How many levels are at or below a height. */
fn slabOf(height: f32) -> u32 {
  var slab = 0u;
  for (var k = 0u; k < 5u; k++) {
    slab += select(0u, 16u >> k, levels[slab + (16u >> k) - 1u] <= height);
  }
  return min(slab, planeCount);
}

fn toFixed(value: f32) -> i32 { return i32(round(value * FIXED_ONE)); }

/** The mean depth of a triangle below a level that crosses it, from its corners' heights. */
fn meanDepth(heights: vec3f) -> f32 {
  let low = -largestOf(-heights);
  let high = largestOf(heights);
  let middle = max(min(heights.x, heights.y), min(max(heights.x, heights.y), heights.z));
  let tip = select(high, low, middle >= 0.0);
  let corner = abs(tip * (tip / (middle - tip)) * (tip / (high - low))) / 3.0;
  return corner - select((heights.x + heights.y + heights.z) / 3.0, 0.0, middle >= 0.0);
}

/** Where a triangle rises through a level, given its corners' heights above that level. */
fn crossingOf(corners: mat3x3f, heights: vec3f) -> u32 {
  let rising = (heights < vec3f()) & (heights.yzx >= vec3f());
  var start = vec4f(corners[2], heights.z);
  var end = vec4f(corners[0], heights.x);
  if (rising.x) { start = end; end = vec4f(corners[1], heights.y); }
  if (rising.y) { end = start; start = vec4f(corners[1], heights.y); }
  return packPoint(mix(start.xyz, end.xyz, start.w / (start.w - end.w)));
}

/** A vertex three times, or after those a triangle's corners, or after those zeros. */
fn proxyRow(base: u32, sizes: vec2u, item: u32) -> vec3u {
  if (item < sizes.x) { return vec3u(proxyVertices_get(base + item)); }
  if (item < sizes.x + sizes.y) { return proxyTriangles_get(base + item - sizes.x); }
  return vec3u();
}

/** Finds the supports of every slab and section, and sums the volumes. */
fn scanProxy(base: u32, sizes: vec2u) {
  var waiting = 0u;
  var isFirst = true;
  let total = sizes.x + sizes.y;
  for (var start = 0u; start < max(total, 1u); start += LANES) {
    // The vertices come first. Each lists one point, and a triangle one for each level it crosses.
    let item = start + lane;
    let isVertex = item < sizes.x;
    let words = proxyRow(base, sizes, item);
    let corners = mat3x3f(unpackPoint(words.x), unpackPoint(words.y), unpackPoint(words.z));
    let heights = sweepNormal * corners;
    let area = -0.5 * dot(scaledNormal(corners), sweepNormal);
    var plane = slabOf(-largestOf(-heights));
    let end = select(max(plane, slabOf(largestOf(heights))), plane + 1u, isVertex);
    if (!isVertex && area != 0.0) {
      atomicAdd(&levelSums[end][1], toFixed(area));
      atomicAdd(&levelSums[end][2], toFixed(area * (heights.x + heights.y + heights.z) / 3.0));
    }
    var added: u32;
    var place = waiting + groupScan(end - plane, &added);
    waiting += added;
    let isLast = start + LANES >= total;
    for (var turn = 0u; turn <= SIZE_SWEEP_PLANES; turn++) {
      for (; plane < end && place < LIST_ROOM; plane++) {
        var word = words.x;
        if (!isVertex) {
          word = crossingOf(corners, heights - levels[plane]);
          atomicAdd(&levelSums[plane][0], toFixed(area * meanDepth(heights - levels[plane])));
        }
        listPoint(place, select(belowRow(plane), slabRow(plane), isVertex), word);
        place++;
      }
      let overflows = waiting > LIST_ROOM;
      if (overflows || isLast) {
        searchRows(2u * planeCount + 1u, isFirst);
        isFirst = false;
      }
      if (!overflows) { break; }
      waiting -= LIST_ROOM;
      place -= LIST_ROOM;
    }
  }
}

fn volumeBelow(plane: u32) -> f32 {
  var sums = vec2i();
  for (var slab = 0u; slab <= plane; slab++) {
    sums += vec2i(atomicLoad(&levelSums[slab][1]), atomicLoad(&levelSums[slab][2]));
  }
  // A closed surface's area sums to zero, but for rounding.
  let level = select(levels[plane], 0.0, plane == planeCount);
  return f32(atomicLoad(&levelSums[plane][0]) - sums.y) + f32(sums.x) * level;
}

fn combineSupports(hasAdded: bool) {
  for (var direction = lane; direction < DIRECTIONS; direction += LANES) {
    let axis = supportDirection(direction);
    // A section lies within the halves below later planes, and above earlier ones.
    var below = select(NO_SUPPORT, supportAt(addedRow(0u), direction), hasAdded);
    for (var plane = 0u; plane < planeCount; plane++) {
      let section = supportAt(belowRow(plane), direction);
      let slab = farther(axis, supportAt(slabRow(plane), direction), section);
      below = farther(axis, below, slab);
      setSupport(spareRow(plane), direction, section);
      setSupport(belowRow(plane), direction, below);
    }
    var above = select(NO_SUPPORT, supportAt(addedRow(1u), direction), hasAdded);
    for (var k = 0u; k < planeCount; k++) {
      let plane = planeCount - 1u - k;
      let section = supportAt(spareRow(plane), direction);
      above = farther(axis, above, farther(axis, supportAt(aboveRow(plane), direction), section));
      setSupport(aboveRow(plane), direction, above);
    }
    setSupport(wholeRow(), direction, farther(axis, above, below));
  }
}

fn supportsAt(row: u32, directions: vec3u) -> mat3x3f {
  return mat3x3f(unpackPoint(supportAt(row, directions.x)),
    unpackPoint(supportAt(row, directions.y)), unpackPoint(supportAt(row, directions.z)));
}

fn measureFacet(corners: mat3x3f, faceAreas: vec3f) -> vec2i {
  let normal = scaledNormal(corners);
  let measures = vec2f(dot(normal, corners[0]) / 6.0, length(normal * faceAreas) / 8.0);
  return vec2i(trunc(FIXED_ONE * measures));
}

/** Each row's volume in the unit cube, and its area up to a factor that all rows share. */
fn measureRows(sides: vec3f) {
  let faceAreas = normalize(sides.yzx * sides.zxy);
  let rows = 2u * planeCount + 1u;
  let slices = select(max(1u, LANES / rows), 1u, IS_SOFTWARE);
  for (var task = lane; task < rows * slices; task += LANES) {
    let row = task % rows;
    var sums = vec2i();
    let first = select(task / rows, 0u, IS_SOFTWARE);
    for (var i = first; i < spherePatches_length() / 2u; i += slices) {
      let ends = supportsAt(row, spherePatches_get(2u * i));
      let middles = supportsAt(row, spherePatches_get(2u * i + 1u));
      sums += measureFacet(middles, faceAreas) +
        measureFacet(mat3x3f(ends[0], middles[0], middles[2]), faceAreas) +
        measureFacet(mat3x3f(middles[0], ends[1], middles[1]), faceAreas) +
        measureFacet(mat3x3f(middles[2], middles[1], ends[2]), faceAreas);
    }
    atomicAdd(&rowMeasures[row][0], sums.x);
    atomicAdd(&rowMeasures[row][1], sums.y);
  }
}

fn measureOf(row: u32) -> vec2f {
  return vec2f(vec2i(atomicLoad(&rowMeasures[row][0]), atomicLoad(&rowMeasures[row][1])));
}

/**
 * Measures the halves at the given number of planes, spread over the proxy with a seeded jitter.
 * With none, it measures those just below and just above the given plane instead, so that packing
 * cannot move a face along it to the wrong side. Returns the offset of this lane's plane.
 */
fn sweep(box: ProxyBox, base: u32, plane: vec4f, spread: u32, seed: u32, hasAdded: bool) -> f32 {
  let turned = plane.xyz * proxyAxes(box);
  let stretch = length(turned * box.sides);
  let shift = dot(turned, box.low);
  sweepNormal = turned * box.sides / stretch;
  let planes = select(spread, 2u, spread == 0u);
  planeCount = planes;

  var span = vec2f(-FLOAT_MAX);
  for (var i = lane; i < box.vertexCount && spread > 0u; i += LANES) {
    span = max(span, dot(sweepNormal, unpackPoint(proxyVertices_get(base + i))) * vec2f(-1.0, 1.0));
  }
  let bottom = -groupMaxF32(span.x);
  let top = groupMaxF32(span.y);
  let margin = dot(abs(sweepNormal), 1.0 / POINT_STEPS);
  var level = (plane.w - shift) / stretch + select(-margin, margin, lane == 1u);
  if (spread > 0u) {
    level = mix(bottom, top, (f32(lane) + 0.75 + 0.5 * unitRandom(seed, lane)) / f32(planes + 1u));
  }
  if (lane < 32u) { levels[lane] = select(level, 2.0, lane >= planes); }
  for (var k = 0u; k < 3u && lane <= planes; k++) { atomicStore(&levelSums[lane][k], 0); }
  for (var row = lane; row <= 2u * planes; row += LANES) {
    atomicStore(&rowMeasures[row][0], 0);
    atomicStore(&rowMeasures[row][1], 0);
  }
  scanProxy(base, vec2u(uniformU32(box.vertexCount), uniformU32(box.triangleCount)));
  combineSupports(hasAdded);
  groupSync();
  measureRows(box.sides);
  groupSync();
  return select(plane.w, level * stretch + shift, spread > 0u);
}

var<workgroup> cheapest: Candidate;

fn cheapestOfLanes(plane: vec4f, cost: f32) -> Candidate {
  if (lane == groupArgMax(-cost, lane)) { cheapest = Candidate(plane, 0u, cost); }
  return workgroupUniformLoad(&cheapest);
}

/** The shares of the solid that are below one plane and above another. */
fn solidShares(lower: u32, upper: u32) -> vec2f {
  let solid = volumeBelow(planeCount);
  // Clustering can collapse thin walls. The hulls then say how the volume divides.
  if (solid <= 0.002 * measureOf(wholeRow()).x) {
    let hulls = max(vec2f(measureOf(belowRow(lower)).x, measureOf(aboveRow(upper)).x), vec2f());
    return hulls / max(hulls.x + hulls.y, 1.0);
  }
  let below = vec2f(volumeBelow(lower), volumeBelow(upper));
  return vec2f(below.x, solid - below.y) / max(solid, 1.0);
}
`;
