/** The list of points that are still outside the hull, each with one face that it sees. */
export const HULL_OUTSIDE = /* wgsl */ `
/** In grid steps. A point this near the hull is left out. */
var<private> tolerance: f32;
var<workgroup> outsideCount: atomic<u32>;

// The list is rewritten from one half of its rows to the other. Its order varies from run to run,
// and nothing depends on it. A row is (point, face).
fn outsideRow(half: u32, index: u32) -> u32 { return 2u * (pointBase + index) + half; }

fn keepOutside(half: u32, row: vec2u) {
  outside_set(outsideRow(half, atomicAdd(&outsideCount, 1u)), row);
}

/** Ends a rewrite, and returns the list's new length. */
fn closeOutside() -> u32 {
  groupSync();
  var kept = 0u;
  if (lane == 0u) { kept = atomicExchange(&outsideCount, 0u); }
  return uniformU32(kept);
}

/** The face that a point is highest above. */
struct Sighting { face: u32, height: f32, near: bool }

fn sight(best: ptr<function, Sighting>, face: u32, position: vec3f) {
  let rough = roughHeight(faces_plane(faceBase + face), position);
  if (rough < -HEIGHT_ERROR) { return; }
  var height = rough;
  if (rough <= max(HEIGHT_ERROR, tolerance)) {
    let corners = cornersOf(face);
    // Beyond a sharp edge a point is near the planes yet far from the hull: measure to the face.
    if (rough < tolerance && tolerance > 0.0) {
      let gap = closestOnTriangle(vec3f(), gridPoint(corners.x) - position,
        gridPoint(corners.y) - position, gridPoint(corners.z) - position);
      if (length(gap) <= tolerance) { (*best).near = true; return; }
    }
    height = sureHeight(rough, corners, position);
  }
  if (height > (*best).height || (height == (*best).height && face < (*best).face)) {
    *best = Sighting(face, height, false);
  }
}

// A face's claim names its farthest point: the height's leading bits, above the point's number.
const NO_CLAIM = 0u;
const FREED = NONE;

fn pointMask() -> u32 { return (2u << firstLeadingBit(cloudSize)) - 1u; }
fn claimedPoint(claim: u32) -> u32 { return cloudSize - (claim & pointMask()); }

fn fileSighting(half: u32, point: u32, best: Sighting) {
  if (best.near || best.height <= 0.0) { return; }
  let height = (bitcast<u32>(clamp(best.height, 0x1p-5f, 0x1p25f)) - (122u << 23u)) << 4u;
  claims_max(faceBase + best.face, (height & ~pointMask()) | (cloudSize - point));
  keepOutside(half, vec2u(point, best.face));
}

/** Fills half 0 with the source's points that are outside the hull so far. */
fn admit(picked: u32, faceEnd: u32) -> u32 {
  for (var i = lane; i < sourceSize(picked); i += LANES) {
    let point = sourcePoint(picked, i);
    let position = gridPoint(point);
    var best = Sighting();
    for (var face = 0u; face < faceEnd && !best.near; face++) {
      sight(&best, face, position);
    }
    fileSighting(0u, point, best);
    for (var side = 0u; side < 2u; side++) { setOutcome(side, point, 0u); }
  }
  return closeOutside();
}
`;
