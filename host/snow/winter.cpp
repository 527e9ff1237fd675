#include "host/snow/winter.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/io/large_vector.hpp"
#include "host/io/packed_arrays.hpp"
#include "host/light/sun.hpp"
#include "host/snow/climate.hpp"

namespace firn {
namespace {

/// Raise it whenever `prepare_snow` or the encoding changes, so that old entries are not used.
constexpr int prepared_version = 5;

template <class Snow>
auto fields_of(Snow& snow) {
  return std::array{&snow.winter.depth_m,    &snow.exposure.insolation, &snow.exposure.spring_insolation,
                    &snow.exposure.sky_view, &snow.steepness_deg,       &snow.deposit_m};
}

ArrayPacker packed_snow(const PreparedSnow& snow) {
  ArrayPacker packer;
  packer.add(snow.winter.budgets);
  for (const Buffer<float>* field : fields_of(snow)) packer.add(*field);
  return packer;
}

PreparedSnow unpacked_snow(const MappedBytes& entry, const Terrain& terrain, const Backend& backend) {
  ArrayUnpacker arrays(entry);
  PreparedSnow snow;
  snow.winter.budgets = arrays.take<SnowBudget>();
  for (Buffer<float>* field : fields_of(snow)) {
    *field = arrays.take<float>(backend);
    if (field->size() != terrain.height_m.size())
      throw std::runtime_error("prepared snow does not match its terrain");
  }
  return snow;
}

}  // namespace

SnowModel model_on(const SnowGrids& grids, SnowModel model) {
  model.wind_from_deg += static_cast<float>(grids.north_deg);
  model.accumulation_at_base_m *= static_cast<float>(lowland_snowfall_share(grids.origin.lat_deg));
  return model;
}

Winter with_model(const Winter& winter, const SnowModel& model, const Backend& backend) {
  PreparedSnow snow =
      lay_snow(backend, winter.grids.terrain, winter.grids.cover, model_on(winter.grids, model));
  snow.exposure = winter.snow.exposure;
  return {winter.grids, model, std::move(snow)};
}

Winter prepare_winter(const SnowGrids& grids, const SnowModel& model, const Backend& backend,
                      const Cache& cache, Report& report) {
  PreparedSnow prepared = report.timed(backend, "snow_prepare", [&] {
    const SnowModel in_frame = model_on(grids, model);
    const std::vector<SunSample> suns =
        melt_season_suns(grids.origin.lat_deg, grids.mean_height_m, radians(grids.north_deg));
    // Backends round differently, and a result must not depend on which of them filled the cache.
    const std::string name = fmt::format("snow/v{}-{}", prepared_version,
                                         Digest()
                                             .add_text(grids.digest)
                                             .add_items(std::vector{in_frame})
                                             .add_items(std::vector{grids.origin.lat_deg, grids.north_deg})
                                             .add_text(backend.name())
                                             .hex());
    if (const std::optional<MappedBytes> entry = cache.map(name, report))
      return unpacked_snow(*entry, grids.terrain, backend);
    PreparedSnow snow = prepare_snow(backend, grids.terrain, grids.cover, in_frame, suns);
    if (!cache.folder().empty()) cache.store_parts(name, packed_snow(snow).parts(), report);
    return snow;
  });
  return {grids, model, std::move(prepared)};
}

std::string encode_snow(const PreparedSnow& snow) {
  const ArrayPacker packer = packed_snow(snow);
  std::size_t size = 0;
  for (const std::string_view part : packer.parts()) size += part.size();
  std::string bytes;
  bytes.reserve(size);
  for (const std::string_view part : packer.parts()) bytes += part;
  return bytes;
}

PreparedSnow decode_snow(std::string_view bytes, const Terrain& terrain, const Backend& backend) {
  return unpacked_snow({bytes}, terrain, backend);
}

double choose_snowline_m(const SeasonOptions& season, const SnowModel& model, LatLon place, Report& report) {
  double snowline_m = season.snowline_m.value_or(0);
  if (!season.snowline_m) {
    const std::chrono::year_month_day date = season.date.value_or(default_date(place));
    snowline_m = typical_snowline_m(place.lat_deg, date);
    report.note(fmt::format(
        "the snowline is estimated at {:.0f} m from the latitude and the date, {}; set it with `snowline`",
        snowline_m, format_time({date})));
  }
  if (snowline_m < model.accumulation_base_m && model.accumulation_at_base_m == 0) {
    report.note(
        fmt::format("no snow falls below {} m, whatever the snowline; to whiten the lowlands, lower "
                    "`snow.accumulation_base_m`",
                    model.accumulation_base_m));
  }
  return snowline_m;
}

Season season_at(double snowline_m, const SeasonOptions& season, const SnowGrids& grids) {
  const bool guessed = grids.firn_line_m == infinity;
  const double late_summer_m = guessed ? late_summer_snowline_m(grids.origin.lat_deg) : grids.firn_line_m;
  const double summer = season.date ? summer_by_date(grids.origin.lat_deg, *season.date)
                                    : summer_by_snowline(late_summer_m - snowline_m, guessed);
  return {static_cast<float>(snowline_m), static_cast<float>(season.summer.value_or(summer)),
          grids.firn_line_m};
}

Snow melt(const Winter& winter, const SeasonOptions& season, const Backend& backend, Report& report,
          PackFields fields) {
  const double snowline_m = choose_snowline_m(season, winter.model, winter.grids.origin, report);
  const Season reached = season_at(snowline_m, season, winter.grids);
  const auto numbers = std::bit_cast<std::array<float, sizeof(MeltModel) / sizeof(float)>>(season.melt);
  std::vector<float> key{reached.snowline_m, reached.summer, reached.firn_line_m, static_cast<float>(fields)};
  key.insert(key.end(), numbers.begin(), numbers.end());
  const auto apply = [&] {
    return apply_melt(backend, winter.grids.terrain, winter.snow, winter.grids.cover,
                      model_on(winter.grids, winter.model), season.melt, reached, fields);
  };
  const double lat_deg = winter.grids.origin.lat_deg;
  const double cold = wintriness(late_summer_snowline_m(lat_deg) -
                                 (season.date ? typical_snowline_m(lat_deg, *season.date) : snowline_m));
  return {snowline_m, reached.summer,
          report.timed(backend, "snow_apply", [&] { return winter.melts.get(key, 1, apply); }),
          static_cast<float>(cold), static_cast<float>(season.fresh_snow.value_or(cold / 2))};
}

std::vector<float> finest_values(const Buffer<float>& field, const Raster& height_m) {
  std::vector<float> values = large_vector<float>(height_m.values.size());
  const std::shared_ptr<const float> all = field.slice(0, height_m.grid.size()).on_host();
  std::ranges::transform(std::span(all.get(), values.size()), height_m.values, values.begin(),
                         [](float value, float ground_m) { return is_known(ground_m) ? value : unknown; });
  return values;
}

}  // namespace firn
