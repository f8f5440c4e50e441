/** One workgroup takes each hull from its points to a mesh on its grid. */
export const FIT = /* wgsl */ `
fn fitHulls(group: u32) {
  for (var row = group; row < fits_length(); row += groupCount()) {
    var fit = fits_get(row);
    if (uniformBool(fit.status != REFIT_OK)) { continue; }
    cloud = fit.points;
    let grid = snapToGrid(cloud);
    var growth = vec2f(FLOAT_MAX);
    if (plant(grid.seeds)) {
      grow();
      growth = measureGrowth(grid.slack);
    }
    // The grid's own box serves where it is smaller: for flat points, or under a low cap.
    let sides = GRID_END + 2.0 * grid.slack;
    var cells = sides.x * sides.y * sides.z;
    var scale = sides / GRID_END;
    var pivot = vec3f(GRID_END / 2.0);
    if (uniformBool(cells <= growth.y)) {
      takeBox();
    } else {
      cells = growth.y;
      scale = vec3f(growth.x);
      pivot = vec3f(center);
    }
    storeHull(row);
    fit.vertexCount = faceCount / 2u + 2u;
    fit.volume = cells * grid.steps.x * grid.steps.y * grid.steps.z;
    fit.origin = grid.anchor + grid.axes * (grid.low + grid.steps * pivot * (1.0 - scale));
    fit.axisX = grid.axes[0];
    fit.axisY = grid.axes[1];
    fit.steps = grid.steps * scale;
    if (lane == 0u) { fits_set(row, fit); }
  }
}
`;
