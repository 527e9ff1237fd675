#include "bench/reference/maps.hpp"

namespace firn::reference {
namespace {

/// The rings as one surface round an eye.
struct SeenSurface {
  const RingedLand& ground;
  Triple eye_m;

  [[nodiscard]] double range_m(Triple place_m) const {
    return std::hypot(place_m.x - eye_m.x, place_m.y - eye_m.y);
  }
  [[nodiscard]] const Grid& grid_at(double range_m) const {
    return ground.land.grids[std::upper_bound(ground.outer_m.begin(), ground.outer_m.end() - 1, range_m) -
                             ground.outer_m.begin()];
  }
  [[nodiscard]] Triple on_ground(Triple place_m) const {
    return {place_m.x, place_m.y, height_at(ground.land, grid_at(range_m(place_m)), place_m.x, place_m.y)};
  }
  [[nodiscard]] double tangent(double height_m, double range_m) const {
    return (height_m - eye_m.z) / range_m - range_m * (1 - ground.refraction) / (2 * radius_m);
  }
  [[nodiscard]] Triple normal(Triple place_m) const {
    const Grid& grid = grid_at(range_m(place_m));
    return normal_at(ground.land, grid, (place_m.x - grid.origin_m.x) / grid.cell_m,
                     (place_m.y - grid.origin_m.y) / grid.cell_m, 0.5);
  }

  [[nodiscard]] bool sees(Triple point_m, double slack_m) const {
    const double whole_m = range_m(point_m);
    const double own = tangent(point_m.z, whole_m);
    for (double along_m = whole_m - slack_m; along_m > ground.near_m;
         along_m -= grid_at(along_m).cell_m / 5) {
      const Triple place_m = blend(eye_m, point_m, along_m / whole_m);
      if (tangent(height_at(ground.land, grid_at(along_m), place_m.x, place_m.y), along_m) > own)
        return false;
    }
    return true;
  }
};

}  // namespace

Values viewshed(const RingedLand& ground, Triple eye_m, const TurnedMap& map, double target_m) {
  const SeenSurface surface{ground, eye_m};
  Values visible(map.size(), unknown);
  for_each_item(ground.land.threads, map.size(), [&](int cell) {
    const Triple point_m = surface.on_ground(map.place_m(cell)) + Triple(0, 0, target_m);
    if (!std::isnan(point_m.z)) visible[cell] = surface.sees(point_m, map.cell_m() / 2) ? 1 : 0;
  });
  return visible;
}

Values project_cells(const RingedLand& ground, const Pose& pose, const TurnedMap& map) {
  constexpr std::size_t figures = 5;
  const SeenSurface surface{ground, pose.position_m};
  const Lens lens(pose);
  Values found(figures * map.size(), unknown);
  for_each_item(ground.land.threads, map.size(), [&](int cell) {
    const Triple point_m = surface.on_ground(map.place_m(cell));
    if (std::isnan(point_m.z)) return;
    const Triple line_m = lens.line_to(point_m, ground.refraction);
    const Triple at_px = lens.point_towards(line_m);
    if (!lens.holds(at_px) || !surface.sees(point_m, map.cell_m() / 2)) return;
    // The ground leans away by the angle that the earth has turned.
    const Triple lean = Triple(line_m.x, line_m.y, 0) * ((1 - ground.refraction) / radius_m);
    const Triple upright = surface.normal(point_m);
    const double facing = -(upright + lean * upright.z).normalised().dot(line_m.normalised());
    if (facing <= 0) return;
    const Triple middle = lens.ray(at_px.x, at_px.y).normalised();
    const Triple across = lens.ray(at_px.x + 0.01, at_px.y).normalised() + middle * -1;
    const Triple down = lens.ray(at_px.x, at_px.y + 0.01).normalised() + middle * -1;
    const double pixel_sr =
        1e4 * std::sqrt(across.dot(across) * down.dot(down) - std::pow(across.dot(down), 2));
    float* figure = &found[figures * cell];
    for (const double value : {at_px.x, at_px.y, std::sqrt(line_m.dot(line_m)),
                               std::sqrt(pixel_sr * line_m.dot(line_m) / facing), degrees(std::acos(facing))})
      *figure++ = static_cast<float>(value);
  });
  return found;
}

Values project_pixels(const RingedLand& ground, const Pose& pose, const Values& distance_m,
                      const TurnedMap& map) {
  const SeenSurface surface{ground, pose.position_m};
  const Lens lens(pose);
  return paint(ground.land.threads, distance_m.size(), [&](int pixel) {
    const Triple ray = lens.ray(pixel).normalised();
    const Triple point_m = surface.eye_m + ray * distance_m[pixel];
    const Triple from_corner = (point_m + map.corner_m * -1) * std::pow(map.cell_m(), -2);
    if (!std::isfinite(distance_m[pixel])) return Triple(nothing, nothing, nothing);
    const Triple normal = surface.normal(point_m);
    const int row = pixel / pose.width;
    const Triple across = lens.ray(pixel % pose.width + 1.5, row + 0.5).normalised() + ray * -1;
    const Triple down = lens.ray(pixel % pose.width + 0.5, row + 1.5).normalised() + ray * -1;
    const double pixel_sr = std::sqrt(across.dot(across) * down.dot(down) - std::pow(across.dot(down), 2));
    return Triple(
        from_corner.dot(map.column_m), from_corner.dot(map.row_m),
        pixel_sr * std::pow(distance_m[pixel] / map.cell_m(), 2) * normal.z / std::abs(normal.dot(ray)));
  });
}

}  // namespace firn::reference
