#include "host/snow/snow_map.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "firn/errors.hpp"
#include "host/snow/climate.hpp"
#include "host/snow/observed.hpp"

namespace firn {
namespace {

constexpr const char* outside =
    "no DEM has ground inside `bbox`; give it in degrees as W,S,E,N, or in the units of `crs`";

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
        fmt::format("the given snowline is scored; without `snowline` it would be fitted, at {:.0f} m",
                    scores.by_snowline.best_m()));
  }
  return scores;
}

/// Empty if there are none.
Buffer<float> read_depths(const Landscape& land, const SnowMapOptions& options,
                          const std::vector<DepthProbe>& probes, const Raster& heights_m,
                          const Backend& backend, Report& report) {
  const Box box_m = map_box_m(land, options.area);
  if (!probes.empty()) return {backend, depths_of_probes(probes, heights_m, box_m, report).values};
  if (options.observed_depth.empty()) return {};
  return {backend, depths_of_raster(options.observed_depth, options.season.date, land, heights_m, box_m,
                                    backend.threads)
                       .values};
}

/// Depths say more of the wind than cover does, so they decide if there are any.
Winter with_fitted_wind(const Winter& winter, const SeasonOptions& season, const Buffer<Sightings>& seen,
                        const Buffer<float>& observed_m, const Backend& backend, Report& report) {
  constexpr double least_range = 0.02;
  const auto score = [&](const Winter& blown) {
    if (observed_m.size() > 0) {
      const double snowline_m = season.snowline_m
                                    ? *season.snowline_m
                                    : fit_depth_snowline(blown, season, observed_m, backend).snowline_m;
      return compare_depths(blown, at_snowline(season, snowline_m), observed_m, backend).correlation();
    }
    const std::vector<float> snowlines_m =
        season.snowline_m
            ? std::vector{static_cast<float>(*season.snowline_m), static_cast<float>(*season.snowline_m) + 10}
            : trial_snowlines_m(winter.grids, backend);
    return sweep_snowlines(blown, season, seen, snowlines_m, backend).best_score().mcc();
  };
  const FittedWind fitted =
      report.timed(backend, "wind_fit", [&] { return fit_wind(winter, score, backend, report); });
  if (fitted.score_range >= least_range) return fitted.winter;
  report.note(fmt::format("the observed snow does not determine the wind, so it stays at {:.0f}°",
                          winter.model.wind_from_deg));
  return winter;
}

double depth_scale_of(const SnowMap& map, const SnowMapOptions& options, const Snow& snow,
                      const Buffer<float>& heights_m, const Backend& backend) {
  if (!options.mean_depth_m) return map.depths ? map.depths->model.best_scale() : 1;
  const PairSums sums = sum_pairs(backend, snow.pack.depth_m.slice(0, heights_m.size()), heights_m);
  if (sums.first == 0)
    throw InputError(
        fmt::format("no snow is left at a snowline of {:.0f} m, so none can be scaled to `mean_depth`; "
                    "lower `snowline`",
                    snow.snowline_m));
  return *options.mean_depth_m * sums.count / sums.first;
}

/// The heights of the first grid, unknown outside the box.
Buffer<float> heights_within(Raster heights_m, const Box& box_m, const Backend& backend) {
  const Grid& grid = heights_m.grid;
  for (int node = 0; node < grid.size(); ++node) {
    if (box_m.nearest(grid.position_m(node % grid.columns, node / grid.columns)) > grid.cell_m / 2)
      heights_m.values[node] = unknown;
  }
  return {backend, heights_m.values};
}

