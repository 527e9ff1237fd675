#include "host/measure/radiometry.hpp"

#include <numeric>
#include <span>

#include "cuda/light/shade.hpp"
#include "host/io/statistics.hpp"
#include "host/solver/least_squares.hpp"

namespace firn {
namespace {

using Numbers = LeastSquares::Numbers;
using Looks = Buffer<Appearance>;  // on the CPU, where the solver is

// These were set by trial. The tests check that they recover the settings of renders.
constexpr double ground_weight =
    400;  // errors of neighbouring pixels go together, so the ground counts as so many samples
constexpr double sky_weight = 40;
constexpr double most_independence = 8;  // times those, if the errors are mere noise
constexpr float cauchy_scale_per_median = 1.5F;
constexpr float least_median_delta_e = 0.5F;
constexpr double noise_delta_e = 2;
constexpr double difference_step = 0.01;
constexpr double longest_step = 0.6;
constexpr double straight_step = 0.25;
constexpr double least_gain = 0.2;

/// The model at one choice of the parameters.
struct Evaluation {
  Parameters parameters;
  Looks looks;
  std::vector<Lab> misses;  ///< the model's colour less the photo's
};

/// At the prior's exposure, which `misses_at` corrects.
std::vector<Looks> looks_at(const RadiometryProblem& problem, const std::vector<Parameters>& trials) {
  std::vector<Radiometry> radiometries;
  for (Parameters parameters : trials) {
    parameters[exposure_parameter] = 0;
    radiometries.push_back(with_parameters(problem.prior, parameters));
  }
  const ColourSamples& samples = problem.samples;
  std::vector<Appearance> all =
      trials.empty() ? std::vector<Appearance>() : problem.shading_terms(radiometries);
  std::vector<Looks> each;
  for (auto first = all.begin(); first != all.end(); first += std::ssize(samples.seen)) {
    each.emplace_back(cpu_backend(problem.threads), samples.seen.size())
        .write(0, std::span(first, samples.seen.size()));
  }
  return each;
}

std::vector<Lab> misses_at(const RadiometryProblem& problem, const Parameters& parameters, const Looks& looks,
                           int threads) {
  const Radiometry radiometry = with_parameters(problem.prior, parameters);
  const Materials materials{radiometry.albedos};
  const auto exposure = static_cast<float>(std::exp(parameters[exposure_parameter]));
  const Lab counted = problem.samples.monochrome ? Lab{1, 0, 0} : Lab{1, 1, 1};
  std::vector<Lab> misses =
      model_colours(cpu_backend(threads), looks, materials, radiometry.film, exposure).read();
  for (std::size_t sample = 0; sample < misses.size(); ++sample)
    misses[sample] = (misses[sample] - problem.samples.seen[sample]) * counted;
  return misses;
}

Evaluation evaluate(const RadiometryProblem& problem, const Parameters& parameters, Looks looks) {
  std::vector<Lab> misses = misses_at(problem, parameters, looks, problem.threads);
  return {parameters, std::move(looks), std::move(misses)};
}

/// Samples are in the order of the rows. The less often neighbours err the same way, the more each tells.
double independence(const std::vector<Lab>& misses, int count) {
  const auto sign = [&](int sample) { return misses[sample].x > 0 ? 1 : misses[sample].x < 0 ? -1 : 0; };
  double agreement = 0;
  for (int sample = 1; sample < count; ++sample) agreement += sign(sample - 1) * sign(sample);
  return std::clamp(0.25 / std::max(1e-3, agreement / (count - 1)), 1.0, most_independence);
}

/// Cauchy's loss, at the scale of the median miss. The sky has its own, so that a cloudy one counts for
/// little.
struct CauchyLoss {
  Numbers per_scale_squared;
  Numbers weight;

  CauchyLoss(const std::vector<Lab>& misses, int ground_count, double boost) {
    for (const auto& [part, total] : {std::pair{std::span(misses).first(ground_count), ground_weight},
                                      {std::span(misses).subspan(ground_count), sky_weight}}) {
      std::vector<float> sizes;
      for (const Lab miss : part) sizes.push_back(length(miss));
      per_scale_squared.insert(
          per_scale_squared.end(), part.size(),
          1 / square(cauchy_scale_per_median * larger(least_median_delta_e, quantile(sizes, 0.5F))));
      weight.insert(weight.end(), part.size(), boost * total / static_cast<double>(part.size()));
    }
  }

  [[nodiscard]] double total(const std::vector<Lab>& misses) const {
    double sum = 0;
    for (std::size_t sample = 0; sample < misses.size(); ++sample)
      sum += weight[sample] * std::log1p(dot(misses[sample], misses[sample]) * per_scale_squared[sample]);
    return sum;
  }

