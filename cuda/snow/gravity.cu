// Snow that slides. Flow to strictly lower cells has no cycles, so a cell can gather from its donors, in a
// fixed order, once they are all done; that equals a pass over the cells sorted by height. It takes one
// launch: the thread that finishes a cell's last donor goes on with that cell, so no thread waits.
#include "cuda/core/algorithms.hpp"
#include "cuda/core/atomics.cuh"
#include "cuda/snow/snow.hpp"
#include "cuda/terrain/sampling.cuh"

namespace firn::FIRN_TARGET {
namespace {

// The eight neighbours are numbered as on a 3 × 3 pad without its middle.
constexpr int neighbours = 8;
FIRN_KERNEL int column_step(int neighbour) { return (neighbour + neighbour / 4) % 3 - 1; }
FIRN_KERNEL int row_step(int neighbour) { return (neighbour + neighbour / 4) / 3 - 1; }
FIRN_KERNEL float per_distance(int neighbour) {
  return column_step(neighbour) != 0 && row_step(neighbour) != 0 ? 0.70710678F : 1;
}

/// Whether a cell has known ground all round; only such cells pass snow on.
struct InteriorFinder {
  Ground ground;
  View<std::uint8_t> interior;

  FIRN_KERNEL void operator()(int item) const {
    const Node node(ground.grid, item);
    float sum_m = ground.height_m[node.index];
    FIRN_UNROLL
    for (int neighbour = 0; neighbour < neighbours; ++neighbour) {
      sum_m += ground.node(node.column + column_step(neighbour), node.row + row_step(neighbour));
    }
    interior[item] = is_known(sum_m) ? 1 : 0;
  }
};

struct DonorFinder {
  Ground ground;
  View<const std::uint8_t> interior;
  View<std::uint8_t> donors;  ///< one bit for each neighbour
  View<int> waiting;

  FIRN_KERNEL void operator()(int item) const {
    const Node node(ground.grid, item);
    unsigned bits = 0;
    int count = 0;
    FIRN_UNROLL
    for (int neighbour = 0; neighbour < neighbours; ++neighbour) {
      const int column = node.column + column_step(neighbour);
      const int row = node.row + row_step(neighbour);
      if (ground.node(column, row) > ground.height_m[node.index] &&
          interior[row * ground.grid.columns + column] != 0) {
        bits |= 1U << neighbour;
        ++count;
      }
    }
    donors[item] = static_cast<std::uint8_t>(bits);
    waiting[item] = count;
  }
};

struct Router {
  Ground ground;
  View<const std::uint8_t> interior;
  View<const std::uint8_t> donors;
  View<const float> fallen_m;
  View<const float> hold_m;
  SnowModel model;
  View<int> waiting;  ///< once a cell's count is zero, its owner keeps the link to the next ready cell here
  View<float> passed_per_drop;
  View<float> load_m;
  View<float> depth_m;

  [[nodiscard]] FIRN_KERNEL int step(int neighbour) const {
    return row_step(neighbour) * ground.grid.columns + column_step(neighbour);
  }
  [[nodiscard]] FIRN_KERNEL float height_m(int cell) const {
    return ground.height_m[ground.grid.first + cell];
  }

