#include "host/snow/snow_map.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "firn/errors.hpp"
#include "host/snow/observed.hpp"

namespace firn {
namespace {

constexpr const char* outside =
    "no DEM has ground inside `bounds`; give it in degrees as W,S,E,N, or in the units of `crs`";

Box map_box_m(const Landscape& land, const MapArea& area) {
  return area.bounds ? bounds_in(land.frame(), *area.bounds) : land.tiers().front().core_m();
}

ObservedScores sweep_observed(const Winter& winter, const SeasonOptions& season,
                              const Buffer<Sightings>& seen, const Backend& backend, Report& report) {
  const std::vector<float> snowlines_m = trial_snowlines_m(winter.grids, backend);
  ObservedScores scores{
      .by_snowline = report.timed(
          backend, "snow_sweep", [&] { return sweep_snowlines(winter, season, seen, snowlines_m, backend); }),
      .height_alone = {snowlines_m,
                       score_thresholds(backend, winter.grids.terrain.height_m, seen, snowlines_m)}};
  if (season.snowline_m) {
    report.note(
        fmt::format("the given snowline is scored; without `snowline_m` it would be fitted, at {:.0f} m",
                    scores.by_snowline.best_m()));
  }
  if (scores.by_snowline.best_score().mcc() < 0.2) {
    report.note("no snowline explains the observed snow; check that file's CRS and codes");
  }
  return scores;
}

}  // namespace

std::vector<Grid> map_grids(const Landscape& land, const MapArea& area) {
  constexpr float margin_m = 500;  // wind and avalanches reach into a box from outside it
  constexpr float longest_shadow_m = 20'000;
  const Box box_m = map_box_m(land, area).grown(area.bounds ? margin_m : 0);
  if (land.bounds_m().within(map_box_m(land, area)).empty()) throw InputError(outside);
  const auto cell_m = static_cast<float>(area.cell_m.value_or(land.cell_at(map_box_m(land, area))));
  constexpr double most_nodes = 64e6;
  if (const double nodes = nodes_over(box_m, cell_m); nodes > most_nodes) {
    throw InputError(
        fmt::format("the map would have {:.0f} million cells, and the limit is {:.0f} million; give a larger "
                    "`cell_m` or a smaller `bounds`",
                    nodes / 1e6, most_nodes / 1e6));
  }
  std::vector<Grid> grids{grid_over(box_m, cell_m)};
  if (std::ranges::any_of(land.tiers(), &Tier::boundless)) {
    grids.push_back(grid_over(box_m.grown(longest_shadow_m), std::max(160.0F, 2 * cell_m)));
    return grids;
  }
  for (const Grid& grid : plan_snow_grids(land)) {
    if (length(Box::of(grid).with(box_m).size()) <= length(Box::of(grids.front()).size())) continue;
    grids.push_back(grid.cell_m > cell_m ? grid : grid_over(Box::of(grid), 2 * cell_m));
  }
  return grids;
}

SnowMap map_snow(const Landscape& land, const SnowMapOptions& options, const Backend& backend,
                 const Cache& cache, Report& report) {
  const MapArea& area = options.area;
  const SnowGrids grids = load_snow_grids(land, map_grids(land, area), options.cover, backend, report);
  const Raster heights_m = grids.terrain.read(grids.terrain.height_m, 0);
  if (std::ranges::none_of(heights_m.values, is_known)) {
    throw InputError(
        area.bounds ? outside : "the map holds no known height; check the DEM's no-data value, and `cell_m`");
  }
  const Box box_m = map_box_m(land, area);
  const auto observe = [&] { return read_observed(options.observed, land, grids, box_m, backend, report); };
  const Buffer<Sightings> seen =
      options.observed.empty() ? Buffer<Sightings>() : report.timed(backend, "load", observe);
  const Winter winter = prepare_winter(grids, options.winter, backend, cache, report);

  SnowMap map{.grid = heights_m.grid,
              .layout = !area.crs.empty() ? layout_for(land, area)
                        : area.bounds || area.cell_m
                            ? layout_over(land, box_m, area.cell_m.value_or(heights_m.grid.cell_m))
                            : layout_of_finest(land),
              .budget = winter.snow.winter.budgets.front()};
  SeasonOptions season = options.season;
  if (seen.size() > 0) {
    map.observed = sweep_observed(winter, season, seen, backend, report);
    if (!season.snowline_m) season.snowline_m = map.observed->by_snowline.best_m();
  }
  const Snow snow = melt(winter, season, backend, report);
  map.snowline_m = snow.snowline_m;
  map.summer = snow.summer;
  if (map.observed) map.observed->model = score_thresholds(backend, snow.pack.cover, seen, {0.5F}).front();
  for (const auto& [name, field] : {std::pair{"depth_m", snow.pack.depth_m},
                                    {"cover", snow.pack.cover},
                                    {"visible_cover", snow.pack.visible},
                                    {"firn", snow.pack.firn},
                                    {"bare_ice", snow.pack.bare_ice},
                                    {"winter_depth_m", winter.snow.winter.depth_m},
                                    {"insolation", winter.snow.exposure.insolation},
                                    {"height_m", grids.terrain.height_m}}) {
    map.bands.push_back({name, finest_values(field, heights_m)});
  }
  return map;
}

}  // namespace firn
