import {unroll} from '../clouds/common.wgsl.js';

/** The lane that finds a query's neighbours also fits them, while they are still in its cache. */
export function getForwardSource(slots: number): string {
  return /* wgsl */ `
fn takeNeighbor(asked: Asked, slot: u32, treeRow: u32) {
  var point = SortedPoint(vec3f(), NONE);
  if (treeRow != NONE) { point = treePoints_get(treeRow); }
  setNeighbor(slot, treeClouds_offset(asked.cloud), point.index, point.position);
  if (slot + params.k >= SLOTS) {
    neighbors_set((asked.row + 1u) * params.k + slot - SLOTS, point.index);
  }
}

fn interpolate(group: u32) {
  for (var task = gridStart(group); task < countTasks(); task += gridStride()) {
    var list: Neighbors;
    let asked = answer(task, &list);
    if (asked.row == NONE) { continue; }
    ${unroll(slots, slot => `takeNeighbor(asked, ${slot}u, list.rows[${slot}]);`)}
    let fit = fitNeighbors(list.query);
    for (var channel = 0u; channel < params.channels; channel++) {
      var value = params.fillValue;
      var gradient = vec3f();
      if (fit.size > 0u) {
        let field = fitChannel(fit, channel);
        value = field.base + (field.mean + dot(field.slope, fit.reach));
        gradient = field.slope * fit.toLocal;
      }
      values_set(asked.row * params.channels + channel, value);
      gradients_store(asked.row * params.channels + channel, gradient);
    }
  }
}
`;
}
