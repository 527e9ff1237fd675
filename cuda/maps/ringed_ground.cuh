// The surface that a cast meets, at any position.
#pragma once

#include "cuda/cast/fan.hpp"
#include "cuda/maps/cells.cuh"

namespace firn::FIRN_TARGET {

/// Positions are offsets from the eye.
struct RingedGround {
  View<const Ring> rings;
  View<const float> height_m;

  /// The last ring, for a range beyond them all.
  [[nodiscard]] FIRN_KERNEL int ring_at(float range_m) const {
    int ring = rings.size() - 1;
    while (ring > 0 && range_m < rings[ring - 1].outer_m) --ring;
    return ring;
  }

  [[nodiscard]] FIRN_KERNEL float height_in(const Ring& ring, Vec2 offset_m) const {
    const Spot spot = spot_at(ring.grid, ring.camera_cells + offset_m * ring.cells_per_m);
    return read_on_known(spot, height_m, height_m, unknown);
  }

  /// Across one of the ring's cells.
  [[nodiscard]] FIRN_KERNEL Vec2 gradient_in(const Ring& ring, Vec2 offset_m, float here_m) const {
    const Vec2 cells = ring.camera_cells + offset_m * ring.cells_per_m;
    const auto beside = [&](float x, float y) {
      return spot_at(ring.grid, cells + Vec2{x, y}).read_or_unknown(height_m);
    };
    return Vec2{difference(beside(-0.5F, 0), here_m, beside(0.5F, 0)),
                difference(beside(0, -0.5F), here_m, beside(0, 0.5F))} *
           (2 * ring.cells_per_m);
  }
};

}  // namespace firn::FIRN_TARGET
