// Rays against a lattice of boulders.
#pragma once

#include "cuda/core/kernel.cuh"
#include "cuda/core/random.hpp"
#include "cuda/light/near_field.hpp"

namespace firn::FIRN_TARGET {

struct BoulderHit {
  float distance_m = infinity;
  Vec3 normal{};
  Boulder boulder{};
};

struct BoulderField {
  Grid squares;
  View<const Boulder> boulders;

  /// A convex body holds a ray from its last entry to its first exit.
  FIRN_KERNEL static BoulderHit meet(const Boulder& boulder, Vec3 from_m, Vec3 direction) {
    const float closest_m = dot(boulder.centre_m - from_m, direction);
    const Vec3 offset_m = from_m - boulder.centre_m + direction * closest_m;
    const float half_chord_m = sqrtf(square(boulder.radius_m) - dot(offset_m, offset_m));
    if (!(half_chord_m > 0)) return {};
    float entry_m = -half_chord_m;
    float exit_m = half_chord_m;
    Vec3 normal = unit(offset_m + direction * entry_m);
    for (int face = 0; face < Boulder::faces; ++face) {
      const Vec3 outward =
          unit({random_unit(face, 0, boulder.seed) - 0.5F, random_unit(face, 1, boulder.seed) - 0.5F,
                0.7F * random_unit(face, 2, boulder.seed) - 0.1F});
      const float closing = dot(outward, direction);
      const float cross_m =
          (boulder.radius_m * (0.55F + 0.25F * random_unit(face, 3, boulder.seed)) - dot(outward, offset_m)) /
          closing;
      if (closing >= 0) exit_m = smaller(exit_m, cross_m);
      if (closing >= 0 || cross_m <= entry_m) continue;
      entry_m = cross_m;
      normal = outward;
    }
    if (entry_m >= exit_m || closest_m + entry_m <= 0) return {};
    return {closest_m + entry_m, normal, boulder};
  }

  [[nodiscard]] FIRN_KERNEL Boulder at(Vec2 cells) const {
    const int column = floor_to_int(cells.x);
    const int row = floor_to_int(cells.y);
    return squares.has_node(column, row) ? boulders[squares.index(column, row)] : Boulder();
  }

  [[nodiscard]] FIRN_KERNEL BoulderHit first_within(Vec3 from_m, Vec3 direction, float reach_m) const {
    const Vec2 start = squares.to_cells(horizontal(from_m));
    const Vec2 sign{copysignf(1, direction.x), copysignf(1, direction.y)};
    const Vec2 m_per_square{squares.cell_m / larger(1e-9F, fabsf(direction.x)),
                            squares.cell_m / larger(1e-9F, fabsf(direction.y))};
    Vec2 cell{floorf(start.x), floorf(start.y)};
    Vec2 exit_m{fabsf(cell.x + larger(0.0F, sign.x) - start.x) * m_per_square.x,
                fabsf(cell.y + larger(0.0F, sign.y) - start.y) * m_per_square.y};
    for (float gone_m = 0; gone_m < reach_m;) {
      if (const Boulder boulder = at(cell); boulder.radius_m > 0) {
        if (const BoulderHit hit = meet(boulder, from_m, direction); hit.distance_m < reach_m) return hit;
      }
      const bool sideways = exit_m.x < exit_m.y;
      gone_m = sideways ? exit_m.x : exit_m.y;
      cell = cell + (sideways ? Vec2{sign.x, 0} : Vec2{0, sign.y});
      exit_m = exit_m + (sideways ? Vec2{m_per_square.x, 0} : Vec2{0, m_per_square.y});
    }
    return {};
  }
};

}  // namespace firn::FIRN_TARGET
