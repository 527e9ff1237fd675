#include "cuda/erosion/erosion.hpp"
#include "cuda/terrain/sampling.cuh"

namespace firn::FIRN_TARGET {
namespace {

/// How far a node stands above the mean of four others, as a share of their distance. Edges are level.
FIRN_KERNEL float convexity(const Ground& ground, const Node& node, int reach) {
  const float around_m =
      (ground.node(node.column - reach, node.row) + ground.node(node.column + reach, node.row) +
       ground.node(node.column, node.row - reach) + ground.node(node.column, node.row + reach)) /
      4;
  return is_known(around_m)
             ? (ground.height_m[node.index] - around_m) / (static_cast<float>(reach) * ground.grid.cell_m)
             : 0;
}

struct RockFinder {
  Ground ground;
  View<float> rock;

  FIRN_KERNEL void operator()(int item) const {
    const Node node(ground.grid, item);
    const float slope_deg = repeatable_slope_deg(ground.gradient(node.column, node.row));
    rock[item] = smoothstep(30, 35, slope_deg + clamped(80 * convexity(ground, node, 5), -4.0F, 4.0F));
  }
};

struct DetailFinder {
  Ground ground;
  View<const float> rock;
  View<const float> wetness;
  Vec2 sunward;
  View<GroundDetail> detail;

  FIRN_KERNEL void operator()(int item) const {
    constexpr int probes = 8;
    constexpr float probe_cells = 3;
    const Node node(ground.grid, item);
    const Vec2 gradient = ground.gradient(node.column, node.row);
    const float slope_deg = repeatable_slope_deg(gradient);
    const Vec2 uphill = gradient * (probe_cells / larger(0.02F, length(gradient)));
    float source = 0;
    for (int probe = 1; probe <= probes; ++probe) {
      const Spot spot =
          spot_at(ground.grid, Vec2{static_cast<float>(node.column), static_cast<float>(node.row)} +
                                   uphill * static_cast<float>(probe));
      if (spot.index != -1)
        source = larger(source, spot.read(rock) * (1 - 0.08F * static_cast<float>(probe)));
    }
    const float turf = 1 - rock[item];
    detail[item] = {turf * saturate(0.3F + 0.7F * wetness[item] - 4 * convexity(ground, node, 12) +
                                    0.7F * dot(gradient, sunward)),
                    turf * smoothstep(17, 22, slope_deg) * smoothstep(33, 28, slope_deg),
                    source * smoothstep(38, 28, slope_deg), 0};
  }
};

}  // namespace

Classified classify_ground(const Backend& backend, const Grid& grid, const Buffer<float>& height_m,
                           const Buffer<float>& wetness, Vec2 sunward) {
  Classified found{{backend, static_cast<std::size_t>(grid.size())},
                   {backend, static_cast<std::size_t>(grid.size())}};
  launch(backend, "find rock", grid.size(), RockFinder{{grid, height_m}, found.rock});
  launch(backend, "find detail", grid.size(),
         DetailFinder{{grid, height_m}, found.rock, wetness, sunward, found.detail});
  return found;
}

}  // namespace firn::FIRN_TARGET
