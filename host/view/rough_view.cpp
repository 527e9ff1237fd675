#include "host/view/rough_view.hpp"

#include "cuda/cast/cast.hpp"
#include "cuda/terrain/crags.hpp"
#include "host/terrain/rings.hpp"

namespace firn {
namespace {

/// All or part of one of the plain rings.
struct RoughRing {
  std::size_t source;
  Grid grid;
  float outer_m;
  bool has_crags;
};

/// Cells are powers of two, and nodes lie on their multiples, so that the ground holds still as the eye
/// moves.
std::vector<RoughRing> plan_rough_rings(const CastView& cast, const Crags& crags, float nearest_range_m) {
  constexpr float finest_m = 0.125F;
  const Sector sector = sector_of(cast.camera);
  std::vector<RoughRing> plan;
  float inner_m = 0;
  for (std::size_t source = 0; const float end_m : cast.rings.outer_m) {
    const Grid& plain = cast.rings.terrain.grids[source];
    if (inner_m < nearest_range_m)
      plan.push_back({source, plain, inner_m = std::min(end_m, nearest_range_m), false});
    while (inner_m < std::min(end_m, crags.reach_m())) {
      const float wanted_m =
          std::max(finest_m, 1.001F * Crags::cell_rad * std::hypot(inner_m, crags.clearance_m));
      const float cell_m = std::exp2(std::floor(std::log2(std::min(wanted_m, plain.cell_m))));
      const float outer_m =
          std::min({end_m, crags.reach_m(), std::max(2 * cell_m / Crags::cell_rad, inner_m + 128 * cell_m)});
      const Box box_m =
          bounds_of(sector, inner_m, outer_m).grown(3 * cell_m + 4 * outer_m * cast.camera.rad_per_px);
      plan.push_back({source, grid_over(box_m, cell_m), inner_m = outer_m, true});
    }
    if (inner_m < end_m) plan.push_back({source, plain, inner_m = end_m, false});
    ++source;
  }
  return plan;
}

RingedTerrain with_crags(const RingedTerrain& plain, const std::vector<RoughRing>& plan,
                         const SnowGrids& grids, const Crags& crags, const Backend& backend) {
  std::vector<Grid> laid;
  for (const RoughRing& ring : plan) laid.push_back(ring.grid);
  RingedTerrain rough{lay_out_terrain(backend, laid), {}, plain.near_m, plain.refraction};
  for (const RoughRing& ring : plan) {
    const Grid& source = plain.terrain.grids[ring.source];
    const Grid& grid = rough.terrain.grids[rough.outer_m.size()];
    if (ring.has_crags) {
      raise_crags(backend, source, plain.terrain.height_m, grids.terrain, grids.cover, crags, grid,
                  rough.terrain.height_m);
    } else {
      copy_heights(backend, source, plain.terrain.height_m, grid, rough.terrain.height_m);
    }
    rough.outer_m.push_back(ring.outer_m);
  }
  return rough;
}

}  // namespace

CastView roughen_view(const CastView& plain, const Sight& sight, const Landscape& land,
                      const SnowGrids& grids, float longest_m, int seed, const Backend& backend,
                      Report& report, const Recent<CastView>* casts) {
  const CameraModel& camera = plain.camera;
  const Vec2 eye_m = horizontal(camera.position_m);
  const FieldOfView field = field_of_view(camera);
  const float nearest_range_m =
      0.8F * sight.nearest_m * std::cos(std::max(-field.lowest_rad, field.highest_rad));
  if (sight.nearest_m > Crags{.longest_m = longest_m}.reach_m()) return plain;
  const auto make = [&] {
    const Crags crags{eye_m, larger(0.0F, camera.position_m.z - land.ground_m(eye_m)), longest_m, 16 * seed};
    const RingedTerrain rings = report.clocked(backend, "crags", [&] {
      return with_crags(plain.rings, plan_rough_rings(plain, crags, nearest_range_m), grids, crags, backend);
    });
    return CastView{plain.view, plain.reach, camera, rings,
                    report.clocked(backend, "cast", [&] { return cast_distances(backend, rings, camera); })};
  };
  if (casts == nullptr || plain.key.empty()) return make();
  std::vector<float> key = plain.key;
  key.insert(key.end(), {longest_m, static_cast<float>(seed)});
  CastView rough = casts->get(key, most_kept_casts, make);
  rough.view = plain.view;
  return rough;
}

}  // namespace firn
