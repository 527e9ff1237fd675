#include "host/fit/least_squares.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Core>

#include <algorithm>

namespace firn {
namespace {

/// Each moves a pose by a number of steps, of about `step_px` in the image.
std::vector<std::function<void(Pose&, double)>> moves_for(const Pose& start, const Freedom& freedom,
                                                          double step_px) {
  const double half_width = std::tan(radians(start.hfov_deg) / 2);
  const double share = step_px / (start.width / 2.0);
  const double turn_deg = degrees(share * half_width);
  std::vector<std::function<void(Pose&, double)>> moves{
      [=](Pose& pose, double steps) { pose.heading_deg += steps * turn_deg; },
      [=](Pose& pose, double steps) { pose.pitch_deg += steps * turn_deg; },
      [=](Pose& pose, double steps) { pose.roll_deg += steps * degrees(share); }};
  if (freedom.hfov_deg.low < freedom.hfov_deg.high) {
    moves.emplace_back(
        [=](Pose& pose, double steps) { pose.hfov_deg *= std::exp(std::clamp(steps * share, -0.5, 0.5)); });
  }
  if (freedom.k1)
    moves.emplace_back(
        [=](Pose& pose, double steps) { pose.k1 += steps * share / (half_width * half_width); });
  for (float Vec2::* const axis : {&Vec2::x, &Vec2::y}) {
    if (!freedom.centre) break;
    // The camera turns with its centre, or each such step would mostly repeat a step of heading or pitch.
    moves.emplace_back([=](Pose& pose, double steps) {
      constexpr double boost = 10;
      pose.centre_shift_px.*axis += static_cast<float>(boost * steps * step_px);
      const double sign = axis == &Vec2::x ? 1 : -1;
      (axis == &Vec2::x ? pose.heading_deg : pose.pitch_deg) += sign * boost * steps * turn_deg;
    });
  }
  for (float Vec3::* const axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
    if (freedom.position)
      moves.emplace_back(
          [=](Pose& pose, double steps) { pose.position_m.*axis += static_cast<float>(steps); });
  }
  return moves;
}

Pose made_possible(Pose pose, Interval hfov_deg) {
  pose.hfov_deg = std::clamp(pose.hfov_deg, hfov_deg.low, hfov_deg.high);
  pose.pitch_deg = std::clamp(pose.pitch_deg, -90.0, 90.0);
  pose.roll_deg = std::remainder(pose.roll_deg, 360);
  pose.k1 = std::max(pose.k1, lowest_k1(pose));
  return pose;
}

}  // namespace

float softened(float residual, float scale) {
  return is_known(residual) ? std::copysign(std::sqrt(std::log1p(square(residual / scale))), residual) : 2;
}

Pose least_squares(const Pose& start, const Freedom& freedom, const Residuals& residuals, float step_px,
                   int iterations) {
  const auto moves = moves_for(start, freedom, step_px);
  const auto count = static_cast<Eigen::Index>(moves.size());
  const auto evaluate = [&](const Pose& pose) -> Eigen::VectorXd {
    const std::vector<float> values = residuals(pose);
    return Eigen::Map<const Eigen::VectorXf>(values.data(), std::ssize(values)).cast<double>();
  };
  const auto moved = [&](Pose pose, const Eigen::VectorXd& steps, Interval hfov_deg) {
    for (Eigen::Index part = 0; part < count; ++part) moves[part](pose, steps[part]);
    return made_possible(pose, hfov_deg);
  };
  Pose pose = made_possible(start, freedom.hfov_deg);
  Eigen::VectorXd errors = evaluate(pose);
  double damping = 1e-4;
  for (int iteration = 0; iteration < iterations; ++iteration) {
    Eigen::MatrixXd slopes(errors.size(), count);
    for (Eigen::Index part = 0; part < count; ++part) {
      slopes.col(part) = evaluate(moved(pose, Eigen::VectorXd::Unit(count, part), {0.01, 179})) - errors;
    }
    const Eigen::MatrixXd normal = slopes.transpose().lazyProduct(slopes);
    const Eigen::VectorXd downhill = -slopes.transpose().lazyProduct(errors);
    double gain = 0;
    for (int attempt = 0; attempt < 6 && gain <= 0; ++attempt) {
      Eigen::MatrixXd damped = normal;
      damped.diagonal() += damping * (normal.diagonal().array() + 1e-9).matrix();
      const Eigen::VectorXd steps = damped.ldlt().solve(downhill);
      if (!steps.allFinite()) break;
      const Pose trial = moved(pose, steps, freedom.hfov_deg);
      const Eigen::VectorXd trial_errors = evaluate(trial);
      gain = errors.squaredNorm() - trial_errors.squaredNorm();
      damping *= gain > 0 ? 0.1 : 12;
      if (gain <= 0) continue;
      pose = trial;
      errors = trial_errors;
    }
    if (gain < 1e-4 * errors.squaredNorm()) break;
  }
  return pose;
}

}  // namespace firn