  /// With these, plain squares have the loss's gradient at `misses`.
  [[nodiscard]] Numbers root_weights(const std::vector<Lab>& misses) const {
    Numbers roots;
    for (std::size_t sample = 0; sample < misses.size(); ++sample)
      roots.push_back(
          std::sqrt(weight[sample] / (1 / per_scale_squared[sample] + dot(misses[sample], misses[sample]))));
    return roots;
  }
};

/// The squared distance from the prior, in its standard deviations.
double prior_cost(const Parameters& parameters) {
  return std::inner_product(parameters.begin(), parameters.end(), prior_errors().begin(), 0.0, std::plus(),
                            [](double value, double error) { return std::pow(value / error, 2); });
}

/// Away from the limits: no vignette, a clear or a full sky, and an albedo of 1.
double nudge(const RadiometryProblem& problem, const Parameters& parameters, int parameter) {
  const bool rises =
      parameter == vignette_parameter ||
      (parameter == overcast_parameter && problem.prior.air.overcast + parameters[parameter] < 0.5);
  return rises ? difference_step : -difference_step;
}

/// How the misses change with each parameter.
class MissSlopes {
 public:
  /// They are kept until the parameters have changed much. Those of the air take new tables, and so do not
  /// follow the albedos.
  void move_to(const RadiometryProblem& problem, const Evaluation& there, bool fits_air) {
    const auto has_left = [&](const Parameters& place, int count) {
      return !std::equal(place.begin(), place.begin() + count, there.parameters.begin(),
                         [](double was, double now) { return std::abs(now - was) < straight_step; });
    };
    const bool relights = fits_air && has_left(relit_at_, first_albedo_parameter);
    if (!relights && !has_left(found_at_, parameter_count)) return;
    found_at_ = there.parameters;
    if (relights) relit_at_ = there.parameters;
    const auto nudged = [&](int parameter) {
      Parameters moved = there.parameters;
      moved[parameter] += nudge(problem, there.parameters, parameter);
      return moved;
    };
    const auto is_seen = [&](int parameter) {
      return !(changes_colour(parameter) && problem.samples.monochrome);
    };
    std::vector<Parameters> other_airs;
    for (int parameter = 0; parameter < parameter_count; ++parameter) {
      if (changes_air(parameter) && relights && is_seen(parameter)) other_airs.push_back(nudged(parameter));
    }
    const std::vector<Looks> relit = looks_at(problem, other_airs);
    for_ranges(cpu_backend(problem.threads), parameter_count, [&](int begin, int end) {
      for (int parameter = begin; parameter < end; ++parameter) {
        if (changes_air(parameter) && !relights) continue;
        const Parameters moved = nudged(parameter);
        const auto air = std::ranges::find(other_airs, moved);
        std::vector<Lab>& slope = slopes_.at(parameter) =
            is_seen(parameter)
                ? misses_at(problem, moved,
                            air == other_airs.end() ? there.looks : relit[air - other_airs.begin()], 1)
                : there.misses;
        const auto per_step = static_cast<float>(1 / nudge(problem, there.parameters, parameter));
        std::ranges::transform(slope, there.misses, slope.begin(),
                               [per_step](Lab after, Lab was) { return (after - was) * per_step; });
      }
    });
  }

  /// Empty if it is held.
  [[nodiscard]] const std::vector<Lab>& of(int parameter) const { return slopes_.at(parameter); }

 private:
  std::array<std::vector<Lab>, parameter_count> slopes_;
  Parameters found_at_{infinity};
  Parameters relit_at_{infinity};
};

/// One round of iteratively reweighted least squares. The loss's scale and the weights are those of its
/// start.
class WeightedRound {
 public:
  WeightedRound(const RadiometryProblem& problem, const Evaluation& start, const MissSlopes& slopes,
                bool fits_air)
      : problem_(problem),
        start_(start),
        slopes_(slopes),
        last_(start),
        fits_air_(fits_air),
        loss_(start.misses, problem.samples.ground_count,
              independence(start.misses, problem.samples.ground_count)),
        weights_(loss_.root_weights(start.misses)) {}

  [[nodiscard]] double cost(const Evaluation& evaluation) const {
    return loss_.total(evaluation.misses) + prior_cost(evaluation.parameters);
  }

  const Evaluation& at(const Numbers& values) {
    Parameters parameters;
    std::ranges::copy(values, parameters.begin());
    if (parameters != last_.parameters)
      last_ =
          evaluate(problem_, parameters, fits_air_ ? looks_at(problem_, {parameters}).front() : start_.looks);
    return last_;
  }

