#include "cuda/light/horizon.hpp"
#include "cuda/light/hull_sweep.cuh"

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

struct NormalFinder {
  Ground ground;
  View<Vec3> normals;

  FIRN_KERNEL void operator()(int item) const {
    const Node node(ground.grid, item);
    normals[item] = normal_of(ground.gradient(node.column, node.row));
  }
};

constexpr int elevation_bins = 512;
constexpr float bins_per_rad = (elevation_bins - 1) / (pi / 2);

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

/// Adds one bearing's sun and sky. With horizon elevation e and the normal n, the sky's share is
/// n_z cos²e + (n · bearing)(π/2 − e − sin e cos e) (Dozier and Frew 1990).
struct ExposureAdder {
  SweptHorizon horizon;
  View<const Vec3> normals;
  View<const Vec3> suns_above;
  View<const Vec3> spring_suns_above;
  int first_bin;
  float bearing_share;
  View<float> insolation;
  View<float> spring_insolation;
  View<float> sky_view;

  FIRN_KERNEL void operator()(int item) const {
    const Node node(horizon.lines.grid, item);
    const Vec3 normal = normals[item];
    const float facing = dot(horizontal(normal), horizon.lines.bearing);
    const float tangent = larger(larger(0.0F, -facing / normal.z), horizon.tangent(node.column, node.row));
    const float elevation_rad = quick_atan(tangent);
    const float cosine_squared = 1 / (1 + square(tangent));
    sky_view[node.index] += bearing_share * (normal.z * cosine_squared +
                                             facing * (pi / 2 - elevation_rad - tangent * cosine_squared));
    const int bin = floor_to_int(elevation_rad * bins_per_rad + 0.5F);
    insolation[node.index] += larger(dot(normal, suns_above[first_bin + bin]), 0.0F);
    spring_insolation[node.index] += larger(dot(normal, spring_suns_above[first_bin + bin]), 0.0F);
  }
};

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
  const Buffer<Vec3> suns_above(backend, sum_suns_above(suns, bearings));
  std::vector<SunSample> spring_suns = suns;
  std::erase_if(spring_suns, [](const SunSample& sun) { return !sun.in_spring; });
  const Buffer<Vec3> spring_suns_above(backend, sum_suns_above(spring_suns, bearings));
  const float bearing_share = 1 / static_cast<float>(bearings);
  const auto zeros = [&] { return filled(backend, terrain.height_m.size(), 0.0F); };
  SkyExposure exposure{zeros(), zeros(), zeros()};
  for (int level = 0; level < terrain.grid_table.size(); ++level) {
    const Grid& grid = terrain.grids[level];
    Buffer<Vec3> normals(backend, grid.size());
    launch(backend, "normals", grid.size(), NormalFinder{{grid, terrain.height_m}, normals});
    HorizonSweep sweep(backend, terrain, level);
    for (int bearing = 0; bearing < bearings; ++bearing) {
      launch(backend, "add exposure", grid.size(),
             ExposureAdder{sweep.towards(2 * pi * bearing_share * static_cast<float>(bearing)), normals,
                           suns_above, spring_suns_above, bearing * elevation_bins, bearing_share,
                           exposure.insolation, exposure.spring_insolation, exposure.sky_view});
    }
  }
  return exposure;
}

}  // namespace firn::FIRN_TARGET
