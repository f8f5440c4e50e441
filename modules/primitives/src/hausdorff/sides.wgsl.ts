import {declareConstants} from '../../../kernel/src/index.js';
import {HausdorffStatus, MAX_GROUP_MEMBERS} from './layout.js';

/** Reads a view of side 0 or 1. */
function bySide(read: (side: 'first' | 'second') => string): string {
  return `if (side == 0u) { return ${read('first')}; } else { return ${read('second')}; }`;
}

/**
 * The two sides' trees behind one set of functions. A piece is a member of a side of the pair at
 * hand. A place is a piece above a node, which is numbered from 1.
 */
export const SIDES_SOURCE = /* wgsl */ `
${declareConstants('STATUS', HausdorffStatus)}
const MAX_MEMBERS = ${MAX_GROUP_MEMBERS}u;
const NODE_BITS = 24u;
const NODE_MASK = (1u << NODE_BITS) - 1u;

struct Box { low: vec3f, high: vec3f }
struct Triangle { a: vec3f, b: vec3f, c: vec3f }
struct Tree { side: u32, offset: u32, leaves: u32 }

/** Triangle offset and count of each piece. */
var<workgroup> pieces: array<vec2u, 2u * MAX_MEMBERS>;

fn isFirstGrouped() -> bool { return firstMembers_present() && params.grouped != 0u; }
fn hasGroups() -> bool { return isFirstGrouped() || secondMembers_present(); }

/** Whether the second side is hulls. They have no nodes: their patches start as leaves. */
fn hasHulls() -> bool { return secondPlanes_present(); }

/** Vertex offset and count of the hull. */
var<private> hullVertices: vec2u;

fn treeOf(piece: u32) -> Tree {
  let range = pieces[piece];
  return Tree(piece / MAX_MEMBERS, range.x, range.y);
}

fn meshIndex(side: u32, member: u32) -> u32 {
  if (side == 0u && isFirstGrouped()) { return firstMembers_get(member); }
  if (side == 1u && secondMembers_present()) { return secondMembers_get(member); }
  return member;
}

fn memberRange(job: Job, side: u32, mesh: u32) -> vec2u {
  if (side == 1u && hasHulls()) { return job.hull.zw; }
  ${bySide(side => `${side}Meshes_get(mesh).zw`)}
}

fn triangleRows(side: u32) -> u32 { ${bySide(side => `params.${side}Rows`)} }

struct Siblings { left: Box, right: Box }

fn boxRows(tree: Tree, parent: u32) -> mat3x4f {
  let side = select(tree.side, 0u, hasHulls());
  let row = 3u * (tree.offset + parent);
  ${bySide(side => `mat3x4f(${[0, 1, 2].map(i => `${side}Boxes_get(row + ${i}u)`)})`)}
}

fn childBoxes(tree: Tree, parent: u32) -> Siblings {
  let rows = boxRows(tree, parent);
  return Siblings(Box(rows[0].xyz, vec3f(rows[0].w, rows[1].xy)),
    Box(vec3f(rows[1].zw, rows[2].x), rows[2].yzw));
}

fn nodeBox(tree: Tree, node: u32) -> Box {
  let boxes = childBoxes(tree, node / 2u);
  if (node % 2u == 0u) { return boxes.left; }
  return boxes.right;
}

fn cornerRows(tree: Tree, node: u32) -> mat3x4f {
  let side = select(tree.side, 0u, hasHulls());
  let row = 3u * (tree.offset + node - tree.leaves);
  ${bySide(side => `mat3x4f(${[0, 1, 2].map(i => `${side}Corners_get(row + ${i}u)`)})`)}
}

fn leafTriangle(tree: Tree, node: u32) -> Triangle {
  let rows = cornerRows(tree, node);
  return Triangle(rows[0].xyz, rows[1].xyz, rows[2].xyz);
}

fn isHull(tree: Tree) -> bool { return tree.side == 1u && hasHulls(); }

fn triangleOf(tree: Tree, node: u32) -> Triangle {
  if (!isHull(tree)) { return leafTriangle(tree, node); }
  let corners = secondTriangles_get(tree.offset + node - tree.leaves);
  let rows = hullVertices.x + min(corners, vec3u(hullVertices.y - 1u));
  return Triangle(secondPositions_get(rows.x), secondPositions_get(rows.y),
    secondPositions_get(rows.z));
}

fn isCap(tree: Tree, node: u32) -> bool {
  return !isHull(tree) && cornerRows(tree, node)[1].w != 0.0;
}

fn lengthSquared(v: vec3f) -> f32 { return dot(v, v); }
`;
