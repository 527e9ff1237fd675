#include "host/series/landmarks.hpp"

#include <numeric>

namespace firn {
namespace {

constexpr float silhouette_weight = 4;

struct PlacedLandmark {
  Vec2 at_px;  ///< in the view
  Vec2 edge;
};

Vec2 doubled_angle(Vec2 normal) {
  return Vec2{square(normal.x) - square(normal.y), 2 * normal.x * normal.y} * (1 / dot(normal, normal));
}

/// 0 in the sky and where the picture is masked. Very near ground counts less, since the camera may also
/// slide.
float weight_of_ground(const Plane<float>& distance_m, Vec2 at_px, float level_px) {
  const int x = floor_to_int(at_px.x);
  const int y = floor_to_int(at_px.y);
  const int reach = static_cast<int>(std::max(3.0F, level_px));
  const float above_m = distance_m.nearest(x, y - reach);
  const float below_m = distance_m.nearest(x, y + reach);
  if (!(below_m < infinity) ||
      !is_known(above_m + distance_m.nearest(x - reach, y) + distance_m.nearest(x + reach, y)))
    return 0;
  const float far = smoothstep(300, 1500, below_m);
  return mix(0.2F, 1.0F, smoothstep(20, 300, below_m)) *
         (above_m > 1.3F * below_m
              ? mix(1.0F, above_m == infinity ? silhouette_weight : silhouette_weight / 2, far)
              : 1);
}

/// The top of the parabola through the edge's strength and its neighbours' across it.
Vec2 crest_of(const Plane<Vec2>& edges, int x, int y) {
  const bool is_upright = edges.nearest(x, y).x > 0;
  const auto strength = [&](int step) {
    return length(edges.nearest(x + (is_upright ? step : 0), y + (is_upright ? 0 : step)));
  };
  if (strength(0) <= strength(-1) || strength(0) < strength(1)) return {unknown, unknown};
  const float offset = (strength(1) - strength(-1)) / (2 * (2 * strength(0) - strength(1) - strength(-1)));
  return {static_cast<float>(x) + 0.5F + (is_upright ? offset : 0),
          static_cast<float>(y) + 0.5F + (is_upright ? 0 : offset)};
}

std::vector<PlacedLandmark> strongest_edges(const EdgeMap& map, const CameraModel& part,
                                            const CameraModel& camera, const Plane<float>& distance_m,
                                            float most) {
  constexpr float least_strength = 0.15F;
  Plane<Vec2> edges(map.size.width, map.size.height);
  edges.values = map.edges.read();
  const float level_px = 1 / map.scale;
  const auto ground_px =
      std::ranges::count_if(distance_m.values, [](float range_m) { return range_m < infinity; });
  const float cell_px = std::max(1.5F * level_px, std::sqrt(static_cast<float>(ground_px) / most));
  std::map<std::pair<int, int>, PlacedLandmark> cells;
  for (int y = 1; y + 1 < edges.height; ++y) {
    for (int x = 1; x + 1 < edges.width; ++x) {
      if (length(edges.at(x, y)) < least_strength) continue;
      const Vec2 at_px = camera.project(part.ray(crest_of(edges, x, y) * level_px));
      if (!camera.holds(at_px)) continue;
      const Vec2 edge = edges.at(x, y) * weight_of_ground(distance_m, at_px, level_px);
      if (length(edge) == 0) continue;
      PlacedLandmark& best = cells[{floor_to_int(at_px.x / cell_px), floor_to_int(at_px.y / cell_px)}];
      if (length(edge) > length(best.edge)) best = {at_px, edge};
    }
  }
  std::vector<PlacedLandmark> found;
  for (const auto& [cell, landmark] : cells) found.push_back(landmark);
  return found;
}

void add_terrain_skyline(const Plane<float>& distance_m, int level_px,
                         std::vector<PlacedLandmark>& landmarks) {
  const auto skyline_px = [&](int x) {
    for (int y = 1; y < distance_m.height; ++y) {
      if (distance_m.nearest(x, y) < infinity)
        return distance_m.nearest(x, y - 1) == infinity ? static_cast<float>(y) : unknown;
    }
    return unknown;
  };
  for (int x = level_px; x + level_px < distance_m.width; x += 3 * level_px / 2) {
    const Vec2 normal{skyline_px(x - level_px) - skyline_px(x + level_px), static_cast<float>(2 * level_px)};
    if (is_known(normal.x + skyline_px(x)))
      landmarks.push_back(
          {{static_cast<float>(x) + 0.5F, skyline_px(x)}, doubled_angle(normal) * (silhouette_weight / 2)});
  }
}

}  // namespace

Landmarks pick_landmarks(const FramePart& reference, const CameraModel& camera,
                         const Plane<float>& distance_m, double roll_deg, const Backend& backend) {
  constexpr int coarsest_side_px = 90;
  constexpr int first_level_of_terrain = 2;  // where the DEM's error is under a pixel
  const int longer_px = std::max(camera.width, camera.height);
  const int levels =
      std::max(1, static_cast<int>(std::bit_width(static_cast<unsigned>(longer_px / coarsest_side_px))));
  Landmarks landmarks{{camera.heading_rad, camera.pitch_rad, static_cast<float>(radians(roll_deg))},
                      {},
                      camera.rad_per_px,
                      std::hypot(static_cast<float>(camera.width), static_cast<float>(camera.height)) / 2};
  for (int level = 0; const EdgeMap& map : map_edges(backend, reference.image, levels)) {
    std::vector<PlacedLandmark> placed =
        strongest_edges(map, reference.camera, camera, distance_m, std::max(300.0F, 2400 * map.scale));
    if (level >= first_level_of_terrain) add_terrain_skyline(distance_m, 1 << level, placed);
    std::ranges::stable_sort(placed, {}, [](const PlacedLandmark& landmark) { return landmark.at_px.x; });
    const float total = std::accumulate(
        placed.begin(), placed.end(), 0.0F,
        [](float sum, const PlacedLandmark& landmark) { return sum + length(landmark.edge); });
    std::vector<Landmark> rays;
    for (const PlacedLandmark& landmark : placed)
      rays.push_back({camera.ray(landmark.at_px), landmark.edge * (1 / total)});
    landmarks.levels.emplace_back(backend, rays);
    ++level;
  }
  return landmarks;
}

}  // namespace firn
