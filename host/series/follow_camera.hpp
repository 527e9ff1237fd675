// Finds a fixed camera's aim in one of its frames.
#pragma once

#include "host/series/landmarks.hpp"

namespace firn {

/// Below this prominence a match may be chance. `firn-figures series-webcam` checks it.
inline constexpr float least_prominence = 5.5F;

struct FollowedCamera {
  CameraAim aim;
  Vec3 error_rad;  ///< one standard deviation of the heading, the pitch and the roll, against the reference's
  /// How far the score stands above those of aims a little way off, in their standard deviations.
  float prominence = 0;

  [[nodiscard]] bool is_found() const { return prominence >= least_prominence; }
};

/// Each frame is matched with the same landmarks, so errors do not add up and frames may come in any order.
/// The search is near the reference's aim first, and then over a third of the view's width each way.
FollowedCamera follow_camera(const Landmarks& landmarks, const FramePart& frame, const Backend& backend);

}  // namespace firn
