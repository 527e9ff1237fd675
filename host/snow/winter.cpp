#include "host/snow/winter.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cuda/core/algorithms.hpp"
#include "host/snow/climate.hpp"
#include "host/terrain/cover_map.hpp"

namespace firn {
namespace {

/// Raise it whenever `prepare_snow` or the encoding changes, so that old entries are not used.
constexpr int prepared_version = 3;

template <class T>
void append(std::string& bytes, const std::vector<T>& items) {
  bytes.append(reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T));
}

template <class T>
std::vector<T> take(std::string_view& bytes, std::size_t count) {
  if (bytes.size() < count * sizeof(T)) throw std::runtime_error("prepared snow does not match its terrain");
  std::vector<T> items(count);
  bytes.copy(reinterpret_cast<char*>(items.data()), count * sizeof(T));
  bytes.remove_prefix(count * sizeof(T));
  return items;
}

float mean_known(const std::vector<float>& values) {
  double sum = 0;
  double count = 0;
  for (const float value : values) {
    if (!is_known(value)) continue;
    sum += value;
    ++count;
  }
  return static_cast<float>(sum / std::max(1.0, count));
}

float mean_ice_height_m(const Raster& heights_m, const std::vector<CoverShares>& cover) {
  std::vector<float> ice_m;
  for (std::size_t node = 0; node < cover.size(); ++node) {
    if (cover[node].ice > 0.5F && is_known(heights_m.values[node])) ice_m.push_back(heights_m.values[node]);
  }
  return ice_m.empty() ? infinity : mean_known(ice_m);
}

template <class Snow>
auto fields_of(Snow& snow) {
  return std::array{&snow.winter.depth_m, &snow.exposure.insolation, &snow.exposure.spring_insolation,
                    &snow.exposure.sky_view, &snow.steepness_deg};
}

CoverModel cover_model(const Scene& scene, LatLon place, bool estimated, Report& report) {
  CoverModel model = scene.cover;
  model.treeline_m = static_cast<float>(scene.treeline_m.value_or(typical_treeline_m(place.lat_deg)));
  if (estimated) {
    report.note(fmt::format(
        "{}forest, meadow and scree are estimated from height and slope, with the treeline at {:.0f} m; "
        "give --cover or --treeline",
        std::ranges::count(scene.terrain.covers, no_cover) == std::ssize(scene.terrain.covers) &&
                !uses_worldcover(scene.terrain)
            ? ""
            : "where no cover is mapped, ",
        model.treeline_m));
  }
  return model;
}

}  // namespace

std::vector<Grid> snow_grids(const Landscape& land) {
  constexpr double most_nodes = 9e6;
  constexpr float nest_radius_cells = 1000;
  std::vector<Grid> grids;
  for (const Tier& tier : land.tiers()) {
    const float farthest_m = tier.service ? 160'000 : 300'000;
    const Box wanted_m = tier.bounds_m.within(Box::around({}, farthest_m));
    for (float cell_m = tier.cell_m; !wanted_m.empty(); cell_m *= 4) {
      const bool whole = nodes_over(wanted_m, cell_m) <= most_nodes;
      const Box box_m = whole ? wanted_m : wanted_m.within(Box::around({}, nest_radius_cells * cell_m));
      const auto makes_it_needless = [&](const Grid& other) {
        const Box other_m = Box::of(other);
        return other.cell_m <= cell_m && length(other_m.with(box_m).size()) <= length(other_m.size());
      };
      if (!box_m.empty() && std::ranges::none_of(grids, makes_it_needless))
        grids.push_back(grid_over(box_m, cell_m));
      if (whole) break;
    }
    if (tier.boundless()) break;  // its grids hold the coarser tiers' ground too
  }
  std::ranges::stable_sort(grids, {}, &Grid::cell_m);
  return grids;
}

