#include "host/view/nudged_pose.hpp"

namespace firn {

Pose nudged(Pose pose, int parameter, double amount, double north_deg) {
  const auto along = [&](double bearing_deg) {
    return direction_at(static_cast<float>(radians(bearing_deg + north_deg)), 0);
  };
  const std::array<Vec3, CameraCovariance::heading> axes{along(90), along(0), Vec3{0, 0, 1}};
  const std::array numbers{&pose.heading_deg, &pose.pitch_deg, &pose.roll_deg, &pose.hfov_deg, &pose.k1};
  if (parameter < CameraCovariance::heading) {
    pose.position_m = pose.position_m + axes.at(parameter) * static_cast<float>(amount);
  } else if (parameter <= CameraCovariance::k1) {
    *numbers.at(parameter - CameraCovariance::heading) += amount;
  } else if (parameter == CameraCovariance::tilt) {
    pose.lens.tilt_deg += amount;
  } else {
    (parameter == CameraCovariance::cx ? pose.centre_shift_px.x : pose.centre_shift_px.y) +=
        static_cast<float>(amount);
  }
  pose.k1 = std::max(pose.k1, lowest_k1(pose));
  return pose;
}

std::array<double, CameraCovariance::count> nudge_steps(const Pose& pose) {
  constexpr double share = 0.002;
  constexpr double step_m = 2;
  const double turn_deg = share * pose.hfov_deg;
  const double shift_px = share * pose.width;
  const double k1 = share / std::pow(half_span(pose), 2);
  return {step_m,   step_m, step_m,   turn_deg, turn_deg, degrees(share),
          turn_deg, k1,     shift_px, shift_px, turn_deg};
}

}  // namespace firn
