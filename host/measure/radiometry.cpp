#include "host/measure/radiometry.hpp"

#include <Eigen/Dense>

#include "host/io/statistics.hpp"

namespace firn {
namespace {

/// Errors of neighbouring pixels go together, so the ground and the sky count as so many independent samples.
constexpr double ground_weight = 400;
constexpr double sky_weight = 40;

using Vector = Eigen::Matrix<double, dial_count, 1>;
using Matrix = Eigen::Matrix<double, dial_count, dial_count>;
using Looks = std::vector<Appearance>;

struct Problem {
  const Scene& prior;
  const ColourSamples& samples;
  const Explainer& explain;
  int threads;
  Vector per_prior = Vector(dial_priors().data()).cwiseInverse();

  /// At the prior's exposure, which `misses` corrects.
  [[nodiscard]] std::vector<Looks> looks_at(const std::vector<Dials>& trials) const {
    std::vector<Scene> scenes;
    for (Dials dials : trials) {
      dials[exposure_dial] = 0;
      scenes.push_back(turned(prior, dials));
    }
    const Looks all = scenes.empty() ? Looks() : explain(scenes);
    std::vector<Looks> each;
    for (auto first = all.begin(); first != all.end(); first += std::ssize(samples.seen)) {
      Looks& looks = each.emplace_back(first, first + std::ssize(samples.seen));
      for (std::size_t sample = 0; sample < samples.readings.size(); ++sample)
        looks[sample] = as_read(looks[sample], samples.readings[sample]);
    }
    return each;
  }

  [[nodiscard]] Eigen::Matrix3Xd misses(const Dials& dials, const Looks& looks) const {
    const Scene scene = turned(prior, dials);
    const auto exposure = static_cast<float>(std::exp(dials[exposure_dial]));
    const float chroma = samples.monochrome ? 0 : 1;
    Eigen::Matrix3Xd all(3, looks.size());
    for_ranges(cpu_backend(threads), static_cast<int>(looks.size()), [&](int begin, int end) {
      for (int sample = begin; sample < end; ++sample) {
        const Lab miss =
            lab_of(scene.picture.film.respond(looks[sample].radiance(scene.materials) * exposure)) -
            samples.seen[sample];
        all.col(sample) << miss.x, miss.y * chroma, miss.z * chroma;
      }
    });
    return all;
  }
};

/// Samples are in the order of the rows. If their errors are mere noise, each tells more.
double independence(const Eigen::Matrix3Xd& misses, int count) {
  const auto lightness = misses.row(0).head(count).array().sign();
  return std::clamp(0.25 / std::max(1e-3, (lightness.head(count - 1) * lightness.tail(count - 1)).mean()),
                    1.0, 8.0);
}

/// Cauchy's loss, at the scale of the median miss. The sky has its own, so that a cloudy one counts for
/// little.
struct Loss {
  Eigen::ArrayXd per_scale_squared;
  Eigen::ArrayXd weight;

  Loss(const Eigen::Matrix3Xd& misses, int ground_count, double boost)
      : per_scale_squared(misses.cols()), weight(misses.cols()) {
    constexpr float least_scale = 0.5F;
    const auto weigh = [&](Eigen::Index first, Eigen::Index count, double total) {
      if (count == 0) return;
      const Eigen::VectorXf sizes = misses.middleCols(first, count).colwise().norm().cast<float>();
      per_scale_squared.segment(first, count) =
          1 / square(1.5F * larger(least_scale, quantile({sizes.begin(), sizes.end()}, 0.5F)));
      weight.segment(first, count) = boost * total / static_cast<double>(count);
    };
    weigh(0, ground_count, ground_weight);
    weigh(ground_count, misses.cols() - ground_count, sky_weight);
  }