  /// Settles a cell, and puts the receivers that it frees on the list that starts at `ready`.
  FIRN_KERNEL void settle(int cell, int& ready) const {
    const int index = ground.grid.first + cell;
    const float here_m = height_m(cell);
    float arrived_m = fallen_m[index];
    FIRN_UNROLL
    for (int neighbour = 0; neighbour < neighbours; ++neighbour) {
      if ((donors[cell] >> neighbour & 1) == 0) continue;
      const int donor = cell + step(neighbour);
      arrived_m += passed_per_drop[donor] * ((height_m(donor) - here_m) * per_distance(neighbour));
    }
    load_m[cell] = arrived_m;
    const float kept_m = smaller(arrived_m, hold_m[index]);
    depth_m[index] = smaller(kept_m, model.deposit_cap_m);
    passed_per_drop[cell] = 0;
    if (interior[cell] == 0) return;

    float drops_m = 0;
    FIRN_UNROLL
    for (int neighbour = 0; neighbour < neighbours; ++neighbour) {
      drops_m += larger(0.0F, here_m - height_m(cell + step(neighbour))) * per_distance(neighbour);
    }
    if (drops_m == 0) {
      depth_m[index] = smaller(arrived_m, model.pit_fill_m);
      passed_per_drop[cell] = unknown;  // marks a pit, which is nobody's donor
      return;
    }
    passed_per_drop[cell] = (arrived_m - kept_m) / drops_m;
    FIRN_UNROLL
    for (int neighbour = 0; neighbour < neighbours; ++neighbour) {
      const int receiver = cell + step(neighbour);
      if (height_m(receiver) < here_m && count_down(waiting[receiver]) == 0) {
        waiting[receiver] = ready;
        ready = receiver;
      }
    }
  }

  FIRN_KERNEL void operator()(int item) const {
    if (donors[item] != 0) return;
    for (int cell = item, ready = -1; cell >= 0;) {
      settle(cell, ready);
      cell = ready;
      if (cell >= 0) ready = waiting[cell];
    }
  }
};

enum class Account : std::uint8_t { fallen, held, left_grid, lost_in_pits, lost_to_cap };

/// Each account is worked out from what arrived at the cells, so the budget closes only if the flows do.
struct Accountant {
  Router routed;
  Account account;
  View<float> entry_m;

  [[nodiscard]] FIRN_KERNEL float entry(int cell) const {
    const int index = routed.ground.grid.first + cell;
    const float load_m = routed.load_m[cell];
    const float kept_m = smaller(load_m, routed.hold_m[index]);
    const bool pit = !is_known(routed.passed_per_drop[cell]);
    switch (account) {
      case Account::fallen:
        return routed.fallen_m[index];
      case Account::held:
        return routed.depth_m[index];
      case Account::left_grid:
        return routed.interior[cell] == 0 ? load_m - kept_m : 0;
      case Account::lost_in_pits:
        return pit ? load_m - routed.depth_m[index] : 0;
      default:
        return pit ? 0 : kept_m - routed.depth_m[index];
    }
  }

  FIRN_KERNEL void operator()(int cell) const { entry_m[cell] = entry(cell); }
};

}  // namespace

RoutedSnow route_snow(const Backend& backend, const Terrain& terrain, const Buffer<float>& fallen_m,
                      const Buffer<float>& hold_m, const SnowModel& model) {
  RoutedSnow routed{{backend, static_cast<std::size_t>(fallen_m.size())}, {}};
  for (const Grid& grid : terrain.grids) {
    const Ground ground{grid, terrain.height_m};
    Buffer<std::uint8_t> interior(backend, grid.size());
    Buffer<std::uint8_t> donors(backend, grid.size());
    Buffer<int> waiting(backend, grid.size());
    Buffer<float> passed_per_drop(backend, grid.size());
    Buffer<float> load_m(backend, grid.size());
    launch(backend, "find interior", grid.size(), InteriorFinder{ground, interior});
    launch(backend, "find donors", grid.size(), DonorFinder{ground, interior, donors, waiting});
    const Router router{ground, interior, donors,          fallen_m, hold_m,
                        model,  waiting,  passed_per_drop, load_m,   routed.depth_m};
    launch(backend, "route snow", grid.size(), router);

    Buffer<float> entry_m(backend, grid.size());
    const auto total_m3 = [&](Account account) {
      launch(backend, "snow account", grid.size(), Accountant{router, account, entry_m});
      return exact_sum(backend, entry_m) * grid.cell_m * grid.cell_m;
    };
    routed.budgets.push_back({total_m3(Account::fallen), total_m3(Account::held),
                              total_m3(Account::left_grid), total_m3(Account::lost_in_pits),
                              total_m3(Account::lost_to_cap)});
  }
  return routed;
}

}  // namespace firn::FIRN_TARGET
