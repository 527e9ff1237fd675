// Flow to strictly lower cells. It has no cycles, so a cell that gathers from its donors in a fixed order,
// once they are all done, gets what a pass over the cells sorted by height would give it. Two schedules do
// that, with the same bits: by chains on the CPU, and by frontiers on a GPU.
//
// A Flow has its `ways`, a type `Passed` that is all zeros where nothing moves, and `settle(cell, passed)`,
// which gathers from the donors and returns what the cell passes on.
#pragma once

#include "cuda/core/atomics.cuh"
#include "cuda/terrain/sampling.cuh"

namespace firn::FIRN_TARGET {

// The eight neighbours are numbered as on a 3 × 3 pad without its middle.
inline constexpr int neighbours = 8;
FIRN_KERNEL int column_step(int neighbour) { return (neighbour + neighbour / 4) % 3 - 1; }
FIRN_KERNEL int row_step(int neighbour) { return (neighbour + neighbour / 4) / 3 - 1; }
FIRN_KERNEL float per_distance(int neighbour) {
  return column_step(neighbour) != 0 && row_step(neighbour) != 0 ? 0.70710678F : 1;
}

/// Calls `visit` with the number of each neighbour whose bit is set, lowest first.
template <class Visit>
FIRN_KERNEL void for_neighbours_in(unsigned bits, const Visit& visit) {
#ifdef __CUDACC__
  FIRN_UNROLL
  for (int neighbour = 0; neighbour < neighbours; ++neighbour) {
    if ((bits >> neighbour & 1U) != 0) visit(neighbour);
  }
#else
  for (; bits != 0; bits &= bits - 1) visit(std::countr_zero(bits));
#endif
}

/// A bit for each lower neighbour. A cell with none is a pit. An edge lacks known ground on some side, and
/// passes nothing on.
using Receivers = std::uint16_t;
inline constexpr Receivers at_edge = 1U << neighbours;

FIRN_KERNEL bool is_inner(const Grid& grid, int column, int row) {
  return column > 0 && row > 0 && column + 1 < grid.columns && row + 1 < grid.rows;
}

struct ReceiverFinder {
  Ground ground;
  View<Receivers> receivers;

  FIRN_KERNEL void operator()(int item) const {
    const Node node(ground.grid, item);
    const float here_m = ground.height_m[node.index];
    float sum_m = unknown;
    unsigned bits = 0;
    if (is_inner(ground.grid, node.column, node.row)) {
      sum_m = here_m;
      FIRN_UNROLL
      for (int neighbour = 0; neighbour < neighbours; ++neighbour) {
        const float there_m =
            ground.height_m[node.index + row_step(neighbour) * ground.grid.columns + column_step(neighbour)];
        sum_m += there_m;
        bits |= (there_m < here_m ? 1U : 0U) << neighbour;
      }
    }
    receivers[item] = is_known(sum_m) ? static_cast<Receivers>(bits) : at_edge;
  }
};

struct DonorFinder {
  Grid grid;
  View<const Receivers> receivers;
  View<std::uint8_t> donors;  ///< one bit for each neighbour
  View<int> donor_counts;

  FIRN_KERNEL void operator()(int item) const {
    // A step past the side of the grid lands on an edge, which is no donor.
    const bool inner = item > grid.columns && item + grid.columns + 1 < grid.size();
    unsigned bits = 0;
    unsigned count = 0;
    FIRN_UNROLL
    for (int neighbour = 0; neighbour < neighbours; ++neighbour) {
      const int other = item + row_step(neighbour) * grid.columns + column_step(neighbour);
      const unsigned gives = inner || (other >= 0 && other < grid.size())
                                 ? receivers[other] >> (neighbours - 1 - neighbour) & 1U
                                 : 0;
      bits |= gives << neighbour;
      count += gives;
    }
    donors[item] = static_cast<std::uint8_t>(bits);
    donor_counts[item] = static_cast<int>(count);
  }
};

struct Ways {
  Ground ground;
  View<const Receivers> receivers;
  View<const std::uint8_t> donors;

  [[nodiscard]] FIRN_KERNEL int step(int neighbour) const {
    return row_step(neighbour) * ground.grid.columns + column_step(neighbour);
  }
  [[nodiscard]] FIRN_KERNEL float height_m(int cell) const {
    return ground.height_m[ground.grid.first + cell];
  }

  /// The sum of drop ÷ distance over the lower neighbours, which share the flow in that proportion.
  [[nodiscard]] FIRN_KERNEL float drops_m(int cell) const {
    float sum_m = 0;
    FIRN_UNROLL
    for (int neighbour = 0; neighbour < neighbours; ++neighbour)
      sum_m += larger(0.0F, height_m(cell) - height_m(cell + step(neighbour))) * per_distance(neighbour);
    return sum_m;
  }

