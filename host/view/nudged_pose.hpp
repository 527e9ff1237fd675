// Small changes to a camera, along the parameters of its covariance.
#pragma once

#include "cuda/cast/camera.hpp"
#include "firn/results.hpp"

namespace firn {

/// `north_deg` is the frame's bearing of true north.
Pose nudged(Pose pose, int parameter, double amount, double north_deg);

/// Amounts that move the image by a few thousandths of its width.
std::array<double, CameraCovariance::count> nudge_steps(const Pose& pose);

}  // namespace firn
