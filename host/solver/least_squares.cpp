#include "host/solver/least_squares.hpp"

#include <Eigen/Eigenvalues>
#include <ceres/cost_function.h>
#include <ceres/covariance.h>
#include <ceres/manifold.h>
#include <ceres/problem.h>
#include <ceres/solver.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "cuda/core/backend.hpp"

namespace firn {
namespace {

using Numbers = LeastSquares::Numbers;

/// After this many failures in a row, the damping has made the step a short one down the gradient.
constexpr int most_failures = 6;

std::vector<Numbers> forward_differences(const LeastSquares& problem, const Numbers& at,
                                         const Numbers& residuals) {
  std::vector<Numbers> slopes;
  for (std::size_t parameter = 0; parameter < at.size(); ++parameter) {
    Numbers moved = at;
    moved[parameter] += 1;
    Numbers& change = slopes.emplace_back(problem.residuals(moved));
    std::ranges::transform(change, residuals, change.begin(), std::minus());
  }
  return slopes;
}

/// All the residuals as one block. Ceres asks again for those of a step that it accepts, so the last are
/// kept.
///
/// It copies and checks a Jacobian several times, so it is given one with a row for each parameter, and the
/// same JᵀJ, Jᵀr and |r|. The steps and the covariance are then the same too.
class DenseCost : public ceres::CostFunction {
 public:
  DenseCost(const LeastSquares& problem, const Numbers& start, int most_steps)
      : problem_(problem), at_(start), residuals_(problem.residuals(start)), jacobians_left_(most_steps) {
    set_num_residuals(static_cast<int>(start.size()) + 1);
    mutable_parameter_block_sizes()->push_back(static_cast<int>(start.size()));
  }

  bool Evaluate(double const* const* blocks, double* residuals, double** jacobians) const override {
    if (!std::equal(at_.begin(), at_.end(), *blocks)) {
      std::copy_n(*blocks, at_.size(), at_.begin());
      residuals_ = problem_.residuals(at_);
    }
    const auto count = static_cast<Eigen::Index>(at_.size());
    Eigen::Map<Eigen::VectorXd> reduced(residuals, count + 1);
    reduced.setZero();
    if (jacobians != nullptr && *jacobians != nullptr) {
      // The slopes after the last step are never used, and they are most of a step's cost.
      if (jacobians_left_-- > 0 && !reduce_slopes()) return false;
      Eigen::Map<Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>> jacobian(
          *jacobians, count + 1, count);
      jacobian << root_, Eigen::RowVectorXd::Zero(count);
      if (jacobians_left_ >= 0)
        reduced.head(count) = explained_;
      else
        reduced[0] = vector_of(residuals_).norm();
    }
    const double rest = vector_of(residuals_).squaredNorm() - reduced.squaredNorm();
    reduced[count] = std::sqrt(std::max(0.0, rest));
    return std::isfinite(rest);
  }

 private:
  static Eigen::Map<const Eigen::VectorXd> vector_of(const Numbers& numbers) {
    return {numbers.data(), std::ssize(numbers)};
  }

  /// With JᵀJ = V Λ Vᵀ, the small Jacobian is Λ^½ Vᵀ, and its residuals are Λ^−½ Vᵀ Jᵀr.
  bool reduce_slopes() const {
    const std::vector<Numbers> slopes =
        problem_.slopes ? problem_.slopes(at_, residuals_) : forward_differences(problem_, at_, residuals_);
    const auto count = static_cast<Eigen::Index>(at_.size());
    Eigen::MatrixXd normal = Eigen::MatrixXd::Zero(count, count);
    Eigen::VectorXd gradient = Eigen::VectorXd::Zero(count);
    const auto fill_rows = [&](int begin, int end) {
      for (int row = begin; row < end; ++row) {
        if (slopes[row].empty()) continue;
        gradient[row] = vector_of(slopes[row]).dot(vector_of(residuals_));
        for (int column = 0; column <= row; ++column) {
          if (!slopes[column].empty())
            normal(row, column) = vector_of(slopes[row]).dot(vector_of(slopes[column]));
        }
      }
    };
    const auto rows = static_cast<int>(count);
    problem_.threads > 1 ? for_ranges(cpu_backend(problem_.threads), rows, fill_rows) : fill_rows(0, rows);
    if (!normal.allFinite()) return false;
    // Each parameter is scaled to a slope of 1 first, so that small slopes are not lost beside large ones.
    const Eigen::ArrayXd sizes = normal.diagonal().array().sqrt();
    const Eigen::VectorXd scales = (sizes > 0).select(sizes.inverse(), 0);
    const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> parts(scales.asDiagonal() * normal *
                                                               scales.asDiagonal());
    constexpr double least_eigenvalue = 1e-13;
    const Eigen::ArrayXd roots =
        (parts.eigenvalues().array() > least_eigenvalue).select(parts.eigenvalues().array().sqrt(), 0);
    root_ = roots.matrix().asDiagonal() * parts.eigenvectors().transpose() * sizes.matrix().asDiagonal();
    explained_ = (roots > 0).select(
        (parts.eigenvectors().transpose() * scales.cwiseProduct(gradient)).array() / roots, 0);
    return true;
  }

