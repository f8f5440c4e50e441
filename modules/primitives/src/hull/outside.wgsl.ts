/** The points that are still outside the hull, each with one face that it sees. */
export const HULL_OUTSIDE = /* wgsl */ `
/** In grid steps. A point this near the hull is left out. */
var<private> tolerance: f32;
/** Each lane has its own list of (point, face), in every LANES-th row up to this one. */
var<private> outsideEnd: u32;

// A face's claim names its farthest point: the height's leading bits, above the point's number.
const NO_CLAIM = 0u;

fn pointMask() -> u32 { return (2u << firstLeadingBit(cloudSize)) - 1u; }
fn claimedPoint(claim: u32) -> u32 { return cloudSize - (claim & pointMask()); }

/** The face that a point is highest above. */
struct Sighting { face: u32, height: f32 }

fn higher(best: Sighting, face: u32, height: f32) -> Sighting {
  let wins = (height > best.height) | ((height == best.height) & (face < best.face));
  return Sighting(select(best.face, face, wins), max(best.height, height));
}

/** The next of all faces, or of the cones about one apex. */
fn faceAfter(face: u32, faces: u32, ofAll: bool) -> u32 {
  return select(twinsAt(3u * face + 1u) / 3u, select(face + 1u, 0u, face + 1u == faces), ofAll);
}

/** For a point that is within rounding or tolerance of the planes. */
fn sightClosely(position: vec3f, first: u32, faces: u32, ofAll: bool) -> Sighting {
  var best = Sighting();
  var face = first;
  for (var turn = 0u; turn < faces; turn++) {
    let rough = roughHeight(planesAt(face), position);
    if (rough >= -HEIGHT_ERROR) {
      let corners = cornersOf(face);
      // Beyond a sharp edge a point is near the planes yet far from the hull: measure to the face.
      if (tolerance > 0.0) {
        let gap = closestOnTriangle(vec3f(), gridPoint(corners.x) - position,
          gridPoint(corners.y) - position, gridPoint(corners.z) - position);
        if (length(gap) <= tolerance) { return Sighting(); }
      }
      best = higher(best, face, sureHeight(rough, corners, position));
    }
    face = faceAfter(face, faces, ofAll);
    if (face == first) { break; }
  }
  return best;
}

fn sight(position: vec3f, first: u32, faces: u32, ofAll: bool) -> Sighting {
  var best = Sighting(first, -FLOAT_MAX);
  if (ofAll) {
    // No load waits for another here, and all lanes make the same ones.
    for (var each = 0u; each < faces; each++) {
      let height = roughHeight(planesAt(each), position);
      best = Sighting(select(best.face, each, height > best.height), max(best.height, height));
    }
  } else {
    var face = first;
    for (var turn = 0u; turn < faces; turn++) {
      let next = faceAfter(face, faces, false);
      best = higher(best, face, roughHeight(planesAt(face), position));
      face = next;
      if (face == first) { break; }
    }
  }
  if (best.height < -HEIGHT_ERROR || best.height > max(HEIGHT_ERROR, tolerance)) { return best; }
  return sightClosely(position, best.face, faces, ofAll);
}

fn keepOutside(row: vec2u) {
  outside_set(pointBase + outsideEnd, row);
  outsideEnd += LANES;
}

/**
 * Lists the source's points that are outside all faces so far, or else updates the list after a
 * step: a point whose face was replaced sees one of the cones that replaced it, or is now inside.
 */
fn placeOutside(picked: u32, admitting: bool, faces: u32) {
  let end = select(outsideEnd, sourceSize(picked), admitting);
  outsideEnd = lane;
  var ahead = vec2u();
  if (!admitting && lane < end) { ahead = outside_get(pointBase + lane); }
  for (var i = lane; i < end; i += LANES) {
    var row = vec2u(NONE, 0u);
    if (admitting) { row.x = sourcePoint(picked, i); }
    // Lanes skim to their next point that has work, and then do that work together.
    for (; !admitting && i < end; i += LANES) {
      let listed = ahead;
      if (i + LANES < end) { ahead = outside_get(pointBase + i + LANES); }
      if (isFree(listed.y)) {
        row = listed;
        break;
      }
      keepOutside(listed);
    }
    if (row.x == NONE) { break; }
    let position = gridPoint(row.x);
    if (!admitting) {
      row.y = ownersAt(spareOwnerRow(homeOf(ownerOf(row.y))));
      if (row.x == cornersAt(3u * row.y + 2u)) { continue; }
    }
    let best = sight(position, row.y, faces, admitting);
    if (best.height <= 0.0) { continue; }
    let height = (bitcast<u32>(clamp(best.height, 0x1p-5f, 0x1p25f)) - (122u << 23u)) << 4u;
    raiseClaim(best.face, (height & ~pointMask()) | (cloudSize - row.x));
    keepOutside(vec2u(row.x, best.face));
  }
}
`;
