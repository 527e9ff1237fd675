#include "cuda/terrain/cover.hpp"
#include "cuda/terrain/sampling.cuh"

namespace firn::FIRN_TARGET {
namespace {

struct CoverCompleter {
  Ground ground;
  View<const CoverShares> mapped;
  CoverModel model;
  View<CoverShares> cover;

  [[nodiscard]] FIRN_KERNEL CoverShares estimate(float height_m, float slope_deg) const {
    if (fabsf(height_m) < 0.5F && slope_deg < 0.5F) return {0, 0, 0, 1};
    // Plants stop lower on steep ground, which makes their upper edges follow the relief.
    const float above_treeline_m = height_m - model.treeline_m + 8 * (slope_deg - 25);
    const float cliff = smoothstep(model.cliff_slope_deg - 6, model.cliff_slope_deg + 6, slope_deg);
    const float scree = smoothstep(0, 2 * model.meadow_belt_m, above_treeline_m + model.meadow_belt_m / 4);
    const float bare = larger(cliff, scree);
    return {0, (1 - bare) * (1 - smoothstep(-200, 200, above_treeline_m)), bare, 0};
  }

  FIRN_KERNEL void operator()(int item) const {
    const Node node(ground.grid, item);
    const float height_m = ground.height_m[node.index];
    if (!is_known(height_m)) {
      cover[node.index] = {};
      return;
    }
    const float slope_deg = slope_deg_of(ground.gradient(node.column, node.row));
    const CoverShares given = mapped[node.index];
    const CoverShares land = is_known(given.tree) ? given : estimate(height_m, slope_deg);
    // The other shares fill what the ice leaves. Ice that is too steep to hold is rock.
    const float room = 1 - given.ice;
    const float wall = smoothstep(model.ice_max_slope_deg - 2, model.ice_max_slope_deg + 2, slope_deg);
    cover[node.index] = {given.ice * (1 - wall), land.tree * room, land.bare * room + given.ice * wall,
                         land.water * room};
  }
};

}  // namespace

Buffer<CoverShares> complete_cover(const Backend& backend, const Terrain& terrain,
                                   const Buffer<CoverShares>& mapped, const CoverModel& model) {
  Buffer<CoverShares> cover(backend, mapped.size());
  for (const Grid& grid : terrain.grids) {
    launch(backend, "cover", grid.size(), CoverCompleter{{grid, terrain.height_m}, mapped, model, cover});
  }
  return cover;
}

}  // namespace firn::FIRN_TARGET
