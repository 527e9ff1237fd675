#include "sheets/series_worker.hpp"

#include "firn/errors.hpp"
#include "sheets/series_results.hpp"

namespace firn {

Task SeriesWorker::reading_task(const ListedFrame& frame, const std::string& site) {
  return {"", "read",
          packed({{"name", frame.name}, {"path", frame.path.string()}, {"time", format_time(*frame.time)}}),
          site};
}

OpenSeries& SeriesWorker::open(const std::string& site) {
  if (series_ && site == site_) return *series_;
  const Scene scene = Settings(Json::from_cbor(site).get<TextTable>()).scene();
  Report& report = resources_.report;
  const Photo photo = load_photo(scene);
  PreparedSite prepared = open_site(scene, resources_);
  const View view = aim_camera(prepared.land(), photo_camera_options(scene, photo), scene.reach, report);
  MeasureOptions options = measure_options(scene);
  options.boxes.clear();
  SeriesView seen = view_series(prepared.land(), prepared.grids(), photo, view, options,
                                scene.series.read_size_px, resources_.backend, report);
  site_ = site;
  return series_.emplace(OpenSeries{std::move(prepared), std::move(seen)});
}

std::string SeriesWorker::work(const TaskInput& given) {
  OpenSeries& series = open(given.site);
  const Backend& backend = resources_.backend;
  if (given.kind == "read") return read(series, Json::from_cbor(given.input));
  return resources_.report.clocked(backend, given.kind, [&] {
    if (given.kind == "study") {
      looks_ = study_frames(series.view, series.site.grids(), records(given.read), backend);
      return SeriesResult::of(looks_);
    }
    if (!given.cargo.empty()) looks_ = SeriesResult(given.cargo).looks(backend);
    return judge(series, given);
  });
}

std::string SeriesWorker::read(OpenSeries& series, const Json& frame) const {
  const Backend& backend = resources_.backend;
  Report& report = resources_.report;
  Photo photo;
  try {
    photo = report.clocked(backend, "decode", [&] { return read_photo(frame["path"].get<std::string>()); });
  } catch (const InputError& error) {
    return SeriesResult::of(
        FrameReading{{"broken file: " + replaced(error.what(), frame["path"].get<std::string>(),
                                                 frame["name"].get<std::string>())}});
  }
  const View& view = series.view.view;
  const ListedFrame dated{.time = parse_time(frame["time"].get<std::string>())};
  std::optional<SunPosition> sun;
  if (dated.time->clock_s)
    sun = sun_position(dated.instant(view.place.lon_deg), view.place,
                       Weather::at_height(view.pose.position_m.z));
  const FrameReading reading = read_frame(series.view, series.site.grids(), photo, sun, backend, report);
  return report.clocked(backend, "pack", [&] { return SeriesResult::of(reading); });
}

std::string SeriesWorker::judge(OpenSeries& series, const TaskInput& given) const {
  const Backend& backend = resources_.backend;
  const SeriesResult own(given.read.front());
  const std::span others = std::span(given.read).subspan(1);
  const std::size_t earlier = std::stoul(given.input);
  return SeriesResult::of(judge_frame(series.view, {own.signs(), own.record(series.view.size(), backend)},
                                      looks_,
                                      {joined_records(records(others.first(earlier)), backend),
                                       joined_records(records(others.subspan(earlier)), backend)},
                                      backend));
}

std::vector<FrameRecord> SeriesWorker::records(std::span<const std::string> readings) const {
  std::vector<FrameRecord> all;
  for (const std::string& reading : readings)
    all.push_back(SeriesResult(reading).record(series_->view.size(), resources_.backend));
  return all;
}

}  // namespace firn
