/** Integer sums do not depend on the order of their terms, so every run gives the same bytes. */
const defineSums = (view: string): string => /* wgsl */ `
fn ${view}Add(at: u32, term: Wide) {
  if (all(term == Wide())) { return; }
  let high = term.y + u32(${view}_add(at, term.x) > ~term.x);
  if (high != 0u) { ${view}_add(at + 1u, high); }
}

fn ${view}Total(at: u32) -> f32 {
  return wideToFloat(Wide(${view}_get(at), ${view}_get(at + 1u))) / FIXED_ONE;
}`;

/**
 * The triangles of all live meshes are numbered end to end. Corner 3t + k also names the edge from
 * it to the next corner. A face is all the triangles on the same three points; a shell is a set of
 * triangles joined by paired edges; a fan is the corners that such edges join around one point,
 * and becomes an output vertex. Shells and meshes are bodies: each has a box and three sums.
 */
export const COMMON = /* wgsl */ `
// Terms are below 2^6 in a body's frame, and a mesh has fewer than 2^22 triangles.
const FIXED_ONE = 0x1p34f;
// Twice the area, six times the volume, and twice the area of the openings.
const AREA = 0u;
const VOLUME = 2u;
const OPENING = 4u;

const IS_OPEN = 1u;
const IS_ONE_SIDED = 2u;
const IS_KEPT = 4u;
const IS_SHEET = 8u;
// Each triangle becomes a prism of its own.
const IS_LOOSE = 16u;
// The shell's volume is negative as orient() winds it.
const IS_NEGATIVE = 32u;
// Most of the input is wound against orient().
const IS_TURNED = 64u;
// Of a face: it is stored with both windings.
const IS_OPPOSED = 128u;

// In earKeys: this fan is the tip of a triangle that fills a hole.
const CLIPPED = 0xfffffffeu;

${defineSums('sums')}
${defineSums('vectors')}
${defineSums('hemSums')}

fn toFixed(value: f32) -> Wide { return wideFromFloat(value * FIXED_ONE); }

fn addVector(corner: u32, value: vec3f) {
  for (var axis = 0u; axis < rolled(3u); axis++) {
    vectorsAdd(SIZE_VECTOR_WORDS * corner + 2u * axis, toFixed(value[axis]));
  }
}

fn getVector(corner: u32) -> vec3f {
  let at = SIZE_VECTOR_WORDS * corner;
  return vec3f(vectorsTotal(at), vectorsTotal(at + 2u), vectorsTotal(at + 4u));
}

/** The word after a corner's vector. */
fn spareRow(corner: u32) -> u32 { return SIZE_VECTOR_WORDS * corner + 6u; }

fn addSum(body: u32, sum: u32, value: f32) { gatherSum(6u * body + sum, toFixed(value)); }
fn getSum(body: u32, sum: u32) -> f32 { return sumsTotal(6u * body + sum); }

fn liveTriangles() -> u32 { return triangleTotal_get(0u); }
fn meshBody(mesh: u32) -> u32 { return owners_length() + 2u * mesh; }

/** Sums the volume as the input winds it, to guess early whether the mesh is inside out. */
fn rawBody(mesh: u32) -> u32 { return meshBody(mesh) + 1u; }

fn nextCorner(corner: u32) -> u32 { return corner - corner % 3u + (corner + 1u) % 3u; }
fn getPoint(corner: u32) -> vec3f { return positions_get(vertexRows_get(corner)); }

/** Integers in the order of the floats, with one zero. */
fn toOrdered(point: vec3f) -> vec3u {
  let bits = bitcast<vec3u>(point);
  return select(bits | vec3u(0x80000000u), ~bits, bits > vec3u(0x80000000u));
}

fn fromOrdered(bits: vec3u) -> vec3f {
  return bitcast<vec3f>(select(~bits, bits & vec3u(0x7fffffffu), bits >= vec3u(0x80000000u)));
}

/** Seams that were computed twice differ where sin(2π) left a residue in place of zero. */
fn toPlace(point: vec3f) -> vec3u {
  return toOrdered(select(point, vec3f(), abs(point) < vec3f(0x1p-40f * largestOf(abs(point)))));
}

fn getPlace(corner: u32) -> vec3u { return toPlace(getPoint(corner)); }

fn isBefore(a: vec3u, b: vec3u) -> bool {
  return a.x < b.x || (a.x == b.x && (a.y < b.y || (a.y == b.y && a.z < b.z)));
}

/** A box is six maxima: of the coordinates, then of their complements. */
fn getReach(place: vec3u, side: u32) -> u32 {
  return place[side % 3u] ^ select(0u, NONE, side >= 3u);
}

fn growBox(body: u32, triangle: u32) {
  let a = getPlace(3u * triangle);
  let b = getPlace(3u * triangle + 1u);
  let c = getPlace(3u * triangle + 2u);
  for (var side = 0u; side < rolled(6u); side++) {
    let reach = max(getReach(a, side), max(getReach(b, side), getReach(c, side)));
    boxes_gather(6u * body + side, reach);
  }
}

fn getBoxHalf(at: u32) -> vec3u {
  return vec3u(boxes_get(at), boxes_get(at + 1u), boxes_get(at + 2u));
}

/** The unit is a power of two, and a body's points are within two units of its center. */
struct Frame { center: vec3f, unit: f32, halfSide: f32 }

fn getFrame(body: u32) -> Frame {
  let high = fromOrdered(getBoxHalf(6u * body)) / 2.0;
  let low = fromOrdered(~getBoxHalf(6u * body + 3u)) / 2.0;
  let halfSide = largestOf(high - low);
  let unit = bitcast<f32>(clamp(bitcast<u32>(halfSide) >> 23u, 1u, 252u) << 23u);
  return Frame(low + high, unit, halfSide);
}

fn getLocal(corner: u32, frame: Frame) -> vec3f {
  return (getPoint(corner) - frame.center) / frame.unit;
}

fn getLocals(corners: vec3u, frame: Frame) -> mat3x3f {
  return mat3x3f(getLocal(corners.x, frame), getLocal(corners.y, frame),
    getLocal(corners.z, frame));
}

fn getNormal(points: mat3x3f) -> vec3f {
  return cross(points[1] - points[0], points[2] - points[0]);
}

/** The angle of a spoke around an axis whose length is about 1, in turns. */
fn getTurn(axis: vec3f, spoke: vec3f) -> f32 {
  let across = select(vec3f(0.0, -axis.z, axis.y), vec3f(-axis.y, axis.x, 0.0), abs(axis.x) > 0.5);
  let flat = vec2f(dot(spoke, across) * length(axis), dot(spoke, cross(axis, across)));
  return select(0.0, atan2(flat.y, flat.x) / 6.2831853, any(flat != vec2f()));
}

// Nodes 2t and 2t + 1 are the two sides of triangle t. A one-sided shell, such as a Möbius strip,
// has one label for both, which is even: it keeps the input's winding.
fn getShell(triangle: u32) -> u32 { return sides_get(2u * triangle) / 2u; }
fn isTurned(triangle: u32) -> bool { return sides_get(2u * triangle) % 2u == 1u; }

/** A triangle's corners, wound like the first of its shell. */
fn orient(triangle: u32) -> vec3u {
  return 3u * triangle + select(vec3u(0u, 1u, 2u), vec3u(0u, 2u, 1u), isTurned(triangle));
}

/** An edge's start and end corners, wound like the first triangle of its shell. */
fn getEnds(edge: u32) -> vec2u {
  let ends = vec2u(edge, nextCorner(edge));
  return select(ends, ends.yx, isTurned(edge / 3u));
}

/** The corners of the filling at a clipped fan, wound like its shell. */
fn getEar(fan: u32) -> vec3u { return vec3u(links_next(fan), fan, links_previous(fan)); }

fn hasFlag(shell: u32, flag: u32) -> bool { return (shells_flags(shell) & flag) != 0u; }

fn raiseFlag(shell: u32, flag: u32) { shells_flags_gather(shell, flag); }

/** Whether the input as a whole is wound against orient() on this solid shell. */
fn isAgainstMesh(shell: u32) -> bool {
  return hasFlag(shell, IS_TURNED) != (getSum(meshBody(owners_get(shell)), VOLUME) < 0.0);
}

fn isInward(shell: u32) -> bool { return hasFlag(shell, IS_NEGATIVE) != isAgainstMesh(shell); }
fn isSolid(shell: u32) -> bool { return (shells_flags(shell) & (IS_KEPT | IS_SHEET)) == IS_KEPT; }
`;
