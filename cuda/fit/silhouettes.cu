#include <utility>

#include "cuda/core/batch.cuh"
#include "cuda/fit/silhouette_sweeper.cuh"

namespace firn::FIRN_TARGET {
namespace {

/// Items are a grid's blocks.
struct BlockClimber {
  Grid grid;
  View<const float> height_m;
  View<float> tops_m;

  FIRN_KERNEL void operator()(int block) const {
    const Blocks blocks(grid);
    const int left = block % blocks.columns * block_cells;
    const int bottom = block / blocks.columns * block_cells;
    float top_m = -infinity;
    for (int row = bottom; row < smaller(grid.rows, bottom + block_cells); ++row) {
      for (int column = left; column < smaller(grid.columns, left + block_cells); ++column)
        top_m = larger(top_m, height_m[grid.index(column, row)]);
    }
    tops_m[blocks.first + block] = top_m;
  }
};

/// Each block takes the highest of the nine round it.
struct BlockWidener {
  Blocks blocks;
  View<const float> own_m;
  View<float> tops_m;

  FIRN_KERNEL void operator()(int block) const {
    const int column = block % blocks.columns;
    const int row = block / blocks.columns;
    float top_m = -infinity;
    for (int near = 0; near < 9; ++near)
      top_m = larger(top_m,
                     own_m[blocks.first + clamped(row + near / 3 - 1, 0, blocks.rows - 1) * blocks.columns +
                           clamped(column + near % 3 - 1, 0, blocks.columns - 1)]);
    tops_m[blocks.first + block] = top_m;
  }
};

// With too few bearings to fill a GPU, each stretch gets a thread. In the next two, items are bearings within
// stretches.

struct StretchClimber {
  SweepRays rays;
  View<Top> tops;

  FIRN_KERNEL void operator()(int item) const {
    tops[item] = climb(rays, bearing_vector(rays.sweep.bearing_rad(item % rays.sweep.bearings)),
                       item / rays.sweep.bearings, {-infinity, unknown}, {nullptr, {item}});
  }
};

/// A stretch that shows above those before it is climbed again, from their top.
struct StretchRidgeFinder {
  SweepRays rays;
  View<const Top> tops;
  View<Crest> stretch_crests;

  FIRN_KERNEL void operator()(int item) const {
    const int bearing = item % rays.sweep.bearings;
    const RidgeList ridges{stretch_crests, item * crests_per_bearing};
    ridges.clear();
    Top top{-infinity, unknown};
    for (int nearer = bearing; nearer < item; nearer += rays.sweep.bearings) {
      if (tops[nearer].tangent > top.tangent) top = tops[nearer];
    }
    if (tops[item].tangent > top.tangent)
      top = climb(rays, bearing_vector(rays.sweep.bearing_rad(bearing)), item / rays.sweep.bearings, top,
                  {&stretch_crests, {item}});
    stretch_crests[ridges.first] = rays.skyline_of(top.tangent, top.distance_m);
  }
};

/// Items are bearings.
struct RidgeMerger {
  int bearings;
  View<const Crest> stretch_crests;
  View<Crest> crests;

  FIRN_KERNEL void operator()(int bearing) const {
    const RidgeList ridges{crests, bearing * crests_per_bearing};
    ridges.clear();
    const int stride = bearings * crests_per_bearing;
    const int last = stretch_crests.size() - stride + ridges.first;
    crests[ridges.first] = stretch_crests[last];
    int rank = 1;
    for (int first = last; first >= 0 && rank < crests_per_bearing; first -= stride) {
      for (int from = first + 1; rank < crests_per_bearing && is_known(stretch_crests[from].distance_m);
           ++from)
        crests[ridges.first + rank++] = stretch_crests[from];
    }
  }
};

}  // namespace

Buffer<float> bound_blocks(const Backend& backend, const Terrain& rings) {
  Buffer<float> own_m(backend, rings.height_m.size() / 4 + 1, Density::sparse);
  Buffer<float> tops_m(backend, own_m.size(), Density::sparse);
  Batch<BlockClimber> climbers("climb blocks");
  Batch<BlockWidener> wideners("widen blocks");
  for (int done = -1; const Grid& grid : rings.grids) {
    if (std::exchange(done, grid.first) == grid.first) continue;  // rings may share a grid
    const Blocks blocks(grid);
    climbers.add(blocks.columns * blocks.rows, {grid, rings.height_m, own_m});
    wideners.add(blocks.columns * blocks.rows, {blocks, own_m, tops_m});
  }
  Upload upload(backend);
  run_in_turn(backend, upload, climbers, wideners);
  return tops_m;
}

Buffer<Crest> sweep_silhouettes(const Backend& backend, const std::vector<Lookout>& lookouts) {
  constexpr std::size_t enough_bearings = 50'000;
  constexpr int parts_per_ring = 8;
  std::size_t bearings = 0;
  for (const Lookout& lookout : lookouts) bearings += lookout.sweep.bearings;
  const bool in_stretches = backend.gpu_shaped && bearings < enough_bearings;
  const Buffer<Crest> all(backend, bearings * crests_per_bearing);

  Upload upload(backend);
  std::vector<Buffer<Ring>> rings;
  std::vector<Buffer<Top>> tops;
  std::vector<Buffer<Crest>> stretch_crests;
  Batch<OnLanes<SilhouetteSweeper>> sweepers("sweep silhouettes");
  Batch<StretchClimber> climbers("climb stretches");
  Batch<StretchRidgeFinder> finders("find ridges");
  Batch<RidgeMerger> mergers("merge ridges");
  for (int first = 0; const auto& [ground, centre_m, sweep] : lookouts) {
    Buffer<Crest> crests = all.slice(first, sweep.bearings * crests_per_bearing);
    first += crests.size();
    rings.push_back(upload.add(rings_around(*ground, sweep.eye_m)));
    const SweepRays rays{ground->terrain.height_m,
                         ground->block_tops_m,
                         rings.back(),
                         sweep,
                         horizontal(sweep.eye_m) - centre_m,
                         ground->near_m,
                         drop_per_m2(ground->refraction),
                         in_stretches ? parts_per_ring : 1};
    if (!in_stretches) {
      sweepers.add(sweep.bearings, {{rays, crests}});
      continue;
    }
    const int items = sweep.bearings * rays.stretches();
    climbers.add(items, {rays, tops.emplace_back(backend, items)});
    finders.add(items, {rays, tops.back(), stretch_crests.emplace_back(backend, items * crests_per_bearing)});
    mergers.add(sweep.bearings, {sweep.bearings, stretch_crests.back(), crests});
  }
  run_in_turn(backend, upload, sweepers, climbers, finders, mergers);
  return all;
}

}  // namespace firn::FIRN_TARGET
