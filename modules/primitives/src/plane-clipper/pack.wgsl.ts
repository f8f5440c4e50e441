import {defineVectorScan} from '../../../kernel/src/index.js';

/** Gives jobs their places: in scratch before the cut, and in the outputs after it. */
export const PACK = /* wgsl */ `
const STATUS_FAILED = STATUS_OVERFLOW | STATUS_INVALID_INPUT | STATUS_NOT_CLOSED;

struct Place { offset: vec2u, fits: bool }

${defineVectorScan(2)}

/** Packs the lanes' sizes in order after \`used\`. One that does not fit takes no room. */
fn admit(size: vec2u, used: ptr<function, vec2u>, capacity: vec2u) -> Place {
  var place = Place();
  var settled = 0u;
  while (settled < LANES) {
    let waiting = lane >= settled;
    let wanted = waiting && all(size <= capacity - *used);
    let offset = groupScanVector(select(vec2u(), size, wanted), used);
    if (waiting) { place = Place(offset, wanted); }
    settled = groupMin(select(LANES, lane, wanted && any(offset + size > capacity)));
    if (settled < LANES) {
      let end = select(vec2u(), offset, lane == settled);
      *used = vec2u(groupMax(end.x), groupMax(end.y));
    }
  }
  return place;
}

fn getRowCount(mesh: vec4u) -> u32 { return select(max(mesh.y, mesh.w), 0u, mesh.w == 0u); }

fn plan(group: u32) {
  let jobCount = uniformU32(meshes_count());
  var used = vec2u();
  for (var first = 0u; first < jobCount; first += LANES) {
    let job = first + lane;
    var record = Job();
    var status = STATUS_INVALID_INPUT;
    if (job < jobCount) {
      let mesh = meshes_get(job);
      let plane = planes_get(job);
      let exponents = (bitcast<vec3u>(plane.xyz) >> vec3u(23u)) & vec3u(255u);
      let exponent = i32(max(exponents.x, max(exponents.y, exponents.z)));
      if (rangeFits(mesh.x, mesh.y, positions_length()) &&
          rangeFits(mesh.z, mesh.w, triangles_length()) &&
          isFinite(plane.xyz) && isFinite(plane.www) && exponent > 0) {
        status = STATUS_OK;
        record.mesh = mesh;
        record.plane = scaleByPower(plane, 124 - exponent);
      }
    }
    let rowCount = getRowCount(record.mesh);
    let tileCount = (rowCount + LANES - 1u) / LANES;
    let place = admit(vec2u(rowCount, tileCount), &used, vec2u(rows_length(), tiles_length()));
    if (job < jobCount) {
      record.firstRow = place.offset.x;
      record.firstTile = place.offset.y;
      record.tiles = select(0u, tileCount, place.fits);
      jobs_set(job, record);
      tallies_set(job, Tally(select(STATUS_OVERFLOW, status, place.fits), 0u, 0u, 0u, 0u));
    }
  }
  if (lane == 0u) { workload_set(0u, Workload(jobCount, used.y)); }
}

/**
 * Multiplies by 2^power, stopping short of infinity. Works on the bits: the factor may not be a
 * float.
 */
fn scaleByPower(value: vec4f, power: i32) -> vec4f {
  let bits = bitcast<vec4u>(value);
  let exponents = vec4i((bits >> vec4u(23u)) & vec4u(255u));
  let scaled = (bits & vec4u(0x807fffffu)) |
    (vec4u(min(exponents + power, vec4i(254))) << vec4u(23u));
  return bitcast<vec4f>(select(vec4u(), scaled, min(exponents, exponents + power) > vec4i()));
}

/** What is known of a job before its cap. */
fn getTalliedStatus(job: u32) -> u32 {
  let status = tallies_status(job);
  return select(status, STATUS_NOT_CLOSED, status == STATUS_OK && tallies_openness(job) != 0u);
}

/**
 * Either half's segments outline the section; a half that has faces in the plane lists far more.
 */
fn getSegmentCount(job: u32) -> u32 {
  return min(tallies_segmentsBelow(job), tallies_segmentsAbove(job));
}

fn getGroupCount(segmentCount: u32) -> u32 {
  return (segmentCount + SIZE_SEGMENTS_PER_GROUP - 1u) / SIZE_SEGMENTS_PER_GROUP;
}

fn addSaturating(a: vec4u, b: vec4u) -> vec4u { return a + min(b, ~a); }

fn multiplySaturating(a: u32, factor: u32) -> u32 {
  return select(NONE, a * factor, a <= NONE / factor);
}

fn sumSaturating(value: u32) -> u32 {
  let low = groupSum(value & 0xffffu);
  let high = groupSum(value >> 16u) + (low >> 16u);
  return select(NONE, (high << 16u) | (low & 0xffffu), high <= 0xffffu);
}

/** Bounds the vertices, triangles, rows and groups of a job that found no scratch. */
fn boundDemand(mesh: vec4u) -> vec4u {
  let vertices = multiplySaturating(mesh.y + mesh.w, 2u);
  return vec4u(vertices, multiplySaturating(mesh.w, 7u), getRowCount(mesh), mesh.w / 2u + 1u);
}

fn pack(group: u32) {
  let jobCount = uniformU32(workload_jobs(0u));
  let capacity = vec2u(outputPositions_length(), outputTriangles_length());
  var used = vec2u();
  var demand = vec4u();
  var overflowed = false;
  for (var first = 0u; first < jobCount; first += LANES) {
    let job = first + lane;
    var status = STATUS_OK;
    var vertices = vec2u();
    var triangles = vec2u();
    if (job < jobCount) {
      let record = jobs_get(job);
      status = record.status;
      var needs = vec4u(0u, 0u, getRowCount(record.mesh), 0u);
      if ((status & STATUS_FAILED) == 0u) {
        vertices = record.kept + record.crossings;
        triangles = record.pieces + record.capTriangles;
        needs = vec4u(vertices.x + vertices.y, triangles.x + triangles.y, needs.z,
          getGroupCount(getSegmentCount(job)));
      } else if (status == STATUS_OVERFLOW) {
        needs = boundDemand(record.mesh);
      }
      demand = addSaturating(demand, needs);
    }
    let place = admit(vec2u(vertices.x + vertices.y, triangles.x + triangles.y), &used, capacity);
    if (job < jobCount) {
      if (!place.fits) {
        status = STATUS_OVERFLOW;
        vertices = vec2u();
        triangles = vec2u();
      }
      overflowed = overflowed || status == STATUS_OVERFLOW;
      let vertexOffsets = place.offset.x + vec2u(0u, vertices.x);
      let triangleOffsets = place.offset.y + vec2u(0u, triangles.x);
      jobs_status_set(job, status);
      jobs_vertexOffsets_set(job, vertexOffsets);
      jobs_triangleOffsets_set(job, triangleOffsets);
      statuses_set(job, status);
      outputMeshes_set(2u * job,
        vec4u(vertexOffsets.x, vertices.x, triangleOffsets.x, triangles.x));
      outputMeshes_set(2u * job + 1u,
        vec4u(vertexOffsets.y, vertices.y, triangleOffsets.y, triangles.y));
    }
  }
  if (groupAny(overflowed)) {
    // Scratch is sized from the outputs, so they must be large enough for it too.
    var sums = vec4u();
    for (var i = 0u; i < rolled(4u); i++) { sums[i] = sumSaturating(demand[i]); }
    let groups = sums.w - min(sums.w, SIZE_SPARE_GROUPS);
    used.y = max(sums.y, multiplySaturating(groups, SIZE_TRIANGLES_PER_GROUP));
    used.x = max(sums.x, sums.z - min(sums.z, used.y));
  }
  if (lane == 0u) {
    totals_set(0u, used.x);
    totals_set(1u, used.y);
  }
}
`;
