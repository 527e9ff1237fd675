#include "cuda/snow/shelter_finder.cuh"
#include "cuda/snow/snow.hpp"

namespace firn::FIRN_TARGET {
namespace {

/// Copies a grid into the middle of a larger one of unknown ground, so that probes need no range test.
struct Padder {
  Ground ground;
  int margin;
  int padded_columns;
  View<float> padded_m;

  FIRN_KERNEL void operator()(int item) const {
    padded_m[item] = ground.node(item % padded_columns - margin, item / padded_columns - margin);
  }
};

/// Splits an offset in cells into a node and a share of the way to the next.
std::pair<int, float> split_offset(double cells) {
  const double snapped = std::abs(cells - std::round(cells)) < 1e-6 ? std::round(cells) : cells;
  return {static_cast<int>(std::floor(snapped)), static_cast<float>(snapped - std::floor(snapped))};
}

}  // namespace

Buffer<float> wind_shelter(const Backend& backend, const Terrain& terrain, const SnowModel& model) {
  constexpr int most_probes = 30;
  constexpr int bearing_step_deg = 5;
  const int side_bearings = static_cast<int>(model.shelter_sector_deg) / (2 * bearing_step_deg);
  Buffer<float> shelter_deg(backend, terrain.height_m.size());
  for (const Grid& grid : terrain.grids) {
    // Probes are about a cell apart, and none goes farther than the grid is wide.
    const auto reach_cells =
        clamped<double>(model.shelter_reach_m / grid.cell_m, 1, grid.columns + grid.rows);
    const int per_bearing = smaller(most_probes, static_cast<int>(std::lround(reach_cells)));
    const int margin = static_cast<int>(reach_cells) + 2;
    const int padded_columns = grid.columns + 2 * margin;
    std::vector<Probe> upwind;
    for (int side = -side_bearings; side <= side_bearings; ++side) {
      const double bearing_rad = radians(double{model.wind_from_deg} + side * bearing_step_deg);
      for (int along = 1; along <= per_bearing; ++along) {
        const double cells = reach_cells * along / per_bearing;
        const auto [column, across] = split_offset(cells * std::sin(bearing_rad));
        const auto [row, up] = split_offset(cells * std::cos(bearing_rad));
        upwind.push_back({row * padded_columns + column,
                          across > 0 ? 1 : 0,
                          up > 0 ? padded_columns : 0,
                          {across, up},
                          static_cast<float>(1 / (cells * grid.cell_m))});
      }
    }
    const Buffer<Probe> probes(backend, upwind);
    Buffer<float> padded_m(backend, static_cast<std::size_t>(padded_columns) * (grid.rows + 2 * margin));
    launch(backend, "pad heights", padded_m.size(),
           Padder{{grid, terrain.height_m}, margin, padded_columns, padded_m});
    launch(backend, "wind shelter", grid.size(),
           ShelterFinder{grid, padded_m, margin, padded_columns, probes, per_bearing, shelter_deg});
  }
  return shelter_deg;
}

}  // namespace firn::FIRN_TARGET
