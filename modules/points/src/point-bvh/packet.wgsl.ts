/**
 * A packet is the lanes that walk a tree together, entering every box that one of them wants. With
 * neighbouring queries they then load the same rows and never diverge. Each lane keeps its own walk
 * and votes only add boxes to it, so a search is right whichever lanes happen to vote together.
 */
const SUBGROUP_PACKETS = /* wgsl */ `
fn packetAny(wish: bool) -> bool { return wish | subgroupAny(wish); }

fn packetCount(wish: bool) -> u32 { return dot(countOneBits(subgroupBallot(wish)), vec4u(1u)); }

fn packetMiddle(value: u32) -> u32 { return (subgroupMin(value) + subgroupMax(value)) / 2u; }
`;

const LONE_LANES = /* wgsl */ `
fn packetAny(wish: bool) -> bool { return wish; }

fn packetCount(wish: bool) -> u32 { return u32(wish); }

fn packetMiddle(value: u32) -> u32 { return value; }
`;

/** Makes a program for packets of a subgroup, and one for packets of a single lane. */
export function defineByPackets<T>(define: (source: string) => T): (subgroups: boolean) => T {
  const [lone, together] = [LONE_LANES, SUBGROUP_PACKETS].map(define);
  return subgroups => (subgroups ? together : lone);
}

/**
 * Defines `fn name(tree: PointTree, place: u32, state: ptr<function, State>)`, a search by a packet
 * that climbs from about `place`, from two functions of the program:
 * - `score(state, box: PointBox) -> f32`, as for `definePointSearch`, but the box may be empty.
 * - `visit(state, wanted: bool, rows: vec2u)`: each leaf that any lane wants, with whether this one
 *   does, and its rows of `treePoints`.
 */
export function definePacketSearch(
  name: string,
  {state, score, visit}: {state: string; score: string; visit: string}
): string {
  return /* wgsl */ `
fn ${name}(tree: PointTree, place: u32, state: ptr<function, ${state}>) {
  let middle = max(packetMiddle(tree.offset + place), tree.offset) - tree.offset;
  var walk = walkFromPlace(tree, min(middle, max(tree.size, 1u) - 1u));
  while (walk.trail != 0u) {
    var own = ${score}(state, pointNodeBox(tree, walk.node));
    var reached = packetAny(own < FLOAT_MAX);
    while (reached && walk.node < 1u << tree.depth) {
      let left = ${score}(state, pointNodeBox(tree, 2u * walk.node));
      let right = ${score}(state, pointNodeBox(tree, 2u * walk.node + 1u));
      let reaches = vec2(packetAny(left < FLOAT_MAX), packetAny(right < FLOAT_MAX));
      let rightFirst = packetCount(right < left) > packetCount(left < right);
      reached = any(reaches);
      if (reached) { walk = descend(walk, reaches, rightFirst); }
      own = select(left, right, walk.node % 2u == 1u);
    }
    if (reached) { ${visit}(state, own < FLOAT_MAX, tree.offset + nodePlaces(tree, walk.node)); }
    walk = backtrack(walk);
  }
}`;
}
