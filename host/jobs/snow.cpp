#include <fmt/format.h>

#include "host/jobs/session.hpp"
#include "host/maps/depth_probes.hpp"
#include "host/reports/depth_page.hpp"
#include "host/reports/snow_map_figures.hpp"
#include "host/terrain/map_writer.hpp"

namespace firn {
namespace {

std::string snow_map_summary(const SnowMap& map, const Json& figures, bool fits_wind) {
  std::string text =
      fmt::format("with the snowline at {:.0f} m, snow covers {:.1f}% of the ground, up to {:.1f} m deep{}\n",
                  map.snowline_m, 100 * figures["covered_share"].get<double>(),
                  figures[map.has_real_depths() ? "deepest_m" : "deepest_nominal_m"].get<double>(),
                  map.has_real_depths() ? "" : " in a nominal winter");
  if (fits_wind) text += fmt::format("the wind is from {:.0f}°\n", map.wind_from_deg);
  if (const auto& scores = map.observed) {
    const Confusion& baseline = scores->height_alone.best_score();
    text += fmt::format(
        "against the observed snow: MCC {:.3f}, IoU {:.3f}; height alone gives {:.3f} and {:.3f}\n",
        scores->model.mcc(), scores->model.iou(), baseline.mcc(), baseline.iou());
  }
  if (!map.depths) return text;
  const PairSums& sums = map.depths->model;
  return text +
         fmt::format(
             "against the observed depths, scaled by {:.2f}: r {:.2f}, RMSE {:.2f} m, bias {:+.2f} m\n",
             map.depth_scale, sums.correlation(), sums.rms_error(map.depth_scale),
             sums.bias(map.depth_scale));
}

}  // namespace

SnowCover Site::snow(const SeasonOptions& season, const SnowModel& winter) {
  std::ignore = session_->record(RenderOptions{.winter = winter, .season = season});
  const Winter& prepared = session_->site().winter(winter);
  const Snow melted = melt(prepared, season, session_->backend(), *session_->report);
  const Terrain& terrain = prepared.grids.terrain;
  const Raster height_m = terrain.read(terrain.height_m, 0);
  const Grid& grid = height_m.grid;
  return {grid.columns,
          grid.rows,
          grid.cell_m,
          finest_values(melted.pack.depth_m, height_m),
          finest_values(melted.pack.cover, height_m),
          melted.snowline_m};
}

Result Site::map_snow(const SnowMapOptions& options) {
  Settings record = session_->record(options);
  const Landscape& land = session_->land();
  Report& report = *session_->report;
  const std::vector<DepthProbe> probes =
      names_probes(options.observed_depth)
          ? read_probes(options.observed_depth, options.area.crs, options.season.date, land, report)
          : std::vector<DepthProbe>();
  const auto map = std::make_shared<const SnowMap>(firn::map_snow(
      land, session_->cover, options, probes, session_->backend(), session_->resources().cache, report));
  record.add("snowline", fmt::format("{}", map->snowline_m))
      .add("wind_from", fmt::format("{}", map->wind_from_deg));
  Findings found{.figures = describe_snow_map(*map), .scene = record, .tags = record.tags(land.credits())};
  if (!map->explains_observations) found.status = Result::Status::not_confident;
  found.job = "snow";
  found.layout = map->layout;
  found.summary = snow_map_summary(*map, found.figures, options.fits_wind);
  const int threads = session_->backend().threads;
  const auto on_layout = [map, threads, frame = land.frame()] {
    return bands_on_layout(frame, map->grid, map->bands, map->layout, unknown, threads);
  };
  found.arrays = [=] { return arrays_of(on_layout(), map->layout.rows, map->layout.columns); };
  found.write = [=, north_deg = land.frame().north_deg({}), tags = found.tags,
                 credits = land.credits()](const Path& out) {
    require_tiff_path(out);
    const Path page = Path(out).replace_extension(".html");
    write_map(out, on_layout(), map->layout, tags, unknown, threads);
    if (!map->depths) return std::vector<Written>{{out}};
    write_depths_page(page, *map, north_deg, credits);
    return std::vector<Written>{{page}, {out}};
  };
  return found;
}

}  // namespace firn
