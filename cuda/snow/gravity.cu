// Snow that slides. Flow to strictly lower cells has no cycles, so a cell that gathers from its donors in a
// fixed order, once they are all done, gets what a pass over the cells sorted by height would give it. Two
// schedules do that, with the same bits: by chains on the CPU, and by frontiers on a GPU.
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

/// Only a slope passes snow on. An edge lacks known ground on some side, and a pit has no lower neighbour.
enum class Footing : std::uint8_t { edge, slope, pit };

struct FootingFinder {
  Ground ground;
  View<Footing> footings;

  FIRN_KERNEL void operator()(int item) const {
    const Node node(ground.grid, item);
    const float here_m = ground.height_m[node.index];
    float sum_m = here_m;
    float lowest_m = here_m;
    FIRN_UNROLL
    for (int neighbour = 0; neighbour < neighbours; ++neighbour) {
      const float there_m = ground.node(node.column + column_step(neighbour), node.row + row_step(neighbour));
      sum_m += there_m;
      lowest_m = smaller(lowest_m, there_m);
    }
    footings[item] = !is_known(sum_m) ? Footing::edge : lowest_m < here_m ? Footing::slope : Footing::pit;
  }
};

struct DonorFinder {
  Ground ground;
  View<const Footing> footings;
  View<std::uint8_t> donors;  ///< one bit for each neighbour
  View<int> donor_counts;

  FIRN_KERNEL void operator()(int item) const {
    const Node node(ground.grid, item);
    unsigned bits = 0;
    int count = 0;
    FIRN_UNROLL
    for (int neighbour = 0; neighbour < neighbours; ++neighbour) {
      const int column = node.column + column_step(neighbour);
      const int row = node.row + row_step(neighbour);
      if (ground.node(column, row) > ground.height_m[node.index] &&
          footings[row * ground.grid.columns + column] == Footing::slope) {
        bits |= 1U << neighbour;
        ++count;
      }
    }
    donors[item] = static_cast<std::uint8_t>(bits);
    donor_counts[item] = count;
  }
};

/// What both schedules do to one cell.
struct Slide {
  Ground ground;
  View<const Footing> footings;
  View<const std::uint8_t> donors;
  View<const float> fallen_m;
  View<const float> hold_m;
  float deposit_cap_m;
  float pit_fill_m;
  View<float> load_m;
  View<float> depth_m;

  [[nodiscard]] FIRN_KERNEL int step(int neighbour) const {
    return row_step(neighbour) * ground.grid.columns + column_step(neighbour);
  }
  [[nodiscard]] FIRN_KERNEL float height_m(int cell) const {
    return ground.height_m[ground.grid.first + cell];
  }

  /// Gathers from the donors, and returns what the cell passes on for each metre of drop ÷ distance.
  template <class Passed>
  [[nodiscard]] FIRN_KERNEL float settle(int cell, const Passed& passed_per_drop) const {
    const int index = ground.grid.first + cell;
    const float here_m = height_m(cell);
    const unsigned donor_bits = donors[cell];
    float arrived_m = fallen_m[index];
    FIRN_UNROLL
    for (int neighbour = 0; neighbour < neighbours; ++neighbour) {
      if ((donor_bits >> neighbour & 1) == 0) continue;
      const int donor = cell + step(neighbour);
      arrived_m += passed_per_drop[donor] * ((height_m(donor) - here_m) * per_distance(neighbour));
    }
    const Footing footing = footings[cell];
    const float kept_m = smaller(arrived_m, hold_m[index]);
    load_m[cell] = arrived_m;
    depth_m[index] =
        footing == Footing::pit ? smaller(arrived_m, pit_fill_m) : smaller(kept_m, deposit_cap_m);
    if (footing != Footing::slope || kept_m == arrived_m) return 0;
    float drops_m = 0;
    FIRN_UNROLL
    for (int neighbour = 0; neighbour < neighbours; ++neighbour) {
      drops_m += larger(0.0F, here_m - height_m(cell + step(neighbour))) * per_distance(neighbour);
    }
    return (arrived_m - kept_m) / drops_m;
  }

  /// The cell must be a slope.
  template <class Visit>
  FIRN_KERNEL void for_receivers(int cell, const Visit& visit) const {
    const float here_m = height_m(cell);
    FIRN_UNROLL
    for (int neighbour = 0; neighbour < neighbours; ++neighbour) {
      if (height_m(cell + step(neighbour)) < here_m) visit(cell + step(neighbour));
    }
  }
};

/// One launch, in which the thread that finishes a cell's last donor goes on with that cell. No thread waits,
/// but the last to arrive may inherit a whole basin.
struct ChainRouter {
  Slide slide;
  View<int> waiting;  ///< once a cell's count is zero, its owner keeps the link to the next ready cell here
  View<float> passed_per_drop;

  FIRN_KERNEL void operator()(int item) const {
    if (slide.donors[item] != 0) return;
    for (int cell = item, ready = -1; cell >= 0;) {
      passed_per_drop[cell] = slide.settle(cell, passed_per_drop);
      if (slide.footings[cell] == Footing::slope) {
        slide.for_receivers(cell, [&](int receiver) {
          if (count_down(waiting[receiver]) == 0) {
            waiting[receiver] = ready;
            ready = receiver;
          }
        });
      }
      cell = ready;
      if (cell >= 0) ready = waiting[cell];
    }
  }
};

