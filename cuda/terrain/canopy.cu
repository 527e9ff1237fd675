#include "cuda/core/random.hpp"
#include "cuda/terrain/cover.hpp"
#include "cuda/terrain/sampling.cuh"

namespace firn::FIRN_TARGET {
namespace {

struct CanopyRaiser {
  Ground ground;
  View<const Grid> cover_grids;
  View<const CoverShares> cover;
  Vec2 eye_m;
  float canopy_m;
  View<float> raised_m;

  FIRN_KERNEL void operator()(int item) const {
    const Node node(ground.grid, item);
    const Vec2 position_m = ground.grid.position_m(node.column, node.row);
    Spot spot;
    for (int tier = 0; tier != cover_grids.size(); ++tier) {
      spot = spot_at(cover_grids[tier], cover_grids[tier].to_cells(position_m));
      if (spot.index >= 0) break;
    }
    const float trees = spot.index >= 0 ? spot.read(cover).tree : 0;
    // Stands differ in height, and single trees only a little: a tall node would be a spike. The camera
    // stands in a clearing.
    const float ragged =
        smaller(0.12F, 2 / ground.grid.cell_m) * (2 * random_unit(node.column, node.row, 0) - 1) +
        0.2F * saturate(2 - ground.grid.cell_m / 45) * value_noise(position_m * (1.0F / 90), 0);
    raised_m[node.index] =
        ground.height_m[node.index] +
        canopy_m * trees * (1 + ragged) *
            smoothstep(0, 30 * canopy_m, length(position_m - eye_m) - 2 * ground.grid.cell_m);
  }
};

}  // namespace

Buffer<float> raise_canopy(const Backend& backend, const Terrain& bare, const Terrain& covered,
                           const Buffer<CoverShares>& cover, Vec2 eye_m, float canopy_m) {
  Buffer<float> raised_m(backend, bare.height_m.size());
  for (const Grid& grid : bare.grids)
    launch(backend, "raise canopy", grid.size(),
           CanopyRaiser{{grid, bare.height_m}, covered.grid_table, cover, eye_m, canopy_m, raised_m});
  return raised_m;
}

}  // namespace firn::FIRN_TARGET
