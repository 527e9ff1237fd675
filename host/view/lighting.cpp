#include "host/view/lighting.hpp"

#include <cmath>

namespace firn {
namespace {

std::optional<NearField> near_field(const Landscape& land, const Terrain& terrain, int seed,
                                    const Backend& backend) {
  const std::vector<GroundDetail> detail = land.mapped_detail(terrain.grids.front());
  if (detail.empty()) return std::nullopt;
  NearField near{terrain.grids.front(), terrain.height_m, {backend, detail}, seed};
  place_boulders(backend, near);
  return near;
}

}  // namespace

Vec3 sun_in_frame(SunPosition sun, const PlacedCamera& view) {
  return direction_at(static_cast<float>(radians(sun.azimuth_deg + view.north_deg)),
                      static_cast<float>(radians(sun.elevation_deg)));
}

Surface sunlit_surface(const SnowGrids& grids, const PlacedCamera& view, SunPosition sun,
                       const Backend& backend, Report& report) {
  const Vec3 at_camera = sun_in_frame(sun, view);
  const Vec3 at_origin = sun_at(at_camera, Vec2{} - horizontal(view.pose.position_m));
  // Views under one sun differ a little in its bearing. A thirtieth of its disc lets them share its shadows.
  constexpr float bearing_step_rad = rad_per_deg / 64;
  constexpr std::size_t most_horizon_nodes = 40'000'000;
  const float bearing_rad =
      std::round(std::atan2(at_origin.x, at_origin.y) / bearing_step_rad) * bearing_step_rad;
  const auto sweep = [&] { return horizon_tangents(backend, grids.terrain, bearing_rad); };
  return {grids.terrain, grids.cover, {}, {}, at_camera, report.timed(backend, "shadows", [&] {
            return grids.sun_horizons.get(
                {bearing_rad}, std::min<std::size_t>(8, most_horizon_nodes / grids.cover.size()), sweep);
          })};
}

Surface lit_surface(const Winter& winter, const Snow& snow, const PlacedCamera& view, SunPosition sun,
                    const Backend& backend, Report& report) {
  const SnowGrids& grids = winter.grids;
  Surface surface = sunlit_surface(grids, view, sun, backend, report);
  surface.snow_cover = snow.pack.patchy;
  surface.winter = {static_cast<float>(snow.snowline_m), snow.wintriness, snow.fresh};
  surface.sky_view = winter.snow.exposure.sky_view;
  if (const float moraine_m = grids.cover_model.moraine_m; moraine_m != 0) {
    surface.cover = grids.buried_cover.get({moraine_m}, 1, [&] {
      return bury_margins(backend, grids.terrain, grids.cover, grids.firn_line_m, grids.cover_model);
    });
  }
  return surface;
}

Surface bare_surface(const SnowGrids& grids, const Backend& backend) {
  const Buffer<float> zeros(backend, std::vector<float>(grids.terrain.height_m.size()));
  return {grids.terrain, grids.cover, zeros, zeros, {0, 0, 1}, zeros};
}

std::vector<Daylight> daylights_for(const std::vector<Radiometry>& radiometries, const CastView& cast,
                                    const SnowGrids& grids, SunPosition sun, const Backend& backend,
                                    const Recent<Daylight>& tables, bool is_rough) {
  const PlacedCamera& view = cast.view;
  const Vec3 eye_m = view.pose.position_m;
  const float range_m = 1000 * cast.reach.range_km;
  const AirDomain domain{sun_in_frame(sun, view), eye_m.z, grids.highest_m, range_m,
                         cast.reach.refraction,   is_rough};
  std::vector<Daylight> lights;
  for (const Radiometry& radiometry : radiometries) {
    // The overcast is in no table.
    constexpr std::size_t most_tables = 24;
    const AirModel& air = radiometry.air;
    const std::vector<float> key{air.visual_range_km,   air.aerosol_height_m, air.angstrom_exponent,
                                 air.aerosol_asymmetry, air.ground_albedo,    domain.sun.x,
                                 domain.sun.y,          domain.sun.z,         domain.eye_m,
                                 domain.highest_m,      domain.range_m,       domain.refraction,
                                 is_rough ? 1.0F : 0.0F};
    lights.push_back(tables.get(key, most_tables, [&] { return tabulate_air(backend, air, domain); }));
    lights.back().air = air;
  }
  expose_daylights(backend, static_cast<float>(radians(view.pose.heading_deg)),
                   std::min(range_m, length(horizontal(eye_m))), lights);
  for (int index = 0; const Radiometry& radiometry : radiometries) {
    Daylight& light = lights[index++];
    light.exposure *= std::exp2(radiometry.exposure_stops);
    light.vignette = radiometry.vignette / square(static_cast<float>(std::tan(radians(view.lens_deg) / 2)));
  }
  return lights;
}

Materials materials_for(const Albedos& albedos, const DetailOptions& detail, const Landscape& land,
                        const WinterLook& winter) {
  // These limits were set by eye.
  constexpr float shortest_m = 5;
  constexpr float longest_m = 55;
  const float usual_m = clamped(detail_cells * land.tiers().front().cell_m, shortest_m, longest_m);
  return {albedos,
          static_cast<float>(detail.longest_m.value_or(usual_m)),
          winter.snowline_m,
          detail.seed,
          detail.plain,
          land.tiers().front().cell_m,
          winter.cold,
          winter.fresh,
          {detail.rock_contrast, detail.ice_contrast, detail.forest_contrast}};
}

Lighting light_view(const CastView& cast, const Landscape& land, const Winter& winter, const Snow& snow,
                    SunPosition sun, const Radiometry& radiometry, const DetailOptions& detail,
                    const Backend& backend, Report& report) {
  const Surface surface = lit_surface(winter, snow, cast.view, sun, backend, report);
  return {surface,
          report.timed(backend, "air",
                       [&] { return daylights_for({radiometry}, cast, winter.grids, sun, backend).front(); }),
          materials_for(radiometry.albedos, detail, land, surface.winter), radiometry.film,
          near_field(land, winter.grids.terrain, detail.seed, backend)};
}

}  // namespace firn
