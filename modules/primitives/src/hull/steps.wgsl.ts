import {defineRunningSum} from '../../../kernel/src/index.js';

/**
 * The dispatches, in each of which a workgroup takes a cloud: `seed` chooses a simplex, `build`
 * grows the hull in scratch, and `emit` packs it. As one shader they would take longer to compile.
 */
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

fn openCloud(built: Built) {
  cloudStart = built.place.x;
  cloudSize = built.place.y;
  pointBase = built.place.z;
  faceBase = built.place.w;
  gridScale = ldexp(1.0, -built.exponent);
  virtualApex = built.virtualApex;
}

/** The first build is from the extremes, then from every point. */
fn admitCloud(cloud: u32, base: vec2u) -> Built {
  let range = cloudRange(cloud);
  let room = roomFor(cloud);
  var built = Built();
  built.place = vec4u(range, base.x, 4u * base.y);
  built.faceRoom = 4u * room.y;
  if (any(base + room > vec2u(picks_length(), planes_length() / 4u))) {
    built.status = HULL_OVERFLOW;
  }
  if (range.y == 0u) { built.status = HULL_EMPTY; }
  if (!isInRange(range)) { built.status = HULL_INVALID_RANGE; }

  let exponent = findExponent(select(vec2u(), range, built.status == HULL_SOLID));
  if (exponent == 255u) { built.status = HULL_NON_FINITE; }
  built.exponent = max(i32(exponent) - 149, -120);
  openCloud(built);
  built.tolerance = (params.tolerance + tolerances_get(cloud)) * gridScale;
  built.passes =
    select(0u, select(1u, 2u, cloudSize >= PREFILTER_FROM), built.status == HULL_SOLID);
  if (uniformBool(built.passes == 2u)) {
    pickExtremes();
    built.picked = 2u * EXTREME_AXES;
  }
  return built;
}

/**
 * If some vertices are blunt, the next build is from the others, then from every point again. If
 * some are not corners at all, it is from the corners alone.
 */
fn reviewCloud(cloud: u32) -> Built {
  var built = built_get(cloud);
  openCloud(built);
  let faceEnd = uniformU32(select(0u, built.faceEnd, built.passes > 0u));
  let cleaning = built.mayClean != 0u && faceEnd <= MOST_FACES_TO_CLEAN;
  markVertices(faceEnd);
  measureVertices(faceEnd, cleaning);
  built.picked = pickCorners(faceEnd, false);
  let isClean = faceEnd == 0u || built.picked == built.size.x;
  built.passes = select(select(1u, 2u, cleaning && built.picked > 0u), 0u, isClean);
  if (!cleaning) { built.tolerance = 0.0; }
  return built;
}

fn seed(group: u32) {
  let total = uniformU32(clouds_count() + meshes_count());
  // Saves emit a binding.
  if (gridStart(group) == 0u) { builtCount_set(0u, total); }
  var base = vec2u();
  for (var cloud = group; cloud < total; cloud += groupCount()) {
    var built: Built;
    if (params.reviewing == 0u) {
      base = sumRoom(cloud, base);
      built = admitCloud(cloud, base);
    } else {
      built = reviewCloud(cloud);
    }
    chooseSimplex(&built);
    built.mayClean = u32(params.reviewing == 0u && built.tolerance > 0.0 &&
      built.tolerance <= NOISE_TOLERANCE * diameter);
    if (lane == 0u) { built_set(cloud, built); }
  }
}

fn build(group: u32) {
  let total = uniformU32(builtCount_get(0u));
  for (var cloud = group; cloud < total; cloud += groupCount()) {
    let built = built_get(cloud);
    let passes = uniformU32(built.passes);
    if (passes == 0u) { continue; }
    openCloud(built);
    tolerance = built.tolerance;
    createSimplex(built.simplex);
    var slots = Slots(uniformU32(built.faceRoom), 4u, 0u);
    for (var turn = 0u; turn < passes && slots.end > 0u; turn++) {
      if (!grow(select(0u, built.picked, turn == 0u), &slots)) { slots = Slots(); }
    }
    storeFaces(slots.end);
    var real = 0u;
    for (var face = lane; face < slots.end; face += LANES) {
      real += u32(all(cornersOf(face) < vec3u(cloudSize)));
    }
    // Euler's formula gives the vertices. A flat cloud loses its apex, and has two sides.
    let flat = u32(built.status == HULL_COPLANAR);
    let size = vec2u((slots.end - slots.spare) / 2u + 2u - flat, groupSum(real) << flat);
    if (lane == 0u) {
      built_faceEnd_set(cloud, slots.end);
      built_size_set(cloud, select(vec2u(), size, slots.end > 0u));
      if (slots.end == 0u) { built_status_set(cloud, HULL_OVERFLOW); }
    }
  }
}

${defineRunningSum('sumBuilt', 'built_size', 'vec2u')}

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

    var built = built_get(cloud);
    let room = vec2u(outputPositions_length(), outputTriangles_length());
    if (built.size.x > 0u && any(base + built.size > room)) {
      built = Built();
      built.status = HULL_OVERFLOW;
    }
    openCloud(built);
    let start = min(base, room);
    let faceEnd = uniformU32(built.faceEnd);
    markVertices(faceEnd);
    pickCorners(faceEnd, true);
    let step = ldexp(1.0, built.exponent);
    for (var i = lane; i < built.size.x; i += LANES) {
      let point = picks_get(pointBase + i);
      outputPositions_set(start.x + i, gridPoint(point) * step);
      outputIndices_set(start.x + i, point);
    }
    let result = writeTriangles(faceEnd, start.y, step, built.status);
    if (lane == 0u) {
      outputMeshes_set(cloud, vec4u(start, built.size).xzyw);
      results_set(cloud, result);
    }
  }
}
`;