Groundwork lay_ground(const Scene& scene, const Landscape& land, const std::vector<Grid>& grids,
                      const Context& context) {
  return context.timed("load", [&] {
    Groundwork ground{.terrain = lay_out_terrain(context.backend, grids),
                      .origin = land.frame().origin(),
                      .north_deg = land.frame().north_deg({})};
    Buffer<CoverShares> mapped(context.backend, ground.terrain.height_m.size());
    Digest digest;
    bool estimated = false;
    for (std::size_t level = 0; level < grids.size(); ++level) {
      const Raster heights_m = land.heights_m(grids[level]);
      const std::vector<CoverShares> cover = land.mapped_cover(grids[level]);
      ground.terrain.height_m.write(ground.terrain.grids[level].first, heights_m.values);
      mapped.write(ground.terrain.grids[level].first, cover);
      digest.add_items(heights_m.values);
      if (level == 0) {
        ground.mean_height_m = mean_known(heights_m.values);
        ground.firn_line_m = mean_ice_height_m(heights_m, cover);
      }
      for (std::size_t node = 0; node < cover.size() && !estimated; ++node) {
        estimated = is_known(heights_m.values[node]) && !is_known(cover[node].tree);
      }
    }
    ground.highest_m = take_census(context.backend, ground.terrain.height_m).highest;
    ground.digest = digest.add_items(ground.terrain.grids).hex();
    ground.cover = complete_cover(context.backend, ground.terrain, mapped,
                                  cover_model(scene, ground.origin, estimated, context.report));
    return ground;
  });
}

PreparedSnow prepare_winter(const Scene& scene, const Groundwork& ground, const Context& context) {
  return context.timed("snow_prepare", [&] {
    SnowModel model = scene.snow;
    model.wind_from_deg += static_cast<float>(ground.north_deg);
    const std::vector<SunSample> suns =
        melt_season_suns(ground.origin.lat_deg, ground.mean_height_m, radians(ground.north_deg));
    // Backends round differently, and a result must not depend on which of them filled the cache.
    const std::string name = fmt::format("snow/v{}-{}", prepared_version,
                                         Digest()
                                             .add_text(ground.digest)
                                             .add_items(std::vector{model})
                                             .add_items(std::vector{ground.origin.lat_deg, ground.north_deg})
                                             .add_text(context.backend.name())
                                             .hex());
    if (const std::optional<std::string> bytes = context.cache.load(name, context.report)) {
      return decode_snow(*bytes, ground.terrain, context.backend);
    }
    PreparedSnow snow = prepare_snow(context.backend, ground.terrain, model, suns);
    if (!context.cache.folder().empty()) context.cache.store(name, encode_snow(snow), context.report);
    return snow;
  });
}

std::string encode_snow(const PreparedSnow& snow) {
  std::string bytes;
  append(bytes, snow.winter.budgets);
  for (const Buffer<float>* field : fields_of(snow)) append(bytes, field->read());
  return bytes;
}

PreparedSnow decode_snow(std::string_view bytes, const Terrain& terrain, const Backend& backend) {
  PreparedSnow snow;
  snow.winter.budgets = take<SnowBudget>(bytes, terrain.grids.size());
  for (Buffer<float>* field : fields_of(snow)) {
    *field = Buffer<float>(backend, take<float>(bytes, terrain.height_m.size()));
  }
  return snow;
}

double choose_snowline_m(const Scene& scene, LatLon place, Report& report) {
  double snowline_m = scene.snowline_m.value_or(0);
  if (!scene.snowline_m) {
    const std::chrono::year_month_day date = scene.time ? scene.time->date : default_date(place);
    snowline_m = typical_snowline_m(place.lat_deg, date);
    report.note(fmt::format(
        "the snowline is estimated at {:.0f} m from the latitude and the date, {}; set it with --snowline",
        snowline_m, format_time({date})));
  }
  if (snowline_m < scene.snow.accumulation_base_m) {
    report.note(
        fmt::format("no snow falls below {} m, whatever the snowline; to whiten the lowlands, lower "
                    "snow.accumulation_base_m with --set",
                    scene.snow.accumulation_base_m));
  }
  return snowline_m;
}

Season season_of(double snowline_m, const Scene& scene, const Groundwork& ground) {
  const bool guessed = ground.firn_line_m == infinity;
  const double late_summer_m = guessed ? late_summer_snowline_m(ground.origin.lat_deg) : ground.firn_line_m;
  const double summer = scene.time ? summer_by_date(ground.origin.lat_deg, scene.time->date)
                                   : summer_by_snowline(late_summer_m - snowline_m, guessed);
  return {static_cast<float>(snowline_m), static_cast<float>(scene.summer.value_or(summer)),
          ground.firn_line_m};
}

SnowPack melt_to(double snowline_m, const Scene& scene, const Groundwork& ground, const PreparedSnow& winter,
                 const Context& context) {
  return context.timed("snow_apply", [&] {
    return apply_melt(context.backend, ground.terrain, winter, ground.cover, scene.snow, scene.melt,
                      season_of(snowline_m, scene, ground));
  });
}

}  // namespace firn
