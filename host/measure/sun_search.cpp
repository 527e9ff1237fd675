#include "host/measure/sun_search.hpp"

#include "host/io/statistics.hpp"

namespace firn {

SunSearch::SunSearch(LatLon place, const std::optional<CivilTime>& time)
    : place_(place), date_(time ? time->date : std::chrono::year(2020) / 3 / 20), most_days_(time ? 0 : 92) {}

SunPosition SunSearch::sun_at(When when) const {
  const SunPosition sun =
      sun_position({solar_noon(date_, place_.lon_deg).unix_s + 3600 * (24 * when.day + when.hour)}, place_);
  return {rounded(sun.azimuth_deg, 2), rounded(sun.elevation_deg, 2)};
}

bool SunSearch::improves(When when, const Misfit& misfit) {
  constexpr double darkest_deg = -5;
  if (std::abs(when.day) > most_days_ || sun_at(when).elevation_deg < darkest_deg) return false;
  const double found = misfit(sun_at(when));
  if (!(found < least_misfit_)) return false;
  best_ = when;
  least_misfit_ = found;
  return true;
}

SunPosition SunSearch::survey(const Misfit& misfit) {
  // These were set by trial.
  constexpr float far_cosine = 0.7F;
  constexpr double least_margin = 0.05;
  const auto direction = [](SunPosition sun) {
    return direction_at(static_cast<float>(radians(sun.azimuth_deg)),
                        static_cast<float>(radians(sun.elevation_deg)));
  };
  std::vector<std::pair<Vec3, double>> tried;
  const auto recorded = [&](SunPosition sun) {
    return tried.emplace_back(direction(sun), misfit(sun)).second;
  };
  for (const double day : {-60, 0, 60}) {
    for (int hour = -12; hour < 12; ++hour) improves({day, static_cast<double>(hour)}, recorded);
  }
  is_distinct_ = std::ranges::all_of(tried, [&](const auto& other) {
    return dot(other.first, direction(sun_at(best_))) > far_cosine ||
           other.second > least_misfit_ + least_margin;
  });
  return sun_at(best_);
}

SunPosition SunSearch::refine(const Misfit& misfit) {
  least_misfit_ = infinity;
  improves(best_, misfit);
  for (const When step : {When{32, 0.6}, When{16, 0.3}, When{8, 0.12}}) {
    while (improves({best_.day, best_.hour + step.hour}, misfit) ||
           improves({best_.day, best_.hour - step.hour}, misfit) ||
           improves({best_.day + step.day, best_.hour}, misfit) ||
           improves({best_.day - step.day, best_.hour}, misfit)) {
    }
  }
  return sun_at(best_);
}

}  // namespace firn
