#include "cuda/cast/fan.hpp"

#include <algorithm>

namespace firn {
namespace {

// These trade the table's cost against the pixels'. No result depends on them.
constexpr float pixels_per_wedge = 5;
constexpr float pixels_per_bin = 1;
constexpr float shortest_segment_cells = 1;
constexpr float widths_per_segment = 2;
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

Vec2 direction_of(float turn, Vec2 ahead) {
  turn = std::remainder(turn, 4.0F);
  const float forward = 1 - std::abs(turn);
  const float rightward = std::copysign(1 - std::abs(forward), turn);
  const Vec2 direction = ahead * forward + Vec2{ahead.y, -ahead.x} * rightward;
  return direction * (1 / length(direction));
}

std::vector<Segment> plan_segments(const RingedTerrain& ground, float wedge_rad) {
  std::vector<Segment> segments;
  float inner_m = ground.near_m;
  for (std::size_t ring = 0; ring < ground.outer_m.size(); ++ring) {
    const float shortest_m = shortest_segment_cells * ground.terrain.grids[ring].cell_m;
    while (inner_m < ground.outer_m[ring]) {
      const float length_m = std::max(shortest_m, inner_m * std::max(widths_per_segment * wedge_rad, 1e-4F));
      const float outer_m = std::min(inner_m + length_m, ground.outer_m[ring]);
      segments.push_back({inner_m, outer_m, static_cast<int>(ring)});
      inner_m = outer_m;
    }
  }
  while (segments.empty() || segments.size() % Fan::segments_per_block != 0) {
    segments.push_back({inner_m, inner_m, static_cast<int>(ground.outer_m.size()) - 1});
  }
  return segments;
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

Fan plan_fan(const RingedTerrain& ground, const Camera& camera) {
  const FieldOfView field = field_of_view(camera);
  Fan fan;
  fan.rings = rings_around(ground, camera.position_m);
  fan.ahead = bearing_vector(camera.heading_rad);
  fan.turns =
      steps_over(turn_at(field.left_rad), turn_at(field.right_rad), pixels_per_wedge * camera.rad_per_px);
  fan.rises =
      steps_over(rise_at(field.lowest_rad), rise_at(field.highest_rad), pixels_per_bin * camera.rad_per_px);
  constexpr float overlap = 1e-6F;  // of neighbouring wedges: more than the rounding of a ray's turn
  for (int wedge = 0; wedge < fan.turns.count; ++wedge) {
    const Vec2 left = direction_of(fan.turns.start_of(wedge) - overlap, fan.ahead);
    const Vec2 right = direction_of(fan.turns.start_of(wedge + 1) + overlap, fan.ahead);
    fan.wedges.push_back({left, right, 2 / length(left + right)});
  }
  fan.segments = plan_segments(ground, 1 / fan.turns.per_unit);
  return fan;
}

}  // namespace firn
