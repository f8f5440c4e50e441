/**
 * A team is the lanes that rank one contiguous share of a segment. `findPeers` gives a lane the
 * number of earlier lanes in its team that hold its digit, and the number of all that do. Every
 * lane calls it, then `releasePeers` between two barriers.
 */

const WITH_SUBGROUPS = /* wgsl */ `
// Workgroup memory has room for so many histograms. Narrow subgroups past those sit out.
const MOST_TEAMS = max(8u, LANES / 32u);

fn teamWidth() -> u32 { return subgroupWidth; }

fn countBallot(ballot: vec4u) -> u32 { return dot(countOneBits(ballot), vec4u(1u)); }

fn findPeers(digit: u32, live: bool) -> vec2u {
  var peers = subgroupBallot(live);
  for (var bit = 1u; bit < DIGITS; bit <<= 1u) {
    let isSet = (digit & bit) != 0u;
    let ballot = subgroupBallot(isSet);
    peers &= select(~ballot, ballot, isSet);
  }
  let words = vec4u(0u, 1u, 2u, 3u);
  let ownWord = vec4u(subgroupLane / 32u);
  let partial = select(vec4u(), vec4u((1u << (subgroupLane % 32u)) - 1u), words == ownWord);
  let earlier = select(partial, vec4u(NONE), words < ownWord);
  return vec2u(countBallot(peers & earlier), countBallot(peers));
}

fn releasePeers() {}
`;

const WITHOUT_SUBGROUPS = /* wgsl */ `
const MOST_TEAMS = LANES / 32u;

// Per team, the lanes that hold each of 16 low and 16 high nibbles. Zero between uses.
var<workgroup> nibbleLanes: array<atomic<u32>, LANES>;

fn teamWidth() -> u32 { return 32u; }

fn findPeers(digit: u32, live: bool) -> vec2u {
  let own = 1u << (lane % 32u);
  let low = (lane & ~31u) + digit % 16u;
  let high = (lane & ~31u) + 16u + digit / 16u;
  if (live) {
    atomicOr(&nibbleLanes[low], own);
    atomicOr(&nibbleLanes[high], own);
  }
  workgroupBarrier();
  let peers = atomicLoad(&nibbleLanes[low]) & atomicLoad(&nibbleLanes[high]);
  return countOneBits(vec2u(peers & (own - 1u), peers));
}

fn releasePeers() { atomicStore(&nibbleLanes[lane], 0u); }
`;

export function getPeerSource(subgroups: boolean): string {
  return subgroups ? WITH_SUBGROUPS : WITHOUT_SUBGROUPS;
}
