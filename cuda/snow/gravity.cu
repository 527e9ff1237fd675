// Snow that a slope cannot hold slides to the cells below.
#include "cuda/snow/downhill.cuh"
#include "cuda/snow/snow.hpp"

namespace firn::FIRN_TARGET {
namespace {

struct Slide {
  using Passed = float;  ///< for each metre of drop ÷ distance

  Ways ways;
  View<const float> fallen_m;
  View<const float> hold_m;
  float deposit_cap_m;
  float pit_fill_m;
  View<float> load_m;
  View<float> depth_m;

  template <class All>
  [[nodiscard]] FIRN_KERNEL Passed settle(int cell, const All& passed) const {
    const int index = ways.ground.grid.first + cell;
    const float here_m = ways.height_m(cell);
    float arrived_m = fallen_m[index];
    for_neighbours_in(ways.donors[cell], [&](int neighbour) {
      const int donor = cell + ways.step(neighbour);
      arrived_m += passed[donor] * ((ways.height_m(donor) - here_m) * per_distance(neighbour));
    });
    const Receivers below = ways.receivers[cell];
    const float kept_m = smaller(arrived_m, hold_m[index]);
    load_m[cell] = arrived_m;
    depth_m[index] = below == 0 ? smaller(arrived_m, pit_fill_m) : smaller(kept_m, deposit_cap_m);
    if (below == 0 || below == at_edge || !(arrived_m > kept_m)) return 0;
    return (arrived_m - kept_m) / ways.drops_m(cell);
  }
};

/// Depths in fixed point, whose sums do not depend on their order.
struct Accounts {
  static constexpr float units_per_m = 1 << 20;

  long long fallen = 0;
  long long held = 0;
  long long left_grid = 0;
  long long lost_in_pits = 0;
  long long lost_to_cap = 0;

  static FIRN_KERNEL void add(long long& account, float depth_m) {
    account += llrintf((is_known(depth_m) ? depth_m : 0) * units_per_m);
  }
};

/// Each account is worked out from what arrived at the cells, so the budget closes only if the flows do.
/// Items are sets of cells, which are `stride` apart.
struct Accountant {
  Slide routed;
  int cells_each;
  int stride;
  View<Accounts> parts;

  FIRN_KERNEL void operator()(int item) const {
    Accounts sums;
    int cell = stride == 1 ? item * cells_each : item;
    for (int count = 0; count < cells_each && cell < routed.ways.ground.grid.size();
         ++count, cell += stride) {
      const int index = routed.ways.ground.grid.first + cell;
      const float load_m = routed.load_m[cell];
      const float depth_m = routed.depth_m[index];
      const float kept_m = smaller(load_m, routed.hold_m[index]);
      Accounts::add(sums.fallen, routed.fallen_m[index]);
      Accounts::add(sums.held, depth_m);
      if (routed.ways.receivers[cell] == at_edge) Accounts::add(sums.left_grid, load_m - kept_m);
      if (routed.ways.receivers[cell] == 0) {
        Accounts::add(sums.lost_in_pits, load_m - depth_m);
      } else {
        Accounts::add(sums.lost_to_cap, kept_m - depth_m);
      }
    }
    parts[item] = sums;
  }
};

SnowBudget budget_of(const Backend& backend, const Slide& routed) {
  constexpr int threads = 16'384;
  const Grid& grid = routed.ways.ground.grid;
  Buffer<Accounts> parts(backend, threads);
  launch(backend, "snow accounts", threads,
         Accountant{routed, divide_up(grid.size(), threads), backend.gpu_shaped ? threads : 1, parts});
  const std::vector<Accounts> all = parts.read();
  const auto total_m3 = [&](long long Accounts::* account) {
    long long sum = 0;
    for (const Accounts& part : all) sum += part.*account;
    return static_cast<double>(sum) / Accounts::units_per_m * grid.cell_m * grid.cell_m;
  };
  return {total_m3(&Accounts::fallen), total_m3(&Accounts::held), total_m3(&Accounts::left_grid),
          total_m3(&Accounts::lost_in_pits), total_m3(&Accounts::lost_to_cap)};
}

}  // namespace

RoutedSnow route_snow(const Backend& backend, const Terrain& terrain, const Buffer<float>& fallen_m,
                      const Buffer<float>& hold_m, const SnowModel& model) {
  RoutedSnow routed{{backend, static_cast<std::size_t>(fallen_m.size())}, {}};
  for (const Grid& grid : terrain.grids) {
    Downhill downhill(backend, {grid, terrain.height_m});
    Buffer<float> load_m(backend, grid.size());
    const Slide slide{downhill.ways(),  fallen_m, hold_m,        model.deposit_cap_m,
                      model.pit_fill_m, load_m,   routed.depth_m};
    route(backend, downhill, slide);
    routed.budgets.push_back(budget_of(backend, slide));
  }
  return routed;
}

}  // namespace firn::FIRN_TARGET
