#include "host/terrain/tiers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "firn/errors.hpp"
#include "host/geo/resample.hpp"
#include "host/remote/service.hpp"
#include "host/terrain/dem_files.hpp"

namespace firn {
namespace {

bool is_finer(const ServiceFacts& service, float file_cell_m) {
  return tier_ratio * service.cell_m <= file_cell_m;
}

void add_services(const SiteOptions& sources, const Frame& frame, float reach_m, const Downloads& downloads,
                  std::vector<Tier>& tiers) {
  for (const ServiceFacts* facts : services_in(sources)) {
    const auto coarser =
        std::ranges::find_if(tiers, [&](const Tier& tier) { return is_finer(*facts, tier.cell_m); });
    tiers.insert(coarser, {.cell_m = facts->cell_m,
                           .bounds_m = Box::around({}, facts == &lidar_service ? service_core_m : reach_m),
                           .service = open_service(*facts, frame.origin(), downloads)});
  }
}

/// Each tile works on its own part of the layer, or a country would cost its tiles times its nodes. `sampled`
/// gets the index of each node that the tile gave a height to.
template <class Sampled>
void sample_tile(const Dem& dem, const Box& tile_m, const Frame& frame, int threads, Report& report,
                 Raster& layer, const Sampled& sampled) {
  const Grid& grid = layer.grid;
  const Box near_m = tile_m.grown(2 * grid.cell_m + dem.file().radius_m() / 100).within(Box::of(grid));
  if (tile_m.empty() || near_m.empty()) return;
  const int left = floor_to_int(grid.to_cells(near_m.low).x);
  const int bottom = floor_to_int(grid.to_cells(near_m.low).y);
  const Vec2 last = grid.to_cells(near_m.high);
  Raster part = unknown_raster({std::min(grid.columns, floor_to_int(last.x) + 2) - left,
                                std::min(grid.rows, floor_to_int(last.y) + 2) - bottom,
                                grid.position_m(left, bottom), grid.cell_m});
  for (int row = 0; row < part.grid.rows; ++row)
    std::copy_n(&layer.at(left, bottom + row), part.grid.columns, &part.at(0, row));
  if (box_of_nodes(part.grid, [&](int node) { return !is_known(part.values[node]); }).within(tile_m).empty())
    return;
  dem.sample_into(part, frame, threads, report);
  for (int row = 0; row < part.grid.rows; ++row) {
    for (int column = 0, node = grid.index(left, bottom + row); column < part.grid.columns;
         ++column, ++node) {
      if (!is_known(std::exchange(layer.values[node], part.at(column, row))) && is_known(layer.values[node]))
        sampled(node);
    }
  }
}

void sample_service(const Tier& tier, const Frame& frame, int threads, Report& report, Raster& layer) {
  for (const MapFile& tile : tier.service->tiles_over(frame, Box::of(layer.grid))) {
    Dem dem(tile, {"m"});
    dem.leave_voids_over(tier.largest_void_m2);
    sample_tile(dem, tile.bounds(frame, std::max(tier.bounds_m.high.x, Frame::reach_m)), frame, threads,
                report, layer, [](int) {});
  }
}

void sample_files(const Tier& tier, const Frame& frame, int threads, Report& report, DatumWatch& datums,
                  Raster& layer) {
  if (tier.dems.size() == 1) {
    tier.dems.front()->sample_into(layer, frame, threads, report);
    return;
  }
  std::vector<int> owners(layer.values.size(), -1);
  for (int file = 0; file < std::ssize(tier.dems); ++file)
    sample_tile(*tier.dems[file], tier.dem_bounds_m[file], frame, threads, report, layer,
                [&](int node) { owners[node] = file; });
  constexpr float least_step_m = 5;
  for (auto& [pair, steps_m] : steps_at_seams(layer.values, owners, layer.grid.columns))
    datums.compare(tier.dems[pair.first]->label(), tier.dems[pair.second]->label(), std::move(steps_m),
                   least_step_m + layer.grid.cell_m / 10);
}

std::vector<Tier> group_in_tiers(const Dems& dems, const Frame& frame, float reach_m, Report& report) {
  std::vector<Tier> tiers;
  for (const auto& dem : dems) {
    const Box bounds_m = dem->file().bounds(frame, reach_m);
    if (bounds_m.empty()) {
      report.note(fmt::format("{} is over {:.0f} km from the scene, and is not used", dem->file().name(),
                              reach_m / 1000));
      continue;
    }
    if (tiers.empty() || dem->file().cell_m() >= tier_ratio * tiers.back().cell_m)
      tiers.push_back({dem->file().cell_m()});
    Tier& tier = tiers.back();
    tier.bounds_m = tier.bounds_m.with(bounds_m);
    tier.dems.push_back(dem);
    tier.dem_bounds_m.push_back(bounds_m);
  }
  return tiers;
}

/// Real ground from a coarser file is better than a guess, for a void several of its cells across.
void leave_large_voids_to_coarser(std::vector<Tier>& tiers) {
  for (auto tier = tiers.begin(); tier != tiers.end(); ++tier) {
    const auto beneath = std::find_if(tier + 1, tiers.end(), [&](const Tier& coarser) {
      return length(coarser.bounds_m.with(tier->bounds_m).size()) <= length(coarser.bounds_m.size());
    });
    if (beneath == tiers.end()) continue;
    tier->largest_void_m2 = square(4 * beneath->cell_m);
    for (const auto& dem : tier->dems) dem->leave_voids_over(tier->largest_void_m2);
  }
}

}  // namespace

Box Tier::core_m() const { return service ? Box::around({}, service_core_m) : bounds_m; }

Raster Tier::heights_m(const Frame& frame, const Grid& grid, int threads, DatumWatch& datums,
                       Report& report) const {
  Raster layer = unknown_raster(grid, threads);
  if (service) {
    sample_service(*this, frame, threads, report, layer);
  } else {
    sample_files(*this, frame, threads, report, datums, layer);
  }
  return layer;
}

std::vector<const ServiceFacts*> services_in(const SiteOptions& sources) {
  const auto is_named = [&](const ServiceFacts& facts) {
    return std::ranges::count(sources.dems, facts.name) > 0;
  };
  std::vector<const ServiceFacts*> services;
  for (const ServiceFacts* facts : all_services) {
    if (is_named(*facts) || (facts == &usgs_service && is_named(lidar_service))) services.push_back(facts);
  }
  return services;
}

Frame choose_frame(const Dems& dems, const SiteOptions& sources) {
  const std::optional<LatLon> focus = sources.subject;
  constexpr float largest_centred_cells = 2200;
  const std::vector<const ServiceFacts*> services = services_in(sources);
  if (!dems.empty()) {
    const MapFile& finest = dems.front()->file();
    if (services.empty() || !focus || !is_finer(*services.front(), finest.cell_m())) {
      return finest.aligned_frame(finest.radius_m() > largest_centred_cells * finest.cell_m() ? focus
                                                                                              : std::nullopt);
    }
  }
  if (!focus)
    throw InputError(fmt::format("`dem` {} needs a place; give `look_at`, `at`, `subject` or `bbox`",
                                 services.front()->name));
  // Views of one peak share a frame, and so their snow and their downloads.
  const auto snapped = [](double angle_deg) { return std::round(angle_deg * 50) / 50; };
  return Frame({snapped(focus->lat_deg), snapped(focus->lon_deg)});
}

std::vector<Tier> form_tiers(const Dems& dems, const SiteOptions& sources, const Frame& frame, float reach_m,
                             const Downloads& downloads) {
  std::vector<Tier> tiers = group_in_tiers(dems, frame, reach_m, downloads.report());
  add_services(sources, frame, reach_m, downloads, tiers);
  if (tiers.empty())
    throw InputError("no DEM lies near the scene; check `at` and `look_at`, which are LAT,LON");
  leave_large_voids_to_coarser(tiers);
  return tiers;
}

}  // namespace firn
