#include "cuda/core/random.hpp"
#include "cuda/terrain/crags.hpp"
#include "cuda/terrain/sampling.cuh"

namespace firn::FIRN_TARGET {
namespace {

struct CragRaiser {
  static constexpr bool has_wide_items = true;

  Ground ring;
  View<const Grid> cover_grids;
  View<const CoverShares> cover;
  Crags crags;
  Grid grid;
  View<float> rough_m;

  /// A wave's height over its length.
  [[nodiscard]] FIRN_KERNEL float steepness_at(Vec2 position_m, float here_m) const {
    Spot spot;
    for (int tier = 0; spot.index == -1 && tier != cover_grids.size(); ++tier)
      spot = spot_at(cover_grids[tier], cover_grids[tier].to_cells(position_m));
    if (spot.index == -1) return 0;
    const CoverShares shares = spot.read(cover);
    const float step_m = ring.grid.cell_m;
    const Vec2 rise_m{ring.at(position_m + Vec2{step_m, 0}) - here_m,
                      ring.at(position_m + Vec2{0, step_m}) - here_m};
    const float cliff = smoothstep(0.45F, 1.0F, length(rise_m) / step_m);
    return saturate(1 - 2 * shares.water - shares.tree) * (0.02F + shares.bare * mix(0.08F, 0.24F, cliff));
  }

  FIRN_KERNEL void operator()(int item) const {
    const Node node(grid, item);
    const Vec2 position_m = grid.position_m(node.column, node.row);
    const float here_m = ring.at(position_m);
    const Vec2 offset_m = position_m - crags.eye_m;
    const float distance_m = sqrtf(dot(offset_m, offset_m) + square(crags.clearance_m));
    const float shortest_m = Crags::shortest_cells * larger(0.1F, Crags::cell_rad * distance_m);
    float sum_m = 0;
    Vec2 axis{0.8F, 0.6F};
    int seed = crags.seed;
    for (float wavelength_m = crags.longest_m; wavelength_m > shortest_m; wavelength_m /= 2.3F) {
      // Folding a noise at zero leaves sharp crests between round hollows. Their mean is about 0.
      const Vec2 at{dot(position_m, axis), cross(axis, position_m)};
      const float crest = 0.7F - 2 * fabsf(value_noise(at * (1 / wavelength_m), ++seed));
      sum_m += wavelength_m * saturate(wavelength_m / shortest_m - 1) *
               square(saturate(distance_m / (35 * wavelength_m))) * crest;
      axis = axis * 0.6F + Vec2{-axis.y, axis.x} * 0.8F;
    }
    rough_m[node.index] = here_m + sum_m * steepness_at(position_m, here_m);
  }
};

struct HeightCopier {
  View<const float> from_m;
  int from;
  View<float> to_m;
  int to;

  FIRN_KERNEL void operator()(int item) const { to_m[to + item] = from_m[from + item]; }
};

}  // namespace

void copy_heights(const Backend& backend, const Grid& ring, const Buffer<float>& ring_m, const Grid& rough,
                  Buffer<float>& rough_m) {
  launch(backend, "copy heights", rough.size(), HeightCopier{ring_m, ring.first, rough_m, rough.first});
}

void raise_crags(const Backend& backend, const Grid& ring, const Buffer<float>& ring_m,
                 const Terrain& covered, const Buffer<CoverShares>& cover, const Crags& crags,
                 const Grid& rough, Buffer<float>& rough_m) {
  launch(backend, "raise crags", rough.size(),
         CragRaiser{{ring, ring_m}, covered.grid_table, cover, crags, rough, rough_m});
}

}  // namespace firn::FIRN_TARGET
