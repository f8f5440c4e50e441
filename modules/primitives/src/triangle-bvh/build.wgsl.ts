import {declareConstants} from '../../../kernel/src/index.js';
import {CAP_TAG} from '../plane-clipper/layout.js';
import {BVHStatus} from '../segmented-bvh/index.js';

/** The stages before and after the hierarchy is built. Node 0 says if a mesh is invalid. */
export const BUILD_SOURCE = /* wgsl */ `
${declareConstants('BVH', BVHStatus)}

fn meshFits(mesh: vec4u) -> bool {
  let hasVertices = rangeFits(mesh.x, mesh.y, positions_length());
  return mesh.w == 0u || (hasVertices && rangeFits(mesh.z, mesh.w, triangles_length()));
}

/** A mesh's row, without triangles if it points outside the views. */
fn usableMesh(item: u32) -> vec4u {
  let mesh = meshes_get(item);
  return select(vec4u(), mesh, meshFits(mesh));
}

struct Corners { a: vec3f, b: vec3f, c: vec3f, valid: bool }

fn cornersOf(mesh: vec4u, triangle: u32) -> Corners {
  let indices = triangles_get(mesh.z + triangle);
  if (any(indices >= vec3u(mesh.y))) { return Corners(); }
  let a = positions_get(mesh.x + indices.x);
  let b = positions_get(mesh.x + indices.y);
  let c = positions_get(mesh.x + indices.z);
  return Corners(a, b, c, isFinite(a) && isFinite(b) && isFinite(c));
}

fn boxTriangles(group: u32) {
  let items = meshes_count();
  for (var task = group; task < sliceTasks(items); task += groupCount()) {
    let item = task % items;
    let mesh = usableMesh(item);
    if (sliceStart(task, items) == 0u) {
      segments_set(item, BVHSegment(mesh.z, mesh.w, 2u * mesh.z, mesh.z, 0u, mesh.w));
      if (mesh.w > 0u) { boxes_set(4u * mesh.z, vec3f()); }
    }
    for (var i = sliceStart(task, items); i < mesh.w; i += sliceStride(items)) {
      let corners = cornersOf(mesh, i);
      let low = min(corners.a, min(corners.b, corners.c));
      let high = max(corners.a, max(corners.b, corners.c));
      minima_set(mesh.z + i, select(vec3f(), low, corners.valid));
      maxima_set(mesh.z + i, select(vec3f(), high, corners.valid));
      // Meshes that share a row race for it, and each loser later spoils itself and the winner.
      owners_set(mesh.z + i, item);
    }
  }
}

fn spoil(item: u32) { boxes_set(4u * meshes_get(item).z, vec3f(1.0)); }

fn placeRows(group: u32) {
  let items = meshes_count();
  for (var task = group; task < sliceTasks(items); task += groupCount()) {
    let item = task % items;
    let mesh = usableMesh(item);
    // No query may take the tree of an earlier build for that of a mesh with a bad vertex range.
    let given = meshes_get(item);
    if (given.w != mesh.w && rangeFits(given.z, given.w, triangles_length())) { spoil(item); }
    for (var i = sliceStart(task, items); i < mesh.w; i += sliceStride(items)) {
      let row = mesh.z + i;
      let triangle = min(leafIds_get(row), mesh.w - 1u);
      let corners = cornersOf(mesh, triangle);
      corners_set(3u * row, vec4f(corners.a, f32(triangle)));
      corners_set(3u * row + 1u, vec4f(corners.b, f32(tags_get(mesh.z + triangle) == ${CAP_TAG}u)));
      corners_set(3u * row + 2u, vec4f(corners.c, 0.0));
      for (var node = 2u * row + u32(i == 0u); node < 2u * row + 2u; node++) {
        boxes_set(2u * node, nodeMinima_get(node - 1u));
        boxes_set(2u * node + 1u, nodeMaxima_get(node - 1u));
      }
      let owner = owners_get(row);
      if (!corners.valid || owner != item) {
        spoil(item);
        spoil(owner);
      }
    }
  }
}

fn report(group: u32) {
  for (var item = gridStart(group); item < meshes_count(); item += gridStride()) {
    let mesh = meshes_get(item);
    var status = BVH_OK;
    if (!meshFits(mesh)) {
      status = BVH_INVALID_RANGE;
    } else if (mesh.w > 0u && boxes_get(4u * mesh.z).x != 0.0) {
      status = BVH_INVALID_TRIANGLE;
    }
    statuses_set(item, status);
  }
}
`;
