// Dates and times, without the machine's clock or zone.
#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "firn/values.hpp"

namespace firn {

/// Seconds since 1970 in UTC, on the Gregorian calendar.
struct Instant {
  double unix_s = 0;
};

/// As `parse_time`, but none if it is no such time.
std::optional<CivilTime> time_in(const std::string& text);
/// The time that a text starts with, in a format such as %d.%m.%y_%H%M. %s is the seconds since 1970.
std::optional<CivilTime> time_at_start(const std::string& text, const std::string& format);
std::string format_time(const CivilTime& time);

Instant midnight_utc(std::chrono::year_month_day date);
CivilTime in_zone(Instant instant, int zone_s);
/// How far a zone's clocks are ahead of UTC when they show this time. The zone is an IANA name or an offset.
/// An hour that comes twice is taken as the first. Throws InputError if there is no such zone.
int offset_in_zone_s(const std::string& zone, const CivilTime& time);
/// The whole hours that a longitude suggests. Real zones and summer time differ from it by an hour or two.
int nautical_zone_s(double lon_deg);

}  // namespace firn
