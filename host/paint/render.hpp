// From a scene to a picture.
#pragma once

#include "host/camera/view.hpp"
#include "host/io/json.hpp"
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

/// Shares of the pixels, and the distances to the ground among them.
struct Sight {
  double ground = 0;
  double unknown_ground = 0;
  float nearest_m = 0;
  float farthest_m = 0;
};

/// The light and season that a picture was made in.
struct Conditions {
  std::optional<CivilTime> time;
  SunPosition sun;
  double snowline_m = 0;
};

struct Rendering {
  Image image;
  View view;
  Sight sight;
  std::optional<Conditions> conditions;  ///< none for a style that needs neither
  std::vector<NamedBand> gbuffer;        ///< only if the scene asks for it
};

/// Refuses a view that holds no known ground.
Rendering render(const Scene& scene, Site& site, const Context& context);

/// Its camera, light and season in the user's conventions.
Json describe_rendering(const Rendering& result);

/// Whether a picture needs snow and a sun.
bool needs_light(const PictureSettings& picture);
int rays_per_side(const PictureSettings& picture);

/// How many steps of a progress bar `render` takes.
int render_steps(const Scene& scene);

}  // namespace firn
