#include "cuda/terrain/cover.hpp"
#include "cuda/terrain/sampling.cuh"

namespace firn::FIRN_TARGET {
namespace {

struct CoverCompleter {
  Ground ground;
  View<const CoverShares> mapped;
  CoverModel model;
  View<CoverShares> cover;

  /// Rockfall runs out on the slope below a cliff.
  [[nodiscard]] FIRN_KERNEL float talus(const Node& node, float slope_deg) const {
    if (slope_deg <= 12) return 0;
    const Vec2 gradient = ground.gradient(node.column, node.row);
    const float reach_m = larger(model.talus_reach_m / 2, ground.grid.cell_m);
    const Vec2 step_m = gradient * (reach_m / larger(1e-6F, length(gradient)));
    const Vec2 here_m = ground.grid.position_m(node.column, node.row);
    const float above_deg =
        atanf((ground.at(here_m + step_m * 2) - ground.at(here_m + step_m)) / reach_m) / rad_per_deg;
    return smoothstep(-4, 6, above_deg - model.cliff_slope_deg) * smoothstep(12, 22, slope_deg);
  }

  [[nodiscard]] FIRN_KERNEL CoverShares estimate(const Node& node, float height_m, float slope_deg) const {
    if (fabsf(height_m) < 0.5F && slope_deg < 0.5F) return {0, 0, 0, 1};
    // Plants stop lower on steep ground, which makes their upper edges follow the relief.
    const float above_treeline_m = height_m - model.treeline_m + 8 * (slope_deg - 25);
    const float cliff = smoothstep(model.cliff_slope_deg - 6, model.cliff_slope_deg + 6, slope_deg);
    const float scree = smoothstep(0, 2 * model.meadow_belt_m, above_treeline_m + model.meadow_belt_m / 4);
    const float bare = larger(larger(cliff, scree), talus(node, slope_deg));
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
    const CoverShares land = is_known(given.tree) ? given : estimate(node, height_m, slope_deg);
    // The other shares fill what the ice leaves. Ice that is too steep to hold is rock.
    const float room = 1 - given.ice;
    const float wall = smoothstep(model.ice_max_slope_deg - 2, model.ice_max_slope_deg + 2, slope_deg);
    cover[node.index] = {given.ice * (1 - wall), land.tree * room, land.bare * room + given.ice * wall,
                         land.water * room};
  }
};

struct MarginBurier {
  Ground ground;
  View<const CoverShares> cover;
  float firn_line_m;
  float reach_cells;
  View<CoverShares> buried;

  FIRN_KERNEL void operator()(int item) const {
    constexpr int points = 12;
    const Node node(ground.grid, item);
    CoverShares shares = cover[node.index];
    float around = 0;
    const float melting = shares.ice * smoothstep(100, -350, ground.height_m[node.index] - firn_line_m);
    Vec2 offset{0, reach_cells};
    for (int point = 0; point < points && melting > 0; ++point) {
      const Vec2 cells = Vec2{static_cast<float>(node.column), static_cast<float>(node.row)} + offset;
      offset = offset * 0.8660254F + Vec2{offset.y, -offset.x} * 0.5F;  // a twelfth of a turn
      const Spot spot = spot_at(ground.grid, cells);
      around += (spot.index < 0 ? 1 : spot.read(cover).ice) / points;
    }
    const float debris = melting * smoothstep(1, 0.62F, around);
    shares.ice -= debris;
    shares.bare += debris;
    buried[node.index] = shares;
  }
};

}  // namespace

Buffer<CoverShares> bury_margins(const Backend& backend, const Terrain& terrain,
                                 const Buffer<CoverShares>& cover, float firn_line_m,
                                 const CoverModel& model) {
  if (model.moraine_m == 0) return cover;
  Buffer<CoverShares> buried(backend, cover.size());
  for (const Grid& grid : terrain.grids)
    launch(backend, "bury margins", grid.size(),
           MarginBurier{{grid, terrain.height_m}, cover, firn_line_m, model.moraine_m / grid.cell_m, buried});
  return buried;
}

Buffer<CoverShares> complete_cover(const Backend& backend, const Terrain& terrain,
                                   const Buffer<CoverShares>& mapped, const CoverModel& model) {
  Buffer<CoverShares> cover(backend, mapped.size());
  for (const Grid& grid : terrain.grids) {
    launch(backend, "cover", grid.size(), CoverCompleter{{grid, terrain.height_m}, mapped, model, cover});
  }
  return cover;
}

}  // namespace firn::FIRN_TARGET
