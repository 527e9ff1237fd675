#include "host/reports/measurement_folder.hpp"

#include <fmt/format.h>

#include <future>
#include <ranges>

#include "host/reports/calibrated_scene.hpp"
#include "host/reports/csv.hpp"
#include "host/reports/measurement_figures.hpp"
#include "host/reports/observed_snow.hpp"
#include "host/terrain/map_writer.hpp"

namespace firn {

const std::vector<std::string>& measurement_files() {
  static const std::vector<std::string> files{
      "measure.json",  "report.html",   "classes.png",  "snow.tif",   "scene.toml",    "snow.png",
      "render.png",    "measure.csv",   "settings.csv", "haze.csv",   "snowlines.csv", "zones.csv",
      "by_height.csv", "by_aspect.csv", "glaciers.csv", "surface.tif"};
  return files;
}

void write_measurement(const Path& folder, const CalibratedPhoto& measurement, const Json& figures,
                       const Photo& photo, const Settings& calibrated, const Frame& frame,
                       const std::vector<std::string>& credits, const std::vector<std::string>& notes) {
  constexpr int measure_version = 1;
  const Tags tags = calibrated.tags(credits);
  Tags judged = tags;
  judged["Verdict"] = figures["verdict"].get<std::string>() + ": " + figures["reason"].get<std::string>();
  std::future<void> classes = std::async(std::launch::async, [&] {
    write_classes(folder / "classes.png", measurement.observation.classes, photo, judged);
  });
  std::future<void> pictures = std::async(std::launch::async, [&] {
    if (measurement.render_image.pixels.empty()) return;
    write_image(folder / "render.png", measurement.render_image, tags);
    write_image(folder / "snow.png", snow_agreement_image(measurement), judged);
  });
  std::future<void> page = std::async(std::launch::async, [&] {
    if (measurement.render_image.pixels.empty()) return;
    write_report(folder, measurement, figures, Path(calibrated.text("photo")).filename(), notes, credits);
  });
  const CellMap& map = measurement.observation.map;
  write_map(folder / "snow.tif", bands_on_layout(frame, map.grid, map.bands, map.layout, unseen_in_map),
            map.layout, judged, unseen_in_map);
  // The surface is named from the scene's own folder, so that the two can move together.
  if (measurement.surface) measurement.surface->write(folder / "surface.tif", tags);
  write_file(folder / "scene.toml", Settings(calibrated).erase("seen").toml() +
                                        (measurement.surface_in_memory ? "seen = \"surface.tif\"\n" : ""));
  Json colours = figures["classes"];
  for (const Json& box : figures["boxes"]) colours.push_back(box);
  write_file(folder / "measure.csv", csv_text(colours));
  for (const std::string table : {"settings", "haze", "snowlines", "zones", "by_height", "by_aspect"})
    write_file(folder / (table + ".csv"), csv_text(figures[table]));
  if (!figures["glaciers"].empty()) write_file(folder / "glaciers.csv", csv_text(figures["glaciers"]));
  Json stored{{"version", measure_version}, {"firn", FIRN_VERSION}, {"credits", credits}, {"notes", notes}};
  stored.update(figures);
  classes.get();
  pictures.get();
  page.get();
  write_file(folder / "measure.json", json_text(stored));
}

std::string measurement_summary(const CalibratedPhoto& measurement, const Json& figures) {
  std::string text =
      fmt::format("{}: {}\n", figures["verdict"].get<std::string>(), figures["reason"].get<std::string>());
  const ObservedSnow& observed = measurement.observation;
  if (observed.verdict.level == Verdict::Level::failed) return text;
  text += snow_summary(observed.snow) + "\n";
  for (const SnowFigures& zone : measurement.zones)
    text += fmt::format("{}: {}\n", zone.name, snow_summary(zone));
  constexpr int most_glaciers = 5;
  std::vector<SnowFigures> glaciers = measurement.glaciers;
  std::ranges::stable_sort(glaciers, std::greater(), &SnowFigures::seen_km2);
  for (const SnowFigures& glacier : glaciers | std::views::take(most_glaciers))
    text += fmt::format("{}: {}\n", glacier.name, snow_summary(glacier));
  if (glaciers.size() > most_glaciers)
    text += fmt::format("{} more glaciers are partly in view\n", glaciers.size() - most_glaciers);
  const Calibration& calibration = measurement.calibration;
  const Classes& classes = measurement.classes;
  text += fmt::format(
      "the calibrated scene: visual range {}; snow MCC {:.2f} (height alone {:.2f}), IoU {:.2f}; ΔE00 "
      "{:.1f}\n",
      calibration.errors.visual_range_km.determined
          ? fmt::format("{:.0f} km", calibration.radiometry.air.visual_range_km)
          : "not determined",
      classes.snow.mcc(), classes.height_alone.best_score().mcc(), classes.snow.iou(),
      measurement.likeness.mean_delta_e);
  return text;
}

}  // namespace firn
