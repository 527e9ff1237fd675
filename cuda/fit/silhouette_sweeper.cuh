// Follows the rays of a sweep outwards, and keeps the ridges that stand above all before them.
#pragma once

#include "cuda/cast/fan.hpp"
#include "cuda/core/lane_kernel.cuh"
#include "cuda/fit/silhouettes.hpp"

namespace firn::FIRN_TARGET {

inline constexpr int block_cells = 8;

/// A grid of at least 2 × 2 nodes has at most a quarter as many blocks, so each grid's can start at a quarter
/// of its nodes' place.
struct Blocks {
  int columns;
  int rows;
  int first;

  FIRN_SHARED explicit Blocks(const Grid& grid)
      : columns(divide_up(grid.columns, block_cells)),
        rows(divide_up(grid.rows, block_cells)),
        first(grid.first / 4) {}
};

/// A bearing's ridges, farthest first. They are at places 1 and up; place 0 is for the skyline.
struct RidgeList {
  View<Crest> crests;
  int first;

  FIRN_KERNEL void clear() const {
    for (int rank = 0; rank < crests_per_bearing; ++rank) crests[first + rank] = {};
  }
  FIRN_KERNEL void add(float tangent, float distance_m) const {
    for (int rank = crests_per_bearing - 1; rank > 1; --rank) crests[first + rank] = crests[first + rank - 1];
    crests[first + 1] = {atanf(tangent), distance_m};
  }
};

/// A sweep's rays. Each ring of a ray is cut into `parts` stretches, numbered outwards.
struct SweepRays {
  View<const float> height_m;
  View<const float> block_tops_m;
  View<const Ring> rings;
  Sweep sweep;
  Vec2 off_centre_m;
  float near_m;
  float drop;
  int parts;

  [[nodiscard]] FIRN_SHARED int stretches() const { return rings.size() * parts; }

  [[nodiscard]] FIRN_KERNEL Crest skyline_of(float tangent, float distance_m) const {
    const float sea_horizon = -2 * sqrtf(larger(0.0F, drop * sweep.eye_m.z));
    return {atanf(larger(tangent, sea_horizon)), tangent > sea_horizon ? distance_m : unknown};
  }
};

/// Items are bearings.
struct SilhouetteSweeper {
  SweepRays rays;
  View<Crest> crests;
};
FIRN_VECTORISED(SilhouetteSweeper);

#include "cuda/fit/silhouette_sweeper.inl"

}  // namespace firn::FIRN_TARGET
