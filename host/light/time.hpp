// Dates and times, without the machine's clock or zone.
#pragma once

#include <chrono>
#include <optional>
#include <string>

namespace firn {

/// A time as it was written, with what was left out still missing.
struct CivilTime {
  std::chrono::year_month_day date;
  std::optional<double> clock_s;  ///< since midnight
  std::optional<int> zone_s;      ///< ahead of UTC
};

/// Seconds since 1970 in UTC, on the Gregorian calendar.
struct Instant {
  double unix_s = 0;
};

/// ISO 8601 from 1800 to 2200, with or without the T, the seconds, the clock or the zone; also EXIF's colons.
CivilTime parse_time(std::string_view text);
/// None if it is no such time.
std::optional<CivilTime> time_in(const std::string& text);
std::string format_time(const CivilTime& time);

Instant midnight_utc(std::chrono::year_month_day date);
CivilTime in_zone(Instant instant, int zone_s);
/// The whole hours that a longitude suggests. Real zones and summer time differ from it by an hour or two.
int nautical_zone_s(double lon_deg);

}  // namespace firn