  /// Its slopes are those of the start, so it serves for one step.
  LeastSquares least_squares() {
    LeastSquares weighted{[this](const Numbers& values) {
                            const Evaluation& there = at(values);
                            return residuals(there.misses, there.parameters);
                          },
                          [this](const Numbers&, const Numbers& residuals) { return slopes(residuals); },
                          std::vector<Interval>(parameter_count, {-infinity, infinity}), problem_.threads};
    weighted.bounds[vignette_parameter].low = -std::log1p(double{problem_.prior.vignette});
    weighted.bounds[overcast_parameter] = {-problem_.prior.air.overcast,
                                           problem_.samples.most_overcast - problem_.prior.air.overcast};
    return weighted;
  }

 private:
  /// Three for each sample, then one for each prior.
  [[nodiscard]] Numbers residuals(const std::vector<Lab>& misses, const Parameters& parameters) const {
    Numbers all(3 * misses.size() + parameter_count);
    auto next = all.begin();
    for (std::size_t sample = 0; sample < misses.size(); ++sample) {
      for (const float part : {misses[sample].x, misses[sample].y, misses[sample].z})
        *next++ = weights_[sample] * part;
    }
    std::ranges::transform(parameters, prior_errors(), next, std::divides());
    return all;
  }

  [[nodiscard]] std::vector<Numbers> slopes(const Numbers& before) const {
    std::vector<Numbers> all(parameter_count);
    for_ranges(cpu_backend(problem_.threads), parameter_count, [&](int begin, int end) {
      for (int parameter = begin; parameter < end; ++parameter) {
        if (slopes_.of(parameter).empty()) continue;
        Parameters unit{};
        unit[parameter] = 1;
        all[parameter] = residuals(slopes_.of(parameter), unit);
      }
    });
    // A parameter that presses against its limit would spoil the step of all the others, so only its prior
    // holds it.
    const Radiometry now = with_parameters(problem_.prior, start_.parameters);
    for (const auto& [parameter, value] :
         {std::pair{vignette_parameter, now.vignette}, {overcast_parameter, now.air.overcast}}) {
      Numbers& slope = all[parameter];
      if (!slope.empty() && value < 1e-6F &&
          std::inner_product(slope.begin(), slope.end() - parameter_count, before.begin(), 0.0) > 0)
        std::fill(slope.begin(), slope.end() - parameter_count, 0);
    }
    return all;
  }

  const RadiometryProblem& problem_;
  const Evaluation& start_;
  const MissSlopes& slopes_;
  Evaluation last_;
  bool fits_air_;
  CauchyLoss loss_;
  Numbers weights_;
};

RadiometryFit fit_from_start(const RadiometryProblem& problem, Evaluation now, Effort effort) {
  MissSlopes slopes;
  for (int iteration = 0; iteration < effort.iterations; ++iteration) {
    slopes.move_to(problem, now, effort.fits_air);
    WeightedRound round(problem, now, slopes, effort.fits_air);
    const Evaluation& next =
        round.at(minimise(round.least_squares(), {now.parameters.begin(), now.parameters.end()},
                          {.most_steps = 1, .longest_step = longest_step}));
    const double gain = round.cost(now) - round.cost(next);
    now = next;
    if (gain < least_gain) break;
  }
  // A fixed scale in place of the fitted one makes different fits comparable.
  const Numbers weights = CauchyLoss(now.misses, problem.samples.ground_count, 1).weight;
  RadiometryFit fit{now.parameters, prior_cost(now.parameters)};
  for (std::size_t sample = 0; sample < weights.size(); ++sample)
    fit.misfit += weights[sample] *
                  std::log(noise_delta_e * noise_delta_e + dot(now.misses[sample], now.misses[sample]));
  return fit;
}

}  // namespace

std::vector<RadiometryFit> fit_radiometry(const RadiometryProblem& problem,
                                          const std::vector<Parameters>& starts, Effort effort) {
  std::vector<RadiometryFit> fits;
  for (Looks& looks : looks_at(problem, starts))
    fits.push_back(fit_from_start(problem, evaluate(problem, starts[fits.size()], std::move(looks)), effort));
  return fits;
}

Parameters standard_errors_at(const RadiometryProblem& problem, const Parameters& solution) {
  const Evaluation there = evaluate(problem, solution, looks_at(problem, {solution}).front());
  MissSlopes slopes;
  slopes.move_to(problem, there, true);
  WeightedRound round(problem, there, slopes, true);
  Parameters errors;
  std::ranges::copy(standard_errors(round.least_squares(), {solution.begin(), solution.end()}),
                    errors.begin());
  return errors;
}

}  // namespace firn
