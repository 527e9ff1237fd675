// Least squares over the chosen parts of a pose.
#pragma once

#include <functional>
#include <vector>

#include "cuda/cast/camera.hpp"
#include "firn/values.hpp"

namespace firn {

/// What may change beside heading, pitch and roll.
struct Freedom {
  Interval hfov_deg;
  bool k1 = false;
  bool centre = false;
  bool position = false;
  bool tilt = false;  ///< of a panorama
};

/// Always as many, and all known.
using Residuals = std::function<std::vector<float>(const Pose&)>;

/// Minimises the sum of squares. `step_px` is about the least move of the image that the residuals resolve.
Pose solve_pose(const Pose& start, const Freedom& freedom, const Residuals& residuals, float step_px,
                int most_steps);

/// A residual whose square is Cauchy's loss, so that outliers have little pull. Unknown ones have none.
float softened(float residual, float scale);
void append_softened(const std::vector<float>& residuals, float scale, std::vector<float>& all);

}  // namespace firn
