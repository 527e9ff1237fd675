#include "host/series/judge_frame.hpp"

#include <fmt/format.h>

#include <numeric>

#include "host/io/statistics.hpp"
#include "host/view/lighting.hpp"

namespace firn {
namespace {

// These were set by trial, and `firn-figures series-webcam` and `series-year` check them.
constexpr double ok_visible_share = 0.85;
constexpr double least_visible_share = 0.35;
constexpr float ok_plain_share = 0.3F;
constexpr float ok_veiled_share = 0.2F;
constexpr double drops_hidden_share = 0.04;

/// Cloud mostly hides the summits, so the visible ground of each band of height stands for all of that band.
SeenSnow seen_snow(std::vector<SeenPlace> places) {
  constexpr double most_weight = 10;
  constexpr double doubt_of_hidden = 0.3;
  if (places.empty()) return {};
  const auto [lowest, highest] = std::ranges::minmax(places, {}, &SeenPlace::height_m);
  const auto band_of = [foot_m = lowest.height_m](const SeenPlace& place) {
    return static_cast<int>((place.height_m - foot_m) / look_band_m);
  };
  std::vector<double> seen_km2(band_of(highest) + 1);
  std::vector<double> hidden_km2(seen_km2.size());
  for (const SeenPlace& place : places) {
    if (place.cell.kind <= SurfaceClass::forest) seen_km2[band_of(place)] += place.area_km2;
    if (place.cell.kind == SurfaceClass::cloud) hidden_km2[band_of(place)] += place.area_km2;
  }
  const double all_seen_km2 = std::reduce(seen_km2.begin(), seen_km2.end());
  const double visible_share = all_seen_km2 / std::reduce(hidden_km2.begin(), hidden_km2.end(), all_seen_km2);
  // A band that is almost all hidden goes with the one below.
  for (std::size_t band = seen_km2.size() - 1; band > 0; --band)
    hidden_km2[band - 1] += std::max(0.0, hidden_km2[band] - (most_weight - 1) * seen_km2[band]);
  for (SeenPlace& place : places)
    place.area_km2 *=
        static_cast<float>(smaller(most_weight, 1 + hidden_km2[band_of(place)] / seen_km2[band_of(place)]));
  SnowFigures figures = snow_figures(places);
  figures.snow_share.uncertainty =
      std::hypot(figures.snow_share.uncertainty, doubt_of_hidden * (1 - visible_share));
  return {visible_share, all_seen_km2, figures.snow_share, figures.snowline_m, figures.snowline_meets_forest};
}

/// Cloud hides far ground first. What hides the nearest as much as the rest is on the lens.
bool has_drops(const SeriesView& series, std::span<const PixelReading> pixels, const FrameRecord& record) {
  const std::shared_ptr<const float> distance_m = series.seen.cast.distance_m.on_host();
  const std::shared_ptr<const PixelRecord> records = record.pixels.on_host();
  std::vector<float> ranges_m;
  for (const int pixel : series.seen.ground_pixels) ranges_m.push_back(distance_m.get()[pixel]);
  const float near_m = quantile(ranges_m, 1.0F / 3);
  std::array<double, 2> blurred{};  // far and near
  for (const int pixel : series.seen.ground_pixels) {
    if (pixels[pixel].kind == SurfaceClass::cloud && records.get()[pixel].shows_land() &&
        records.get()[pixel].kind() != SurfaceClass::snow)
      ++blurred.at(distance_m.get()[pixel] <= near_m ? 1 : 0);
  }
  return 3 * blurred[1] > drops_hidden_share * static_cast<double>(ranges_m.size()) &&
         4 * blurred[1] > blurred[0];
}

/// Where snow is rare, a frame by itself may take its rock for snow. It then has the pattern of the bare
/// ground, and is too bright all over. This is 0 for any other frame.
float excess_stops_of(const FrameRecord& frame, const GroundLooks& looks) {
  const std::shared_ptr<const PixelRecord> records = frame.pixels.on_host();
  const std::shared_ptr<const PixelLook> known = looks.pixels.on_host();
  std::vector<float> bare_stops;
  std::vector<float> excesses;
  for (int pixel = 0; pixel < looks.pixels.size(); pixel += 1 + looks.pixels.size() / 20'011) {
    if (!records.get()[pixel].shows_land()) continue;
    excesses.push_back(records.get()[pixel].stops() - bare_stops.emplace_back(known.get()[pixel].bare_stops));
  }
  const auto spread = [](const std::vector<float>& stops) {
    return quantile(stops, 0.85F) - quantile(stops, 0.15F);
  };
  const float excess = quantile(excesses, 0.5F);

  return excess > 0.7F && spread(excesses) < 0.4F * spread(bare_stops) ? excess : 0;
}

std::string why_not_ok(const FrameSigns& signs, double visible_share, bool has_drops) {
  const double hidden = 1 - visible_share;
  const bool is_skyline_hidden = hides_skyline(signs);
  if (visible_share >= ok_visible_share && !is_skyline_hidden && !has_drops) return "";
  if (1 - signs.framed_share > hidden / 2 && !is_skyline_hidden && !has_drops)
    return fmt::format("camera moved: {:.0f}% of the ground is out of the frame or hidden", 100 * hidden);
  const char* kind = has_drops ? "drops" : signs.faces_sun ? "glare" : "cloud";
  if (!is_skyline_hidden) return fmt::format("{}: {:.0f}% of the ground is hidden", kind, 100 * hidden);
  return fmt::format("{}: {:.0f}% of the ground is hidden, and only {:.0f}% of the skyline is plain", kind,
                     100 * hidden, 100 * signs.plain_share);
}

Image tints_of(Size size, std::span<const PixelReading> pixels) {
  constexpr Pixel snow{255, 90, 220};
  constexpr Pixel hidden{255, 205, 70};
  Image tints{size.width, size.height, {}, true};
  for (const PixelReading& pixel : pixels)
    tints.pixels.push_back(pixel.kind == SurfaceClass::snow    ? snow
                           : pixel.kind == SurfaceClass::cloud ? hidden
                                                               : Pixel{255, 255, 255});
  return tints;
}

template <class T>
Buffer<T> joined_buffers(const std::vector<FrameRecord>& frames, Buffer<T> FrameRecord::* part,
                         const Backend& backend) {
  const int each = (frames.front().*part).size();
  Buffer<T> all(backend, frames.size() * each);
  for (int first = 0; const FrameRecord& frame : frames)
    all.write(std::exchange(first, first + each),
              {(frame.*part).on_host().get(), static_cast<std::size_t>(each)});
  return all;
}

}  // namespace

bool hides_skyline(const FrameSigns& signs) {
  return signs.plain_share < ok_plain_share || signs.veiled_share > ok_veiled_share;
}

FrameRecord joined_records(const std::vector<FrameRecord>& frames, const Backend& backend) {
  if (frames.empty()) return {};
  return {frames.front().size, joined_buffers(frames, &FrameRecord::pixels, backend),
          joined_buffers(frames, &FrameRecord::textures, backend)};
}

GroundLooks study_frames(const SeriesView& series, const SnowGrids& grids, std::vector<FrameRecord> frames,
                         const Backend& backend) {
  constexpr std::size_t fewest_frames = 9;
  if (frames.size() < fewest_frames) return {};
  const auto [lowest, highest] = std::ranges::minmax(series.places, {}, &SeenPlace::height_m);
  const float foot_m = std::floor(lowest.height_m / look_band_m) * look_band_m;
  const int bands = floor_to_int((highest.height_m - foot_m) / look_band_m) + 1;
  struct Example {
    double snow_share;
    std::vector<float> band_snow;
    FrameRecord record;
  };
  std::vector<Example> examples;
  for (const FrameRecord& frame : std::exchange(frames, {})) {
    const SnowFigures figures =
        snow_figures(series.places_under(revise_frame(backend, frame, {}, {}, 0), 0, backend));
    Example& example = examples.emplace_back(
        Example{figures.seen_km2 > 0 ? figures.snow_share.value : 1, std::vector(bands, unknown), frame});
    for (const SnowBand& band : figures.by_height)
      example.band_snow.at(std::lround((band.from - foot_m) / look_band_m)) =
          static_cast<float>(band.snow_share.value);
  }
  std::ranges::stable_sort(examples, {}, &Example::snow_share);
  std::vector<float> band_snow;
  for (const Example& example : examples) {
    frames.push_back(example.record);
    band_snow.insert(band_snow.end(), example.band_snow.begin(), example.band_snow.end());
  }
  const CastView& cast = series.seen.cast;
  const GBuffer gbuffer =
      fill_gbuffer(backend, cast.rings, cast.camera, cast.distance_m, bare_surface(grids, backend));
  std::vector<float> height_m = gbuffer.read(Band::height_m);
  for (float& above_m : height_m) above_m -= foot_m;
  return learn_looks(backend, {joined_records(frames, backend),
                               static_cast<int>(frames.size()),
                               {backend, height_m},
                               {backend, gbuffer.read(Band::ice)},
                               {backend, band_snow}});
}

JudgedFrame judge_frame(const SeriesView& series, const FrameReading& frame, const GroundLooks& looks,
                        const NearbyFrames& nearby, const Backend& backend) {
  constexpr float least_error_px = 0.5F;
  const Buffer<PixelReading> readings =
      revise_frame(backend, frame.record, looks, nearby, excess_stops_of(frame.record, looks));
  const std::shared_ptr<const PixelReading> on_host = readings.on_host();
  const std::span pixels(on_host.get(), readings.size());
  const std::vector<SeenPlace> places =
      series.places_under(readings, std::max(least_error_px, frame.signs.misfit_px), backend);
  const SeenSnow snow = seen_snow(places);
  const double visible_share = std::isnan(snow.visible_share) ? 0 : snow.visible_share;
  JudgedFrame judged{
      .reason = why_not_ok(frame.signs, visible_share, has_drops(series, pixels, frame.record)),
      .snow = {visible_share},
      .tints = tints_of(series.size(), pixels)};
  if (visible_share < least_visible_share) return judged;
  judged.status = judged.reason.empty() ? FrameStatus::ok : FrameStatus::partial;
  judged.snow = snow;
  for (const ZonePlaces& zone : series.zones) {
    std::vector<SeenPlace> inside;
    for (const int place : zone.places) inside.push_back(places[place]);
    judged.zones.push_back(seen_snow(std::move(inside)));
  }
  for (const SeenPlace& place : places) judged.cells.push_back(place.cell.kind);
  return judged;
}

}  // namespace firn
