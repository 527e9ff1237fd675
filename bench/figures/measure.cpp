// Real photos, fitted and then measured.
#include "host/measure/measure.hpp"

#include <fmt/format.h>

#include "bench/figures/photos.hpp"
#include "host/fit/clues.hpp"
#include "host/fit/fit_files.hpp"
#include "host/paint/pair.hpp"

namespace firn::bench {
namespace {

/// With the date and the glaciers that the data's notes give. Tacoma's hour is not known.
std::vector<KnownPhoto> dated_photos(const Trial& trial) {
  std::vector<KnownPhoto> photos;
  for (KnownPhoto photo : known_photos(trial)) {
    const auto add = [&](const char* glaciers, const std::string& time) {
      photo.settings.add("glaciers", glaciers, trial.data).add("time", time);
      photos.push_back(photo);
    };
    if (photo.name == "tacoma") add("rainier/glaciers.shp", "1984-08-20");
    if (photo.name == "hintereisferner") {
      photo.settings.add("wind_from", "290");
      add("oetztal/glaciers_50m.asc", "2018-07-19T11:00+02:00");
    }
    if (photo.is_columbia() && !trial.sample) {
      const std::string stamp = photo.name.substr(photo.name.find('_') + 1);
      add("columbia/glaciers.shp", fmt::format("{}-{}-{}T{}:{}Z", stamp.substr(0, 4), stamp.substr(4, 2),
                                               stamp.substr(6, 2), stamp.substr(9, 2), stamp.substr(11, 2)));
    }
  }
  return photos;
}

Likeness small_likeness(Scene scene, const char* style, const Photo& photo, Site& site,
                        const Context& context) {
  scene.picture.style = style;
  scene.view.size = {320, static_cast<int>(std::lround(320.0 * photo.height / photo.width))};
  return pair_with(photo, render(scene, site, context), scene.fit.region, context.backend).likeness;
}

}  // namespace

bool measure_photos(const Trial& trial) {
  const Context& context = trial.context;
  fmt::print("{:<24} {:>8} {:>8} {:>6} {:>6} {:>13} {:>13} {:>9} {:>7} {:>6}\n", "photo", "snowline",
             "range km", "MCC", "IoU", "MCC by height", "IoU by height", "physical", "L* r", "paint");
  bool held = true;
  for (const KnownPhoto& known : dated_photos(trial)) {
    const Scene given = known.settings.scene();
    const Photo photo = load_photo(given);
    Site site(given, context);
    const Fit fit = attempt_fit(given, photo, site.land(), known.truth, context).fit;
    const Measurement result =
        measure_photo(fitted_settings(known.settings, given, fit, site.land()).scene(), photo, site, context);
    const Scene& scene = result.calibration.scene;
    const Likeness physical = small_likeness(scene, "physical", photo, site, context);
    const Likeness painted = small_likeness(scene, "paint", photo, site, context);
    const Confusion& baseline = result.height_alone.best_score();
    fmt::print("{:<24} {:8.0f} {:8.0f} {:6.3f} {:6.3f} {:13.3f} {:13.3f} {:9.2f} {:7.3f} {:6.2f}\n",
               known.name, scene.snowline_m.value(), scene.air.visual_range_km, result.snow.mcc(),
               result.snow.iou(), baseline.mcc(), baseline.iou(), physical.mean_delta_e,
               physical.lightness_correlation, painted.mean_delta_e);
    if (known.is_columbia()) continue;
    held = held && result.snow.mcc() > baseline.mcc() &&
           physical.mean_delta_e <= (known.name == "tacoma" ? 6.5 : 9.5) &&
           physical.lightness_correlation >= 0.7 && painted.mean_delta_e <= physical.mean_delta_e + 2;
  }
  return held;
}

}  // namespace firn::bench
