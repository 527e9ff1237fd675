#include "cuda/erosion/erosion.hpp"
#include "cuda/terrain/sampling.cuh"

namespace firn::FIRN_TARGET {
namespace {

struct ReposeFinder {
  Ground ground;
  float soil_step_m;
  float rock_step_m;
  View<float> step_m;

  FIRN_KERNEL void operator()(int item) const {
    const Node node(ground.grid, item);
    const float rock = smoothstep(
        -2, 2, repeatable_slope_deg(ground.gradient(node.column, node.row)) - ThermalModel::rock_slope_deg);
    step_m[item] = mix(soil_step_m, rock_step_m, rock);
  }
};

/// Items are runs along a row. Both nodes of a face work out the same flux, to the bit.
struct Slumper {
  static constexpr int run = this_target == Target::cuda ? 1 : 64;

  Grid grid;
  View<const float> height_m;
  View<const float> step_m;
  float share;
  View<float> slumped_m;

  /// What `here` gains from `there`. The nodes to each side of them are `before` and `after` further on.
  [[nodiscard]] FIRN_KERNEL float gain_m(int here, int there, int before, int after) const {
    const float along_m = height_m[there] - height_m[here];
    const float across_m = ((height_m[here + after] - height_m[here + before]) +
                            (height_m[there + after] - height_m[there + before])) /
                           4;
    const float excess = 1 - (step_m[here] + step_m[there]) / (2 * sqrtf(square(along_m) + square(across_m)));
    return share * along_m * larger(0.0F, excess);
  }

  FIRN_KERNEL void settle(int cell, int west, int east, int south, int north) const {
    slumped_m[cell] = height_m[cell] +
                      ((gain_m(cell, cell + west, south, north) + gain_m(cell, cell + east, south, north)) +
                       (gain_m(cell, cell + south, west, east) + gain_m(cell, cell + north, west, east)));
  }

  FIRN_KERNEL void operator()(int item) const {
    const int runs = divide_up(grid.columns, run);
    const int first = item / runs * grid.columns;
    const int south = first > 0 ? -grid.columns : 0;
    const int north = first + grid.columns < grid.size() ? grid.columns : 0;
    const int begin = item % runs * run;
    const int end = smaller(begin + run, grid.columns);
    const int inner_end = smaller(end, grid.columns - 1);
    if (begin == 0) settle(first, 0, 1, south, north);
    FIRN_LANES
    for (int column = larger(1, begin); column < inner_end; ++column)
      settle(first + column, -1, 1, south, north);
    if (end == grid.columns) settle(first + end - 1, -1, 0, south, north);
  }
};

}  // namespace

Buffer<float> slump(const Backend& backend, const Grid& grid, const Buffer<float>& height_m,
                    const ThermalModel& model) {
  const auto step_at = [&](float slope_deg) { return grid.cell_m * std::tan(slope_deg * rad_per_deg); };
  Buffer<float> step_m(backend, grid.size());
  launch(
      backend, "find repose", grid.size(),
      ReposeFinder{{grid, height_m}, step_at(model.soil_repose_deg), step_at(model.rock_repose_deg), step_m});
  Buffer<float> turns_m[]{{backend, static_cast<std::size_t>(grid.size())},
                          {backend, static_cast<std::size_t>(grid.size())}};
  Buffer<float> latest_m = height_m;
  for (int pass = 0; pass < model.passes; ++pass) {
    launch(backend, "slump", grid.rows * divide_up(grid.columns, Slumper::run),
           Slumper{grid, latest_m, step_m, model.rate * ThermalModel::moved_share, turns_m[pass % 2]});
    latest_m = turns_m[pass % 2];
  }
  return latest_m;
}

}  // namespace firn::FIRN_TARGET
