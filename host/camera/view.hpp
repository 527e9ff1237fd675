// From a scene's words to a camera in the terrain's frame.
#pragma once

#include "host/scene/scene.hpp"

namespace firn {

struct View {
  Pose pose;
  LatLon place;
  double north_deg = 0;  ///< the frame's bearing of true north at the camera

  [[nodiscard]] double true_heading_deg() const;
};

View view_of(const Pose& pose, const Landscape& land);

/// The middle of its box, else its subject, else what the camera looks at, else the camera.
std::optional<LatLon> focus_of(const Scene& scene);

/// The scene's terrain, with its detail centred on the subject.
Landscape open_landscape(const Scene& scene, const Context& context);

/// Where a place is in the frame. Refuses one too far from the terrain; `flag` names it.
Vec2 locate(const Place& place, const Landscape& land, const std::string& flag);

/// A place's point on the ground, or at its altitude. A named summit moves to the top of the DEM nearby.
Vec3 target_m(const Place& place, const Landscape& land, const std::string& flag);

/// The camera's position. Refuses one under the ground, unless near ground is ignored.
Vec3 stand_camera(const Scene& scene, const Landscape& land, Report& report);

Vec2 centre_shift_px(const ViewSettings& view, Size size);

Size default_size(const Scene& scene);

View aim_camera(const Scene& scene, const Landscape& land, Report& report);

}  // namespace firn
