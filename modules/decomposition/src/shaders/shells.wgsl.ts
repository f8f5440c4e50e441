/**
 * Finds the shells of each half. Its vertices and its triangles are two runs of keys, which hold
 * their component's label; sorted, each shell is one stretch of both.
 */
export const SHELLS = /* wgsl */ `
/** Where a half's vertex keys and triangle keys begin. */
fn keyRows(half: vec4u) -> vec2u { return vec2u(half.x, cutPositions_length() + half.z); }

fn keyTriangles(group: u32) {
  let items = halfCount_get(0u);
  for (var task = group; task < sliceTasks(items); task += groupCount()) {
    let item = task % items;
    let half = halves_get(item);
    let rows = keyRows(half);
    if (sliceStart(task, items) == 0u) {
      runs_set(2u * item, vec2u(rows.x, half.y));
      runs_set(2u * item + 1u, vec2u(rows.y, half.w));
    }
    for (var i = sliceStart(task, items); i < half.w; i += sliceStride(items)) {
      keys_set(rows.y + i, keys_get(rows.x + cutTriangles_get(half.z + i).x));
    }
  }
}

/** How many of a run's sorted keys are less than key. */
fn countBelow(start: u32, size: u32, key: u32) -> u32 {
  var below = 0u;
  for (var step = 1u << firstLeadingBit(size | 1u); step > 0u; step >>= 1u) {
    if (below + step <= size && sortedKeys_get(start + below + step - 1u) < key) { below += step; }
  }
  return below;
}

fn shellTriangle(shell: Shell, index: u32) -> mat3x3f {
  let half = halves_get(shell.half);
  let rows = cutTriangles_get(half.z + order_get(keyRows(half).y + shell.start.y + index)) + half.x;
  return mat3x3f(cutPositions_get(rows.x), cutPositions_get(rows.y), cutPositions_get(rows.z));
}

/** The shell that begins at the given place in the half's sorted triangles. */
fn measureShell(halfIndex: u32, first: u32) -> Shell {
  let half = halves_get(halfIndex);
  let rows = keyRows(half);
  let label = sortedKeys_get(rows.y + first);
  var shell = Shell();
  shell.half = halfIndex;
  shell.start = vec2u(countBelow(rows.x, half.y, label), first);
  shell.size =
    vec2u(countBelow(rows.x, half.y, label + 1u), countBelow(rows.y, half.w, label + 1u)) -
    shell.start;
  let origin = cutPositions_get(half.x + label);
  var volume = 0.0;
  for (var i = lane; i < shell.size.y; i += LANES) {
    let corners = shellTriangle(shell, i);
    volume += dot(scaledNormal(corners), corners[0] - origin) / 6.0;
  }
  shell.volume = groupSumF32(volume);
  return shell;
}

/** By solid angle, which has no special case at an edge. */
fn encloses(shell: Shell, point: vec3f) -> bool {
  var angle = 0.0;
  for (var i = lane; i < shell.size.y; i += LANES) {
    let v = shellTriangle(shell, i) - mat3x3f(point, point, point);
    let r = vec3f(length(v[0]), length(v[1]), length(v[2]));
    let rise = dot(scaledNormal(v), v[0]);
    let run = r.x * r.y * r.z + dot(r, vec3f(dot(v[1], v[2]), dot(v[2], v[0]), dot(v[0], v[1])));
    if (rise != 0.0) { angle += 2.0 * atan2(rise, run); }
  }
  return abs(groupSumF32(angle)) > 2.0 * PI;
}

/** The smallest outward shell around an inward one, or that one itself. */
fn findOwner(cavity: u32, first: u32, end: u32, sign: f32) -> u32 {
  let inner = shells_get(cavity);
  let point = shellTriangle(inner, 0u) * vec3f(1.0 / 3.0);
  var owner = cavity;
  var least = FLOAT_MAX;
  for (var index = first; index < end; index++) {
    let outer = shells_get(index);
    let volume = sign * outer.volume;
    if (uniformBool(volume > abs(inner.volume) && volume < least)) {
      if (encloses(outer, point)) {
        owner = index;
        least = volume;
      }
    }
  }
  return owner;
}

/** Lists a half's shells from row first on, each with its owner. Returns the row after them. */
fn listShells(halfIndex: u32, first: u32) -> u32 {
  let triangles = uniformU32(halves_get(halfIndex).w);
  var end = first;
  var volume = 0.0;
  for (var listed = 0u; listed < triangles; end++) {
    let shell = measureShell(halfIndex, listed);
    if (lane == 0u) { shells_set(end, shell); }
    volume += shell.volume;
    listed += uniformU32(max(1u, shell.size.y));
  }
  groupSync();
  // A mesh that is inside out is turned, cavities and all.
  let sign = select(1.0, -1.0, volume < 0.0);
  for (var index = first; index < end; index++) {
    let inward = uniformBool(sign * shells_volume(index) < 0.0);
    var owner = index;
    if (inward) { owner = findOwner(index, first, end, sign); }
    if (lane == 0u) {
      shells_owner_set(index, owner);
      shells_flipped_set(index, u32((sign < 0.0) != (inward && owner == index)));
    }
  }
  return end;
}

fn findShells(group: u32) {
  let total = uniformU32(jobCount_get(0u));
  for (var job = group; job < total; job += groupCount()) {
    // A job's halves are adjacent, and have no more shells than triangles.
    let lower = halves_get(2u * job);
    let first = uniformU32(select(halves_get(2u * job + 1u).z, lower.z, lower.w > 0u));
    var end = first;
    for (var side = 0u; side < rolled(2u); side++) { end = listShells(2u * job + side, end); }
    if (lane == 0u) {
      var children = 0u;
      var lowerChildren = 0u;
      for (var index = first; index < end; index++) {
        let owner = shells_owner(index);
        shells_place_set(index, shells_childSize(owner));
        shells_childSize_set(owner, shells_childSize(owner) + shells_size(index));
        shells_child_set(index, children);
        children += u32(owner == index);
        if (shells_half(index) == 2u * job) { lowerChildren = children; }
      }
      jobs_shells_set(job, vec2u(first, end - first));
      jobs_children_set(job, children);
      jobs_lowerChildren_set(job, lowerChildren);
    }
  }
}
`;
