#include "cuda/maps/sight.cuh"

namespace firn::FIRN_TARGET {
namespace {

/// Items are the rays of one ring, each of which starts with what the ring before has passed.
struct SightJoiner {
  SightRing fan;
  SightRing nearer;  ///< with no rays, for the first ring
  View<const float> of_stretch;
  View<float> before_stretch;

  FIRN_KERNEL void operator()(int ray) const {
    float steepest = open_below;
    if (nearer.rays > 0) {
      const RayPair pair = rays_beside(nearer, fan.first_turn + static_cast<float>(ray) / fan.rays_per_turn);
      const int last = nearer.first_stretch + (nearer.stretches - 1) * nearer.rays + pair.ray;
      steepest = mix(larger(before_stretch[last], of_stretch[last]),
                     larger(before_stretch[last + 1], of_stretch[last + 1]), pair.share);
    }
    for (int stretch = 0; stretch < fan.stretches; ++stretch) {
      const int index = fan.first_stretch + stretch * fan.rays + ray;
      before_stretch[index] = steepest;
      steepest = larger(steepest, of_stretch[index]);
    }
  }
};

std::vector<SightRing> plan_sight(const std::vector<Ring>& rings, float near_m, Arc arc,
                                  float rays_per_cell) {
  constexpr float radians_per_turn = pi / 2;  // on average
  constexpr float fewest_rays = 256;
  const Vec2 side = bearing_vector(arc.half_rad);
  const float last_turn = arc.half_rad >= pi ? 2 : turn_of(side.x, side.y);
  std::vector<SightRing> fans;
  std::int64_t stretches = 0;
  for (float inner_m = near_m; const Ring& ring : rings) {
    const float gaps = std::ceil(larger(
        fewest_rays, 2 * last_turn * radians_per_turn * ring.outer_m * ring.cells_per_m * rays_per_cell));
    const int steps = static_cast<int>(std::ceil(larger(1.0F, (ring.outer_m - inner_m) * ring.cells_per_m)));
    const SightRing& fan = fans.emplace_back(
        SightRing{inner_m, -last_turn, gaps / (2 * last_turn), static_cast<int>(gaps) + 1,
                  divide_up(steps, SightRing::steps_per_stretch), static_cast<int>(stretches)});
    stretches += std::int64_t{fan.rays} * fan.stretches;
    inner_m = larger(inner_m, ring.outer_m);
  }
  // An eye far outside a small, fine grid would have most of its rays beside that grid.
  constexpr std::int64_t most_stretches = 12'000'000;
  return stretches <= most_stretches ? fans : plan_sight(rings, near_m, arc, rays_per_cell / 2);
}

}  // namespace

SightTable tabulate_sight(const Backend& backend, const RingedTerrain& ground, Vec3 eye_m, Arc arc,
                          float rays_per_cell) {
  const std::vector<Ring> rings = rings_around(ground, eye_m);
  const std::vector<SightRing> fans = plan_sight(rings, ground.near_m, arc, rays_per_cell);
  const std::size_t stretches = fans.back().first_stretch + fans.back().rays * fans.back().stretches;
  SightTable table{ground,
                   eye_m,
                   bearing_vector(arc.middle_rad),
                   {backend, rings},
                   {backend, fans},
                   {backend, stretches},
                   {backend, stretches},
                   {backend, stretches * SightRing::steps_per_stretch, Density::sparse}};
  for (std::size_t ring = 0; ring < rings.size(); ++ring) {
    const SightRing& fan = fans[ring];
    const auto stretch = [&](const char* name, bool fills_steps) {
      launch_lanes(backend, name, fan.rays * fan.stretches,
                   SightStretcher{fills_steps, rings[ring], fan, table.ahead, ground.terrain.height_m,
                                  eye_m.z, drop_per_m2(ground.refraction), table.before_stretch,
                                  table.of_stretch, table.within_stretch});
    };
    stretch("sight stretches", false);
    launch(backend, "join sight", fan.rays,
           SightJoiner{fan, ring > 0 ? fans[ring - 1] : SightRing{}, table.of_stretch, table.before_stretch});
    stretch("sight steps", true);
  }
  return table;
}

}  // namespace firn::FIRN_TARGET
