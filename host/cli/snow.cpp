#include <fmt/format.h>

#include "host/cli/command.hpp"
#include "host/maps/depth_probes.hpp"
#include "host/reports/depth_page.hpp"
#include "host/reports/describe.hpp"
#include "host/snow/snow_map.hpp"

namespace firn::cli {
namespace {

Json describe(const SnowBudget& budget) {
  return {{"fallen_m3", budget.fallen_m3},
          {"held_m3", budget.held_m3},
          {"left_grid_m3", budget.left_grid_m3},
          {"lost_in_pits_m3", budget.lost_in_pits_m3},
          {"lost_to_cap_m3", budget.lost_to_cap_m3},
          {"sublimated_m3", budget.sublimated_m3},
          {"relative_error", budget.relative_error()}};
}

void add_scores(const ObservedScores& scores, Outcome& outcome) {
  const Confusion& baseline = scores.height_alone.best_score();
  outcome.json.update(describe_score(scores.model));
  outcome.json["observed_share"] = rounded(scores.model.seen_share(), 5);
  outcome.json["height_alone"] = describe_best(scores.height_alone);
  outcome.text +=
      fmt::format("against the observed snow: MCC {:.3f}, IoU {:.3f}; height alone gives {:.3f} and {:.3f}\n",
                  scores.model.mcc(), scores.model.iou(), baseline.mcc(), baseline.iou());
}

Outcome run_snow(const Job& job) {
  const Path out = job.out_file("snow.tif");
  require_tiff_path(out);
  const Path page = Path(out).replace_extension(".html");
  SnowMapOptions options = snow_map_options(job.scene);
  if (!options.observed_depth.empty()) job.guard().refuse_input_or_foreign(page);
  const Resources resources = job.resources();
  job.report.expect_steps(5);
  const Landscape land = open_landscape(job.scene, resources);
  if (names_probes(options.observed_depth))
    options.probes = read_probes(options.observed_depth, options.area.crs, land, job.report);
  const SnowMap map = map_snow(land, options, resources.backend, resources.cache, job.report);

  double known = 0;
  double covered = 0;
  float deepest_m = 0;
  for (int node = 0; node < map.grid.size(); ++node) {
    if (!is_known(map.bands[0].values[node])) continue;
    ++known;
    deepest_m = std::max(deepest_m, map.bands[0].values[node]);
    covered += map.bands[1].values[node];
  }
  return resources.report.timed("write", [&] {
    write_map(out, land.frame(), map.grid, map.bands, map.layout,
              Settings(job.settings)
                  .add("snowline", fmt::format("{}", map.snowline_m))
                  .add("wind_from", fmt::format("{}", map.wind_from_deg))
                  .tags(land.credits()));
    Outcome outcome{{{"backend", resources.backend.name()},
                     {"threads", resources.backend.threads},
                     {"out", out.string()},
                     {"columns", map.layout.columns},
                     {"rows", map.layout.rows},
                     {"cell_m", rounded(map.grid.cell_m, 3)},
                     {"snowline_m", map.snowline_m},
                     {"wind_from", map.wind_from_deg},
                     {"depth_scale", rounded(map.depth_scale, 4)},
                     {"summer", rounded(map.summer, 3)},
                     {"covered_share", rounded(covered / known, 5)},
                     {"deepest_m", rounded(deepest_m, 3)},
                     {"unknown_share", rounded(1 - known / map.grid.size(), 5)},
                     {"budget", describe(map.budget)}},
                    fmt::format("with the snowline at {:.0f} m, snow covers {:.1f}% of the ground, up to "
                                "{:.1f} m deep\n",
                                map.snowline_m, 100 * covered / known, deepest_m)};
    if (options.fits_wind) outcome.text += fmt::format("the wind is from {:.0f}°\n", map.wind_from_deg);
    if (map.observed) add_scores(*map.observed, outcome);
    if (map.depths) {
      write_file(page, depths_html(map, land.frame().north_deg({}), land.credits()));
      outcome.json.update(describe_depths(map));
      const PairSums& sums = map.depths->model;
      outcome.text += fmt::format(
          "against the observed depths, scaled by {:.2f}: r {:.2f}, RMSE {:.2f} m, bias {:+.2f} m\nwrote "
          "{}\n",
          map.depth_scale, sums.correlation(), sums.rms_error(map.depth_scale), sums.bias(map.depth_scale),
          page.string());
    }
    outcome.text += fmt::format("wrote {}\n", out.string());
    return outcome;
  });
}

}  // namespace

Command snow_command() {
  return {.name = "snow",
          .operands = "[SCENE.toml]",
          .summary = "Map a season's snow depth and cover as a GeoTIFF.",
          .groups = {"Terrain", "Season", "Map", run_group},
          .examples =
              "  firn snow --dem demo --snowline 2200 --out snow.tif\n"
              "  firn snow --dem rofental.asc --dem-crs EPSG:32632 --wind-from 290 --observed sentinel.tif "
              "--json\n"
              "  firn snow --dem basin.tif --vegetation-height trees.tif --observed-depth lidar.tif "
              "--wind-from fit\n"
              "  firn snow --dem rainier.tif --bbox -121.85,46.80,-121.68,46.92 --cell 10 --out summit.tif\n",
          .run = run_snow,
          .unused_keys = {"range", "near", "seed", "detail", "canopy"}};
}

}  // namespace firn::cli
