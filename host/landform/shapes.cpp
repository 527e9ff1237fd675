#include "host/landform/shapes.hpp"

namespace firn {

Raster box_mean(const Raster& raster, int reach, int threads) {
  const Grid& grid = raster.grid;
  const auto along = [&](const Raster& from, int across, int up) {
    return tabulated(grid, threads, [&](int column, int row) {
      const int room = std::min(reach, across == 1 ? std::min(column, grid.columns - 1 - column)
                                                   : std::min(row, grid.rows - 1 - row));
      float sum = 0;
      for (int step = -room; step <= room; ++step)
        sum += from.at(column + step * across, row + step * up) - from.at(column, row);
      return from.at(column, row) + sum / static_cast<float>(2 * room + 1);
    });
  };
  return along(along(raster, 1, 0), 0, 1);
}

Vec2 gradient_of(const Raster& height_m, Vec2 at_m, float step_m) {
  return Vec2{height_m.sample(at_m + Vec2{step_m, 0}) - height_m.sample(at_m - Vec2{step_m, 0}),
              height_m.sample(at_m + Vec2{0, step_m}) - height_m.sample(at_m - Vec2{0, step_m})} *
         (0.5F / step_m);
}

float radii_from(const Feature& feature, Vec2 at_m) {
  const Vec2 north = bearing_vector(feature.turn_deg * rad_per_deg);
  const Vec2 offset_m = at_m - feature.at_m;
  return length(
      Vec2{dot(offset_m, {north.y, -north.x}) / feature.radii_m.x, dot(offset_m, north) / feature.radii_m.y});
}

Beside nearest_on(std::span<const Vec3> path_m, Vec2 at_m) {
  Beside best;
  float gone_m = 0;
  for (std::size_t leg = 1; leg < path_m.size(); ++leg) {
    const Vec2 ahead_m = horizontal(path_m[leg] - path_m[leg - 1]);
    const float leg_m = length(ahead_m);
    const float share = saturate(dot(at_m - horizontal(path_m[leg - 1]), ahead_m) / square(leg_m));
    const Vec3 point_m = mix(path_m[leg - 1], path_m[leg], share);
    const Vec2 offset_m = at_m - horizontal(point_m);
    const float distance_m = length(offset_m);
    if (distance_m < best.distance_m)
      best = {distance_m, dot(offset_m, {-ahead_m.y, ahead_m.x}) / larger(1e-6F, distance_m * leg_m),
              gone_m + share * leg_m, point_m};
    gone_m += leg_m;
  }
  return best;
}

std::vector<Vec3> rounded_path(std::vector<Vec3> path_m) {
  for (int pass = 0; pass < 2; ++pass) {
    std::vector<Vec3> cut{path_m.front()};
    for (std::size_t leg = 1; leg < path_m.size(); ++leg) {
      for (const float share : {0.25F, 0.75F}) cut.push_back(mix(path_m[leg - 1], path_m[leg], share));
    }
    cut.push_back(path_m.back());
    path_m = cut;
  }
  return path_m;
}

}  // namespace firn
