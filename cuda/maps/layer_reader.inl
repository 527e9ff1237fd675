FIRN_KERNEL void run_lanes(const HornDifferencer& job, Items nodes) {
  const Grid& grid = job.ground.grid;
  const bool is_inner = every(inset_in(grid, places_in_rows(nodes, grid.columns)) > 0);
  const auto beside = [&](int right, int up) {
    if (is_inner) return load_lanes<Real>(job.ground.height_m, nodes.first, up * grid.columns + right);
    return each_lane<Real>(nodes, [&](int item) {
      return job.ground.node(item % grid.columns + right, item / grid.columns + up);
    });
  };
  const auto across = [&](int up) { return beside(1, up) - beside(-1, up); };
  const auto along = [&](int right) { return beside(right, 1) - beside(right, -1); };
  Real2 gradient = Real2{across(-1) + 2 * across(0) + across(1), along(-1) + 2 * along(0) + along(1)} *
                   (1 / (8 * grid.cell_m));
  if (const Truth whole = is_known(gradient.x + gradient.y); !every(whole)) {
    const Real2 rise_m{difference(beside(-1, 0), beside(0, 0), beside(1, 0)),
                       difference(beside(0, -1), beside(0, 0), beside(0, 1))};
    gradient = pick(whole, gradient, rise_m * (1 / grid.cell_m));
  }
  store_lanes(gradient, job.gradients, nodes.first);
}

FIRN_KERNEL Real downhill_deg(Real2 gradient, Real2 north) {
  constexpr float level_slope = 1e-5F;  // less is the rounding of heights
  const Real westward = gradient.x * north.y - gradient.y * north.x;
  const Real southward = dot(gradient, north);
  const Real off_line_deg = quick_atan(westward / (size_of(southward) + 1e-20F)) * (1 / rad_per_deg);
  const Real bearing_deg =
      pick(southward > 0, 180 + off_line_deg, pick(westward > 0, 360 - off_line_deg, size_of(off_line_deg)));
  return pick(length(gradient) < level_slope, Real(unknown),
              pick(bearing_deg < 360, bearing_deg, Real(0.0F)));
}

FIRN_KERNEL void run_lanes(const LayerReader& job, Items cells) {
  using Kind = LayerRule::Kind;
  const Real2 place = places_in_rows(cells, job.columns);
  const Real2 here_m = mapped(job.position_m, place).value;
  const LaneSpot spot = lane_spot(job.grid, cells_in(job.grid, here_m));
  const Corners<Real> nodes_m = corners_of(job.height_m, spot);
  const Real ground_m = mix_on_known(spot, nodes_m, nodes_m);
  const auto field = [&] { return mix_on_known(spot, nodes_m, corners_of(job.field, spot)); };
  const auto gradient = [&] { return mix_on_known(spot, nodes_m, corners_of(job.gradients, spot)); };
  const auto horizon = [&] {
    return larger(field(), -2 * root_of(larger(0.0F, ground_m) * drop_per_m2(standard_refraction)));
  };
  const auto value = [&]() -> Real {
    if (job.kind == Kind::as_it_is) return field();
    if (job.kind == Kind::horizon_deg) return quick_atan(horizon()) * (1 / rad_per_deg);
    const Real2 rise = gradient();
    if (job.kind == Kind::slope_deg) return quick_atan(length(rise)) * (1 / rad_per_deg);
    if (job.kind == Kind::aspect_deg) return downhill_deg(rise, mapped(job.north, place).value);
    if (job.kind == Kind::hillshade) return larger(0.0F, dot(normal_of(rise), job.sun));
    const Real3 sun = sun_at(job.sun, here_m - job.sun_place_m);
    return pick(sun.z > larger(horizon() * length(horizontal(sun)), dot(rise, horizontal(sun))), Real(0.0F),
                Real(1.0F));
  };
  store_lanes(pick(is_known(ground_m), value(), Real(unknown)), job.values, cells.first);
}
