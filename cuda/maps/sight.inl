/// One bearing across one ring. Ranges are in the ring's cells.
struct SightLine {
  Ring ring;
  View<const float> height_m;
  float eye_m;
  float drop_per_m2;
  Real2 direction;
};

/// Of all the columns, or else the rows, that a line crosses between two ranges.
template <bool column>
FIRN_KERNEL Real steepest_crossing(const SightLine& sight, Truth wanted, Real from, Real to) {
  constexpr float overlap = 0.01F;  // so that rounding drops no crossing between two calls
  const Grid& grid = sight.ring.grid;
  const Vec2 eye =
      column ? sight.ring.camera_cells : Vec2{sight.ring.camera_cells.y, sight.ring.camera_cells.x};
  const Real2 step = column ? sight.direction : Real2{sight.direction.y, sight.direction.x};
  const Real ahead = pick(step.x > 0, Real(1.0F), Real(-1.0F));
  const Real range_per_cell = ahead / larger(1e-9F, size_of(step.x));
  const Real nearest = larger(overlap, from - overlap);
  Real line = ahead * floor_of(ahead * (eye.x + step.x * to));
  // A ray that runs almost along a line may be rounded across it, long before it gets there.
  line = pick((line - eye.x) * range_per_cell > to + overlap, line - ahead, line);
  Real steepest = open_below;
  for (;; line = line - ahead) {
    const Real range = (line - eye.x) * range_per_cell;
    wanted = wanted && range > nearest;
    if (!any(wanted)) return steepest;
    const Real aside = eye.y + step.y * range;
    const Real2 cells = column ? Real2{line, aside} : Real2{aside, line};
    const LaneSpot spot = lane_spot(grid, cells);
    const Real2 ends_m = column ? Real2{spot.node.read<Real>(sight.height_m),
                                        spot.node.read<Real>(sight.height_m, grid.columns)}
                                : spot.node.read_pair(sight.height_m);
    const Real range_m = range * grid.cell_m;
    const Real tangent =
        (mix(ends_m.x, ends_m.y, column ? spot.share.y : spot.share.x) - sight.eye_m) / range_m -
        range_m * sight.drop_per_m2;
    steepest = pick(wanted && inset_in(grid, cells) > 0, larger(steepest, tangent), steepest);
  }
}

FIRN_KERNEL Real steepest_between(const SightLine& line, Truth wanted, Real from, Real to) {
  return larger(steepest_crossing<true>(line, wanted, from, to),
                steepest_crossing<false>(line, wanted, from, to));
}

FIRN_KERNEL void run_lanes(const SightStretcher& job, Items items) {
  constexpr int steps = SightRing::steps_per_stretch;
  const Ring& ring = job.ring;
  const int stretch = job.fan.first_stretch + items.first;
  const Truth rises = job.fills_steps ? load_lanes<Real>(job.of_stretch, stretch) >
                                            load_lanes<Real>(job.before_stretch, stretch)
                                      : Truth(true);
  if (!any(rises)) return;
  const Real2 place = places_in_rows(items, job.fan.rays);
  const SightLine line{ring, job.height_m, job.eye_m, job.drop_per_m2,
                       direction_of_turn(job.fan.first_turn + place.x / job.fan.rays_per_turn, job.ahead)};
  const Real first = job.fan.inner_m * ring.cells_per_m + place.y * float{steps};
  const float outer = ring.outer_m * ring.cells_per_m;
  if (!job.fills_steps) {
    const Real last = smaller(first + float{steps}, outer);
    const Real2 from = ring.camera_cells + line.direction * first;
    const Real2 to = ring.camera_cells + line.direction * last;
    const Truth misses_grid = larger(from.x, to.x) < 0 || larger(from.y, to.y) < 0 ||
                              smaller(from.x, to.x) > static_cast<float>(ring.grid.columns) ||
                              smaller(from.y, to.y) > static_cast<float>(ring.grid.rows);
    store_lanes(steepest_between(line, !misses_grid, first, last), job.of_stretch, stretch);
    return;
  }
  Real steepest = open_below;
  for (int step = 0; step < steps; ++step) {
    const Real from = first + static_cast<float>(step);
    steepest =
        larger(steepest, steepest_between(line, rises && from < outer, from, smaller(from + 1, outer)));
    for_each_lane<float>(Items{stretch}, pick(rises, steepest, Real(unknown)), [&](int own, float tangent) {
      if (firn::is_known(tangent)) job.within_stretch[own * steps + step] = tangent;
    });
  }
}

