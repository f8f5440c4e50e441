import {declareConstants, defineProgram, defineStruct} from '../../../kernel/src/index.js';
import {UnionFindStatus} from './status.js';

export const Tally = defineStruct('Tally', {components: 'u32', status: 'u32'});

/**
 * The forest is over names, a shuffle of the vertex indices. A parent's name is less than its
 * child's and only ever falls, so every walk ends; and the shuffle keeps trees shallow, where
 * linking by index would turn a numbered path into one chain. A root's least vertex is found
 * afterwards.
 */
const SOURCE = /* wgsl */ `
${declareConstants('STATUS', UnionFindStatus)}

// Eight tasks a workgroup, so that a large segment is still shared out among many small ones.
const TASKS_PER_GROUP = 8u;

/** A workgroup's share of one segment. A segment that is out of range appears empty. */
struct Slice {
  item: u32,
  fits: bool,
  // True in one lane per segment.
  leads: bool,
  start: u32,
  stride: u32,
  vertexOffset: u32,
  vertexCount: u32,
  linkOffset: u32,
  linkCount: u32
}

// Odd, so that the slices of one segment fall to different workgroups.
fn taskPeriod() -> u32 { return segments_count() | 1u; }

fn sliceCount() -> u32 {
  return clamp(TASKS_PER_GROUP * groupCount() / taskPeriod(), 1u, groupCount());
}

fn taskCount() -> u32 { return select(taskPeriod() * sliceCount(), 0u, segments_count() == 0u); }

fn getSlice(task: u32) -> Slice {
  let item = task % taskPeriod();
  if (item >= segments_count()) { return Slice(); }
  var row = segments_get(item);
  let fits = rangeFits(row.x, row.y, labels_length())
    && rangeFits(row.z, row.w, links_length() / params.corners);
  if (!fits) { row = vec4u(); }
  let start = task / taskPeriod() * LANES + lane;
  return Slice(item, fits, start == 0u, start, sliceCount() * LANES, row.x, row.y, row.z, row.w);
}

fn foldBits(bits: u32) -> u32 { return bits ^ (bits >> 16u); }
fn getName(vertex: u32) -> u32 { return foldBits(foldBits(vertex * 0x9e3779b1u) * 0x9e3779b1u); }
fn getVertex(name: u32) -> u32 { return foldBits(foldBits(name) * 0x0e8b2f51u) * 0x0e8b2f51u; }

/** Points each name that it passes at its grandparent. */
fn findRoot(slice: Slice, start: u32) -> u32 {
  var name = start;
  var parent = parents_get(slice.vertexOffset + getVertex(name));
  for (var step = 0u; parent < name && step < slice.vertexCount; step++) {
    let grandparent = parents_get(slice.vertexOffset + getVertex(parent));
    if (grandparent < parent) { parents_min(slice.vertexOffset + getVertex(name), grandparent); }
    name = parent;
    parent = grandparent;
  }
  return name;
}

/**
 * If another lane gave the root a parent first, one of the two parents is dropped, so they are
 * joined in turn. Both are less than that root: no attempt is ever repeated.
 */
fn join(slice: Slice, first: u32, second: u32) {
  var pair = vec2u(getName(first), getName(second));
  for (var attempt = 0u; pair.x != pair.y && attempt < slice.vertexCount; attempt++) {
    pair = vec2u(findRoot(slice, pair.x), findRoot(slice, pair.y));
    let low = min(pair.x, pair.y);
    let high = max(pair.x, pair.y);
    if (low == high) { break; }
    let previous = parents_min(slice.vertexOffset + getVertex(high), low);
    pair = vec2u(low, select(previous, low, previous == high));
  }
}

fn plant(group: u32) {
  for (var task = group; task < taskCount(); task += groupCount()) {
    let slice = getSlice(task);
    if (slice.leads) {
      tallies_set(slice.item, Tally(0u, select(STATUS_INVALID_RANGE, STATUS_OK, slice.fits)));
    }
    for (var vertex = slice.start; vertex < slice.vertexCount; vertex += slice.stride) {
      parents_set(slice.vertexOffset + vertex, getName(vertex));
      least_set(slice.vertexOffset + vertex, vertex);
    }
  }
}

fn link(group: u32) {
  for (var task = group; task < taskCount(); task += groupCount()) {
    let slice = getSlice(task);
    for (var index = slice.start; index < slice.linkCount; index += slice.stride) {
      let at = (slice.linkOffset + index) * params.corners;
      let ends = vec3u(links_get(at), links_get(at + 1u), links_get(at + params.corners - 1u));
      if (any(ends >= vec3u(slice.vertexCount))) {
        tallies_status_set(slice.item, STATUS_INVALID_INDEX);
        continue;
      }
      for (var corner = 1u; corner < params.corners; corner++) {
        let other = ends[corner];
        // A vertex with a lesser neighbour is no label, and need not contend for its root's word.
        if (other != ends.x) { least_set(slice.vertexOffset + max(ends.x, other), NONE); }
        join(slice, ends.x, other);
      }
    }
  }
}

fn elect(group: u32) {
  for (var task = group; task < taskCount(); task += groupCount()) {
    let slice = getSlice(task);
    var roots = 0u;
    for (var vertex = slice.start; vertex < slice.vertexCount; vertex += slice.stride) {
      let root = getVertex(findRoot(slice, getName(vertex)));
      if (root == vertex) { roots++; }
      if (least_get(slice.vertexOffset + vertex) == vertex) {
        least_min(slice.vertexOffset + root, vertex);
      }
      // The last dispatch replaces the root with its least vertex.
      labels_set(slice.vertexOffset + vertex, root);
    }
    if (roots > 0u) { tallies_components_add(slice.item, roots); }
  }
}

fn label(group: u32) {
  for (var task = group; task < taskCount(); task += groupCount()) {
    let slice = getSlice(task);
    if (slice.leads) {
      componentCounts_set(slice.item, tallies_components(slice.item));
      statuses_set(slice.item, tallies_status(slice.item));
    }
    for (var vertex = slice.start; vertex < slice.vertexCount; vertex += slice.stride) {
      let row = slice.vertexOffset + vertex;
      labels_set(row, least_get(slice.vertexOffset + labels_get(row)));
    }
  }
}
`;

export const UNION_FIND = defineProgram({
  name: 'union-find',
  boundsLoops: true,
  views: {
    // Addressed by word, so that edges and triangles share their pipelines.
    links: 'uint32',
    segments: 'uint32x4',
    count: 'uint32',
    labels: 'uint32',
    componentCounts: 'uint32',
    statuses: 'uint32',
    parents: 'uint32',
    least: 'uint32',
    tallies: Tally
  },
  params: {corners: 'u32'},
  source: SOURCE
});