  template <class Visit>
  FIRN_KERNEL void for_receivers(int cell, const Visit& visit) const {
    for_neighbours_in(receivers[cell] % at_edge, [&](int neighbour) { visit(cell + step(neighbour)); });
  }
};

/// One grid's ways down. It serves one flow, which uses up the counts.
struct Downhill {
  Ground ground;
  Buffer<Receivers> receivers;
  Buffer<std::uint8_t> donors;
  Buffer<int> donor_counts;

  Downhill(const Backend& backend, const Ground& on)
      : ground(on),
        receivers(backend, on.grid.size()),
        donors(backend, on.grid.size()),
        donor_counts(backend, on.grid.size()) {
    launch(backend, "find receivers", receivers.size(), ReceiverFinder{ground, receivers});
    launch(backend, "find donors", receivers.size(),
           DonorFinder{ground.grid, receivers, donors, donor_counts});
  }

  [[nodiscard]] Ways ways() const { return {ground, receivers, donors}; }
};

/// One launch, in which the thread that finishes a cell's last donor goes on with that cell. No thread waits,
/// but the last to arrive may inherit a whole basin.
template <class Flow>
struct ChainRouter {
  Flow flow;
  View<int> waiting;  ///< once a cell's count is zero, its owner keeps the link to the next ready cell here
  View<typename Flow::Passed> passed;

  FIRN_KERNEL void operator()(int item) const {
    if (flow.ways.donors[item] != 0) return;
    for (int cell = item, ready = -1; cell >= 0;) {
      passed[cell] = flow.settle(cell, passed);
      flow.ways.for_receivers(cell, [&](int receiver) {
        if (count_down(waiting[receiver]) == 0) {
          waiting[receiver] = ready;
          ready = receiver;
        }
      });
      cell = ready;
      if (cell >= 0) ready = waiting[cell];
    }
  }
};

/// The cells that a round settles. Two of these take turns.
template <class Passed>
struct Frontier {
  Buffer<int> cells;
  Buffer<int> nominations;  ///< of each cell; the first puts it on the list
  Buffer<Passed> passed;    ///< before the round
};

/// The first round settles every cell as if no snow slid in. A cell that then passes on something new
/// puts its receivers on the next frontier, so there are as many rounds as the longest slide has cells. It
/// puts itself there too, which brings the other copy of `passed` up to date.
template <class Flow>
struct FrontierRouter {
  Flow flow;
  int round;  ///< −1 for the first; otherwise the place of its frontier's size in `sizes`
  int threads;
  View<int> sizes;
  View<const int> cells;
  View<int> nominations;
  View<const typename Flow::Passed> passed;
  View<int> next_cells;
  View<int> next_nominations;
  View<typename Flow::Passed> next_passed;

  FIRN_KERNEL void operator()(int item) const {
    const auto nominate = [&](int cell) {
      if (add_to(next_nominations[cell], 1) == 0) next_cells[add_to(sizes[round + 1], 1)] = cell;
    };
    const int size = round < 0 ? threads : sizes[round];
    for (int place = item; place < size; place += threads) {
      const int cell = round < 0 ? place : cells[place];
      nominations[cell] = 0;
      const auto own = flow.settle(cell, passed);
      next_passed[cell] = own;
      if (own != passed[cell]) {
        nominate(cell);
        flow.ways.for_receivers(cell, nominate);
      }
    }
  }
};

template <class Passed>
struct FlowStiller {
  View<Passed> passed;

  FIRN_KERNEL void operator()(int cell) const { passed[cell] = {}; }
};

/// The host reads a frontier's size only after several rounds, because each read waits for the GPU.
template <class Flow>
void route_by_frontiers(const Backend& backend, const Flow& flow) {
  using Passed = typename Flow::Passed;
  constexpr int rounds_between_reads = 32;
  constexpr int fewest_threads = 1024;
  const int cells = flow.ways.ground.grid.size();
  const auto empty = [&] {
    Frontier<Passed> frontier{Buffer<int>(backend, cells), filled(backend, cells, 0),
                              Buffer<Passed>(backend, cells)};
    launch(backend, "still the flow", cells, FlowStiller<Passed>{frontier.passed});
    return frontier;
  };
  Frontier<Passed> now = empty();
  Frontier<Passed> next = empty();
  Buffer<int> sizes = filled(backend, 1, 0);
  const auto advance = [&](int round, int threads) {
    launch(backend, "route a frontier", threads,
           FrontierRouter<Flow>{flow, round, threads, sizes, now.cells, now.nominations, now.passed,
                                next.cells, next.nominations, next.passed});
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

template <class Flow>
void route(const Backend& backend, Downhill& downhill, const Flow& flow) {
  if (backend.gpu_shaped) {
    route_by_frontiers(backend, flow);
    return;
  }
  Buffer<typename Flow::Passed> passed(backend, downhill.donors.size());
  launch(backend, "route by chains", passed.size(), ChainRouter<Flow>{flow, downhill.donor_counts, passed});
}

}  // namespace firn::FIRN_TARGET
