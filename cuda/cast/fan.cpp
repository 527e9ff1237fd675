#include "cuda/cast/fan.hpp"

#include <algorithm>

namespace firn {
namespace {

// These trade the table's cost against the pixels'. No result depends on them.
constexpr float pixels_per_wedge = 12;
constexpr float pixels_per_bin = 2;
constexpr float shortest_segment_cells = 2;
constexpr float longest_segment_cells = 24;
constexpr int most_steps = 4096;
constexpr float widest_step = 0.05F;

Steps steps_over(float first, float last, float size) {
  // The margin keeps every pixel's ray inside, whatever the rounding.
  const float margin = size / 4;
  const float span = last - first + 2 * margin;
  const int count =
      std::clamp(static_cast<int>(std::ceil(span / std::min(size, widest_step))), 1, most_steps);
  return {first - margin, static_cast<float>(count) / span, count};
}

float turn_at(float bearing_rad) {
  if (std::abs(bearing_rad) >= pi) return std::copysign(2.0F, bearing_rad);
  return turn_of(std::sin(bearing_rad), std::cos(bearing_rad));
}

float rise_at(float elevation_rad) {
  return rise_of(std::sin(elevation_rad), std::abs(std::cos(elevation_rad)));
}

Vec2 direction_of(float turn, Vec2 ahead) { return direction_of_turn(std::remainder(turn, 4.0F), ahead); }

void plan_segments(float near_m, Fan& fan) {
  float inner_m = near_m;
  for (int index = 0; Ring & ring : fan.rings) {
    const float depth_m = ring.outer_m - inner_m;
    const float length_m = ring.grid.cell_m * std::clamp(ring.outer_m * ring.cells_per_m / fan.turns.per_unit,
                                                         shortest_segment_cells, longest_segment_cells);
    const int count = std::clamp(static_cast<int>(std::ceil(depth_m / length_m)), 0, most_steps);
    ring.segments = {inner_m, static_cast<float>(count) / depth_m, count};
    ring.first_segment = static_cast<int>(fan.segments.size());
    for (int step = 1; step <= count; ++step) {
      const float outer_m = step == count ? ring.outer_m : ring.segments.start_of(step);
      fan.segments.push_back({std::exchange(inner_m, outer_m), outer_m, index});
    }
    ++index;
  }
  while (fan.segments.empty() || fan.segments.size() % Fan::segments_per_block != 0)
    fan.segments.push_back({inner_m, inner_m, static_cast<int>(fan.rings.size()) - 1});
}

/// Up a column of pixels, rays climb but also drift sideways. This is the least ratio of climb to drift.
float climb_per_drift(const CameraModel& camera, const FieldOfView& field) {
  constexpr int samples = 16;
  constexpr float margin = 0.8F;  // for what lies between the samples
  constexpr float steepest_elevation_rad = 1.4F;
  if (std::max(field.highest_rad, -field.lowest_rad) > steepest_elevation_rad) return -1;
  const Vec2 step_px =
      Vec2{static_cast<float>(camera.width), static_cast<float>(camera.height)} * (1.0F / samples);
  const auto per_level_m = [&](int column, int row) {
    const Vec3 ray =
        camera.ray({static_cast<float>(column) * step_px.x, static_cast<float>(row) * step_px.y});
    return ray * (1 / length(horizontal(ray)));
  };
  float least = 100;
  for (int row = 0; row < samples; ++row) {
    for (int column = 0; column <= samples; ++column) {
      const Vec3 change = per_level_m(column, row) - per_level_m(column, row + 1);
      least = std::min(least, change.z / std::max(1e-12F, length(horizontal(change))));
    }
  }
  return margin * least;
}

}  // namespace

std::vector<Ring> rings_around(const RingedTerrain& ground, Vec3 camera_m) {
  if (ground.outer_m.empty() || ground.outer_m.size() != ground.terrain.grids.size()) {
    throw std::invalid_argument("a ringed terrain needs one outer distance for each grid");
  }
  std::vector<Ring> rings;
  for (const Grid& grid : ground.terrain.grids) {
    rings.push_back(
        {grid, grid.to_cells(horizontal(camera_m)), 1 / grid.cell_m, ground.outer_m[rings.size()]});
  }
  return rings;
}

Fan plan_fan(const RingedTerrain& ground, const CameraModel& camera, int fewest_wedges) {
  const FieldOfView field = field_of_view(camera);
  Fan fan;
  fan.rings = rings_around(ground, camera.position_m);
  fan.ahead = bearing_vector(camera.heading_rad);
  fan.steepest_shared = climb_per_drift(camera, field);
  // Rays that cannot follow the ones below them need a finer table.
  const float wedge_px = fan.steepest_shared < 3 ? pixels_per_wedge / 3 : pixels_per_wedge;
  const float left_turn = turn_at(field.left_rad);
  const float right_turn = turn_at(field.right_rad);
  const float widest_turn = fewest_wedges > 1
                                ? larger(1e-5F, (right_turn - left_turn) / static_cast<float>(fewest_wedges))
                                : infinity;
  fan.turns = steps_over(left_turn, right_turn, std::min(wedge_px * camera.rad_per_px, widest_turn));
  fan.rises =
      steps_over(rise_at(field.lowest_rad), rise_at(field.highest_rad), pixels_per_bin * camera.rad_per_px);
  constexpr float overlap = 1e-6F;  // of neighbouring wedges: more than the rounding of a ray's turn
  for (int wedge = 0; wedge < fan.turns.count; ++wedge) {
    const Vec2 left = direction_of(fan.turns.start_of(wedge) - overlap, fan.ahead);
    const Vec2 right = direction_of(fan.turns.start_of(wedge + 1) + overlap, fan.ahead);
    fan.wedges.push_back({left, right, 2 / length(left + right)});
  }
  plan_segments(ground.near_m, fan);
  return fan;
}

}  // namespace firn