/// The ray to the left of a turn, and the share of the way to the next.
struct RayPair {
  Whole ray;
  Real share;
};

FIRN_KERNEL RayPair rays_beside(const SightRing& fan, Real turn) {
  const Real place =
      clamped((turn - fan.first_turn) * fan.rays_per_turn, 0.0F, static_cast<float>(fan.rays - 1));
  const Real left = smaller(floor_of(place), static_cast<float>(fan.rays - 2));
  return {whole_of(left), place - left};
}

/// The steepest ground that a ray, and the next, have passed.
FIRN_KERNEL Real2 after_steps(const SightView& sight, const SightRing& fan, Whole ray, Real steps) {
  constexpr int length = SightRing::steps_per_stretch;
  const Real last = larger(0.0F, smaller(steps, static_cast<float>(fan.stretches * length)) - 1);
  const Real passed = floor_of(last * (1.0F / length));
  const Lookup stretch{fan.first_stretch + whole_of(passed) * fan.rays + ray};
  const Real2 before = stretch.read_pair(sight.before_stretch);
  const Real2 whole = stretch.read_pair(sight.of_stretch);
  const auto so_far = [&](Real earlier, Real of_stretch, int offset) {
    const Truth rises = steps > 0 && of_stretch > earlier;
    if (!any(rises)) return earlier;
    const Lookup step{stretch.index * length + whole_of(last - passed * float{length})};
    return pick(rises, larger(earlier, step.read<Real>(sight.within_stretch, offset)), earlier);
  };
  return {so_far(before.x, whole.x, 0), so_far(before.y, whole.y, length)};
}

FIRN_KERNEL Real turn_to(const SightView& sight, Real2 offset_m) {
  return turn_of(offset_m.x * sight.ahead.y - offset_m.y * sight.ahead.x, dot(offset_m, sight.ahead));
}

/// The rays beside a point stop at least half a cell short, or ground beside it could hide it.
FIRN_KERNEL Real steps_before(const SightView& sight, int ring, Real range_m, float slack_m) {
  const float cells_per_m = sight.ground.rings[ring].cells_per_m;
  const Real last = smaller((range_m - slack_m) * cells_per_m, range_m * cells_per_m - 0.5F);
  return floor_of(larger(0.0F, last - sight.rays[ring].inner_m * cells_per_m));
}

/// Unknown outside the reach.
FIRN_KERNEL Real height_within_reach(const SightView& sight, Truth wanted, Real2 offset_m, Real range_m) {
  Real found_m = unknown;
  for_rings_at(sight.ground.rings, wanted && range_m >= sight.near_m && range_m <= sight.far_m, range_m,
               [&](int ring, Truth here) {
                 found_m = pick(here, height_in(sight.ground.rings[ring], sight.ground.height_m, offset_m),
                                found_m);
               });
  return found_m;
}

/// Those of the wanted points that the eye sees. Ground within `slack_m` of a point does not hide it.
FIRN_KERNEL Truth sees(const SightView& sight, Truth wanted, Real2 offset_m, Real range_m, Real point_m,
                       float slack_m) {
  constexpr float rounding_m = 0.005F;
  const Real last_m = range_m - slack_m;
  const float drop = drop_per_m2(sight.refraction);
  const Real per_m = 1 / range_m;
  const Real tangent = (point_m + rounding_m - sight.eye_m.z) * per_m - range_m * drop;
  Truth seen = wanted && last_m <= sight.near_m;
  for_rings_at(sight.ground.rings, wanted && !seen, last_m, [&](int index, Truth here) {
    const Ring& ring = sight.ground.rings[index];
    const SightRing& fan = sight.rays[index];
    const Real steps = steps_before(sight, index, range_m, slack_m);
    const RayPair pair = rays_beside(fan, turn_to(sight, offset_m));
    const Real2 passed = after_steps(sight, fan, pair.ray, steps);
    const Truth open = here && !(mix(passed.x, passed.y, pair.share) > tangent);
    if (!any(open)) return;
    const SightLine line{ring, sight.ground.height_m, sight.eye_m.z, drop, offset_m * per_m};
    const Real last =
        steepest_between(line, open, fan.inner_m * ring.cells_per_m + steps, last_m * ring.cells_per_m);
    seen = seen || (open && last <= tangent);
  });
  return seen;
}
