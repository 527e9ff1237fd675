#include "host/fit/clues.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "firn/errors.hpp"
#include "host/camera/view.hpp"
#include "host/io/text.hpp"
#include "host/photo/commons.hpp"

namespace firn {
namespace {

Priors priors_for(const Scene& scene, const Photo& photo, double north_deg) {
  const ViewSettings& view = scene.view;
  Priors priors{.roll_deg = view.roll_deg.value_or(0), .k1 = view.k1, .free_centre = scene.fit.free_centre};
  const Exif& exif = photo.exif;
  const double aspect = 1.0 * std::max(photo.width, photo.height) / std::min(photo.width, photo.height);
  if (exif.focal_per_diagonal && !scene.fit.crop &&
      std::abs(exif.frame_aspect.value_or(aspect) / aspect - 1) < 0.03) {
    priors.likely_hfov_deg = 2 * degrees(std::atan(photo.width / (2 * *exif.focal_per_diagonal *
                                                                  std::hypot(photo.width, photo.height))));
    priors.hfov_deg = {std::clamp(*priors.likely_hfov_deg / 1.2, 1.0, 3.0),
                       std::clamp(*priors.likely_hfov_deg * 1.15, 100.0, 140.0)};
  }
  if (view.hfov_deg) priors.hfov_deg = *view.hfov_deg;
  if (priors.hfov_deg.low < 0.5 || priors.hfov_deg.high > 150)
    throw InputError("a fit takes lenses of 0.5° to 150°; give --hfov within that");
  if (const auto compass_deg = view.heading_deg ? view.heading_deg : exif.compass_deg) {
    priors.compass_deg = *compass_deg + north_deg;
    // The magnetic declination is not known.
    if (!view.heading_deg && exif.compass_is_magnetic) priors.compass_error_deg = 25;
  }
  return priors;
}

}  // namespace

Photo load_photo(const Scene& scene) {
  if (scene.fit.photo.empty()) throw InputError("there is no photo; give its file after the command");
  if (is_commons_title(scene.fit.photo))
    throw InputError("that photo is on Commons; get it first with firn fetch --photo " +
                     shell_word(scene.fit.photo));
  Photo photo = read_photo(scene.fit.photo);
  if (scene.fit.ignore_exif) photo.exif = {};
  if (!scene.fit.mask.empty()) apply_mask(photo, scene.fit.mask);
  return photo;
}

Scene placed_scene(Scene scene, const Exif& exif, Report& report) {
  if (!scene.time) scene.time = exif.time;
  if (!scene.view.at && exif.place) {
    scene.view.at = {{*exif.place}};
    report.note(fmt::format("the camera's position is from EXIF: {:.6f},{:.6f}", exif.place->lat_deg,
                            exif.place->lon_deg));
  }
  const std::vector<WrittenPoint> points = read_points(scene.fit);
  if (!scene.view.at && points.size() < points_to_solve)
    throw InputError("the photo has no position; give --at LAT,LON[,ALT], or six or more --point");
  if (!scene.subject) scene.subject = scene.view.at;
  if (!scene.subject && !points.front().map_xy) scene.subject = points.front().place;
  return scene;
}

Evidence gather_evidence(const Scene& scene, const Photo& photo, const Landscape& land, Vec2 eye_m,
                         const Context& context) {
  return context.timed("trace", [&] {
    const ViewSettings& view = scene.view;
    Evidence evidence{
        .frame = {.width = photo.width,
                  .height = photo.height,
                  .k1 = view.k1.value_or(0),
                  .centre_shift_px = centre_shift_px(view, {photo.width, photo.height})},
        .plate = {photo, scene.fit.region, 800},
        .thumbnail = {photo, scene.fit.region, 200},
        .points = place_points(read_points(scene.fit), scene.fit, land, {photo.width, photo.height}),
        .priors = priors_for(scene, photo, land.frame().north_deg(eye_m)),
        .refraction = scene.reach.refraction};
    if (evidence.plate.width() < 64 || evidence.plate.height() < 16 || evidence.thumbnail.height() < 2) {
      throw InputError(
          fmt::format("the usable part of the photo is {}x{} pixels at working size, and a fit needs 64x16; "
                      "give a larger "
                      "photo or --region",
                      evidence.plate.width(), evidence.plate.height()));
    }
    if (std::ranges::count(evidence.plate.usable.values, 1.0F) == 0) {
      throw InputError(
          "the mask hides all of the photo; make it white only where the photo is to be ignored");
    }
    evidence.traces = trace_skylines(evidence.plate, context.backend.threads);
    return evidence;
  });
}

float doubtful_near_m(const Scene& scene, const Landscape& land, Vec2 position_m) {
  return scene.reach.near_m > 0
             ? scene.reach.near_m
             : std::min(std::round(2 * land.cell_at({position_m, position_m})), 100 * scene.reach.range_km);
}

Standpoint choose_standpoint(const Scene& scene, const Exif& exif, const Landscape& land, Report& report) {
  constexpr double airborne_m = 300;
  Scene placed = scene;
  Place& place = placed.view.at.value();
  Vec2 position_m = locate(place, land, "the camera");
  if (scene.fit.snap_m > 0) {
    const Vec3 top_m = land.highest_near(position_m, scene.fit.snap_m);
    if (!is_known(top_m.z))
      throw InputError("no DEM has ground within --snap of the camera; add a --dem that does");
    report.note(fmt::format("--snap moved the camera {:.0f} m, to ground at {:.0f} m",
                            length(horizontal(top_m) - position_m), top_m.z));
    position_m = horizontal(top_m);
    place = {{land.frame().to_earth(position_m)}};
  } else if (exif.altitude_m && !place.position.altitude_m &&
             distance_m(exif.place.value(), place.position.place) < 1 &&
             !(*exif.altitude_m < land.ground_m(position_m) + airborne_m)) {
    place.position.altitude_m = exif.altitude_m;
    report.note(
        fmt::format("the camera's altitude is from EXIF: {:.0f} m, in the GPS's datum", *exif.altitude_m));
  }
  placed.reach.near_m = doubtful_near_m(scene, land, position_m);
  // An altitude may be a little under a coarse DEM, but one far below it is a mistake.
  const bool buried =
      land.ground_m(position_m) - place.position.altitude_m.value_or(infinity) > 10 + placed.reach.near_m / 2;
  return {stand_camera(buried ? scene : placed, land, report), placed.reach.near_m};
}

}  // namespace firn