/// The cells that a round settles. Two of these take turns.
struct Frontier {
  Buffer<int> cells;
  Buffer<int> nominations;        ///< of each cell; the first puts it on the list
  Buffer<float> passed_per_drop;  ///< before the round
};

/// The first round settles every cell as if no snow slid in. A cell that then passes on more than before
/// puts its receivers on the next frontier, so there are as many rounds as the longest slide has cells. It
/// puts itself there too, which brings the other copy of `passed_per_drop` up to date.
struct FrontierRouter {
  Slide slide;
  int round;  ///< −1 for the first; otherwise the place of its frontier's size in `sizes`
  int threads;
  View<int> sizes;
  View<const int> cells;
  View<int> nominations;
  View<const float> passed_per_drop;
  View<int> next_cells;
  View<int> next_nominations;
  View<float> next_passed_per_drop;

  FIRN_KERNEL void operator()(int item) const {
    const auto nominate = [&](int cell) {
      if (add_to(next_nominations[cell], 1) == 0) next_cells[add_to(sizes[round + 1], 1)] = cell;
    };
    const int size = round < 0 ? threads : sizes[round];
    for (int place = item; place < size; place += threads) {
      const int cell = round < 0 ? place : cells[place];
      nominations[cell] = 0;
      const float passed = slide.settle(cell, passed_per_drop);
      next_passed_per_drop[cell] = passed;
      if (passed > passed_per_drop[cell]) {
        nominate(cell);
        slide.for_receivers(cell, nominate);
      }
    }
  }
};

/// The host reads a frontier's size only after several rounds, because each read waits for the GPU.
void route_by_frontiers(const Backend& backend, const Slide& slide) {
  constexpr int rounds_between_reads = 32;
  constexpr int fewest_threads = 1024;
  const int cells = slide.ground.grid.size();
  const auto empty = [&] {
    return Frontier{Buffer<int>(backend, cells), filled(backend, cells, 0), filled(backend, cells, 0.0F)};
  };
  Frontier now = empty();
  Frontier next = empty();
  Buffer<int> sizes = filled(backend, 1, 0);
  const auto advance = [&](int round, int threads) {
    launch(backend, "route a frontier", threads,
           FrontierRouter{slide, round, threads, sizes, now.cells, now.nominations, now.passed_per_drop,
                          next.cells, next.nominations, next.passed_per_drop});
    std::swap(now, next);
  };
  advance(-1, cells);
  while (const int size = sizes.read().back()) {
    std::vector<int> counts(rounds_between_reads + 1);
    counts.front() = size;
    sizes = {backend, counts};
    const int threads = larger(fewest_threads, 2 * smaller(size, cells / 2));  // a frontier may grow
    for (int round = 0; round < rounds_between_reads; ++round) advance(round, threads);
  }
}

enum class Account : std::uint8_t { fallen, held, left_grid, lost_in_pits, lost_to_cap };

/// Each account is worked out from what arrived at the cells, so the budget closes only if the flows do.
struct Accountant {
  Slide routed;
  Account account;
  View<float> entry_m;

  [[nodiscard]] FIRN_KERNEL float entry(int cell) const {
    const int index = routed.ground.grid.first + cell;
    const float load_m = routed.load_m[cell];
    const float kept_m = smaller(load_m, routed.hold_m[index]);
    const bool pit = routed.footings[cell] == Footing::pit;
    switch (account) {
      case Account::fallen:
        return routed.fallen_m[index];
      case Account::held:
        return routed.depth_m[index];
      case Account::left_grid:
        return routed.footings[cell] == Footing::edge ? load_m - kept_m : 0;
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
    Buffer<Footing> footings(backend, grid.size());
    Buffer<std::uint8_t> donors(backend, grid.size());
    Buffer<int> donor_counts(backend, grid.size());
    Buffer<float> load_m(backend, grid.size());
    launch(backend, "find footings", grid.size(), FootingFinder{ground, footings});
    launch(backend, "find donors", grid.size(), DonorFinder{ground, footings, donors, donor_counts});
    const Slide slide{ground,           footings, donors,        fallen_m, hold_m, model.deposit_cap_m,
                      model.pit_fill_m, load_m,   routed.depth_m};
    if (backend.gpu_shaped) {
      route_by_frontiers(backend, slide);
    } else {
      Buffer<float> passed_per_drop(backend, grid.size());
      launch(backend, "route by chains", grid.size(), ChainRouter{slide, donor_counts, passed_per_drop});
    }

    Buffer<float> entry_m(backend, grid.size());
    const auto total_m3 = [&](Account account) {
      launch(backend, "snow account", grid.size(), Accountant{slide, account, entry_m});
      return exact_sum(backend, entry_m) * grid.cell_m * grid.cell_m;
    };
    routed.budgets.push_back({total_m3(Account::fallen), total_m3(Account::held),
                              total_m3(Account::left_grid), total_m3(Account::lost_in_pits),
                              total_m3(Account::lost_to_cap)});
  }
  return routed;
}

}  // namespace firn::FIRN_TARGET
