// Where to stand to see a summit from about a given distance.
#pragma once

#include "host/scene/scene.hpp"

namespace firn {

struct Outlook {
  Position eye;
  std::string viewpoint;  ///< its title, if it is a named one
  double distance_m = 0;
  double heading_deg = 0;  ///< to the summit
  double elevation_deg = 0;
  double summit_m = 0;
  double hfov_deg = 0;  ///< that frames the mountain

  /// The pitch that puts the summit three tenths of the way down a picture.
  [[nodiscard]] double pitch_deg(double lens_deg, Size size) const;
};

/// The summit is the scene's subject, or else the highest ground. It must be in sight, and a ray 0.35 of a
/// frame below it must travel 30% of the distance. The standpoint is off ice and water. Named viewpoints come
/// first, then high, open ground in the direction of `seen_from`. A scene with a camera position keeps it.
Outlook find_outlook(const Scene& scene, double distance_m, const Landscape& land, const Context& context);

}  // namespace firn