void add_snow_bands(SnowMap& map, const Winter& winter, const Snow& snow, const SeasonOptions& season,
                    const Raster& heights_m, bool is_scaled, const Backend& backend) {
  const SnowGrids& grids = winter.grids;
  const auto scale = static_cast<float>(map.depth_scale);
  const auto day = static_cast<float>(season.date ? days_after_new_year(grids.origin.lat_deg, *season.date)
                                                  : 90 + 91 * snow.summer);
  const std::vector<float> snowlines_m = trial_snowlines_m(grids, backend);
  for (const auto& [name, field, factor] :
       {std::tuple{"depth_m", snow.pack.depth_m, scale},
        {"cover", snow.pack.cover, 1},
        {"visible_cover", snow.pack.visible, 1},
        {"firn", snow.pack.firn, 1},
        {"bare_ice", snow.pack.bare_ice, 1},
        {"winter_depth_m", winter.snow.winter.depth_m, scale},
        {"insolation", winter.snow.exposure.insolation, 1},
        {"height_m", grids.terrain.height_m, 1},
        {"swe_mm", water_equivalent_mm(backend, snow.pack.depth_m, scale, day), 1},
        {"meltout_snowline_m", melt_out_snowlines_m(winter, season, snowlines_m, backend), 1},
        {"avalanche_deposit_m", winter.snow.deposit_m, scale}}) {
    if (!is_scaled && name == std::string_view("swe_mm")) continue;
    map.bands.push_back({name, finest_values(field, heights_m)});
    // What outlasts every snowline comes last in the order.
    std::ranges::for_each(map.bands.back().values,
                          [last_m = snowlines_m.back() + 10, by = factor](float& value) {
                            value = value == infinity ? last_m : value * by;
                          });
  }
  map.budget = map.budget.times(map.depth_scale);
  if (!is_scaled) map.bands.front().name = "nominal_depth_m";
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
                    "`cell` or a smaller `bbox`",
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

MapLayout layout_of_snow(const Landscape& land, const MapArea& area, float cell_m) {
  if (!area.crs.empty()) return layout_for(land, area);
  return area.bounds || area.cell_m ? layout_over(land, map_box_m(land, area), area.cell_m.value_or(cell_m))
                                    : layout_of_finest(land);
}

SnowMap map_snow(const Landscape& land, const CoverModel& cover, const SnowMapOptions& options,
                 const std::vector<DepthProbe>& probes, const Backend& backend, const Cache& cache,
                 Report& report) {
  const MapArea& area = options.area;
  const SnowGrids grids = load_snow_grids(land, map_grids(land, area), cover, backend, report);
  const Raster heights_m = grids.terrain.read(grids.terrain.height_m, 0);
  if (std::ranges::none_of(heights_m.values, is_known)) {
    throw InputError(
        area.bounds ? outside : "the map holds no known height; check the DEM's no-data value, and `cell`");
  }
  const Box box_m = map_box_m(land, area);
  const auto observe = [&] {
    return read_observed(options.observed, options.season.date, land, grids, box_m, backend, report);
  };
  const Buffer<Sightings> seen =
      options.observed.empty() ? Buffer<Sightings>() : report.timed(backend, "load", observe);
  const Buffer<float> observed_m = read_depths(land, options, probes, heights_m, backend, report);
  if (options.fits_wind && seen.size() + observed_m.size() == 0)
    throw InputError(
        "the wind can be fitted only to an observation; give `observed` or `observed_depth`, or a bearing");
  Winter winter = prepare_winter(grids, options.winter, backend, cache, report);
  if (options.fits_wind) winter = with_fitted_wind(winter, options.season, seen, observed_m, backend, report);

  SnowMap map{.grid = heights_m.grid,
              .layout = layout_of_snow(land, area, heights_m.grid.cell_m),
              .budget = winter.snow.winter.budgets.front(),
              .wind_from_deg = winter.model.wind_from_deg};
  constexpr double least_correlation = 0.2;
  const auto doubt = [&](const char* cause) {
    report.note(cause);
    map.explains_observations = false;
  };
  SeasonOptions season = options.season;
  if (seen.size() > 0) {
    map.observed = sweep_observed(winter, season, seen, backend, report);
    if (!season.snowline_m) season.snowline_m = map.observed->by_snowline.best_m();
    if (map.observed->by_snowline.best_score().mcc() < least_correlation)
      doubt("no snowline explains the observed snow; check that file's CRS and codes");
  }
  if (observed_m.size() > 0 && !season.snowline_m) {
    const DepthSnowline fitted = report.timed(
        backend, "snow_sweep", [&] { return fit_depth_snowline(winter, season, observed_m, backend); });
    season.snowline_m = fitted.snowline_m;
    if (!fitted.is_determined)
      report.note(
          "the observed depths show no melt, so they do not determine the snowline; any lower one fits as "
          "well");
  }
  const Snow snow = melt(winter, season, backend, report);
  map.snowline_m = snow.snowline_m;
  map.summer = snow.summer;
  if (map.observed) map.observed->model = score_thresholds(backend, snow.pack.cover, seen, {0.5F}).front();
  if (observed_m.size() > 0) {
    const auto against = [&](const Buffer<float>& field) {
      return sum_pairs(backend, field.slice(0, observed_m.size()), observed_m);
    };
    Raster above_mean_m = heights_m;  // which keeps the sums of squares small
    for (float& height_m : above_mean_m.values) height_m -= grids.mean_height_m;
    map.depths = {observed_m.read(), against(snow.pack.depth_m), against({backend, above_mean_m.values}),
                  against(wind_shelter(backend, grids.terrain, model_on(grids, winter.model)))};
    if (map.depths->model.correlation() < least_correlation)
      doubt("the model does not explain the observed depths; check their CRS and the wind");
  }
  map.depth_scale = depth_scale_of(
      map, options, snow, options.mean_depth_m ? heights_within(heights_m, box_m, backend) : Buffer<float>(),
      backend);
  add_snow_bands(map, winter, snow, season, heights_m, map.depths || options.mean_depth_m, backend);
  return map;
}

}  // namespace firn
