// Positions are offsets from the eye.

FIRN_KERNEL Real height_in(const Ring& ring, const View<const float>& height_m, Real2 offset_m) {
  const LaneSpot spot = lane_spot(ring.grid, ring.camera_cells + offset_m * ring.cells_per_m);
  const Corners<Real> nodes_m = corners_of(height_m, spot);
  return mix_on_known(spot, nodes_m, nodes_m);
}

/// Across one of the ring's cells.
FIRN_KERNEL Real2 gradient_in(const Ring& ring, const View<const float>& height_m, Real2 offset_m,
                              Real here_m) {
  const Real2 cells = ring.camera_cells + offset_m * ring.cells_per_m;
  const auto beside = [&](float x, float y) {
    const LaneSpot spot = lane_spot(ring.grid, cells + Vec2{x, y});
    return pick(spot.inside, read_field(height_m, spot), Real(unknown));
  };
  return Real2{difference(beside(-0.5F, 0), here_m, beside(0.5F, 0)),
               difference(beside(0, -0.5F), here_m, beside(0, 0.5F))} *
         (2 * ring.cells_per_m);
}

/// Calls `work(ring, here)` for each ring that holds the range of a wanted lane. The last holds all beyond
/// it.
template <class Work>
FIRN_KERNEL void for_rings_at(const View<const Ring>& rings, Truth wanted, Real range_m, const Work& work) {
  for (int ring = rings.size() - 1; any(wanted); --ring) {
    const Truth here = ring == 0 ? wanted : wanted && !(range_m < rings[ring - 1].outer_m);
    if (any(here)) work(ring, here);
    wanted = wanted && !here;
  }
}
