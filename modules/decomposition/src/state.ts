import {defineStruct} from '../../kernel/src/index.js';

// What the stages hand to one another. Lengths are in a mesh's frame, where its longest side is 2.

/** Per mesh. A point of the frame is at center + point × unit in the caller's coordinates. */
export const Frame = defineStruct('Frame', {
  center: 'vec3f',
  unit: 'f32',
  /** Half the bounding box's sides. */
  reach: 'vec3f',
  /** The least thickness that survives rounding to the caller's coordinates. */
  resolution: 'f32',
  threshold: 'f32',
  seed: 'u32',
  /** No part is cut once there are so many. */
  mostLeaves: 'u32',
  /** About the most triangles that one round's attempts cut: NONE unless the mesh is large. */
  mostMoved: 'u32'
});

/** Parts are only ever appended. The parts made in one round are the fresh ones. */
export const Progress = defineStruct('Progress', {
  partCount: 'u32',
  freshStart: 'u32',
  /** The trials, points and members that this round's attempts take, ahead of its merges. */
  sideTrials: 'vec3u'
});

export const Needs = defineStruct('Needs', {work: 'u32', parts: 'u32', rounds: 'u32'});

/** A closed piece of a mesh. Its geometry is the row of `partMeshes` with the same number. */
export const Part = defineStruct('Part', {
  mesh: 'u32',
  /** Zero once its children have replaced it. */
  isLeaf: 'u32',
  seed: 'u32',
  volume: 'f32',
  /** This and the next three are the parent's until the part is judged. */
  concavity: 'f32',
  /** A lower bound on the concavity, or the largest float if no ancestor was judged either. */
  estimate: 'f32',
  hullArea: 'f32',
  /** Cuts in a row that made little difference. */
  stalls: 'u32',
  /** Before it is judged: zero, or the largest float if it is to be judged before any cut. */
  hullVolume: 'f32',
  /** Offset and count of points in its block. A cluster's members' points together span its hull. */
  points: 'vec2u',
  /** The next member of its cluster. */
  next: 'u32'
});

/** A part to be cut in two, or at the start a whole mesh. */
export const Job = defineStruct('Job', {
  part: 'u32',
  mesh: 'u32',
  strategy: 'u32',
  /** Where the part is farthest from its hull, and in which direction. */
  worstPoint: 'vec3f',
  worstDirection: 'vec3f',
  /** The search's estimate, which is a little low. */
  hullVolume: 'f32',
  /** Offset and count of the shells that the cut left. */
  shells: 'vec2u',
  children: 'u32',
  /** How many of the children are below the plane. They come first. */
  lowerChildren: 'u32',
  /** NONE if they found no room. */
  firstChild: 'u32'
});

/** A connected surface in a half. A child is an outward shell with the cavities that it owns. */
export const Shell = defineStruct('Shell', {
  half: 'u32',
  /** Where its vertices and its triangles start in the half's sorted order, and how many. */
  start: 'vec2u',
  size: 'vec2u',
  volume: 'f32',
  flipped: 'u32',
  owner: 'u32',
  /** Where its vertices and triangles start within the child. */
  place: 'vec2u',
  /** For an owner: the size and the number of its child. */
  childSize: 'vec2u',
  child: 'u32'
});

/** A job's coarse copy, in the unit cube of its principal bounding box. */
export const ProxyBox = defineStruct('ProxyBox', {
  axisX: 'vec3f',
  axisY: 'vec3f',
  axisZ: 'vec3f',
  low: 'vec3f',
  sides: 'vec3f',
  deviations: 'vec3f',
  vertexCount: 'u32',
  triangleCount: 'u32'
});

/** A plane, or a normal whose best offset is still to be found. */
export const Candidate = defineStruct('Candidate', {plane: 'vec4f', kind: 'u32', cost: 'f32'});

/** One half of a candidate, with the cost that further cuts would leave. The slot may be NONE. */
export const Outlook = defineStruct('Outlook', {slot: 'u32', cost: 'f32'});

/** Parts that share one hull. The clusters of a mesh are adjacent. */
export const Cluster = defineStruct('Cluster', {
  mesh: 'u32',
  /** Zero once merged into another. */
  memberCount: 'u32',
  head: 'u32',
  tail: 'u32',
  pointCount: 'u32',
  vertexCount: 'u32',
  volume: 'f32',
  concavity: 'f32',
  hullVolume: 'f32',
  hullArea: 'f32',
  /** Grows whenever its members change. */
  version: 'u32',
  /** Whether it has neighbours that it has not been tried with. */
  untried: 'u32',
  /** How far away a cluster may be to be tried with it. Negative if it takes no part. */
  reach: 'f32',
  /** The pairs, points and members of its trials with later clusters in this round. */
  trialSize: 'vec3u',
  /** Whether those trials found no room. */
  postponed: 'u32'
});

/** A claim on up to three clusters. The least value wins; NONE is no bid. */
export const Bid = defineStruct('Bid', {clusters: 'vec3u', value: 'u32', won: 'u32'});

/** A cluster's best bid so far. */
export const Offer = defineStruct('Offer', {value: 'u32', bid: 'u32', taken: 'u32'});

/** A way to rearrange a cluster and two of its neighbours with one plane. */
export const Move = defineStruct('Move', {
  kind: 'u32',
  /** The cluster in the middle, the one below the plane and the one above. */
  clusters: 'vec3u',
  /** The sum of their versions. */
  stamp: 'u32',
  plane: 'vec4f',
  /** Negative until estimated, and the largest float if it is hopeless or has failed. */
  cost: 'f32'
});

/** How many items are listed, and how many were taken after each workgroup's first. */
export const WorkQueue = defineStruct('WorkQueue', {listed: 'u32', taken: 'u32'});

/** A move that is being tried, with the offset and count of its jobs. */
export const Attempt = defineStruct('Attempt', {row: 'u32', jobs: 'vec2u'});

/** Per mesh: its clusters, and the hulls, vertices and triangles that it delivers. */
export const Delivery = defineStruct('Delivery', {
  clusters: 'vec2u',
  /** How many more hulls it has than `maxHulls`. */
  surplus: 'u32',
  size: 'vec3u',
  start: 'vec3u',
  asBox: 'u32'
});

export const Strategy = {search: 0, focus: 1, bisect: 2, alongFace: 3, wait: 4} as const;

export const MoveKind = {none: 0, absorb: 1, threeToTwo: 2, twoToTwo: 3} as const;

export const Sizes = {
  /** The first rounds cut what fails on volume alone, and so need no hulls and no distances. */
  unjudgedRounds: 3,
  /** 13 swept normals, and for each of 8 concave edges 4 planes beside it and 2 along its faces. */
  candidates: 61,
  concaveEdges: 8,
  sweepPlanes: 16,
  supportAxes: 81,
  /** A row for each slab, two for each section, and one for each of a move's neighbours. */
  supportRows: 3 * 16 + 3,
  /** A workgroup's room for the proxy of a move or of a half. */
  moveProxyRows: 4096,
  lookAheadWidth: 8,
  /** Each has room for two proxies. */
  lookAheadGroups: 256,
  /** Attempts that may cut one cluster in a round. More take fewer rounds, and more memory. */
  waves: 2,
  /** A mesh with more triangles gets one wave, which cuts about as many as the mesh has. */
  largeMesh: 200_000,
  neighbours: 6,
  /** Per cluster: two kinds for each pair of neighbours, and one for each neighbour. */
  moves: 36,
  /** Per triangle, which has one and a half edges. */
  edgeSlots: 4,
  membersPerTrial: 8,
  extentAxes: 31
} as const;
