// Snow that steep slopes release, and that runs on while its energy line is above the ground.
#include "cuda/snow/downhill.cuh"
#include "cuda/snow/snow.hpp"

namespace firn::FIRN_TARGET {
namespace {

struct Releaser {
  Ground ground;
  View<const float> snow_m;
  View<const CoverShares> cover;
  SnowModel model;
  View<float> released_m;
  View<float> gentleness;

  FIRN_KERNEL void operator()(int item) const {
    const Node node(ground.grid, item);
    const bool is_ground = is_known(ground.height_m[node.index]);
    const float steep = smoothstep(model.release_from_deg, model.release_from_deg + release_spread_deg,
                                   slope_deg_of(ground.gradient(node.column, node.row)));
    released_m[node.index] =
        is_ground ? snow_m[node.index] * model.release_share * steep * (1 - cover[node.index].tree) : 0;
    gentleness[node.index] = is_ground ? 1.05F - steep : 0;
  }
};

struct Runout {
  struct Passed {
    float per_drop;  ///< metres of snow for each metre of drop ÷ distance
    float head_m;    ///< the height of the energy line above the ground, v² / 2g

    FIRN_KERNEL bool operator!=(const Passed& other) const {
      return per_drop != other.per_drop || head_m != other.head_m;
    }
  };

  Ways ways;
  View<const float> released_m;
  float friction_m;  ///< by which the energy line falls along a cell
  float reach_per_head;
  View<float> deposit_m;
  View<float> exported_m;

  template <class All>
  [[nodiscard]] FIRN_KERNEL Passed settle(int cell, const All& passed) const {
    const int index = ways.ground.grid.first + cell;
    float arrived_m = 0;
    float energy_m2 = 0;
    for_neighbours_in(ways.donors[cell], [&](int neighbour) {
      const int donor = cell + ways.step(neighbour);
      const Passed given = passed[donor];
      const float drop_m = ways.height_m(donor) - ways.height_m(cell);
      const float share_m = given.per_drop * drop_m * per_distance(neighbour);
      arrived_m += share_m;
      energy_m2 += share_m * larger(0.0F, given.head_m + drop_m - friction_m / per_distance(neighbour));
    });
    const Receivers below = ways.receivers[cell];
    const float head_m = energy_m2 / larger(1e-20F, arrived_m);
    const float moving_m =
        head_m > 0 ? arrived_m * expf(-ways.ground.grid.cell_m / (reach_per_head * head_m)) : 0;
    const float leaving_m = below == 0 ? 0 : moving_m + released_m[index];
    deposit_m[index] = below == 0 ? arrived_m + released_m[index] : arrived_m - moving_m;
    exported_m[index] = below == at_edge ? leaving_m : 0;
    if (below == at_edge || !(leaving_m > 1e-9F)) return {};
    return {leaving_m / ways.drops_m(cell), head_m * moving_m / leaving_m};
  }
};

struct DepositLayer {
  View<const float> snow_m;
  View<const float> deposit_m;
  View<float> released_m;  ///< becomes the depth

  FIRN_KERNEL void operator()(int cell) const {
    released_m[cell] = snow_m[cell] - released_m[cell] + deposit_m[cell];
  }
};

}  // namespace

Avalanches run_avalanches(const Backend& backend, const Terrain& terrain, const Buffer<float>& snow_m,
                          const Buffer<CoverShares>& cover, const SnowModel& model) {
  if (model.release_share == 0) {
    const Buffer<float> none = filled(backend, snow_m.size(), 0.0F);
    return {.depth_m = snow_m, .deposit_m = none, .exported_m = none};
  }
  const auto field = [&] { return Buffer<float>(backend, snow_m.size()); };
  Avalanches run{field(), field(), field()};
  Buffer<float> gentleness = field();
  for (const Grid& grid : terrain.grids) {
    Downhill downhill(backend, {grid, terrain.height_m});
    launch(backend, "release snow", grid.size(),
           Releaser{downhill.ground, snow_m, cover, model, run.depth_m, gentleness});
    route(backend, downhill,
          Runout{downhill.ways(), run.depth_m, grid.cell_m * std::tan(model.energy_line_deg * rad_per_deg),
                 model.runout_per_head, run.deposit_m, run.exported_m});
  }
  run.deposit_m = firn::share_out(backend, terrain, run.deposit_m, gentleness, model.deposit_spread_m);
  launch(backend, "lay deposits", snow_m.size(), DepositLayer{snow_m, run.deposit_m, run.depth_m});
  return run;
}

}  // namespace firn::FIRN_TARGET