  [[nodiscard]] Eigen::ArrayXd spread(const Eigen::Matrix3Xd& misses) const {
    return 1 + misses.colwise().squaredNorm().transpose().array() * per_scale_squared;
  }
  [[nodiscard]] double total(const Eigen::Matrix3Xd& misses) const {
    return (weight * spread(misses).log()).sum();
  }
  [[nodiscard]] Eigen::VectorXd root_weights(const Eigen::Matrix3Xd& misses) const {
    return (weight * per_scale_squared / spread(misses)).sqrt();
  }
};

Eigen::MatrixXd weighted_slopes(const Problem& problem, const Dials& dials, const Looks& looks,
                                const Eigen::Matrix3Xd& misses, const Eigen::VectorXd& weights,
                                Effort effort) {
  // Away from the limits: no vignette, a clear or a full sky, and an albedo of 1.
  const auto nudge = [&](int dial) {
    const bool rises =
        dial == vignette_dial || (dial == overcast_dial && problem.prior.air.overcast + dials[dial] < 0.5);
    return rises ? -0.01 : 0.01;
  };
  const auto nudged = [&](int dial) {
    Dials moved = dials;
    moved[dial] -= nudge(dial);
    return moved;
  };
  std::vector<int> fitted;
  std::vector<Dials> other_airs;
  for (int dial = 0; dial < dial_count; ++dial) {
    if ((turns_air(dial) && !effort.fits_air) || (turns_colour(dial) && problem.samples.monochrome)) continue;
    fitted.push_back(dial);
    if (turns_air(dial)) other_airs.push_back(nudged(dial));
  }
  const std::vector<Looks> relit = problem.looks_at(other_airs);
  Eigen::MatrixXd slopes = Eigen::MatrixXd::Zero(misses.size(), dial_count);
  for (int air = 0; const int dial : fitted) {
    const Eigen::Matrix3Xd change =
        misses - problem.misses(nudged(dial), turns_air(dial) ? relit[air++] : looks);
    slopes.col(dial) = (change * weights.asDiagonal()).reshaped() / nudge(dial);
  }
  // A dial that presses against its limit would spoil the step of all the others.
  const Eigen::VectorXd weighted = (misses * weights.asDiagonal()).reshaped();
  const Scene now = turned(problem.prior, dials);
  for (const auto& [dial, value] :
       {std::pair{vignette_dial, now.picture.vignette}, {overcast_dial, now.air.overcast}}) {
    if (value < 1e-6F && slopes.col(dial).dot(weighted) > 0) slopes.col(dial).setZero();
  }
  return slopes;
}

Radiometry fit_dials(const Problem& problem, const Dials& start, Looks looks, Effort effort) {
  constexpr double longest_step = 0.6;
  const Scene& prior = problem.prior;
  const ColourSamples& samples = problem.samples;
  const auto strain = [&](const Dials& dials) {
    return Vector(dials.data()).cwiseProduct(problem.per_prior).squaredNorm();
  };
  Radiometry fit{start};
  Eigen::Matrix3Xd misses = problem.misses(fit.dials, looks);
  for (int iteration = 0; iteration < effort.iterations; ++iteration) {
    const Loss loss(misses, samples.ground_count, independence(misses, samples.ground_count));
    const Eigen::VectorXd weights = loss.root_weights(misses);
    const Eigen::MatrixXd slopes = weighted_slopes(problem, fit.dials, looks, misses, weights, effort);
    const Eigen::VectorXd weighted = (misses * weights.asDiagonal()).reshaped();
    const Vector stiffness = problem.per_prior.cwiseAbs2();
    const Eigen::MatrixXd curvature = Matrix(slopes.transpose() * slopes) + Matrix(stiffness.asDiagonal());
    const Eigen::MatrixXd covariance =
        curvature.ldlt().solve(Eigen::MatrixXd::Identity(dial_count, dial_count));
    Vector step =
        -covariance * (slopes.transpose() * weighted + stiffness.cwiseProduct(Vector(fit.dials.data())));
    step /= std::max(1.0, step.cwiseAbs().maxCoeff() / longest_step);
    Eigen::Map<Vector>(fit.doubts.data()) = covariance.diagonal().cwiseSqrt();
    for (int dial = 0; dial < dial_count && !effort.fits_air; ++dial) step[dial] *= turns_air(dial) ? 0 : 1;

    const double before = loss.total(misses) + strain(fit.dials);
    double gain = 0;
    for (int halving = 0; halving < 4 && gain <= 0; ++halving, step /= 2) {
      Dials tried = fit.dials;
      Eigen::Map<Vector>(tried.data()) += step;
      tried[vignette_dial] = std::max(tried[vignette_dial], -std::log1p(double{prior.picture.vignette}));
      tried[overcast_dial] =
          std::clamp<double>(tried[overcast_dial], -prior.air.overcast, 1 - prior.air.overcast);
      const Looks tried_looks = effort.fits_air ? problem.looks_at({tried}).front() : looks;
      const Eigen::Matrix3Xd tried_misses = problem.misses(tried, tried_looks);
      gain = before - loss.total(tried_misses) - strain(tried);
      if (gain > 0) std::tie(fit.dials, looks, misses) = std::tie(tried, tried_looks, tried_misses);
    }
    if (gain < 0.2) break;
  }
  const Loss loss(misses, samples.ground_count, 1);
  fit.misfit = loss.weight.matrix().dot((4 + misses.colwise().squaredNorm().array()).log().matrix()) +
               strain(fit.dials);
  return fit;
}

}  // namespace

std::vector<Radiometry> fit_radiometry(const Scene& prior, const std::vector<Dials>& starts,
                                       const ColourSamples& samples, const Explainer& explain, Effort effort,
                                       int threads) {
  const Problem problem{prior, samples, explain, threads};
  std::vector<Radiometry> fits;
  for (Looks& looks : problem.looks_at(starts))
    fits.push_back(fit_dials(problem, starts[fits.size()], std::move(looks), effort));
  return fits;
}

}  // namespace firn
