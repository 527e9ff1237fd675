#include "cuda/core/batch.cuh"
#include "cuda/light/exposure_adder.cuh"
#include "cuda/light/horizon.hpp"
#include "cuda/light/stretch_sweep.cuh"

namespace firn::FIRN_TARGET {
namespace {

/// The memory for a sweep of one grid towards any bearing. A result lasts until the next sweep.
struct SweepMemory {
  int most_lines;
  Buffer<Vec2> hulls;
  Buffer<float> line_tangents;

  SweepMemory(const Backend& backend, const Grid& grid)
      : most_lines(most_lines_on(grid)),
        hulls(backend, hull_points_on(grid), Density::sparse),
        line_tangents(backend, grid.size() + most_lines) {}

  /// An odd number of cache lines.
  static int most_lines_on(const Grid& grid) {
    return 16 * (divide_up(grid.columns + grid.rows + 1, 16) | 1);
  }
  static std::size_t hull_points_on(const Grid& grid) {
    return most_lines_on(grid) *
           std::size_t(larger(grid.columns, grid.rows) + LineHulls::most_lead_in_points);
  }

  [[nodiscard]] LineHulls towards(const Terrain& terrain, int level, float bearing_rad) {
    return {
        {terrain.grids[level], bearing_rad}, terrain.height_m, terrain.grid_table, level, hulls, most_lines};
  }
};

/// Sweeps towards each bearing at once, into the memory of the same number.
std::vector<SweptHorizon> sweep_horizons(const Backend& backend, const Terrain& terrain, int level,
                                         std::span<const float> bearings_rad,
                                         std::vector<SweepMemory>& memories) {
  constexpr int enough_lines = 12'000;
  const Grid& grid = terrain.grids[level];
  int all_lines = 0;
  for (const float bearing_rad : bearings_rad) all_lines += SweepLines(grid, bearing_rad).count;
  std::vector<SweptHorizon> horizons;
  std::vector<Buffer<StretchHull>> stretches;
  Batch<HullSweeper> sweepers("sweep hulls");
  Batch<StretchSweeper> stretch_sweepers("sweep stretches");
  Batch<StretchJoiner> joiners("join stretches");
  for (const float bearing_rad : bearings_rad) {
    SweepMemory& memory = memories[horizons.size()];
    const LineHulls hulls = memory.towards(terrain, level, bearing_rad);
    const SweepLines& lines = hulls.lines;
    horizons.push_back({lines, memory.line_tangents});
    if (!backend.gpu_shaped || all_lines >= enough_lines) {
      sweepers.add(divide_up(lines.count, HullSweeper::bundle), {hulls, memory.line_tangents});
      continue;
    }
    const int items = lines.count * (1 + divide_up(lines.steps, StretchHull::steps));
    stretch_sweepers.add(items, {hulls, stretches.emplace_back(backend, items), memory.line_tangents});
    joiners.add(grid.size(), {hulls, stretches.back(), memory.line_tangents});
  }
  Upload upload(backend);
  run_in_turn(backend, upload, sweepers, stretch_sweepers, joiners);
  return horizons;
}

/// One bearing has only as many lines as a grid is wide, so a GPU takes as many as a gigabyte holds.
int bearings_at_once(const Backend& backend, const Grid& grid, int bearings) {
  if (!backend.gpu_shaped) return 1;
  constexpr std::size_t most_bytes = 1U << 30U;
  const std::size_t bytes = SweepMemory::hull_points_on(grid) * sizeof(Vec2) + grid.size() * sizeof(float);
  const int launches = divide_up(bearings, static_cast<int>(larger<std::size_t>(1, most_bytes / bytes)));
  return divide_up(bearings, launches);
}

/// Calls `visit` with the number and the sweep of each bearing in turn.
template <class Visit>
void sweep_each(const Backend& backend, const Terrain& terrain, int level,
                std::span<const float> bearings_rad, const Visit& visit) {
  const Grid& grid = terrain.grids[level];
  const auto bearings = static_cast<int>(bearings_rad.size());
  const int at_once = bearings_at_once(backend, grid, bearings);
  std::vector<SweepMemory> memories;
  while (std::ssize(memories) < at_once) memories.emplace_back(backend, grid);
  for (int bearing = 0; bearing < bearings;) {
    const auto next_rad = bearings_rad.subspan(bearing, smaller(at_once, bearings - bearing));
    for (const SweptHorizon& horizon : sweep_horizons(backend, terrain, level, next_rad, memories))
      visit(bearing++, horizon);
  }
}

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
    std::vector memories{SweepMemory(backend, grid)};
    const SweptHorizon horizon = sweep_horizons(backend, terrain, level, {&bearing_rad, 1}, memories).front();
    launch(backend, "gather horizons", grid.size(),
           HorizonGatherer{{grid, terrain.height_m}, horizon, tangents});
  }
  return tangents;
}

void visit_horizons(const Backend& backend, const Terrain& terrain, const std::vector<float>& bearings_rad,
                    const std::function<void(int, const Buffer<float>&)>& visit) {
  const Grid& grid = terrain.grids.front();
  Buffer<float> tangents(backend, grid.size());
  sweep_each(backend, terrain, 0, bearings_rad, [&](int bearing, const SweptHorizon& horizon) {
    launch(backend, "gather horizons", grid.size(),
           HorizonGatherer{{grid, terrain.height_m}, horizon, tangents});
    visit(bearing, tangents);
  });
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
  std::vector<float> bearings_rad;
  for (int bearing = 0; bearing < bearings; ++bearing)
    bearings_rad.push_back(2 * pi * bearing_share * static_cast<float>(bearing));
  const auto zeros = [&] { return filled(backend, terrain.height_m.size(), 0.0F); };
  SkyExposure exposure{zeros(), zeros(), zeros()};
  for (int level = 0; level < terrain.grid_table.size(); ++level) {
    const Grid& grid = terrain.grids[level];
    Buffer<Vec2> gradients(backend, grid.size());
    launch(backend, "gradients", grid.size(), GradientFinder{{grid, terrain.height_m}, gradients});
    sweep_each(backend, terrain, level, bearings_rad, [&](int bearing, const SweptHorizon& horizon) {
      launch(backend, "add exposure", grid.size(),
             ExposureAdder{horizon, gradients, suns_above, bearing * elevation_bins, bearing_share,
                           exposure.insolation, exposure.spring_insolation, exposure.sky_view});
    });
  }
  return exposure;
}

}  // namespace firn::FIRN_TARGET
