FIRN_KERNEL Real2 node_gradients(const Ground& ground, Items nodes, Real2 place) {
  const Grid& grid = ground.grid;
  const Truth inner = inset_in(grid, place) >= 1;
  if (!every(inner))
    return each_lane<Real2>(
        nodes, [&](int node) { return ground.gradient(node % grid.columns, node / grid.columns); });
  const int first = grid.first + nodes.first;
  const auto here_m = load_lanes<Real>(ground.height_m, first);
  return Real2{difference(load_lanes<Real>(ground.height_m, first - 1), here_m,
                          load_lanes<Real>(ground.height_m, first + 1)),
               difference(load_lanes<Real>(ground.height_m, first - grid.columns), here_m,
                          load_lanes<Real>(ground.height_m, first + grid.columns))} *
         (1 / grid.cell_m);
}

/// Rockfall runs out on the slope below a cliff.
FIRN_KERNEL Real talus_at(const CoverCompleter& job, Real2 place, Real2 gradient, Real slope_deg) {
  if (every(slope_deg <= 12)) return 0;
  const Grid& grid = job.ground.grid;
  const float reach_m = firn::larger(job.model.talus_reach_m / 2, grid.cell_m);
  const Real2 step_m = gradient * (reach_m / larger(1e-6F, length(gradient)));
  const Real2 here_m = grid.origin_m + place * grid.cell_m;
  const Real rise_m = read_or_unknown(grid, job.ground.height_m, here_m + step_m * 2) -
                      read_or_unknown(grid, job.ground.height_m, here_m + step_m);
  const Real above_deg =
      quick_atan(pick(is_known(rise_m), rise_m, Real(0.0F)) * (1 / reach_m)) * (1 / rad_per_deg);
  return smoothstep(-4, 6, above_deg - job.model.cliff_slope_deg) * smoothstep(12, 22, slope_deg);
}

FIRN_KERNEL void run_lanes(const CoverCompleter& job, Items nodes) {
  const CoverModel& model = job.model;
  const int first = job.ground.grid.first + nodes.first;
  const auto height_m = load_lanes<Real>(job.ground.height_m, first);
  const Real2 place = places_in_rows(nodes, job.ground.grid.columns);
  const Real2 gradient = node_gradients(job.ground, nodes, place);
  const Real slope_deg = quick_atan(length(gradient)) * (1 / rad_per_deg);
  const auto given = load_lanes<CoverSharesOf<Real>>(job.mapped, first);
  Real3 land{given.tree, given.bare, given.water};
  if (!every(is_known(given.tree + given.bare))) {
    // Plants stop lower on steep ground, which makes their upper edges follow the relief.
    const Real above_treeline_m = height_m - model.treeline_m + 8 * (slope_deg - 25);
    const Real cliff = smoothstep(model.cliff_slope_deg - 6, model.cliff_slope_deg + 6, slope_deg);
    const Real scree = smoothstep(0, 2 * model.meadow_belt_m, above_treeline_m + model.meadow_belt_m / 4);
    const Real bare = larger(larger(cliff, scree), talus_at(job, place, gradient, slope_deg));
    const Real3 estimate = pick(size_of(height_m) < 0.5F && slope_deg < 0.5F, Real3{0, 0, 1},
                                Real3{(1 - bare) * (1 - smoothstep(-200, 200, above_treeline_m)), bare, 0});
    const Real3 with_trees{given.tree * (1 - estimate.z), estimate.y * (1 - given.tree), estimate.z};
    land = pick(is_known(given.tree), pick(is_known(given.bare), land, with_trees), estimate);
  }
  // The other shares fill what the ice leaves. Ice that is too steep to hold is rock.
  const Real ice = pick(is_known(height_m), given.ice, Real(0.0F));
  land = pick(is_known(height_m), land * (1 - ice), Real3{});
  const Real wall = smoothstep(model.ice_max_slope_deg - 2, model.ice_max_slope_deg + 2, slope_deg);
  store_lanes(CoverSharesOf<Real>{ice * (1 - wall), land.x, land.y + ice * wall, land.z}, job.cover, first);
}
