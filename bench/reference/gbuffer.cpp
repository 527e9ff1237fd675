#include <array>

#include "bench/reference/geometry.hpp"

namespace firn::reference {
namespace {

/// The mean of `node(index)` over the grids that hold a point, each finer grid fading in from its edge.
template <class Node>
double blended(const std::vector<Grid>& grids, Triple at_m, double outside, const Node& node) {
  double sum = 0;
  double weights = 0;
  for (const Grid& grid : grids) {
    const double column = (at_m.x - grid.origin_m.x) / grid.cell_m;
    const double row = (at_m.y - grid.origin_m.y) / grid.cell_m;
    const double inset = std::min({column, row, grid.columns - 1 - column, grid.rows - 1 - row});
    if (inset < 0) continue;
    const double weight = (1 - weights) * std::min(1.0, (inset + 0.01) / 24);
    sum += weight * interpolate(grid, column, row, node);
    weights += weight;
  }
  return weights > 0 ? sum / weights : outside;
}

/// That of the last grid with ice there which weighs at least as much as all the finer ones.
double inset_at(const SurfaceFields& surface, Triple at_m) {
  double inset_m = 0;
  double weights = 0;
  for (const Grid& grid : surface.grids) {
    const double column = (at_m.x - grid.origin_m.x) / grid.cell_m;
    const double row = (at_m.y - grid.origin_m.y) / grid.cell_m;
    const double inset = std::min({column, row, grid.columns - 1 - column, grid.rows - 1 - row});
    if (inset < 0 || surface.ice_inset_m.empty()) continue;
    const double weight = (1 - weights) * std::min(1.0, (inset + 0.01) / 24);
    if (weight >= weights &&
        interpolate(grid, column, row, [&](int index) { return surface.cover[index].ice; }) > 0)
      inset_m = interpolate(grid, column, row, [&](int index) { return surface.ice_inset_m[index]; });
    weights += weight;
  }
  return inset_m;
}

/// Solves for the step in the image that turns the ray as a step downhill does.
Triple fall_in_image(const Lens& lens, const Pose& pose, int pixel, Triple normal) {
  const Triple downhill(normal.x * normal.z, normal.y * normal.z, normal.z * normal.z - 1 - 1e-6);
  const int row = pixel / pose.width;
  const double x = pixel % pose.width + 0.5;
  const double y = row + 0.5;
  const Triple per_x = lens.ray(x + 0.01, y) + lens.ray(x - 0.01, y) * -1;
  const Triple per_y = lens.ray(x, y + 0.01) + lens.ray(x, y - 0.01) * -1;
  return Triple(per_y.dot(per_y) * per_x.dot(downhill) - per_x.dot(per_y) * per_y.dot(downhill),
                per_x.dot(per_x) * per_y.dot(downhill) - per_x.dot(per_y) * per_x.dot(downhill), 0)
      .normalised();
}

}  // namespace

Values fill_gbuffer(const RingedLand& ground, const Pose& pose, const Values& distance_m,
                    const SurfaceFields& surface) {
  const int pixels = pose.width * pose.height;
  const Lens lens(pose);
  Values bands(distance_m.size() * band_count, static_cast<float>(nothing));
  for_each_item(ground.land.threads, pixels, [&](int pixel) {
    bands[pixel] = distance_m[pixel];
    if (!std::isfinite(distance_m[pixel])) return;
    const Triple offset_m = lens.ray(pixel) * distance_m[pixel];
    const Triple at_m = offset_m + pose.position_m;
    const double range_m = std::hypot(offset_m.x, offset_m.y);
    const auto ring =
        std::lower_bound(ground.outer_m.begin(), ground.outer_m.end() - 1, range_m) - ground.outer_m.begin();
    const Grid& grid = ground.land.grids[ring];
    const double column = (at_m.x - grid.origin_m.x) / grid.cell_m;
    const double row = (at_m.y - grid.origin_m.y) / grid.cell_m;
    const double reach = std::max(1.0, distance_m[pixel] * lens.pixel_rad() / grid.cell_m);
    const Triple normal = normal_at(ground.land, grid, column, row, reach);
    const auto height = [&](double across, double up) {
      return height_in_cells(ground.land, grid, column + across, row + up);
    };
    const double laplacian =
        (height(-reach, 0) + height(reach, 0) + height(0, -reach) + height(0, reach) - 4 * height(0, 0)) /
        std::pow(reach * grid.cell_m, 2);
    const auto field = [&](const Values& values, double outside) {
      return blended(surface.grids, at_m, outside, [&](int index) { return values[index]; });
    };
    const auto share = [&](float CoverShares::* kind, double outside) {
      return blended(surface.grids, at_m, outside, [&](int index) { return surface.cover[index].*kind; });
    };
    const double sun_clearance = std::asin(local_sun(surface.sun, offset_m).normalised().z) -
                                 std::atan(field(surface.sun_horizon, -1));
    const Triple fall = fall_in_image(lens, pose, pixel, normal);
    const std::array<double, band_count> values{
        distance_m[pixel],
        at_m.z + range_m * range_m * (1 - ground.refraction) / (2 * radius_m),
        normal.x,
        normal.y,
        normal.z,
        share(&CoverShares::ice, 0),
        share(&CoverShares::tree, 0),
        share(&CoverShares::bare, 1),
        share(&CoverShares::water, 0),
        field(surface.snow_cover, 0),
        ramp(-0.004675, 0.004675, sun_clearance),
        field(surface.sky_view, 1),
        std::isnan(laplacian) ? 0 : laplacian,
        fall.x,
        fall.y,
        inset_at(surface, at_m)};
    for (int band = 1; band < band_count; ++band)
      bands[band * pixels + pixel] = static_cast<float>(values[band]);
  });
  return bands;
}

}  // namespace firn::reference
