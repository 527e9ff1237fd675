#include "cuda/light/exposure_adder.cuh"
#include "cuda/light/horizon.hpp"

namespace firn::FIRN_TARGET {
namespace {

struct HorizonGatherer {
  Ground ground;
  SweptHorizon horizon;
  View<float> tangents;

  FIRN_KERNEL void operator()(int item) const {
    const Node node(ground.grid, item);
    const float swept = horizon.tangent(node.column, node.row);
    tangents[node.index] =
        is_known(swept) ? swept : dot(ground.gradient(node.column, node.row), horizon.lines.bearing);
  }
};

struct GradientFinder {
  Ground ground;
  View<Vec2> gradients;

  FIRN_KERNEL void operator()(int item) const {
    const Node node(ground.grid, item);
    gradients[item] = ground.gradient(node.column, node.row);
  }
};

/// For each bearing and each height of the horizon, the weighted sum of the directions to the suns above it.
/// A slope's direct light from that bearing is then one dot product. Flat open ground receives 1 in all.
std::vector<Vec3> sum_suns_above(const std::vector<SunSample>& suns, int bearings) {
  double on_flat_ground = 0;
  for (const SunSample& sun : suns) on_flat_ground += sun.weight * std::sin(sun.elevation_rad);
  std::vector<Vec3> sums(static_cast<std::size_t>(bearings) * elevation_bins);
  for (const SunSample& sun : suns) {
    const auto nearest =
        static_cast<int>(std::lround(sun.bearing_rad / (2 * pi) * static_cast<float>(bearings)));
    const int bearing = (nearest % bearings + bearings) % bearings;
    const Vec3 light =
        direction_at(sun.bearing_rad, sun.elevation_rad) * static_cast<float>(sun.weight / on_flat_ground);
    for (int bin = 0; static_cast<float>(bin) < sun.elevation_rad * bins_per_rad; ++bin) {
      Vec3& sum = sums[bearing * elevation_bins + bin];
      sum = sum + light;
    }
  }
  return sums;
}

}  // namespace

Buffer<float> horizon_tangents(const Backend& backend, const Terrain& terrain, float bearing_rad) {
  Buffer<float> tangents(backend, terrain.height_m.size());
  for (int level = 0; level < terrain.grid_table.size(); ++level) {
    const Grid& grid = terrain.grids[level];
    HorizonSweep sweep(backend, terrain, level);
    launch(backend, "gather horizons", grid.size(),
           HorizonGatherer{{grid, terrain.height_m}, sweep.towards(bearing_rad), tangents});
  }
  return tangents;
}

SkyExposure expose_to_sky(const Backend& backend, const Terrain& terrain, const std::vector<SunSample>& suns,
                          int bearings) {
  std::vector<SunSample> spring_suns = suns;
  std::erase_if(spring_suns, [](const SunSample& sun) { return !sun.in_spring; });
  std::vector<SunsAbove> table;
  const std::vector<Vec3> in_spring = sum_suns_above(spring_suns, bearings);
  for (const Vec3 season : sum_suns_above(suns, bearings))
    table.push_back({season, 0, in_spring[table.size()], 0});
  const Buffer<SunsAbove> suns_above(backend, table);
  const float bearing_share = 1 / static_cast<float>(bearings);
  const auto zeros = [&] { return filled(backend, terrain.height_m.size(), 0.0F); };
  SkyExposure exposure{zeros(), zeros(), zeros()};
  for (int level = 0; level < terrain.grid_table.size(); ++level) {
    const Grid& grid = terrain.grids[level];
    Buffer<Vec2> gradients(backend, grid.size());
    launch(backend, "gradients", grid.size(), GradientFinder{{grid, terrain.height_m}, gradients});
    HorizonSweep sweep(backend, terrain, level);
    for (int bearing = 0; bearing < bearings; ++bearing) {
      launch(backend, "add exposure", grid.size(),
             ExposureAdder{sweep.towards(2 * pi * bearing_share * static_cast<float>(bearing)), gradients,
                           suns_above, bearing * elevation_bins, bearing_share, exposure.insolation,
                           exposure.spring_insolation, exposure.sky_view});
    }
  }
  return exposure;
}

}  // namespace firn::FIRN_TARGET
