// Lines of sight from one eye (after Franklin and Ray's R2). Rays fan out and keep the steepest ground that
// they have passed. A point takes the mean of the two rays beside it, and walks its last cell or two itself.
#pragma once

#include "cuda/maps/ringed_ground.cuh"
#include "cuda/maps/sight.hpp"

namespace firn::FIRN_TARGET {

/// A tangent below all ground, which can still be interpolated.
inline constexpr float open_below = -1e4F;

/// One bearing across one ring. Ranges are in the ring's cells.
struct SightLine {
  Ring ring;
  View<const float> height_m;
  float eye_m;
  float drop_per_m2;
  Vec2 direction;
  Vec2 range_per_cell{1 / (direction.x > 0 ? larger(1e-9F, direction.x) : smaller(-1e-9F, direction.x)),
                      1 / (direction.y > 0 ? larger(1e-9F, direction.y) : smaller(-1e-9F, direction.y))};

  /// The last column, or else the last row, that it crosses before a range.
  template <bool column>
  [[nodiscard]] FIRN_KERNEL float line_before(float range) const {
    const float step = column ? direction.x : direction.y;
    const float place = (column ? ring.camera_cells.x : ring.camera_cells.y) + step * range;
    return step > 0 ? floorf(place) : ceilf(place);
  }

  template <bool column>
  [[nodiscard]] FIRN_KERNEL float range_of(float line) const {
    return column ? (line - ring.camera_cells.x) * range_per_cell.x
                  : (line - ring.camera_cells.y) * range_per_cell.y;
  }

  /// Unknown outside the grid.
  template <bool column>
  [[nodiscard]] FIRN_KERNEL float tangent_on(float line, float range) const {
    const Grid& grid = ring.grid;
    const float aside =
        column ? ring.camera_cells.y + direction.y * range : ring.camera_cells.x + direction.x * range;
    const Vec2 cells = column ? Vec2{line, aside} : Vec2{aside, line};
    if (!(grid.inset(cells) > 0)) return unknown;
    const int node = grid.index(static_cast<int>(cells.x), static_cast<int>(cells.y));
    const float ground_m =
        mix(height_m[node], height_m[node + (column ? grid.columns : 1)], aside - floorf(aside));
    const float range_m = range * grid.cell_m;
    return (ground_m - eye_m) / range_m - range_m * drop_per_m2;
  }

  /// Of all the columns, or else the rows, that it crosses between two ranges.
  template <bool column>
  [[nodiscard]] FIRN_KERNEL float steepest_crossing(float from, float to) const {
    constexpr float overlap = 0.01F;  // so that rounding drops no crossing between two calls
    const float back = (column ? direction.x : direction.y) > 0 ? -1 : 1;
    const float nearest = larger(overlap, from - overlap);
    float steepest = open_below;
    float line = line_before<column>(to);
    // A ray that runs almost along a line may be rounded across it, long before it gets there.
    if (range_of<column>(line) > to + overlap) line += back;
    for (; range_of<column>(line) > nearest; line += back)
      steepest = larger(steepest, tangent_on<column>(line, range_of<column>(line)));
    return steepest;
  }

  [[nodiscard]] FIRN_KERNEL float raised(float steepest, float from, float to) const {
    return larger(steepest, larger(steepest_crossing<true>(from, to), steepest_crossing<false>(from, to)));
  }
};

/// The ray to the left of a turn, and the share of the way to the next.
struct RayPair {
  int ray;
  float share;

  FIRN_KERNEL RayPair(const SightRing& rays, float turn) {
    const float place =
        clamped((turn - rays.first_turn) * rays.rays_per_turn, 0.0F, static_cast<float>(rays.rays - 1));
    ray = smaller(static_cast<int>(place), rays.rays - 2);
    share = place - static_cast<float>(ray);
  }
};

struct SightView {
  RingedGround ground;
  Vec3 eye_m;
  Vec2 ahead;
  float near_m;
  float far_m;
  float refraction;
  View<const SightRing> rays;
  View<const float> before_stretch;
  View<const float> of_stretch;
  View<const float> within_stretch;

  SightView(const SightTable& table)
      : ground{table.rings, table.ground.terrain.height_m},
        eye_m(table.eye_m),
        ahead(table.ahead),
        near_m(table.ground.near_m),
        far_m(table.ground.outer_m.back()),
        refraction(table.ground.refraction),
        rays(table.rays),
        before_stretch(table.before_stretch),
        of_stretch(table.of_stretch),
        within_stretch(table.within_stretch) {}

  /// Unknown outside the reach.
  [[nodiscard]] FIRN_KERNEL float height_at(Vec2 offset_m, float range_m) const {
    if (!(range_m >= near_m && range_m <= far_m)) return unknown;
    return ground.height_in(ground.rings[ground.ring_at(range_m)], offset_m);
  }

  [[nodiscard]] FIRN_KERNEL float after_steps(const SightRing& fan, int ray, int steps) const {
    constexpr int length = SightRing::steps_per_stretch;
    const int last = larger(0, smaller(steps, fan.stretches * length) - 1);
    const int stretch = fan.first_stretch + last / length * fan.rays + ray;
    if (steps == 0 || of_stretch[stretch] <= before_stretch[stretch]) return before_stretch[stretch];
    return larger(before_stretch[stretch], within_stretch[stretch * length + last % length]);
  }

  [[nodiscard]] FIRN_KERNEL float turn_to(Vec2 offset_m) const {
    return turn_of(offset_m.x * ahead.y - offset_m.y * ahead.x, dot(offset_m, ahead));
  }

  /// The rays beside a point stop at least half a cell short, or ground beside it could hide it.
  [[nodiscard]] FIRN_KERNEL int steps_before(int ring, float range_m, float slack_m) const {
    const float cells_per_m = ground.rings[ring].cells_per_m;
    const float last = smaller((range_m - slack_m) * cells_per_m, range_m * cells_per_m - 0.5F);
    return static_cast<int>(larger(0.0F, last - rays[ring].inner_m * cells_per_m));
  }

  /// Ground within `slack_m` of the point does not hide it.
  [[nodiscard]] FIRN_KERNEL bool sees(Vec2 offset_m, float range_m, float point_m, float slack_m) const {
    constexpr float rounding_m = 0.005F;
    const float last_m = range_m - slack_m;
    if (last_m <= near_m) return true;
    const float drop = drop_per_m2(refraction);
    const float per_m = 1 / range_m;
    const float tangent = (point_m + rounding_m - eye_m.z) * per_m - range_m * drop;
    const int index = ground.ring_at(last_m);
    const Ring& ring = ground.rings[index];
    const SightRing& fan = rays[index];
    const int steps = steps_before(index, range_m, slack_m);
    const RayPair pair(fan, turn_to(offset_m));
    if (mix(after_steps(fan, pair.ray, steps), after_steps(fan, pair.ray + 1, steps), pair.share) > tangent)
      return false;
    const SightLine line{ring, ground.height_m, eye_m.z, drop, offset_m * per_m};
    return line.raised(open_below, fan.inner_m * ring.cells_per_m + static_cast<float>(steps),
                       last_m * ring.cells_per_m) <= tangent;
  }
};

}  // namespace firn::FIRN_TARGET
