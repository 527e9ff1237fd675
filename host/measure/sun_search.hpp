// The sun of a photo that has no time, among the positions that the place allows.
#pragma once

#include <functional>

#include "host/light/sun.hpp"

namespace firn {

class SunSearch {
 public:
  using Misfit = std::function<double(SunPosition)>;

  /// With a date, only the hour is sought.
  SunSearch(LatLon place, const std::optional<CivilTime>& time);

  /// Over the whole day, and the half year that holds every declination.
  SunPosition survey(const Misfit& misfit);
  /// Around the best so far.
  SunPosition refine(const Misfit& misfit);

  /// Whether the survey found every sun far from its best to be clearly worse.
  [[nodiscard]] bool is_distinct() const { return is_distinct_; }

 private:
  struct When {
    double day = 0;   ///< from the date, or else the equinox
    double hour = 0;  ///< from noon
  };

  [[nodiscard]] SunPosition sun_at(When when) const;
  bool improves(When when, const Misfit& misfit);

  LatLon place_;
  std::chrono::year_month_day date_;
  double most_days_;
  When best_;
  double least_misfit_ = infinity;
  bool is_distinct_ = false;
};

}  // namespace firn
