#include "host/camera/view.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "firn/errors.hpp"
#include "host/terrain/demo.hpp"

namespace firn {
namespace {

Place camera_place(const Scene& scene) {
  if (scene.view.at) return *scene.view.at;
  if (std::ranges::count(scene.terrain.dems, demo_name) > 0) return parse_place("demo-ridge");
  throw InputError("the camera has no position; give --at LAT,LON or a viewpoint's name");
}

double chosen_hfov_deg(const ViewSettings& view, std::optional<Vec3> to_target_m, Report& report) {
  if (view.hfov_deg) {
    if (view.hfov_deg->low != view.hfov_deg->high)
      throw InputError("a picture needs one --hfov, not a range");
    if (!view.panorama && view.hfov_deg->low > 170)
      throw InputError("a lens spans at most 170°; add --panorama, or narrow --hfov");
    return view.hfov_deg->low;
  }
  if (view.panorama) return 360;
  if (!to_target_m) return 40;
  // A mountain is about five times as wide as it is high.
  const double half_width_m = 2.5 * std::max(1500.0F, to_target_m->z);
  const double hfov_deg =
      std::round(std::clamp(2 * degrees(std::atan(half_width_m / length(*to_target_m))), 5.0, 55.0));
  report.note(fmt::format("no --hfov was given, so {}° frames the subject", hfov_deg));
  return hfov_deg;
}

std::optional<Vec3> chosen_target_m(const ViewSettings& view, const Landscape& land, Report& report) {
  if (view.look_at) return target_m(*view.look_at, land, "--look-at");
  if (view.heading_deg || view.panorama) return std::nullopt;
  const Vec3 summit_m = land.summit();
  const LatLon place = land.frame().to_earth(horizontal(summit_m));
  report.note(
      fmt::format("no --heading or --look-at was given, so the camera faces the highest ground, {:.0f} m at "
                  "{:.5f},{:.5f}",
                  summit_m.z, place.lat_deg, place.lon_deg));
  return summit_m;
}

}  // namespace

double View::true_heading_deg() const {
  const double heading_deg = pose.heading_deg - north_deg;
  return heading_deg - 360 * std::floor(heading_deg / 360 + 1e-12);
}

View view_of(const Pose& pose, const Landscape& land) {
  return {pose, land.frame().to_earth(horizontal(pose.position_m)),
          land.frame().north_deg(horizontal(pose.position_m))};
}

std::optional<LatLon> focus_of(const Scene& scene) {
  std::optional<LatLon> focus;
  if (const auto& box = scene.map.bbox) {
    focus = {(box->south + box->north) / 2, (box->west + box->east) / 2 + (box->west > box->east ? 180 : 0)};
  }
  for (const auto& place : {scene.subject, scene.view.look_at, scene.view.at}) {
    if (place && !focus) focus = place->position.place;
  }
  return focus;
}

Landscape open_landscape(const Scene& scene, const Context& context) {
  return context.timed("load", [&] { return Landscape(scene.terrain, focus_of(scene), context); });
}

Vec2 locate(const Place& place, const Landscape& land, const std::string& flag) {
  const LatLon origin = land.frame().origin();
  const double away_m = distance_m(place.position.place, origin);
  if (away_m > Frame::reach_m) {
    throw InputError(
        fmt::format("{} is {:.0f} km from the terrain, which lies around {:.3f},{:.3f}; give LAT,LON in that "
                    "order, with west and south negative",
                    flag, away_m / 1000, origin.lat_deg, origin.lon_deg));
  }
  return land.frame().to_frame(place.position.place);
}

Vec3 target_m(const Place& place, const Landscape& land, const std::string& flag) {
  constexpr float summit_search_m = 100;
  const Vec2 position_m = locate(place, land, flag);
  const std::optional<double> altitude_m = place.position.altitude_m;
  if (place.kind == Place::Kind::summit) {
    if (const Vec3 top_m = land.highest_near(position_m, summit_search_m); is_known(top_m.z)) return top_m;
  }
  const float height_m = altitude_m ? static_cast<float>(*altitude_m) : land.ground_m(position_m);
  if (!is_known(height_m)) {
    throw InputError(
        fmt::format("no DEM covers {} {:.5f},{:.5f}; add a --dem that does, or give the point's altitude",
                    flag, place.position.place.lat_deg, place.position.place.lon_deg));
  }
  return {position_m.x, position_m.y, height_m};
}

Vec3 stand_camera(const Scene& scene, const Landscape& land, Report& report) {
  const Place place = camera_place(scene);
  const Vec2 position_m = locate(place, land, "--at");
  const float ground_m = land.ground_m(position_m);
  const float standing_m = ground_m + scene.view.eye_height_m;
  if (!place.position.altitude_m) {
    if (!is_known(ground_m))
      throw InputError("no DEM covers the camera, so its height is not known; give --at LAT,LON,ALT");
    return {position_m.x, position_m.y, standing_m};
  }
  const auto altitude_m = static_cast<float>(*place.position.altitude_m);
  // A listed height was not measured on this DEM.
  if (place.kind != Place::Kind::typed) return {position_m.x, position_m.y, larger(altitude_m, standing_m)};
  if (altitude_m <= ground_m) {
    const std::string fault = fmt::format(
        "the camera, at {:.1f} m, is under the ground, which is at {:.1f} m there", altitude_m, ground_m);
    if (scene.reach.near_m == 0)
      throw InputError(fault + "; leave out the altitude to stand on it, or ignore near ground with --near");
    report.note(fault + "; the view starts at --near");
  }
  return {position_m.x, position_m.y, altitude_m};
}

Vec2 centre_shift_px(const ViewSettings& view, Size size) {
  return {static_cast<float>((view.centre_x.value_or(0.5) - 0.5) * size.width),
          static_cast<float>((view.centre_y.value_or(0.5) - 0.5) * size.height)};
}

Size default_size(const Scene& scene) {
  if (scene.view.panorama) return {4096, 768};
  return scene.picture.style == "paint" ? Size{320, 214} : Size{1920, 1280};
}

View aim_camera(const Scene& scene, const Landscape& land, Report& report) {
  const ViewSettings& asked = scene.view;
  if (scene.reach.near_m >= 1000 * scene.reach.range_km)
    throw InputError("--near (m) leaves nothing within --range (km); lower it");
  if (asked.panorama && (asked.roll_deg.value_or(0) != 0 || asked.k1.value_or(0) != 0)) {
    report.note("a panorama is level and has no lens, so roll and k1 are not used");
  }
  const Vec3 eye_m = stand_camera(scene, land, report);
  View view{.place = camera_place(scene).position.place,
            .north_deg = land.frame().north_deg(horizontal(eye_m))};
  const Size size = asked.size.value_or(default_size(scene));
  view.pose = {.position_m = eye_m,
               .heading_deg = view.north_deg,
               .roll_deg = asked.panorama ? 0 : asked.roll_deg.value_or(0),
               .width = size.width,
               .height = size.height,
               .k1 = asked.panorama ? 0 : asked.k1.value_or(0),
               .centre_shift_px = centre_shift_px(asked, size),
               .panorama = asked.panorama};
  std::optional<Vec3> ahead_m;
  if (const std::optional<Vec3> target = chosen_target_m(asked, land, report)) {
    ahead_m = *target - eye_m;
    const double level_m = length(horizontal(*ahead_m));
    if (length(*ahead_m) < 0.01F)
      throw InputError("the camera looks at its own position; move --at or --look-at");
    if (level_m > 0) view.pose.heading_deg = degrees(std::atan2(ahead_m->x, ahead_m->y));
    view.pose.pitch_deg =
        degrees(std::atan2(ahead_m->z - level_m * level_m * drop_per_m2(scene.reach.refraction), level_m));
    if (level_m > 1000 * scene.reach.range_km) {
      report.note(
          fmt::format("the subject is {:.0f} km away, past --range, and is not drawn", level_m / 1000));
    }
  }
  if (asked.heading_deg) view.pose.heading_deg = *asked.heading_deg + view.north_deg;
  view.pose.pitch_deg = asked.pitch_deg.value_or(view.pose.pitch_deg);
  view.pose.hfov_deg = chosen_hfov_deg(asked, ahead_m, report);
  if (asked.panorama &&
      std::abs(view.pose.pitch_deg) + view.pose.hfov_deg * size.height / size.width / 2 > 90.001) {
    throw InputError(
        "this panorama reaches past straight up or down; make --size less tall, or narrow --hfov");
  }
  return view;
}

}  // namespace firn
