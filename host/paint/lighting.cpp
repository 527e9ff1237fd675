#include "host/paint/lighting.hpp"

#include <fmt/format.h>

namespace firn {

const Groundwork& Site::ground(const Scene& scene, const Context& context) {
  if (!ground_) ground_ = lay_ground(scene, land_, snow_grids(land_), context);
  return *ground_;
}

const PreparedSnow& Site::winter(const Scene& scene, const Context& context) {
  if (!winter_) winter_ = prepare_winter(scene, ground(scene, context), context);
  return *winter_;
}

Vec3 sun_in_frame(SunPosition sun, const View& view) {
  return direction_at(static_cast<float>(radians(sun.azimuth_deg + view.north_deg)),
                      static_cast<float>(radians(sun.elevation_deg)));
}

Conditions choose_conditions(const Scene& scene, const View& view, const Groundwork& ground, Report& report) {
  Conditions conditions{.sun = scene.sun.value_or(SunPosition{}),
                        .snowline_m = choose_snowline_m(scene, ground.origin, report)};
  if (!scene.sun) {
    const std::optional<Place>& subject = scene.subject ? scene.subject : scene.view.look_at;
    conditions.time = scene.moment
                          ? time_of(*scene.moment, scene.time ? scene.time->date : default_date(view.place),
                                    subject ? subject->position.place : view.place)
                          : complete_time(scene.time, view.place, report);
    conditions.sun =
        sun_position(instant_of(*conditions.time), view.place, Weather::at_height(view.pose.position_m.z));
  }
  if (conditions.sun.elevation_deg < -6) {
    report.note(fmt::format("it is night: the sun is {:.0f}° below the horizon; check --time and its zone",
                            -conditions.sun.elevation_deg));
  }
  return conditions;
}

Surface lit_surface(const Scene& scene, Site& site, const View& view, const Conditions& conditions,
                    const Context& context) {
  const Groundwork& ground = site.ground(scene, context);
  const PreparedSnow& winter = site.winter(scene, context);
  const Vec3 sun = sun_in_frame(conditions.sun, view);
  const Vec3 at_origin = sun_at(sun, Vec2{} - horizontal(view.pose.position_m));
  return {ground.terrain,
          bury_margins(context.backend, ground.terrain, ground.cover, ground.firn_line_m, scene.cover),
          melt_to(conditions.snowline_m, scene, ground, winter, context).patchy,
          winter.exposure.sky_view,
          sun,
          context.timed("shadows", [&] {
            return horizon_tangents(context.backend, ground.terrain, std::atan2(at_origin.x, at_origin.y));
          })};
}

std::vector<Daylight> scene_daylights(const std::vector<Scene>& scenes, const Groundwork& ground,
                                      const View& view, SunPosition sun, const Backend& backend) {
  const Vec3 eye_m = view.pose.position_m;
  const Reach& reach = scenes.front().reach;
  const float range_m = 1000 * reach.range_km;
  std::vector<AirModel> airs;
  for (const Scene& scene : scenes) airs.push_back(scene.air);
  std::vector<Daylight> lights = make_daylights(
      backend, airs, {sun_in_frame(sun, view), eye_m.z, ground.highest_m, range_m, reach.refraction},
      static_cast<float>(radians(view.pose.heading_deg)), std::min(range_m, length(horizontal(eye_m))));
  for (int index = 0; const Scene& scene : scenes) {
    Daylight& light = lights[index++];
    light.exposure *= std::exp2(scene.picture.exposure_stops);
    const double hfov_deg = scene.view.hfov_deg ? scene.view.hfov_deg->low : view.pose.hfov_deg;
    light.vignette = scene.picture.vignette / square(static_cast<float>(std::tan(radians(hfov_deg) / 2)));
  }
  return lights;
}

Materials scene_materials(const Scene& scene, const Landscape& land, double snowline_m) {
  Materials materials = scene.materials;
  materials.snowline_m = static_cast<float>(snowline_m);
  materials.detail_m = static_cast<float>(
      scene.picture.detail_m.value_or(clamped(detail_cells * land.tiers().front().cell_m, 5.0F, 55.0F)));
  return materials;
}

std::optional<NearField> near_field(const Scene& scene, Site& site, const Context& context) {
  const Terrain& terrain = site.ground(scene, context).terrain;
  const std::vector<GroundDetail> detail = site.land().mapped_detail(terrain.grids.front());
  if (detail.empty()) return std::nullopt;
  NearField near{terrain.grids.front(), terrain.height_m, {context.backend, detail}, scene.materials.seed};
  place_boulders(context.backend, near);
  return near;
}

RingedTerrain view_rings(const Scene& scene, Site& site, const Camera& camera, const Context& context) {
  RingedTerrain rings =
      context.timed("load", [&] { return load_rings(site.land(), camera, scene.reach, context); });
  if (scene.picture.canopy_m == 0) return rings;
  const Groundwork& ground = site.ground(scene, context);
  rings.terrain.height_m = raise_canopy(context.backend, rings.terrain, ground.terrain, ground.cover,
                                        horizontal(camera.position_m), scene.picture.canopy_m);
  return rings;
}

}  // namespace firn
