// A time of day told by the sun, so that one light suits any place and date.
#pragma once

#include "host/light/sun.hpp"

namespace firn {

struct Moment {
  double hours_after_noon =
      0;  ///< of solar time; with an elevation, −12 for the morning and 12 for the evening
  std::optional<double> elevation_deg;  ///< of the sun, as seen
};

/// noon, HH:MM, rising DEG or setting DEG.
Moment parse_moment(std::string_view text);

/// Refuses an elevation that the sun does not pass on that date.
CivilTime time_of(const Moment& moment, std::chrono::year_month_day date, LatLon place);

}  // namespace firn