  const LeastSquares& problem_;
  mutable Numbers at_;
  mutable Numbers residuals_;
  mutable Eigen::MatrixXd root_;
  mutable Eigen::VectorXd explained_;
  mutable int jacobians_left_;
};

/// Plain space, in which a long step is shortened.
class ShortSteps : public ceres::Manifold {
 public:
  ShortSteps(int parameters, double longest) : flat_(parameters), longest_(longest) {}

  [[nodiscard]] int AmbientSize() const override { return flat_.AmbientSize(); }
  [[nodiscard]] int TangentSize() const override { return flat_.TangentSize(); }
  bool PlusJacobian(const double* at, double* slopes) const override {
    return flat_.PlusJacobian(at, slopes);
  }
  bool Minus(const double* to, const double* from, double* step) const override {
    return flat_.Minus(to, from, step);
  }
  bool MinusJacobian(const double* at, double* slopes) const override {
    return flat_.MinusJacobian(at, slopes);
  }

  bool Plus(const double* from, const double* step, double* to) const override {
    double excess = 1;
    for (int index = 0; index < AmbientSize(); ++index)
      excess = std::max(excess, std::abs(step[index]) / longest_);
    for (int index = 0; index < AmbientSize(); ++index) to[index] = from[index] + step[index] / excess;
    return true;
  }

 private:
  ceres::EuclideanManifold<ceres::DYNAMIC> flat_;
  double longest_;
};

/// Ceres's own limit counts the steps that fail too.
class StepCounter : public ceres::IterationCallback {
 public:
  explicit StepCounter(int most_steps) : steps_left_(most_steps) {}

  ceres::CallbackReturnType operator()(const ceres::IterationSummary& summary) override {
    if (summary.iteration == 0) return ceres::SOLVER_CONTINUE;
    steps_left_ -= summary.step_is_successful ? 1 : 0;
    failures_ = summary.step_is_successful ? 0 : failures_ + 1;
    return steps_left_ == 0 || failures_ == most_failures ? ceres::SOLVER_TERMINATE_SUCCESSFULLY
                                                          : ceres::SOLVER_CONTINUE;
  }

 private:
  int steps_left_;
  int failures_ = 0;
};

ceres::Problem unowning_problem() {
  ceres::Problem::Options options;
  options.cost_function_ownership = options.manifold_ownership = ceres::DO_NOT_TAKE_OWNERSHIP;
  return ceres::Problem(options);
}

}  // namespace

Numbers minimise(const LeastSquares& problem, Numbers start, const SolverLimits& limits) {
  DenseCost cost(problem, start, limits.most_steps);
  ShortSteps short_steps(static_cast<int>(start.size()), limits.longest_step);
  ceres::Problem dense = unowning_problem();
  dense.AddResidualBlock(&cost, nullptr, start.data());
  if (std::isfinite(limits.longest_step)) dense.SetManifold(start.data(), &short_steps);
  for (int parameter = 0; parameter < std::ssize(problem.bounds); ++parameter) {
    dense.SetParameterLowerBound(start.data(), parameter, problem.bounds[parameter].low);
    dense.SetParameterUpperBound(start.data(), parameter, problem.bounds[parameter].high);
  }

  StepCounter counter(limits.most_steps);
  ceres::Solver::Options options;
  options.linear_solver_type = ceres::DENSE_NORMAL_CHOLESKY;
  options.logging_type = ceres::SILENT;
  options.callbacks = {&counter};
  options.max_num_iterations = most_failures * limits.most_steps;
  options.function_tolerance = limits.least_gain_share;
  options.min_relative_decrease = 0;
  options.max_num_line_search_step_size_iterations = 0;  // a step past a bound is simply cut there
  options.max_trust_region_radius = 1e9;  // enough damping stays for Cholesky's method to succeed
  ceres::Solver::Summary summary;
  ceres::Solve(options, &dense, &summary);
  return start;
}

Numbers standard_errors(const LeastSquares& problem, Numbers at) {
  DenseCost cost(problem, at, 1);
  ceres::Problem dense = unowning_problem();
  dense.AddResidualBlock(&cost, nullptr, at.data());
  ceres::Covariance::Options options;
  options.algorithm_type = ceres::DENSE_SVD;
  ceres::Covariance covariance(options);
  Numbers matrix(at.size() * at.size(), std::numeric_limits<double>::infinity());
  if (covariance.Compute(std::vector<const double*>{at.data()}, &dense))
    covariance.GetCovarianceBlock(at.data(), at.data(), matrix.data());
  Numbers errors;
  for (std::size_t index = 0; index < at.size(); ++index)
    errors.push_back(std::sqrt(matrix[index * (at.size() + 1)]));
  return errors;
}

}  // namespace firn
