#include "cuda/cast/gbuffer.hpp"
#include "cuda/maps/cells.cuh"
#include "cuda/maps/layers.hpp"

namespace firn::FIRN_TARGET {
namespace {

struct HornDifferencer {
  Ground ground;
  View<Vec2> gradients;

  FIRN_KERNEL void operator()(int item) const {
    const Node node(ground.grid, item);
    const auto across = [&](int up) {
      return ground.node(node.column + 1, node.row + up) - ground.node(node.column - 1, node.row + up);
    };
    const auto along = [&](int right) {
      return ground.node(node.column + right, node.row + 1) - ground.node(node.column + right, node.row - 1);
    };
    const Vec2 sum{across(-1) + 2 * across(0) + across(1), along(-1) + 2 * along(0) + along(1)};
    gradients[item] = is_known(sum.x + sum.y) ? sum * (1 / (8 * ground.grid.cell_m))
                                              : ground.gradient(node.column, node.row);
  }
};

struct LayerReader {
  using Kind = LayerRule::Kind;

  Grid grid;
  View<const float> height_m;
  View<const float> field;
  View<const Vec2> gradients;
  MappingView position_m;
  int columns;
  Kind kind;
  Vec3 sun;
  Vec2 sun_place_m;
  MappingView north;
  View<float> values;

  [[nodiscard]] FIRN_KERNEL float aspect_deg(int item, Vec2 gradient) const {
    constexpr float level_slope = 1e-5F;  // less is the rounding of heights
    if (length(gradient) < level_slope) return unknown;
    const Vec2 towards = north.of_cell(item, columns).value;
    const float from_south_deg = atan2f(cross(gradient, towards), dot(gradient, towards)) / rad_per_deg;
    return from_south_deg < 180 ? larger(0.0F, from_south_deg + 180) : 0;
  }

  [[nodiscard]] FIRN_KERNEL float value_at(int item) const {
    const Vec2 here_m = position_m.of_cell(item, columns).value;
    const Spot spot = spot_at(grid, grid.to_cells(here_m));
    const float ground_m = read_on_known(spot, height_m, height_m, unknown);
    if (!is_known(ground_m)) return unknown;
    const float value = field.size() > 0 ? read_on_known(spot, height_m, field, unknown) : 0;
    if (kind == Kind::as_it_is) return value;
    const float horizon =
        larger(value, -2 * sqrtf(larger(0.0F, ground_m) * drop_per_m2(standard_refraction)));
    if (kind == Kind::horizon_deg) return quick_atan(horizon) / rad_per_deg;
    const Vec2 gradient = read_on_known(spot, height_m, gradients, Vec2{});
    if (kind == Kind::slope_deg) return slope_deg_of(gradient);
    if (kind == Kind::aspect_deg) return aspect_deg(item, gradient);
    if (kind == Kind::hillshade) return larger(0.0F, dot(normal_of(gradient), sun));
    const Vec3 own_sun = sun_at(sun, here_m - sun_place_m);
    return own_sun.z > larger(horizon * length(horizontal(own_sun)), dot(gradient, horizontal(own_sun))) ? 0
                                                                                                         : 1;
  }

  FIRN_KERNEL void operator()(int item) const { values[item] = value_at(item); }
};

}  // namespace

Buffer<Vec2> horn_gradients(const Backend& backend, const Terrain& terrain) {
  const Grid& grid = terrain.grids.front();
  Buffer<Vec2> gradients(backend, grid.size());
  launch(backend, "Horn gradients", grid.size(), HornDifferencer{{grid, terrain.height_m}, gradients});
  return gradients;
}

Buffer<float> read_layer(const Backend& backend, const Terrain& terrain, const Buffer<float>& field,
                         const Buffer<Vec2>& gradients, const MapCells& cells, const LayerRule& rule) {
  Buffer<float> values(backend, cells.size());
  launch(backend, "read layer", cells.size(),
         LayerReader{terrain.grids.front(), terrain.height_m, field, gradients, cells.position_m,
                     cells.columns, rule.kind, rule.sun, rule.sun_place_m, rule.north, values});
  return values;
}

}  // namespace firn::FIRN_TARGET
