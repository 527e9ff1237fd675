// Horizons by walking out from every cell.
#include "bench/reference/geometry.hpp"

namespace firn::reference {
namespace {

/// The walk visits each grid line that it crosses until 2% of the distance is a longer step. It stops when
/// not even the highest ground could raise the horizon.
double horizon_tangent(const Land& land, const Grid& grid, int column, int row, Triple towards) {
  const double here_m = land.height_m[grid.first + row * grid.columns + column];
  const double step_m = grid.cell_m / std::max(std::abs(towards.x), std::abs(towards.y));
  const double highest_m = *std::ranges::max_element(land.highest_m);
  const Grid* const coarsest = &land.grids.back();
  double tangent = -std::numeric_limits<double>::infinity();
  for (double d = step_m; d < horizon_reach_m && highest_m - here_m > tangent * d;
       d += std::max(step_m, 0.02 * d)) {
    const double x_m = grid.origin_m.x + column * double{grid.cell_m} + towards.x * d;
    const double y_m = grid.origin_m.y + row * double{grid.cell_m} + towards.y * d;
    double there_m = nothing;
    for (const Grid* level = &grid; level <= coarsest && std::isnan(there_m); ++level) {
      there_m = height_at(land, *level, x_m, y_m);
    }
    if (!std::isnan(there_m)) {
      tangent = std::max(tangent, (there_m - here_m) / d - d * (1 - 0.13) / (2 * radius_m));
    } else if (std::isnan(interpolate(*coarsest, (x_m - coarsest->origin_m.x) / coarsest->cell_m,
                                      (y_m - coarsest->origin_m.y) / coarsest->cell_m,
                                      [](int) { return 0; }))) {
      break;
    }
  }
  return tangent;
}

double slope_towards(Triple normal, Triple towards) { return -normal.dot(towards) / normal.z; }

}  // namespace

Values horizon_tangents(const Land& land, double bearing_rad) {
  const Triple towards = pointing(bearing_rad, 0);
  Values tangents(land.height_m.size());
  for_each_node(land, [&](const Grid& grid, int column, int row, int index) {
    const double tangent = horizon_tangent(land, grid, column, row, towards);
    tangents[index] = static_cast<float>(
        std::isfinite(tangent) ? tangent : slope_towards(normal_at(land, grid, column, row), towards));
  });
  return tangents;
}

Exposure expose_to_sky(const Land& land, const std::vector<SunSample>& suns, int bearings) {
  struct Sector {
    Triple towards;
    std::vector<std::pair<SunSample, Triple>> suns;  // with direction × weight
  };
  std::vector<Sector> sectors(bearings);
  for (int sector = 0; sector < bearings; ++sector)
    sectors[sector].towards = pointing(radians(360.0 * sector / bearings), 0);
  double on_flat = 0;
  double on_flat_in_spring = 1e-30;
  for (const SunSample& sun : suns) {
    const Triple light = pointing(sun.bearing_rad, sun.elevation_rad) * sun.weight;
    std::ranges::max_element(sectors, {}, [&](const Sector& sector) {
      return sector.towards.dot(light);
    })->suns.emplace_back(sun, light);
    if (sun.in_spring) on_flat_in_spring += light.z;
    on_flat += light.z;
  }
  const Values zeros(land.height_m.size());
  Exposure exposure{zeros, zeros, zeros};
  for_each_node(land, [&](const Grid& grid, int column, int row, int index) {
    const Triple normal = normal_at(land, grid, column, row);
    double direct = 0;
    double in_spring = 0;
    double diffuse = 0;
    for (const Sector& sector : sectors) {
      const double horizon = std::atan(std::max({0.0, slope_towards(normal, sector.towards),
                                                 horizon_tangent(land, grid, column, row, sector.towards)}));
      for (const auto& [sun, light] : sector.suns) {
        const double caught = sun.elevation_rad > horizon ? std::max(0.0, normal.dot(light)) : 0;
        direct += caught;
        if (sun.in_spring) in_spring += caught;
      }
      const double zenith = radians(90) - horizon;
      diffuse += normal.z * std::sin(zenith) * std::sin(zenith) +
                 normal.dot(sector.towards) * (zenith - std::sin(2 * zenith) / 2);
    }
    exposure.insolation[index] = static_cast<float>(direct / on_flat);
    exposure.spring_insolation[index] = static_cast<float>(in_spring / on_flat_in_spring);
    exposure.sky_view[index] = static_cast<float>(diffuse / bearings);
  });
  return exposure;
}

}  // namespace firn::reference
