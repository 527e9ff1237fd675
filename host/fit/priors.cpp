#include "host/fit/priors.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "firn/errors.hpp"
#include "host/fit/lens_priors.hpp"
#include "host/light/sun.hpp"
#include "host/photo/furniture.hpp"
#include "host/photo/mirror.hpp"
#include "host/view/camera.hpp"

namespace firn {
namespace {

constexpr int traced_side_px = 800;
constexpr int thumbnail_side_px = 200;
/// A compass that reads magnetic north is off by the declination too, which is not known.
constexpr double magnetic_compass_error_deg = 25;

/// Adds what is known of where the camera stood and looked.
Priors with_aim(Priors priors, const FitOptions& options, const Exif& exif, double north_deg) {
  if (options.aim_error_deg && !(options.heading_deg && options.pitch_deg))
    throw InputError("`aim_error` needs an aim; give `heading` and `pitch` too");
  priors.aim_error_deg = options.aim_error_deg;
  priors.pitch_deg = options.aim_error_deg ? options.pitch_deg : exif.pitch_deg;
  priors.roll_deg = options.roll_deg == 0 ? exif.roll_deg.value_or(0) : options.roll_deg;
  priors.flying_height_m = static_cast<float>(std::max(0.0, exif.above_take_off_m.value_or(0)));
  priors.position_error_m = options.position_error_m;
  if (const auto compass_deg = options.heading_deg ? options.heading_deg : exif.compass_deg) {
    priors.compass_deg = *compass_deg + north_deg;
    if (!options.heading_deg && exif.compass_is_magnetic)
      priors.compass_error_deg = magnetic_compass_error_deg;
  }
  if (options.position && exif.time && exif.time->clock_s && exif.time->zone_s) {
    const SunPosition sun = sun_position(instant_of(*exif.time), options.position->position.place);
    priors.sun = direction_at(static_cast<float>(radians(sun.azimuth_deg + north_deg)),
                              static_cast<float>(radians(sun.elevation_deg)));
  }
  return priors;
}

/// A drone knows its height above its take-off well, but not the ground's there. Its GPS altitude may be off
/// by tens of metres, or be in another datum.
std::vector<std::pair<double, const char*>> tagged_altitudes(const Exif& exif, float ground_m) {
  constexpr double airborne_m = 300;  // well past the errors of a GPS, its datum and a DEM together
  constexpr double alike_m = 5;
  std::vector<std::pair<double, const char*>> altitudes_m;
  if (exif.above_take_off_m > 0 && is_known(ground_m))
    altitudes_m.emplace_back(ground_m + *exif.above_take_off_m,
                             "the drone's height above its take-off, added to the ground below it");
  const bool is_clear =
      exif.altitude_m && !(*exif.altitude_m < ground_m + (exif.from_drone ? alike_m : airborne_m));
  if (is_clear && (altitudes_m.empty() || std::abs(altitudes_m.front().first - *exif.altitude_m) > alike_m))
    altitudes_m.emplace_back(*exif.altitude_m, exif.from_drone ? "from the drone's EXIF, in its GPS's datum"
                                                               : "from EXIF, in the GPS's datum");
  return altitudes_m;
}

std::vector<ControlPoint> in_upright_photo(std::vector<ControlPoint> points, const Photo& photo) {
  for (ControlPoint& point : points) {
    if (point.as_stored) point.at_px = upright_px(point.at_px, photo);
  }
  return points;
}

}  // namespace

FitOptions with_exif_position(FitOptions options, const Exif& exif, Report& report) {
  for (const std::string& doubt : exif.doubts) report.note(doubt);
  if (!options.position && exif.place) {
    options.position = {{*exif.place}};
    report.note(fmt::format("the camera's position is from EXIF: {:.6f},{:.6f}", exif.place->lat_deg,
                            exif.place->lon_deg));
  }
  if (!options.position && options.points.size() < points_to_solve)
    throw InputError("the photo has no position; give `at` LAT,LON[,ALT], or six or more `point`");
  return options;
}

Evidence gather_evidence(const Landscape& land, const Photo& photo, const FitOptions& options, int threads,
                         Report& report) {
  const Vec2 eye_m = options.position ? locate(*options.position, land, "the camera") : Vec2{};
  return report.timed("trace", [&] {
    const Furniture furniture = find_furniture(photo);
    if (!furniture.note.empty()) report.note(furniture.note);
    const Region region = clear_part(options.region, furniture.clear);
    const Pose frame = frame_of(photo, furniture.picture, options);
    // A panorama keeps as many pixels as a picture of 2:1 would.
    const double stretch = std::sqrt(std::clamp(0.5 * photo.width / photo.height, 1.0, 4.0)) *
                           (frame.lens.is_panorama() ? 1.5 : 1);
    Evidence evidence{.frame = frame,
                      .image = {photo, region, static_cast<int>(stretch * traced_side_px), threads},
                      .thumbnail = {photo, region, static_cast<int>(stretch * thumbnail_side_px), threads},
                      .points = place_points(in_upright_photo(options.points, photo), options.points_crs,
                                             land, {photo.width, photo.height}, report),
                      .priors = with_aim(lens_priors(frame, photo, furniture.picture, options), options,
                                         photo.exif, land.frame().north_deg(eye_m)),
                      .refraction = options.reach.refraction,
                      .region = region};
    if (evidence.image.width() < 64 || evidence.image.height() < 16 || evidence.thumbnail.height() < 2) {
      throw InputError(
          fmt::format("the usable part of the photo is {}x{} pixels at working size, and a fit needs 64x16; "
                      "give a larger "
                      "photo or `region`",
                      evidence.image.width(), evidence.image.height()));
    }
    if (std::ranges::count(evidence.image.usable.values, 1.0F) == 0) {
      throw InputError(
          "the mask hides all of the photo; make it white only where the photo is to be ignored");
    }
    evidence.traces = trace_skylines(evidence.image, threads);
    evidence.mirror_px = find_mirror_line(evidence.thumbnail);
    return evidence;
  });
}

Reach trusted_reach(Reach reach, const Landscape& land, Vec2 position_m) {
  const float tenth_of_range_m = 100 * reach.range_km;
  if (reach.near_m == 0)
    reach.near_m = std::min(std::round(2 * land.cell_at({position_m, position_m})), tenth_of_range_m);
  return reach;
}

std::vector<Standpoint> choose_standpoints(const Landscape& land, const Exif& exif, const FitOptions& options,
                                           Report& report) {
  Place place = options.position.value();
  Vec2 position_m = locate(place, land, "the camera");
  if (options.snap_m > 0) {
    const Vec3 top_m = land.highest_near(position_m, options.snap_m);
    if (!is_known(top_m.z))
      throw InputError("no DEM has ground within `snap` of the camera; add a `dem` that does");
    report.note(fmt::format("`snap` moved the camera {:.0f} m, to ground at {:.0f} m",
                            length(horizontal(top_m) - position_m), top_m.z));
    position_m = horizontal(top_m);
    place = {{land.frame().to_earth(position_m)}};
  }
  const Reach reach = trusted_reach(options.reach, land, position_m);
  const float ground_m = land.ground_m(position_m);
  std::vector<Standpoint> standpoints;
  constexpr double same_place_m = 20;
  if (options.snap_m == 0 && !place.position.altitude_m && exif.place &&
      distance_m(*exif.place, place.position.place) < same_place_m) {
    for (const auto& [altitude_m, source] : tagged_altitudes(exif, ground_m))
      standpoints.push_back({{position_m.x, position_m.y, static_cast<float>(altitude_m)}, reach, source});
    if (!standpoints.empty() && (!is_known(ground_m) || exif.above_take_off_m > 0)) return standpoints;
  }
  // An altitude may be a little under a coarse DEM, but one far below it is a mistake.
  const bool buried = ground_m - place.position.altitude_m.value_or(infinity) > 10 + reach.near_m / 2;
  const char* source =
      standpoints.empty() && !(exif.from_drone && !place.position.altitude_m) ? ""
      : exif.from_drone
          ? "the ground's, though the photo seems to be a drone's; if it flew, give `at` LAT,LON,ALT"
          : "the ground's, which fits better than that of the photo's GPS";
  standpoints.push_back(
      {stand_camera(place, options.eye_height_m, buried ? options.reach.near_m : reach.near_m, land, report),
       reach, source});
  return standpoints;
}

}  // namespace firn
