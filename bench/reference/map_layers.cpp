#include "bench/reference/maps.hpp"

namespace firn::reference {
namespace {

/// The rise along x and y of the plane that fits a node's neighbours, weighted by their inverse squared
/// distance.
Triple horn_gradient(const Land& land, int column, int row) {
  const Grid& grid = land.grids.front();
  Triple sum;
  for (int right = -1; right <= 1; ++right) {
    for (int up = -1; up <= 1; ++up) {
      if (right != 0 || up != 0)
        sum = sum + Triple(right, up, 0) *
                        (height_in_cells(land, grid, column + right, row + up) / (right * right + up * up));
    }
  }
  if (!std::isnan(sum.x + sum.y)) return sum * (1 / (4.0 * grid.cell_m));
  const Triple normal = normal_at(land, grid, column, row);
  return {-normal.x / normal.z, -normal.y / normal.z, 0};
}

Triple upward(Triple gradient) { return Triple(-gradient.x, -gradient.y, 1).normalised(); }

}  // namespace

Values slope_layers(const Land& land, const TurnedMap& map, Triple lamp) {
  const Grid& grid = land.grids.front();
  return paint(land.threads, map.size(), [&](int cell) {
    const Triple place_m = map.place_m(cell);
    if (std::isnan(height_at(land, grid, place_m.x, place_m.y))) return Triple(nothing, nothing, nothing);
    const auto rise = [&](double Triple::* axis) {
      return interpolate(
          grid, (place_m.x - grid.origin_m.x) / grid.cell_m, (place_m.y - grid.origin_m.y) / grid.cell_m,
          [&](int node) { return horn_gradient(land, node % grid.columns, node / grid.columns).*axis; });
    };
    const Triple normal = upward({rise(&Triple::x), rise(&Triple::y), 0});
    const double aspect_deg =
        normal.z > 1 - 5e-11 ? nothing : std::fmod(degrees(std::atan2(normal.x, normal.y)) + 360, 360);
    return Triple(degrees(std::acos(normal.z)), aspect_deg, std::max(0.0, normal.dot(lamp)));
  });
}

Values sunshine(const Land& land, const std::vector<SunStep>& suns) {
  const Grid& grid = land.grids.front();
  Values sums(std::size_t{2} * grid.size());
  for (const SunStep& sun : suns) {
    const Values tangents = horizon_tangents(land, sun.bearing_rad);
    for_each_item(land.threads, grid.size(), [&](int node) {
      const double incidence = upward(horn_gradient(land, node % grid.columns, node / grid.columns))
                                   .dot(pointing(sun.bearing_rad, sun.elevation_rad));
      if (!(incidence > 0) || std::tan(sun.elevation_rad) <= tangents[node]) return;
      const double pressure = std::exp(-land.height_m[node] / pressure_height_m);
      double beam_wh_m2 = 0;
      for (std::size_t own = 0; own < beam_pressures.size(); ++own) {
        double lagrange = sun.beam_wh_m2.at(own);
        for (const float other : beam_pressures) {
          if (other != beam_pressures.at(own))
            lagrange *= (pressure - other) / (beam_pressures.at(own) - other);
        }
        beam_wh_m2 += lagrange;
      }
      sums[node] += static_cast<float>(beam_wh_m2 * incidence);
      sums[grid.size() + node] += sun.hours;
    });
  }
  return sums;
}

}  // namespace firn::reference
