// Real photos, fitted and then measured.
#include "host/measure/measure.hpp"

#include <fmt/core.h>

#include "bench/figures/photos.hpp"
#include "host/fit/clues.hpp"
#include "host/fit/fit_files.hpp"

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

}  // namespace

bool measure_photos(const Trial& trial) {
  const Context& context = trial.context;
  fmt::print("{:<24} {:>8} {:>8} {:>6} {:>6} {:>13} {:>13}\n", "photo", "snowline", "range km", "MCC", "IoU",
             "MCC by height", "IoU by height");
  bool held = true;
  for (const KnownPhoto& known : dated_photos(trial)) {
    const Scene given = known.settings.scene();
    const Photo photo = load_photo(given);
    Site site(given, context);
    const Fit fit = attempt_fit(given, photo, site.land(), known.truth, context).fit;
    const Measurement result =
        measure_photo(fitted_settings(known.settings, given, fit, site.land()).scene(), photo, site, context);
    const Scene& scene = result.calibration.scene;
    const Confusion& baseline = result.height_alone.best_score();
    fmt::print("{:<24} {:8.0f} {:8.0f} {:6.3f} {:6.3f} {:13.3f} {:13.3f}\n", known.name,
               scene.snowline_m.value(), scene.air.visual_range_km, result.snow.mcc(), result.snow.iou(),
               baseline.mcc(), baseline.iou());
    if (!known.is_columbia()) held = held && result.snow.mcc() > baseline.mcc();
  }
  return held;
}

}  // namespace firn::bench
