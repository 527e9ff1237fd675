// Small, dense problems of nonlinear least squares, solved by Ceres with Levenberg and Marquardt's method.
#pragma once

#include <functional>
#include <limits>
#include <vector>

#include "firn/values.hpp"

namespace firn {

struct LeastSquares {
  using Numbers = std::vector<double>;

  /// Always as many.
  std::function<Numbers(const Numbers& at)> residuals;
  /// For each parameter, the change of each residual; an empty list holds the parameter still. By default
  /// they are forward differences over one unit.
  std::function<std::vector<Numbers>(const Numbers& at, const Numbers& residuals)> slopes{};
  std::vector<Interval> bounds{};  ///< for each parameter, or none at all
  int threads = 1;
};

struct SolverLimits {
  int most_steps = 50;          ///< that succeed
  double least_gain_share = 0;  ///< it stops at a step that changes the sum of squares by less
  double longest_step =
      std::numeric_limits<double>::infinity();  ///< of any parameter; a longer step keeps its direction
};

/// The parameters with the least sum of squares that was found; the start, if no step helps.
LeastSquares::Numbers minimise(const LeastSquares& problem, LeastSquares::Numbers start,
                               const SolverLimits& limits);

/// The roots of the covariance's diagonal, for residuals of unit variance. All are infinite if the residuals
/// leave some combination of the parameters free.
LeastSquares::Numbers standard_errors(const LeastSquares& problem, LeastSquares::Numbers at);

}  // namespace firn
