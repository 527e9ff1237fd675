#include "sheets/provision.hpp"

#include "host/fit/fit_files.hpp"
#include "host/fit/overlay.hpp"
#include "host/fit/possearch.hpp"
#include "host/io/downloads.hpp"
#include "host/snow/snow_map.hpp"
#include "sheets/studio.hpp"

namespace firn {
namespace {

bool is_pretending(const Context& context) { return context.network.ledger->pretending; }

void read_ground(const Landscape& land, const std::vector<Grid>& grids) {
  for (const Grid& grid : grids) {
    std::ignore = land.heights_m(grid);
    std::ignore = land.mapped_cover(grid);
  }
}

void read_view(const Scene& scene, const Landscape& land, const Context& context) {
  load_rings(land, Camera(aim_camera(scene, land, context.report).pose), scene.reach, context);
}

/// For a view that may rightly be impossible. What the cache lacks offline still counts.
void read_if_possible(const std::function<void()>& read, const Context& context) {
  try {
    read();
  } catch (const NotCached&) {
    throw;
  } catch (const InputError& error) {
    context.report.note(error.what());
  }
}

void provision_fit(const Settings& settings, const Context& context) {
  const Photo photo = load_photo(settings.scene());
  const Scene scene = placed_scene(settings.scene(), photo.exif, context.report);
  const Landscape land = open_landscape(scene, context);
  const Vec2 tag_m = scene.view.at ? locate(*scene.view.at, land, "the camera") : Vec2{};
  read_ground(land, snow_grids(land));
  if (is_pretending(context)) {
    rings_all_round(land, {tag_m.x, tag_m.y, 0}, 0.04, scene.reach, context);
    return;
  }
  // Which fine terrain a fit reads depends on the camera that it finds.
  const Evidence evidence = gather_evidence(scene, photo, land, tag_m, context);
  const Fit fit = settings.has("radius") ? PositionSearch(scene, land, evidence, context).run_here().fit
                                         : fit_photo(scene, photo, land, evidence, context);
  draw_overlay(fit, scene, photo, land, evidence, context);
  read_if_possible([&] { read_view(fitted_settings(settings, scene, fit, land).scene(), land, context); },
                   context);
}

/// A view from the south, and the ground that the search for a real standpoint looks over.
void read_guessed_view(const Cell& cell, const Landscape& land, const Context& context) {
  const Scene scene = cell.settings.scene();
  const auto distance_m = static_cast<float>(1000 * cell.distance_km);
  std::ignore = land.heights_m(
      grid_over(Box::around({}, distance_m), std::max(land.tiers().front().cell_m, distance_m / 250)));
  const Size size = scene.view.size.value();
  load_rings(land,
             Camera({.position_m = {0, -distance_m, 2000},
                     .hfov_deg = std::min(52.0, 2 * degrees(std::atan(5000 / distance_m))),
                     .width = size.width,
                     .height = size.height}),
             scene.reach, context);
}

}  // namespace

void provision_scene(const Settings& settings, const Context& context) {
  if (settings.has("photo")) {
    provision_fit(settings, context);
    if (!settings.has("pitch")) return;  // or else it is a fitted scene, which may also be rendered
  }
  Scene scene = settings.scene();
  const Landscape land = open_landscape(scene, context);
  read_ground(land, map_grids(scene, land));
  if (scene.map.bbox && !scene.view.at) return;
  read_ground(land, snow_grids(land));
  if (scene.view.at) {
    read_view(scene, land, context);
    return;
  }
  std::ignore = land.summit();
  if (!scene.view.look_at) scene.view.look_at = scene.subject;
  for (const Place& viewpoint : known_places()) {
    if (viewpoint.kind != Place::Kind::viewpoint || !scene.view.look_at ||
        viewpoint.peak != scene.view.look_at->peak)
      continue;
    scene.view.at = viewpoint;
    read_if_possible([&] { read_view(scene, land, context); }, context);
  }
}

void provision_sheet(const SheetPlan& plan, const Context& context) {
  std::map<std::string, std::vector<const Cell*>> sites;
  for (const Cell& cell : plan.cells) sites[site_settings(cell.settings).toml()].push_back(&cell);
  for (const auto& [site, cells] : sites) {
    const Landscape land = open_landscape(site_settings(cells.front()->settings).scene(), context);
    read_ground(land, snow_grids(land));
    std::set<std::pair<double, std::string>> views;
    for (const Cell* cell : cells) {
      const Settings view = cell->settings.only([](const Option& option) {
        return option.group != "Season" && option.group != "Light" && !option.key.starts_with("snow.");
      });
      if (!views.emplace(cell->distance_km, view.toml()).second) continue;
      if (is_pretending(context) && cell->distance_km > 0) {
        read_guessed_view(*cell, land, context);
        continue;
      }
      read_if_possible(
          [&] {
            read_view(
                framed(view, find_outlook(view.scene(), 1000 * cell->distance_km, land, context)).scene(),
                land, context);
          },
          context);
    }
  }
}

}  // namespace firn
