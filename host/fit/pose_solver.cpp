#include "host/fit/pose_solver.hpp"

#include <algorithm>
#include <cmath>

#include "cuda/core/one_lane.hpp"
#include "host/solver/least_squares.hpp"

namespace firn {
namespace {

constexpr double least_gain_share = 1e-4;

constexpr std::size_t lens_parameter = 3;

/// The share of half the image's width that a step is.
double step_share(const Pose& pose, double step_px) { return step_px / (pose.width / 2.0); }

/// Each moves a pose by a number of steps, of about `step_px` in the image.
std::vector<std::function<void(Pose&, double)>> moves_for(const Pose& start, const Freedom& freedom,
                                                          double step_px) {
  const double half_width = half_span(start);
  const double share = step_share(start, step_px);
  const double turn_deg = degrees(share * half_width);
  std::vector<std::function<void(Pose&, double)>> moves{
      [=](Pose& pose, double steps) { pose.heading_deg += steps * turn_deg; },
      [=](Pose& pose, double steps) { pose.pitch_deg += steps * turn_deg; },
      [=](Pose& pose, double steps) { pose.roll_deg += steps * degrees(share); }};
  if (freedom.hfov_deg.low < freedom.hfov_deg.high) {
    moves.emplace_back([=](Pose& pose, double steps) { pose.hfov_deg *= std::exp(steps * share); });
  }
  if (freedom.k1)
    moves.emplace_back(
        [=](Pose& pose, double steps) { pose.k1 += steps * share / (half_width * half_width); });
  if (freedom.tilt)
    moves.emplace_back([=](Pose& pose, double steps) { pose.lens.tilt_deg += steps * turn_deg; });
  for (float Vec2::* const axis : {&Vec2::x, &Vec2::y}) {
    if (!freedom.centre) break;
    // The camera turns with its centre, or each such step would mostly repeat a step of heading or pitch.
    moves.emplace_back([=](Pose& pose, double steps) {
      constexpr double boost = 10;  // once it turns too, a pixel of the centre moves the image much less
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
  while (folds(pose)) pose.hfov_deg *= 0.99;
  return pose;
}

}  // namespace

float softened(float residual, float scale) {
  const float ratio = square(residual / scale);
  const float cost = ratio < 0.01F ? ratio * (1 - ratio * (0.5F - ratio / 3))
                                   : log_of(1 + smaller(1e30F, ratio));  // ln(1 + ratio)
  return is_known(residual) ? std::copysign(std::sqrt(cost), residual) : 2;
}

[[gnu::flatten]] void append_softened(const std::vector<float>& residuals, float scale,
                                      std::vector<float>& all) {
  all.resize(all.size() + residuals.size());
  float* added = all.data() + all.size() - residuals.size();
  FIRN_LANES
  for (std::size_t index = 0; index < residuals.size(); ++index)
    added[index] = softened(residuals[index], scale);
}

Pose solve_pose(const Pose& start, const Freedom& freedom, const Residuals& residuals, float step_px,
                int most_steps) {
  const Pose origin = made_possible(start, freedom.hfov_deg);
  const auto moves = moves_for(origin, freedom, step_px);
  const auto pose_at = [&](const LeastSquares::Numbers& steps) {
    Pose pose = origin;
    for (std::size_t part = 0; part < moves.size(); ++part) moves[part](pose, steps[part]);
    return made_possible(pose, {0.01, pose.lens.projection == Projection::perspective ? 179.0 : 370.0});
  };
  LeastSquares problem{[&](const LeastSquares::Numbers& steps) {
    const std::vector<float> values = residuals(pose_at(steps));
    return LeastSquares::Numbers(values.begin(), values.end());
  }};
  if (freedom.hfov_deg.low < freedom.hfov_deg.high) {
    const auto steps_to = [&](double hfov_deg) {
      return std::log(hfov_deg / origin.hfov_deg) / step_share(origin, step_px);
    };
    problem.bounds.assign(moves.size(), {-infinity, infinity});
    problem.bounds[lens_parameter] = {steps_to(freedom.hfov_deg.low), steps_to(freedom.hfov_deg.high)};
  }
  return made_possible(
      pose_at(minimise(problem, LeastSquares::Numbers(moves.size()), {most_steps, least_gain_share})),
      freedom.hfov_deg);
}

}  // namespace firn
