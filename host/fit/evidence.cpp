#include "host/fit/evidence.hpp"

#include <algorithm>

namespace firn {
namespace {

/// A normal density over an even one of width `range`, for a reading that is wrong one time in seven.
double log_gain(double error, double sigma, double range) {
  return std::log(0.15 + 0.85 * range / (sigma * std::sqrt(2 * pi)) *
                             std::exp(-error * error / (2 * sigma * sigma)));
}

}  // namespace

float Priors::of_lens(double width_deg) const {
  // A narrow lens has more headings to match by chance.
  double gain = std::log(width_deg / 50);
  if (likely_hfov_deg) gain += log_gain(std::log(width_deg / *likely_hfov_deg), 0.05, std::log(100.0 / 3));
  return static_cast<float>(gain);
}

float Priors::of(const Pose& pose) const {
  double gain = of_lens(pose.hfov_deg) - 2 * std::log1p(std::pow((pose.roll_deg - roll_deg) / 7, 2));
  if (compass_deg)
    gain += log_gain(std::remainder(pose.heading_deg - *compass_deg, 360), compass_error_deg, 360);
  return static_cast<float>(gain);
}

bool distinct(const Pose& first, const Pose& second, const Plate& plate) {
  const Camera one(first);
  const Camera other(second);
  const auto width = static_cast<float>(plate.width());
  const auto apart = [&](float share) {
    const Vec2 at_px = plate.to_photo({share * width, static_cast<float>(plate.height()) / 2});
    return !(length(other.project(one.ray(at_px)) - at_px) < 0.04F * width * plate.photo_px);
  };
  return apart(0.15F) || apart(0.85F);
}

std::vector<Candidate> best_distinct(std::vector<Candidate> candidates, const Plate& plate,
                                     std::size_t count) {
  std::ranges::stable_sort(candidates, std::greater(), &Candidate::score);
  std::vector<Candidate> kept;
  for (const Candidate& candidate : candidates) {
    if (kept.size() == count) break;
    if (std::ranges::all_of(
            kept, [&](const Candidate& better) { return distinct(better.pose, candidate.pose, plate); })) {
      kept.push_back(candidate);
    }
  }
  return kept;
}

}  // namespace firn
