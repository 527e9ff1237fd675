#include "host/fit/covariance.hpp"

#include <Eigen/Cholesky>

#include <numeric>

#include "cuda/cast/cast.hpp"
#include "host/io/statistics.hpp"
#include "host/view/nudged_pose.hpp"

namespace firn {
namespace {

using Parameter = CameraCovariance::Parameter;
constexpr int position_parameters = 3;

/// The change of each error with each parameter.
Eigen::MatrixXd slopes_of(const Pose& pose, const std::vector<int>& parameters, const Observations& seen,
                          double north_deg) {
  const std::array steps = nudge_steps(pose);
  Eigen::MatrixXd slopes(std::ssize(seen.errors_px(pose)), std::ssize(parameters));
  for (int column = 0; const int parameter : parameters) {
    const double step = steps.at(parameter);
    const std::vector<float> after = seen.errors_px(nudged(pose, parameter, step, north_deg));
    const std::vector<float> before = seen.errors_px(nudged(pose, parameter, -step, north_deg));
    for (int row = 0; row < slopes.rows(); ++row)
      slopes(row, column) = is_known(after[row] - before[row]) ? (after[row] - before[row]) / (2 * step) : 0;
    ++column;
  }
  return slopes;
}

/// The position comes first, whether or not it was fitted.
std::vector<int> fitted_parameters(const Freedom& freedom) {
  std::vector<int> parameters{Parameter::east,    Parameter::north, Parameter::altitude,
                              Parameter::heading, Parameter::pitch, Parameter::roll};
  if (freedom.hfov_deg.low < freedom.hfov_deg.high) parameters.push_back(Parameter::hfov);
  if (freedom.k1) parameters.push_back(Parameter::k1);
  if (freedom.centre) parameters.insert(parameters.end(), {Parameter::cx, Parameter::cy});
  if (freedom.tilt) parameters.push_back(Parameter::tilt);
  return parameters;
}

Eigen::MatrixXd inverse_of(const Eigen::MatrixXd& information) {
  const Eigen::LLT<Eigen::MatrixXd> factors(information);
  const Eigen::MatrixXd identity = Eigen::MatrixXd::Identity(information.rows(), information.rows());
  return factors.info() == Eigen::Success ? Eigen::MatrixXd(factors.solve(identity))
                                          : Eigen::MatrixXd(identity * unknown);
}

/// How many neighbours are worth one independent value: 1 + 2 Σ ρ, up to the first lag with no correlation.
double likeness_length(const std::vector<float>& values) {
  const auto products = [&](int lag) {
    return std::transform_reduce(values.begin() + lag, values.end(), values.begin(), 0.0);
  };
  double length = 1;
  for (int lag = 1; lag < std::ssize(values) / 2 && products(lag) > 0; ++lag)
    length += 2 * products(lag) / products(0);
  return length;
}

Residuals errors_of_points(std::vector<PlacedPoint> points, float refraction) {
  return [points = std::move(points), refraction](const Pose& pose) {
    const CameraModel camera(pose);
    std::vector<float> errors_px;
    for (const PlacedPoint& point : points) {
      const Vec2 error_px = camera.project(camera.towards(point.position_m, refraction)) - point.at_px;
      errors_px.insert(errors_px.end(), {error_px.x, error_px.y});
    }
    return errors_px;
  };
}

double sum_of_squares(const std::vector<float>& values) {
  return std::transform_reduce(values.begin(), values.end(), values.begin(), 0.0);
}

}  // namespace

Observations skyline_observations(const SkylineFit& skyline, const Candidate& camera,
                                  const Evidence& evidence, int parameters) {
  constexpr float outlier_scales = 2.5F;
  constexpr double least_gap_px = 0.25;
  constexpr double most_independent_gaps = 24;
  const Trace& trace = evidence.traces[camera.trace];
  const int stride = divide_up(evidence.image.width(), 400);
  std::vector<float> weights = skyline.trusts(camera.pose, trace, stride);
  std::vector<float> gaps = skyline.gaps_px(camera.pose, trace, stride);
  std::ranges::transform(gaps, weights, gaps.begin(), std::multiplies());
  const float outlier_px = outlier_scales * error_scale_px(gaps);
  std::vector<float> kept;
  for (std::size_t index = 0; index < gaps.size(); ++index) {
    if (std::abs(gaps[index]) < outlier_px) {
      kept.push_back(gaps[index]);
    } else {
      weights[index] = 0;
    }
  }
  const auto count = static_cast<double>(kept.size());
  // The fit has already absorbed the broadest errors, one for each parameter.
  const double spare =
      std::max(1.0, std::min(most_independent_gaps, count / likeness_length(kept)) - parameters);
  return {[&skyline, &trace, stride, weights](const Pose& pose) {
            std::vector<float> errors_px = skyline.gaps_px(pose, trace, stride);
            std::ranges::transform(errors_px, weights, errors_px.begin(), std::multiplies());
            return errors_px;
          },
          (sum_of_squares(kept) + count * least_gap_px * least_gap_px) / spare};
}

Observations point_observations(const Pose& pose, const Evidence& evidence, int parameters) {
  constexpr double least_marking_px = 0.3;
  const Residuals errors_px = errors_of_points(evidence.points, evidence.refraction);
  const std::vector<float> left_px = errors_px(pose);
  return {errors_px,
          least_marking_px * least_marking_px +
              sum_of_squares(left_px) / std::max(1, static_cast<int>(left_px.size()) - parameters),
          true};
}

Observations ground_observations(const Pose& pose, const Evidence& evidence, const RingedTerrain& rings,
                                 const Backend& backend) {
  constexpr int stride_px = 8;
  constexpr double independent_points = 6;
  const WorkingImage& image = evidence.thumbnail;
  const CameraModel camera(image.crop(pose));
  const std::vector<float> distance_m = cast_distances(backend, rings, camera).read();
  std::vector<PlacedPoint> points;
  for (int pixel = 0; pixel < camera.pixels(); pixel += stride_px * stride_px + 1) {
    if (distance_m[pixel] < infinity && image.usable.values[pixel] > 0)
      points.push_back({"", pose.position_m + unit(camera.ray(camera.centre_of(pixel))) * distance_m[pixel],
                        image.to_photo(camera.centre_of(pixel))});
  }
  const double variance_px2 =
      square(image.photo_px) * static_cast<double>(points.size()) / independent_points;
  return {errors_of_points(std::move(points), evidence.refraction), variance_px2};
}

PositionError position_error_on(float cell_m, float given_error_m) {
  // A DEM misplaces its ridges and rounds them off, which a fit cannot tell from a misplaced camera.
  constexpr float misplaced_cells = 0.25F;
  constexpr float rounded_cells = 0.25F;
  return {std::hypot(given_error_m, misplaced_cells * cell_m),
          std::hypot(height_per_position_error * given_error_m, rounded_cells * cell_m)};
}

int fitted_count(const Freedom& freedom) {
  return static_cast<int>(fitted_parameters(freedom).size()) - (freedom.position ? 0 : position_parameters);
}

CameraCovariance covariance_of(const Pose& pose, const Freedom& freedom, const Observations& seen,
                               PositionError position, double north_deg) {
  const std::vector<int> parameters = fitted_parameters(freedom);
  const Eigen::MatrixXd slopes = slopes_of(pose, parameters, seen, north_deg);
  Eigen::MatrixXd information = slopes.transpose().lazyProduct(slopes) / seen.variance_px2;
  const Eigen::Index angles = information.rows() - position_parameters;
  // A fixed position gains nothing from the photo, so it keeps only what the angles could make up for.
  const Eigen::MatrixXd shared = information.bottomLeftCorner(angles, position_parameters);
  if (!freedom.position && !seen.judges_position) {
    const Eigen::MatrixXd sensitivity =
        inverse_of(information.bottomRightCorner(angles, angles)).lazyProduct(shared);
    information.topLeftCorner(position_parameters, position_parameters) =
        shared.transpose().lazyProduct(sensitivity);
  }
  for (int axis = 0; axis < position_parameters; ++axis)
    information(axis, axis) +=
        std::pow(axis == Parameter::altitude ? position.height_m : position.level_m, -2);
  Eigen::MatrixXd inverse = inverse_of(information);
  if (!freedom.position && seen.judges_position) {
    // The true camera is spread round the one that a free fit would find, a Gauss-Newton step from this one.
    const std::vector<float> left_px = seen.errors_px(pose);
    const Eigen::VectorXd misfit =
        Eigen::Map<const Eigen::VectorXf>(left_px.data(), std::ssize(left_px)).cast<double>();
    const Eigen::VectorXd step =
        inverse.lazyProduct(slopes.transpose().lazyProduct(misfit).eval()) / seen.variance_px2;
    inverse += step.lazyProduct(step.transpose());
  }
  CameraCovariance covariance;
  for (int row = 0; row < inverse.rows(); ++row) {
    for (int column = 0; column < inverse.rows(); ++column) {
      const double value = (inverse(row, column) + inverse(column, row)) / 2;
      covariance.matrix.at(parameters[row]).at(parameters[column]) = inverse.allFinite() ? value
                                                                     : row == column     ? infinity
                                                                                         : 0;
    }
  }
  return covariance;
}

CameraCovariance with_spread(CameraCovariance covariance, const Candidate& best,
                             const std::vector<Candidate>& others) {
  constexpr double overstatement = 2;  // of differences in score, which ignore that errors are alike
  const auto likelihood = [&](const Candidate& other) {
    return std::exp((other.score() - best.score()) / overstatement);
  };
  double total = 1;
  for (const Candidate& other : others) total += likelihood(other);
  for (const Candidate& other : others) {
    const std::array apart{std::remainder(other.pose.heading_deg - best.pose.heading_deg, 360),
                           other.pose.pitch_deg - best.pose.pitch_deg,
                           other.pose.roll_deg - best.pose.roll_deg,
                           other.pose.hfov_deg - best.pose.hfov_deg};
    for (std::size_t row = 0; row < apart.size(); ++row) {
      for (std::size_t column = 0; column < apart.size(); ++column)
        covariance.matrix.at(Parameter::heading + row).at(Parameter::heading + column) +=
            likelihood(other) / total * apart.at(row) * apart.at(column);
    }
  }
  return covariance;
}

}  // namespace firn
