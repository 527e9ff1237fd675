#include <fmt/format.h>

#include "cuda/core/algorithms.hpp"
#include "host/jobs/session.hpp"
#include "host/jobs/whole_map.hpp"
#include "host/maps/terrain_layers.hpp"

namespace firn {
namespace {

std::optional<Observer> observer_of(const LayerOptions& options, const Landscape& land, Report& report) {
  const CameraOptions& camera = options.observer;
  require_checked(camera.is_checked || !camera.hfov_deg);
  const Reach reach = reach_of(camera, options.reach);
  if (camera.hfov_deg && (camera.heading_deg || camera.look_at)) {
    const CameraModel model(aim_camera(land, camera, reach, report).pose);
    return Observer{model.position_m, model};
  }
  if (!camera.position) return std::nullopt;
  return Observer{stand_camera(*camera.position, camera.eye_height_m, reach.near_m, land, report)};
}

void describe_band(const BandName& band, Interval range, Findings& found) {
  const auto& [name, unit] = band;
  found.figures["bands"].push_back(
      {{"name", name}, {"unit", unit}, {"min", rounded(range.low, 4)}, {"max", rounded(range.high, 4)}});
  const std::string suffix = unit == "1" ? "" : unit == "degree" ? "°" : " " + unit;
  found.summary += range.low > range.high
                       ? name + " has no value\n"
                       : fmt::format("{} runs from {:.6g} to {:.6g}{}\n", name, rounded(range.low, 2),
                                     rounded(range.high, 2), suffix);
}

}  // namespace

Result Site::terrain(const LayerOptions& options, const Path& out) {
  const Settings record = session_->record(options);
  if (options.layers.empty())
    throw InputError("there is nothing to map; give `layers` some of " +
                     joined({layer_names.begin(), layer_names.end()}, ","));
  if (!out.empty()) require_tiff_path(out);
  std::optional<Outputs> outputs;
  if (!out.empty()) outputs.emplace("terrain", out, std::vector<std::string>(), session_->inputs(record));
  const Backend& backend = session_->backend();
  Report& report = *session_->report;
  const Landscape& land = session_->land();
  const MapTiles map(land.frame(), layout_for(land, options.area));
  const std::vector<BandName> bands = layer_bands(options);
  const std::optional<Observer> observer = observer_of(options, land, report);
  Findings found{
      .figures = describe_map(map), .scene = record, .tags = record.tags(land.credits()), .job = "terrain"};
  found.layout = map.layout();
  std::optional<TiledTiff> file;
  // Deflating saves only a tenth or a fifth of a layer that varies smoothly, and would double the job's time.
  const bool is_flags = std::ranges::all_of(
      options.layers, [](Layer layer) { return layer == Layer::viewshed || layer == Layer::shadow; });
  if (outputs)
    file.emplace(outputs->draft(), map.layout(), TiffForm{.bands = bands, .packed = is_flags}, found.tags,
                 backend.threads);
  WholeMap kept(map.layout(), file ? std::vector<BandName>() : bands, false);
  std::vector<Interval> ranges(bands.size(), {infinity, -infinity});
  const auto take = [&](const Window& window, int band, const Buffer<float>& values) {
    report.begin_step(bands[band].name);
    const Stopwatch watch;
    const Census census = take_census(backend, values);
    ranges[band] = {std::min<double>(ranges[band].low, census.lowest),
                    std::max<double>(ranges[band].high, census.highest)};
    file ? file->write(window, band, values) : kept.paste(window, band, values);
    report.add_seconds("write", watch.seconds());
  };
  map_layers(land, map, options, observer, take, backend, report);
  if (options.layers != std::vector{Layer::aspect} &&
      std::ranges::all_of(ranges, [](Interval range) { return range.low > range.high; }))
    throw InputError("the map holds no known height; check the DEM's no-data value, and `bbox`");
  for (std::size_t band = 0; band < bands.size(); ++band) describe_band(bands[band], ranges[band], found);
  if (file) {
    file->finish();
    outputs->commit();
    found.written = {{out}};
  } else {
    std::move(kept).hand_to(found);
  }
  return found;
}

}  // namespace firn
