#include <fmt/core.h>

#include "host/camera/view.hpp"
#include "host/cli/command.hpp"
#include "host/snow/snow_map.hpp"

namespace firn::cli {
namespace {

Json describe(const SnowBudget& budget) {
  return {{"fallen_m3", budget.fallen_m3},           {"held_m3", budget.held_m3},
          {"left_grid_m3", budget.left_grid_m3},     {"lost_in_pits_m3", budget.lost_in_pits_m3},
          {"lost_to_cap_m3", budget.lost_to_cap_m3}, {"relative_error", budget.relative_error()}};
}

Outcome run(const Job& job) {
  const Path out = job.out("snow.tif");
  require_tiff_path(out);
  const Context context = job.context();
  job.report.expect_steps(5);
  const Landscape land = open_landscape(job.scene, context);
  const SnowMap map = map_snow(job.scene, land, context);

  double known = 0;
  double covered = 0;
  float deepest_m = 0;
  for (int node = 0; node < map.grid.size(); ++node) {
    if (!is_known(map.bands[0].values[node])) continue;
    ++known;
    deepest_m = std::max(deepest_m, map.bands[0].values[node]);
    covered += map.bands[1].values[node];
  }
  return context.timed("write", [&] {
    write_map(out, land.frame(), map.grid, map.bands, map.layout, job.settings.tags(land.credits()));
    return Outcome{{{"backend", context.backend.name()},
                    {"threads", context.backend.threads},
                    {"out", out.string()},
                    {"columns", map.layout.columns},
                    {"rows", map.layout.rows},
                    {"cell_m", rounded(map.grid.cell_m, 3)},
                    {"snowline_m", map.snowline_m},
                    {"covered_share", rounded(covered / known, 5)},
                    {"deepest_m", rounded(deepest_m, 3)},
                    {"unknown_share", rounded(1 - known / map.grid.size(), 5)},
                    {"budget", describe(map.budget)}},
                   fmt::format("with the snowline at {:.0f} m, snow covers {:.1f}% of the ground, up to "
                               "{:.1f} m deep\nwrote {}\n",
                               map.snowline_m, 100 * covered / known, deepest_m, out.string())};
  });
}

}  // namespace

Command snow_command() {
  return {"snow",
          "[SCENE.toml]",
          "Map a season's snow depth and cover as a GeoTIFF.",
          {"Terrain", "Season", "Map", run_group},
          "  firn snow --dem demo --snowline 2200 --out snow.tif\n"
          "  firn snow --dem rofental.asc --dem-crs EPSG:32632 --time 2020-07-05 --wind-from 300 --json\n"
          "  firn snow --dem rainier.tif --bbox -121.85,46.80,-121.68,46.92 --cell 10 --out summit.tif\n",
          run};
}

}  // namespace firn::cli
