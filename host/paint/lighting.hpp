// A landscape under one season and one sun.
#pragma once

#include "cuda/light/near_field.hpp"
#include "host/camera/view.hpp"
#include "host/snow/winter.hpp"

namespace firn {

/// A landscape, and the costly things that all views of it share. Each is made when it is first needed, from
/// that scene's terrain, cover and snow models.
class Site {
 public:
  Site(const Scene& scene, const Context& context) : land_(open_landscape(scene, context)) {}

  [[nodiscard]] const Landscape& land() const { return land_; }
  const Groundwork& ground(const Scene& scene, const Context& context);
  const PreparedSnow& winter(const Scene& scene, const Context& context);
  /// Replaces the winter with one that was prepared elsewhere, or with none.
  void adopt(std::optional<PreparedSnow> winter) { winter_ = std::move(winter); }

 private:
  Landscape land_;
  std::optional<Groundwork> ground_;
  std::optional<PreparedSnow> winter_;
};

/// The light and season that a picture was made in.
struct Conditions {
  std::optional<CivilTime> time;
  SunPosition sun;
  double snowline_m = 0;
};

/// The scene's own, with a note for each that is assumed.
Conditions choose_conditions(const Scene& scene, const View& view, const Groundwork& ground, Report& report);

Vec3 sun_in_frame(SunPosition sun, const View& view);

Surface lit_surface(const Scene& scene, Site& site, const View& view, const Conditions& conditions,
                    const Context& context);

/// Each scene's air under a sun, with its exposure. The scenes must have one range.
std::vector<Daylight> scene_daylights(const std::vector<Scene>& scenes, const Groundwork& ground,
                                      const View& view, SunPosition sun, const Backend& backend);

/// With detail from the finest DEM's cells down.
Materials scene_materials(const Scene& scene, const Landscape& land, double snowline_m);

/// On the finest grid, if the scene has a detail map.
std::optional<NearField> near_field(const Scene& scene, Site& site, const Context& context);

/// The ground that a camera's rays are cast on, with the scene's canopy.
RingedTerrain view_rings(const Scene& scene, Site& site, const Camera& camera, const Context& context);

}  // namespace firn
