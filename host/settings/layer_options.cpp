#include "host/settings/layer_options.hpp"

#include "host/settings/stage_options.hpp"
#include "host/view/camera.hpp"

namespace firn {
namespace {

std::optional<Observer> observer_of(const Scene& scene, const Settings& latest, const Landscape& land,
                                    Report& report) {
  const ViewSettings& view = scene.view;
  const bool has_frame =
      view.hfov_deg && (view.heading_deg || view.look_at) && (latest.has("hfov") || !latest.has("at"));
  if (has_frame) {
    const CameraModel camera(aim_camera(land, camera_options(scene), scene.reach, report).pose);
    return Observer{camera.position_m, camera};
  }
  if (!view.at) return std::nullopt;
  return Observer{stand_camera(*view.at, view.eye_height_m, scene.reach.near_m, land, report)};
}

}  // namespace

SiteOptions site_for_layers(const Scene& scene) {
  SiteOptions site = site_options(scene);
  const auto is_source = [](const std::string& dem) { return is_source_name(option_named("dem"), dem); };
  if (!scene.map.area.bounds && std::ranges::none_of(site.dems, is_source)) site.subject.reset();
  return site;
}

LayerOptions layer_options(const Scene& scene, const Settings& latest, const Landscape& land,
                           Report& report) {
  LayerOptions options = scene.layers;
  options.sun = sun_options(scene);
  options.wind = scene.snow;
  options.reach = scene.reach;
  if (std::ranges::count(options.layers, Layer::viewshed) > 0)
    options.observer = observer_of(scene, latest, land, report);
  return options;
}

}  // namespace firn
