#include "cuda/terrain/sampling.cuh"
#include "cuda/weather/weather.hpp"

namespace firn::FIRN_TARGET {
namespace {

/// The highest that any ground towards the sun stands above the line from it, in steps that grow.
struct ShadowTopFinder {
  static constexpr bool has_wide_items = true;

  Ground ground;
  Vec3 sun;
  Vec2 eye_m;
  Grid grid;
  View<float> top_m;

  FIRN_KERNEL void operator()(int item) const {
    constexpr float highest_m = 9000;
    const Node node(grid, item);
    const Vec2 position_m = grid.position_m(node.column, node.row);
    const Vec3 local = sun_at(sun, position_m - eye_m);
    const float level = larger(1e-3F, length(horizontal(local)));
    const float curve = drop_per_m2(standard_refraction);
    float top = -highest_m;
    for (float along_m = 0;; along_m += larger(ground.grid.cell_m, 0.04F * along_m)) {
      const Spot spot =
          spot_at(ground.grid, ground.grid.to_cells(position_m + horizontal(local) * (along_m / level)));
      const float fall_m = along_m * (local.z / level + along_m * curve);
      if (spot.index < 0 || highest_m - fall_m < top) break;
      top = larger(top, spot.read(ground.height_m) - fall_m);
    }
    top_m[item] = top;
  }
};

}  // namespace

ShadowTops find_shadow_tops(const Backend& backend, const Terrain& terrain, Vec3 sun, Vec2 eye_m) {
  constexpr int most_side = 256;
  const Grid& outer = terrain.grids.back();
  const int stride = divide_up(larger(outer.columns, outer.rows), most_side);
  const Grid grid{larger(2, outer.columns / stride), larger(2, outer.rows / stride), outer.origin_m,
                  outer.cell_m * static_cast<float>(stride)};
  ShadowTops tops{grid, {backend, static_cast<std::size_t>(grid.size())}};
  launch(backend, "find shadow tops", grid.size(),
         ShadowTopFinder{{outer, terrain.height_m}, sun, eye_m, grid, tops.height_m});
  return tops;
}

}  // namespace firn::FIRN_TARGET
