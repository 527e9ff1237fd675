#include "cuda/snow/snow.hpp"
#include "cuda/terrain/sampling.cuh"

namespace firn::FIRN_TARGET {
namespace {

/// A point upwind. Its offset, and so its bilinear weights, are the same for every cell.
struct Probe {
  int offset;
  int next_column;  ///< 0 where the probe lies on a column, so that an unknown neighbour does not hide it
  int next_row;
  Vec2 share;
  float per_m;
};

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

/// Items are runs of cells in a row: vector lanes on a CPU, and reuse of loads on a GPU.
struct ShelterFinder {
  static constexpr int run = 8;

  Grid grid;
  View<const float> padded_m;
  int margin;
  int padded_columns;
  View<const Probe> probes;
  int probes_per_bearing;
  View<float> shelter_deg;

  FIRN_KERNEL void operator()(int item) const {
    const int runs_per_row = divide_up(grid.columns, run);
    const int column = item % runs_per_row * run;
    const int row = item / runs_per_row;
    const int here = (row + margin) * padded_columns + column + margin;
    float sum_rad[run] = {};
    float bearings[run] = {};
    for (int first = 0; first < probes.size(); first += probes_per_bearing) {
      float steepest[run];
      FIRN_UNROLL
      for (float& tangent : steepest) tangent = -infinity;
      for (int along = 0; along < probes_per_bearing; ++along) {
        const Probe probe = probes[first + along];
        FIRN_LANES
        for (int lane = 0; lane < run; ++lane) {
          const int lower = here + probe.offset + lane;
          const int upper = lower + probe.next_row;
          const float there_m =
              mix(mix(padded_m[lower], padded_m[lower + probe.next_column], probe.share.x),
                  mix(padded_m[upper], padded_m[upper + probe.next_column], probe.share.x), probe.share.y);
          steepest[lane] = larger(steepest[lane], (there_m - padded_m[here + lane]) * probe.per_m);
        }
      }
      FIRN_LANES
      for (int lane = 0; lane < run; ++lane) {
        const bool found = steepest[lane] > -infinity;
        sum_rad[lane] += quick_atan(found ? steepest[lane] : 0.0F);
        bearings[lane] += found ? 1.0F : 0.0F;
      }
    }
    FIRN_UNROLL
    for (int lane = 0; lane < run; ++lane) {
      if (column + lane >= grid.columns) continue;
      shelter_deg[grid.index(column + lane, row)] =
          sum_rad[lane] / (larger(1.0F, bearings[lane]) * rad_per_deg);
    }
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
    const int padded_columns = grid.columns + 2 * margin + ShelterFinder::run;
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
    launch(backend, "wind shelter", grid.rows * divide_up(grid.columns, ShelterFinder::run),
           ShelterFinder{grid, padded_m, margin, padded_columns, probes, per_bearing, shelter_deg});
  }
  return shelter_deg;
}

}  // namespace firn::FIRN_TARGET
