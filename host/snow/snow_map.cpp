#include "host/snow/snow_map.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "firn/errors.hpp"
#include "host/snow/observed.hpp"

namespace firn {
namespace {

constexpr const char* outside =
    "no DEM has ground inside --bbox; give it in degrees as W,S,E,N, or see `firn info --dem FILE`";

Box map_box_m(const Scene& scene, const Landscape& land) {
  return scene.map.bbox ? bounds_in(land.frame(), *scene.map.bbox) : land.tiers().front().core_m();
}

ObservedScores sweep_observed(const Scene& scene, const Groundwork& ground, const PreparedSnow& winter,
                              const Buffer<Sightings>& seen, const Context& context) {
  const std::vector<float> snowlines_m = trial_snowlines_m(ground, context.backend);
  ObservedScores scores{
      .by_snowline = sweep_snowlines(scene, ground, winter, seen, snowlines_m, context),
      .height_alone = {snowlines_m,
                       score_thresholds(context.backend, ground.terrain.height_m, seen, snowlines_m)}};
  if (scene.snowline_m) {
    context.report.note(
        fmt::format("the given snowline is scored; without --snowline it would be fitted, at {:.0f} m",
                    scores.by_snowline.best_m()));
  }
  if (scores.by_snowline.best_score().mcc() < 0.2) {
    context.report.note("no snowline explains the observed snow; check that file's CRS and codes");
  }
  return scores;
}

}  // namespace

std::vector<Grid> map_grids(const Scene& scene, const Landscape& land) {
  constexpr float margin_m = 500;  // wind and avalanches reach into a box from outside it
  constexpr float longest_shadow_m = 20'000;
  const Box box_m = map_box_m(scene, land).grown(scene.map.bbox ? margin_m : 0);
  if (land.bounds_m().within(map_box_m(scene, land)).empty()) throw InputError(outside);
  const auto cell_m = static_cast<float>(scene.map.cell_m.value_or(land.cell_at(map_box_m(scene, land))));
  constexpr double most_nodes = 64e6;
  if (const double nodes = nodes_over(box_m, cell_m); nodes > most_nodes) {
    throw InputError(
        fmt::format("the map would have {:.0f} million cells, and the limit is {:.0f} million; give a larger "
                    "--cell or a smaller --bbox",
                    nodes / 1e6, most_nodes / 1e6));
  }
  std::vector<Grid> grids{grid_over(box_m, cell_m)};
  if (std::ranges::any_of(land.tiers(), &Tier::boundless)) {
    grids.push_back(grid_over(box_m.grown(longest_shadow_m), std::max(160.0F, 2 * cell_m)));
    return grids;
  }
  for (const Grid& grid : snow_grids(land)) {
    if (length(Box::of(grid).with(box_m).size()) <= length(Box::of(grids.front()).size())) continue;
    grids.push_back(grid.cell_m > cell_m ? grid : grid_over(Box::of(grid), 2 * cell_m));
  }
  return grids;
}

SnowMap map_snow(const Scene& scene, const Landscape& land, const Context& context) {
  const std::vector<Grid> grids = map_grids(scene, land);
  const Groundwork ground = lay_ground(scene, land, grids, context);
  const Raster heights_m = ground.terrain.read(ground.terrain.height_m, 0);
  if (std::ranges::none_of(heights_m.values, is_known)) {
    throw InputError(scene.map.bbox
                         ? outside
                         : "the map holds no known height; check the DEM's no-data value, and --cell");
  }
  const auto observe = [&] { return read_observed(scene, land, ground, map_box_m(scene, land), context); };
  const Buffer<Sightings> seen =
      scene.map.observed.empty() ? Buffer<Sightings>() : context.timed("load", observe);
  const PreparedSnow winter = prepare_winter(scene, ground, context);
  SnowMap map{.grid = grids.front(),
              .layout = scene.map.bbox || scene.map.cell_m
                            ? layout_over(land, map_box_m(scene, land),
                                          scene.map.cell_m.value_or(grids.front().cell_m))
                            : layout_of_finest(land),
              .budget = winter.winter.budgets.front()};
  if (seen.size() > 0) map.observed = sweep_observed(scene, ground, winter, seen, context);
  map.snowline_m = map.observed && !scene.snowline_m
                       ? map.observed->by_snowline.best_m()
                       : choose_snowline_m(scene, ground.origin, context.report);
  map.summer = season_of(map.snowline_m, scene, ground).summer;
  const SnowPack pack = melt_to(map.snowline_m, scene, ground, winter, context);
  if (map.observed) map.observed->model = score_thresholds(context.backend, pack.cover, seen, {0.5F}).front();
  for (const auto& [name, field] : {std::pair{"depth_m", pack.depth_m},
                                    {"cover", pack.cover},
                                    {"visible_cover", pack.visible},
                                    {"firn", pack.firn},
                                    {"bare_ice", pack.bare_ice},
                                    {"winter_depth_m", winter.winter.depth_m},
                                    {"insolation", winter.exposure.insolation},
                                    {"height_m", ground.terrain.height_m}}) {
    std::vector<float> values = ground.terrain.read(field, 0).values;
    std::ranges::transform(values, heights_m.values, values.begin(),
                           [](float value, float height_m) { return is_known(height_m) ? value : unknown; });
    map.bands.push_back({name, std::move(values)});
  }
  return map;
}

}  // namespace firn
