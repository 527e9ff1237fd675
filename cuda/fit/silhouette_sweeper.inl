/// The ground that stands highest in a ray's view so far.
struct Top {
  Real tangent;
  Real distance_m;
};

/// A ray's crossings of the grid's columns, or of its rows.
struct Crossings {
  float eye_cells;
  Real m_per_cell;
  Real line;
  Real next_m;
};

FIRN_KERNEL void advance(Crossings& own, Truth moves) {
  own.line = pick(moves, own.line + with_sign_of(1.0F, own.m_per_cell), own.line);
  own.next_m = (own.line - own.eye_cells) * own.m_per_cell;
}

FIRN_KERNEL Crossings crossings_from(float eye_cells, Real cells_per_m, Real from_m) {
  const Real m_per_cell = 1 / with_sign_of(larger(1e-12F, size_of(cells_per_m)), cells_per_m);
  // It starts early, so that rounding loses no crossing between one stretch and the next.
  Crossings own{eye_cells, m_per_cell,
                floor_of(eye_cells + cells_per_m * from_m) + pick(m_per_cell > 0, Real(-1.0F), Real(2.0F)),
                0.0F};
  advance(own, true);
  while (any(own.next_m < from_m)) advance(own, own.next_m < from_m);
  return own;
}

FIRN_KERNEL Real node_height_m(const SweepRays& rays, const Grid& grid, Truth inside, Real2 node) {
  const Real2 within = pick(inside, node, Real2{0.0F, 0.0F});
  return Lookup{grid.first + whole_of(within.y) * grid.columns + whole_of(within.x)}.read<Real>(
      rays.height_m);
}

/// Where the ridges of a launch's items go: those over which much farther ground shows.
struct RidgeLists {
  const View<Crest>* crests;  ///< null if they are not wanted
  Items items;
};

FIRN_KERNEL void add_ridges(const RidgeLists& lists, Truth is_ridge, Top ridge) {
  if (lists.crests == nullptr) return;
  for_each_lane<Vec2>(lists.items, Real2{ridge.tangent, pick(is_ridge, ridge.distance_m, Real(0.0F))},
                      [&](int item, Vec2 own) {
                        if (own.y > 0) RidgeList{*lists.crests, item * crests_per_bearing}.add(own.x, own.y);
                      });
}

FIRN_KERNEL Top climb_between(const SweepRays& rays, const Ring& ring, Real2 ahead, Real from_m, Real to_m,
                              Top top, const RidgeLists& found) {
  const Grid& grid = ring.grid;
  const Real2 cells_per_m = ahead * ring.cells_per_m;
  Crossings columns = crossings_from(ring.camera_cells.x, cells_per_m.x, from_m);
  Crossings rows = crossings_from(ring.camera_cells.y, cells_per_m.y, from_m);
  for (;;) {
    const Real distance_m = smaller(columns.next_m, rows.next_m);
    if (!any(distance_m < to_m)) return top;
    const Truth on_column = columns.next_m < rows.next_m;
    const Real2 along = ring.camera_cells + cells_per_m * distance_m;
    const Real2 cells = pick(on_column, Real2{columns.line, along.y}, Real2{along.x, rows.line});
    advance(columns, on_column);
    advance(rows, !on_column);
    const Real2 node{floor_of(cells.x), floor_of(cells.y)};
    const Real2 next = node + pick(on_column, Real2{0.0F, 1.0F}, Real2{1.0F, 0.0F});
    const Truth inside = distance_m < to_m && smaller(node.x, node.y) >= 0 &&
                         next.x < static_cast<float>(grid.columns) && next.y < static_cast<float>(grid.rows);
    const Real ground_m =
        mix(node_height_m(rays, grid, inside, node), node_height_m(rays, grid, inside, next),
            (cells.x - node.x) + (cells.y - node.y));
    const Real up_m = ground_m - rays.sweep.eye_m.z - square(distance_m) * rays.drop;
    const Truth is_higher = inside && up_m > top.tangent * distance_m;
    if (!any(is_higher)) continue;
    if (const Truth is_ridge = is_higher && distance_m > silhouette_jump * top.distance_m; any(is_ridge))
      add_ridges(found, is_ridge, top);
    top = {pick(is_higher, up_m / distance_m, top.tangent), pick(is_higher, distance_m, top.distance_m)};
  }
}

