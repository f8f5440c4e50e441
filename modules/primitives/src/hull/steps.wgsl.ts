import {defineRunningSum} from '../../../kernel/src/index.js';

/** The two dispatches: a workgroup builds each hull in scratch, then packs it. */
export const HULL_STEPS = /* wgsl */ `
/** A smaller cloud is done sooner without the steps that the extremes take. */
const PREFILTER_FROM = 4u * LANES;
/** A tolerance up to this share of the cloud's size is there to remove the effects of rounding. */
const NOISE_TOLERANCE = 1e-4;
/** A hull with more faces is smooth, and not worth building twice. */
const MOST_FACES_TO_CLEAN = 1024u;

/** (first point, points). Only one of the two tables is given. */
fn cloudRange(cloud: u32) -> vec2u { return clouds_get(cloud) + meshes_get(cloud).xy; }

fn isInRange(range: vec2u) -> bool {
  return range.y <= params.mostPoints && rangeFits(range.x, range.y, positions_length());
}

/** Scratch (points, quarter faces). Old and new faces coexist, and each number at most 2n. */
fn roomFor(cloud: u32) -> vec2u {
  let range = cloudRange(cloud);
  if (range.y == 0u || !isInRange(range)) { return vec2u(); }
  return vec2u(range.y, min(range.y, params.vertexCapacity)) + 1u;
}

${defineRunningSum('sumRoom', 'roomFor', 'vec2u')}

fn buildCloud(cloud: u32, faceRoom: u32) -> Built {
  var built = Built(cloudStart, pointBase, faceBase, 0u, 0u, 0, 0.0, 0.0, HULL_SOLID);
  let exponent = findExponent();
  if (exponent == 255u) {
    built.status = HULL_NON_FINITE;
    return built;
  }
  built.exponent = max(i32(exponent) - 149, -120);
  gridScale = ldexp(1.0, -built.exponent);
  tolerance = (params.tolerance + tolerances_get(cloud)) * gridScale;

  // The extremes, then every point. If some vertices are blunt: the others, then every point again.
  // If some are not corners at all: the corners alone.
  var mayClean = uniformBool(tolerance > 0.0);
  var picked = 0u;
  var prefilter = uniformBool(cloudSize >= PREFILTER_FROM);
  if (prefilter) {
    pickExtremes();
    picked = 2u * EXTREME_AXES;
  }
  var slots = Slots();
  for (var attempt = 0u; attempt < 5u; attempt++) {
    if (slots.end == 0u) {
      let spanned = findSimplex(picked);
      if (spanned < 4u && prefilter) {
        picked = 0u;
        prefilter = false;
        continue;
      }
      if (spanned < 3u) {
        if (lane < spanned) { picks_set(pointBase + lane, simplex[lane]); }
        built.vertexCount = spanned;
        built.status = select(HULL_COLLINEAR, HULL_COINCIDENT, spanned == 1u);
        return built;
      }
      if (spanned == 3u) {
        raiseVirtualApex();
        built.status = HULL_COPLANAR;
        // Near the pyramid is not near the polygon.
        tolerance = 0.0;
        mayClean = false;
      }
      createSimplex();
      slots = Slots(faceRoom, 4u, 0u);
    }
    if (!grow(picked, &slots)) {
      built.status = HULL_OVERFLOW;
      return built;
    }
    picked = 0u;
    if (prefilter) {
      prefilter = false;
      continue;
    }
    let diameter = distance(gridPoint(simplex.x), gridPoint(simplex.y));
    let isCoarse = uniformBool(tolerance > NOISE_TOLERANCE * diameter);
    let cleaning = params.cornersOnly != 0u && !isCoarse && mayClean &&
      slots.end <= MOST_FACES_TO_CLEAN;
    mayClean = false;
    let found = pickCorners(slots.end, params.cornersOnly == 0u, cleaning);
    built.vertexCount = found.x;
    if (found.y == 0u) { break; }
    built.vertexCount = 0u;
    picked = found.x;
    prefilter = cleaning && picked > 0u;
    if (!cleaning) { tolerance = 0.0; }
    slots = Slots();
  }
  listTriangles(slots.end, &built);
  return built;
}

fn build(group: u32) {
  let total = uniformU32(clouds_count() + meshes_count());
  // Saves emit a binding.
  if (gridStart(group) == 0u) { builtCount_set(0u, total); }
  var base = vec2u();
  for (var cloud = group; cloud < total; cloud += groupCount()) {
    base = sumRoom(cloud, base);
    let range = cloudRange(cloud);
    let room = roomFor(cloud);
    var status = HULL_SOLID;
    if (any(base + room > vec2u(picks_length(), planes_length() / 4u))) { status = HULL_OVERFLOW; }
    if (range.y == 0u) { status = HULL_EMPTY; }
    if (!isInRange(range)) { status = HULL_INVALID_RANGE; }

    var result = Built();
    result.status = status;
    if (uniformBool(status == HULL_SOLID)) {
      cloudStart = range.x;
      cloudSize = range.y;
      pointBase = base.x;
      faceBase = 4u * base.y;
      result = buildCloud(cloud, uniformU32(4u * room.y));
    }
    if (lane == 0u) { built_set(cloud, result); }
  }
}

fn builtSize(cloud: u32) -> vec2u {
  return vec2u(built_vertexCount(cloud), built_triangleCount(cloud));
}

${defineRunningSum('sumBuilt', 'builtSize', 'vec2u')}

/** On the grid. */
fn builtVertex(hull: Built, vertex: u32) -> vec3f {
  let point = picks_get(hull.pointBase + vertex);
  return round(positions_get(hull.cloudStart + point) * ldexp(1.0, -hull.exponent));
}

fn emit(group: u32) {
  let total = uniformU32(builtCount_get(0u));
  var base = vec2u();
  // The workgroup whose turn falls one past the last cloud has summed them all.
  for (var cloud = group; cloud <= total; cloud += groupCount()) {
    base = sumBuilt(cloud, base);
    if (cloud == total) {
      if (lane < 2u) { totals_set(lane, base[lane]); }
      break;
    }

    let hull = built_get(cloud);
    var result = HullResult(hull.volume, hull.area, hull.status);
    var size = builtSize(cloud);
    let room = vec2u(outputPositions_length(), outputTriangles_length());
    if (size.x > 0u && any(base + size > room)) {
      result = HullResult(0.0, 0.0, HULL_OVERFLOW);
      size = vec2u();
    }
    let start = min(base, room);
    if (lane == 0u) {
      outputMeshes_set(cloud, vec4u(start.x, size.x, start.y, size.y));
      results_set(cloud, result);
    }
    for (var i = lane; i < size.x; i += LANES) {
      outputPositions_set(start.x + i, builtVertex(hull, i) * ldexp(1.0, hull.exponent));
      outputIndices_set(start.x + i, picks_get(hull.pointBase + i));
    }
    for (var i = lane; i < size.y; i += LANES) {
      let row = 3u * (hull.faceBase + i);
      let triangle = vec3u(twins_get(row), twins_get(row + 1u), twins_get(row + 2u));
      outputTriangles_set(start.y + i, triangle);
      if (outputPlanes_present()) {
        let plane = planeThrough(builtVertex(hull, triangle.x), builtVertex(hull, triangle.y),
          builtVertex(hull, triangle.z));
        outputPlanes_set(start.y + i, vec4f(plane.xyz, plane.w * ldexp(1.0, hull.exponent)));
      }
    }
  }
}
`;
