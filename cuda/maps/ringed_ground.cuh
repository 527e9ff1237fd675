// The surface that a cast meets, at any position.
#pragma once

#include "cuda/cast/fan.hpp"
#include "cuda/maps/cells.cuh"

namespace firn::FIRN_TARGET {

#include "cuda/maps/ring_surface.inl"

/// Positions are offsets from the eye.
struct RingedGround {
  static constexpr int gap_samples = 24;  ///< along a line of sight

  View<const Ring> rings;
  View<const float> height_m;

  /// The last ring, for a range beyond them all.
  [[nodiscard]] FIRN_KERNEL int ring_at(float range_m) const {
    int ring = rings.size() - 1;
    while (ring > 0 && range_m < rings[ring - 1].outer_m) --ring;
    return ring;
  }

  /// Whether ground that no DEM covers could hide a point from the eye. Such ground is taken to rise from
  /// both sides of its gap as a mountain's flanks do.
  [[nodiscard]] FIRN_KERNEL bool may_be_hidden(Vec2 offset_m, float point_m, float eye_m,
                                               float near_m) const {
    constexpr int samples = gap_samples;
    constexpr float flank_slope = 0.3F;
    constexpr float least_rise_m = 30;
    const float range_m = length(offset_m);
    float before_m = smaller(eye_m, point_m);
    int gap = 0;
    for (int sample = 1; sample <= samples; ++sample) {
      const float share = static_cast<float>(sample) / samples;
      if (share * range_m < near_m) continue;
      const float ground_m = sample == samples
                                 ? point_m
                                 : height_in(rings[ring_at(share * range_m)], height_m, offset_m * share);
      if (!is_known(ground_m)) {
        ++gap;
        continue;
      }
      const float top_m =
          (before_m + ground_m + flank_slope * range_m * static_cast<float>(gap - 1) / samples) / 2;
      if (gap > 1 &&
          top_m - least_rise_m > mix(eye_m, point_m, share - static_cast<float>(gap + 1) / (2 * samples)))
        return true;
      before_m = ground_m;
      gap = 0;
    }
    return false;
  }
};

}  // namespace firn::FIRN_TARGET
