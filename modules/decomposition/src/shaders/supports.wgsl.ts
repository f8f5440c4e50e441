/**
 * Rows of supports: the farthest point of some set in each of 162 directions. Points of many rows
 * wait in one list, linked by row, and all rows are then searched at once.
 */
export const SUPPORTS = /* wgsl */ `
const DIRECTIONS = 2u * SIZE_SUPPORT_AXES;
const NO_SUPPORT = NONE;
/** A lane takes three axes, to unpack each point less often. */
const TRIPLES = (SIZE_SUPPORT_AXES + 2u) / 3u;
const PLACE_MASK = 2047u;

var<private> supportBase: u32;
/** Turns a direction of the sphere into one that suits the part's shape, for unpacked steps. */
var<private> whitening: vec3f;

/** Each row's last point in the list, counted from 1. Zero between uses. */
var<workgroup> rowHeads: array<atomic<u32>, SIZE_SUPPORT_ROWS>;

fn startSupports(group: u32, box: ProxyBox) {
  supportBase = group * SIZE_SUPPORT_ROWS * DIRECTIONS;
  whitening = box.sides / box.deviations / POINT_STEPS;
  whitening *= 2000.0 / largestOf(whitening);
}

// The rows would fit in a GPU's workgroup memory, but then too few workgroups run at once.
fn supportAt(row: u32, direction: u32) -> u32 {
  return supports_get(supportBase + row * DIRECTIONS + direction);
}
fn setSupport(row: u32, direction: u32, word: u32) {
  supports_set(supportBase + row * DIRECTIONS + direction, word);
}

/** Whole numbers, so that every dot product with a point's steps is exact. */
fn supportAxis(axis: u32) -> vec3f {
  let given = sphereAxes_get(min(axis, SIZE_SUPPORT_AXES - 1u));
  return round((given + vec3f(0.011, 0.017, 0.007)) * whitening);
}

/** Direction 2i is along axis i, and 2i + 1 against it. */
fn supportDirection(direction: u32) -> vec3f {
  return supportAxis(direction / 2u) * select(1.0, -1.0, direction % 2u == 1u);
}

fn farther(axis: vec3f, a: u32, b: u32) -> u32 {
  let lead = dot(axis, vec3f(unpackSteps(a)) - vec3f(unpackSteps(b)));
  return select(select(b, a, lead >= 0.0), min(a, b), max(a, b) == NO_SUPPORT);
}

/** The order of the links varies, but that of the places does not, and they break ties. */
fn listPoint(place: u32, row: u32, word: u32) {
  atomicStore(&pool[2u * place], min(word, NO_SUPPORT - 1u));
  atomicStore(&pool[2u * place + 1u], atomicExchange(&rowHeads[row], place + 1u));
}

fn listedPoint(key: f32) -> u32 {
  return atomicLoad(&pool[2u * ((bitcast<u32>(key) & PLACE_MASK) - 1u)]);
}

fn tripleAxes(triple: u32) -> mat3x3f {
  return mat3x3f(supportAxis(3u * triple), supportAxis(3u * triple + 1u),
    supportAxis(3u * triple + 2u));
}

fn searchRow(row: u32, triple: u32, axes: mat3x3f, isFirst: bool) {
  let head = atomicLoad(&rowHeads[row]);
  if (head == 0u && !isFirst) { return; }
  // Centred, for the bits that the place takes. The half keeps a key from being subnormal.
  let centre = vec3f(1024.0, 1024.0, 512.0) * axes + 0.5;
  var most = vec3f(-FLOAT_MAX);
  var least = -most;
  var link = head;
  for (var i = 0u; i < LIST_ROOM; i++) {
    if (link == 0u) { break; }
    let along = vec3f(unpackSteps(atomicLoad(&pool[2u * link - 2u]))) * axes - centre;
    let keys = bitcast<vec3f>((bitcast<vec3u>(along) & vec3u(~PLACE_MASK)) | vec3u(link));
    most = max(most, keys);
    least = min(least, keys);
    link = atomicLoad(&pool[2u * link - 1u]);
  }
  for (var k = 0u; k < 6u; k++) {
    let direction = 6u * triple + k;
    if (direction >= DIRECTIONS) { break; }
    var word = NO_SUPPORT;
    let axis = axes[k / 2u] * select(1.0, -1.0, k % 2u == 1u);
    if (head != 0u) { word = listedPoint(select(most, least, k % 2u == 1u)[k / 2u]); }
    if (!isFirst) { word = farther(axis, word, supportAt(row, direction)); }
    setSupport(row, direction, word);
  }
}

/** Empties the list into the first rows. */
fn searchRows(rows: u32, isFirst: bool) {
  workgroupBarrier();
  if (IS_SOFTWARE) {
    let axes = tripleAxes(lane);
    for (var row = 0u; row < rows; row++) { searchRow(row, lane, axes, isFirst); }
  } else {
    for (var task = lane; task < rows * TRIPLES; task += LANES) {
      searchRow(task / TRIPLES, task % TRIPLES, tripleAxes(task % TRIPLES), isFirst);
    }
  }
  groupSync();
  for (var row = lane; row < rows; row += LANES) { atomicStore(&rowHeads[row], 0u); }
  workgroupBarrier();
}
`;