/// Where a ray leaves a ring, or the ignored ground if that is later.
FIRN_KERNEL Real exit_m(const SweepRays& rays, Real2 ahead, int ring) {
  const float start_m = firn::larger(rays.near_m, 0.01F);
  if (ring < 0) return start_m;
  const Real outward_m = dot(Real2(rays.off_centre_m), ahead);
  const float clearance_m2 =
      firn::square(rays.rings[ring].outer_m) - dot(rays.off_centre_m, rays.off_centre_m);
  if (!(clearance_m2 > 0)) return start_m;
  return larger(start_m, root_of(square(outward_m) + clearance_m2) - outward_m);
}

/// Raises `top` over one stretch.
FIRN_KERNEL Top climb(const SweepRays& rays, Real2 ahead, int stretch, Top top, const RidgeLists& found) {
  const Ring& ring = rays.rings[stretch / rays.parts];
  const Real inner_m = exit_m(rays, ahead, stretch / rays.parts - 1);
  const Real outer_m = exit_m(rays, ahead, stretch / rays.parts);
  const int part = stretch % rays.parts;
  const auto parts = static_cast<float>(rays.parts);
  Real from_m = mix(inner_m, outer_m, static_cast<float>(part) / parts);
  const Real to_m =
      part + 1 == rays.parts ? outer_m : mix(inner_m, outer_m, static_cast<float>(part + 1) / parts);
  if (rays.block_tops_m.size() == 0) return climb_between(rays, ring, ahead, from_m, to_m, top, found);
  // A leg stays within the blocks round its middle's.
  const float leg_m = (2 * block_cells - 3) * ring.grid.cell_m;
  const Blocks blocks(ring.grid);
  while (any(from_m < to_m)) {
    const Real end_m = smaller(to_m, from_m + leg_m);
    const Real2 middle =
        (ring.camera_cells + ahead * ((from_m + end_m) * 0.5F * ring.cells_per_m)) * (1.0F / block_cells);
    const Whole block =
        blocks.first +
        whole_of(clamped(middle.y, 0.0F, static_cast<float>(blocks.rows - 1))) * blocks.columns +
        whole_of(clamped(middle.x, 0.0F, static_cast<float>(blocks.columns - 1)));
    constexpr float rounding_m = 0.01F;
    const Real up_m = Lookup{block}.read<Real>(rays.block_tops_m) + rounding_m - rays.sweep.eye_m.z -
                      square(from_m) * rays.drop;
    if (any(up_m > top.tangent * pick(top.tangent > 0, from_m, end_m)))
      top = climb_between(rays, ring, ahead, from_m, end_m, top, found);
    from_m = end_m;
  }
  return top;
}

FIRN_KERNEL void run_lanes(const SilhouetteSweeper& job, Items bearings) {
  const auto ridges = [&](int bearing) { return RidgeList{job.crests, bearing * crests_per_bearing}; };
  const auto ahead = each_lane<Real2>(bearings, [&](int bearing) {
    ridges(bearing).clear();
    return bearing_vector(job.rays.sweep.bearing_rad(bearing));
  });
  Top top{-infinity, unknown};
  for (int stretch = 0; stretch < job.rays.stretches(); ++stretch)
    top = climb(job.rays, ahead, stretch, top, {&job.crests, bearings});
  for_each_lane<Vec2>(bearings, Real2{top.tangent, top.distance_m}, [&](int bearing, Vec2 own) {
    job.crests[ridges(bearing).first] = job.rays.skyline_of(own.x, own.y);
  });
}
