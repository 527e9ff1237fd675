#include "host/measure/measure.hpp"

#include <fmt/format.h>

#include <future>

#include "host/measure/clean_ice.hpp"
#include "host/measure/photo_surface.hpp"
#include "host/snow/cropped_grids.hpp"
#include "host/view/shading.hpp"

namespace firn {
namespace {

constexpr double least_correlation = 0.4;  // set by trial
constexpr double stray_snow_share = 0.05;  // so little, and in doubt, is taken for errors of reading

/// The camera, the ground that it sees, and all of the zones.
std::vector<Vec2> modelled_places_m(const CastView& cast, const std::vector<Zone>& zones,
                                    const SnowGrids& grids) {
  const CameraModel& camera = cast.camera;
  const std::shared_ptr<const float> distance_m = cast.distance_m.on_host();
  std::vector<Vec2> places_m{horizontal(camera.position_m)};
  for (int pixel = 0; pixel < camera.pixels(); ++pixel) {
    if (const float along_m = distance_m.get()[pixel]; along_m < infinity)
      places_m.push_back(horizontal(camera.position_m + unit(camera.ray(camera.centre_of(pixel))) * along_m));
  }
  for (const Zone& zone : zones) {
    for (const ZoneCell cell : zone.cells) {
      const Grid& grid = *std::ranges::find_if(
          grids.terrain.grids, [&](const Grid& own) { return cell.node < own.first + own.size(); });
      places_m.push_back(
          grid.position_m((cell.node - grid.first) % grid.columns, (cell.node - grid.first) / grid.columns));
    }
  }
  return places_m;
}

Image calibrated_render(const PhotoModel& model, const Calibration& calibration, PictureOptions picture,
                        Report& report) {
  picture.style = Style::physical;
  const CastView& seen = model.photo.cast;
  const CastView cast = seen.reach.near_m == 0
                            ? seen
                            : cast_picture(model.land, seen.view, seen.reach,
                                           {&model.winter.grids, picture.canopy_m}, model.backend, report);
  // Plain ground is smooth within a pixel of a large picture, and its edges are not scored.
  if (picture.supersample == 0 && cast.camera.pixels() > 200'000) picture.supersample = 1;
  require_shadable(picture, {cast.camera.width, cast.camera.height});
  const Sight sight = count_ground(cast, model.land, model.backend, report);
  const double snowline_m = calibration.snowline.snowline_m;
  const Snow snow =
      melt(model.winter, at_snowline(model.season, snowline_m), model.backend, report, PackFields::patchy);
  Lighting lighting = light_view(cast, model.land, model.winter, snow, calibration.sun,
                                 calibration.radiometry, picture.detail, model.backend, report);
  lighting.known = model.known;
  return shade_view(cast, sight, lighting, picture, model.backend, report).image;
}

Likeness likeness_over_ground(const PhotoModel& model, const std::vector<Lab>& render, Report& report) {
  const PhotoView& photo = model.photo;

  std::vector<float> ground(render.size());
  for (const int pixel : photo.ground_pixels)
    ground[pixel] = model.readings[pixel].kind <= SurfaceClass::water ? 1 : 0;
  const Likeness likeness = compare_colours(photo.image.lab.values, render, ground, photo.monochrome);
  if (photo.monochrome) report.note("the photo is a grey or toned print, so only lightness is measured");
  if (likeness.lightness_correlation < least_correlation) {
    report.note(
        fmt::format("the render's lightness hardly follows the photo's (correlation {:.2f}), so the fitted "
                    "light, air and albedos are not determined; check the fit's overlay and `time`",
                    likeness.lightness_correlation));
  }
  return likeness;
}

}  // namespace

RenderOptions calibrated_options(RenderOptions start, const CalibratedPhoto& measured) {
  const Calibration& calibration = measured.calibration;
  std::tie(start.season.snowline_m, start.sun.position, start.radiometry) =
      std::tie(calibration.snowline.snowline_m, calibration.sun, calibration.radiometry);
  start.season.fresh_snow = 0;
  if (measured.treeline_m) start.treeline_m = measured.treeline_m;
  if (measured.surface_in_memory)
    start.known = {.seen = measured.surface_in_memory->name, .storage = measured.surface_in_memory};
  DetailOptions& detail = start.picture.detail;
  std::tie(detail.rock_contrast, detail.ice_contrast, detail.forest_contrast) =
      std::tie(measured.detail.rock_contrast, measured.detail.ice_contrast, measured.detail.forest_contrast);
  return start;
}

CalibratedPhoto measure_photo(const Reader& reader, PreparedSite& site, const Photo& photo,
                              const PlacedCamera& view, const MeasureOptions& options, const Backend& backend,
                              Report& report) {
  // Invented detail cannot match the photo's, and would only add noise to the fit and its
  // scores.
  RenderOptions start = options.start;
  start.picture.detail.plain = true;
  start.season.fresh_snow = 0;  // the photo shows what there is

  const std::vector<Zone> zones = read_zones(options.zones, site.land(), site.grids());
  const Canopy canopy = start.picture.canopy_m > 0 ? Canopy{&site.grids(), start.picture.canopy_m} : Canopy{};
  const PhotoView seen = cast_photo(site.land(), photo, view, options, canopy, backend, report);
  Report unsaid;  // the first snowline is only where the search starts
  const double snowline_m = choose_snowline_m(start.season, start.winter, site.grids().origin, unsaid);
  ObservedSnow observation =
      observe_snow(reader, site.land(), site.grids(), photo, view.pose, seen, options, backend, report);
  const std::vector<SeenPlace> places = std::move(observation.places);
  const std::vector<Zone> glaciers = glaciers_in_view(site.land(), site.grids(), places, backend.threads);
  std::vector<Zone> all_zones = zones;
  all_zones.insert(all_zones.end(), glaciers.begin(), glaciers.end());
  Winter winter = site.winter_around(modelled_places_m(seen.cast, all_zones, site.grids()), start.winter);
  std::optional<double> treeline_m;
  if (const Figure seen_m = observation.treeline_m;
      std::abs(seen_m.value - site.grids().cover_model.treeline_m) > seen_m.uncertainty) {
    treeline_m = seen_m.value;
    winter = {site.with_treeline(winter.grids, seen_m.value), winter.model, winter.snow};
  }
  const PhotoModel guessed{seen,         observation.reading.pixels, site.land(), winter,
                           start.season, start.picture.detail,       backend};
  const CalibrationStart prior{
      start.radiometry, snowline_m, sun_of_photo(start.sun, seen, report), start.sun.time,
      observation.snow.shows_snow || observation.snow.snow_share.value > stray_snow_share};
  const bool failed = observation.verdict.level == Verdict::Level::failed;
  Calibration calibration = failed ? uncalibrated(prior, view) : calibrate(guessed, prior, report);
  PhotoModel model = guessed;
  model.know(calibration.known);
  if (!observation.snow.shows_snow) calibration.snowline.determined = false;
  const Image render =
      calibrated_render(calibration.is_as_modelled ? guessed : model, calibration, start.picture, report);
  auto comparing = std::async(backend.threads > 1 ? std::launch::async : std::launch::deferred, [&] {
    std::vector<Lab> colours = colours_of(render);
    return std::pair(failed ? Likeness() : likeness_over_ground(model, colours, report), std::move(colours));
  });
  const Classes classes = classify_pixels(model, guessed, calibration);
  const Image photo_image = image_of(seen.image, backend);
  PhotoTexture texture = failed ? PhotoTexture() : report.timed(backend, "calibrate", [&] {
    return texture_of(model, calibration, photo_image);
  });
  const auto [likeness, render_colours] = comparing.get();
  if (likeness.lightness_correlation < least_correlation) {
    calibration.errors = radiometry_errors(prior_errors());
    calibration.sun_is_determined = prior.sun.has_value();
  }
  CalibratedPhoto measured{std::move(observation), calibration, classes, likeness,   seen.image.lab.values,
                           render_colours,         photo_image, render,  seen.boxes, seen.monochrome,
                           photo.colour_profile,   treeline_m};
  if (!failed) {
    measured.surface = {seen.cast.view, seen.cast.reach, calibration.snowline.snowline_m,
                        std::move(texture.pixels)};
    if (!calibration.is_as_modelled) measured.surface_in_memory = measured.surface->in_memory();
    measured.detail = texture.detail;
  }
  if (all_zones.empty()) return measured;
  std::tie(measured.zones, measured.glaciers) = report.timed(backend, "map", [&] {
    MeltOrder order = melt_order(winter, start.season, backend);
    order.melt_out_m =
        uncropped(order.melt_out_m, winter.grids.terrain, site.grids().terrain, order.snowlines_m.front());
    const std::vector<SeenPlace> refined = with_clean_ice(places, glaciers, order);
    return std::pair(zone_figures(zones, refined, order), zone_figures(glaciers, refined, order));
  });
  return measured;
}

}  // namespace firn
