#include "host/light/time.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "firn/errors.hpp"
#include "host/io/text.hpp"

namespace firn {
namespace {

namespace chrono = std::chrono;
constexpr int day_s = 86'400;

[[noreturn]] void refuse_time() {
  throw InputError(
      "write it as 2020-07-01T12:00-07:00: the date year first, the time, and the offset from UTC");
}

/// Text that is eaten from the front.
struct Cursor {
  std::string_view rest;

  bool skip(std::string_view any_of) {
    const bool found = !rest.empty() && any_of.find(rest.front()) != std::string_view::npos;
    if (found) rest.remove_prefix(1);
    return found;
  }
  int digits(std::size_t fewest, std::size_t most) {
    const std::size_t count = std::min({rest.find_first_not_of("0123456789"), rest.size(), most});
    if (count < fewest) refuse_time();
    const int value = std::stoi(std::string(rest.substr(0, count)));
    rest.remove_prefix(count);
    return value;
  }
};

double read_clock_s(Cursor& text) {
  const int hour = text.digits(1, 2);
  if (!text.skip(":")) refuse_time();
  const int minute = text.digits(2, 2);
  double second = 0;
  if (text.skip(":")) {
    second = text.digits(2, 2);
    if (text.skip(".,")) {
      for (double place = 0.1;
           !text.rest.empty() && std::isdigit(static_cast<unsigned char>(text.rest.front())) != 0;
           place /= 10) {
        second += place * text.digits(1, 1);
      }
    }
  }
  if (hour > 23 || minute > 59 || second >= 61)
    throw InputError("there is no such time of day; use the 24-hour clock");
  return 3600 * hour + 60 * minute + second;
}

std::optional<int> read_zone_s(Cursor& text) {
  text.skip(" ");
  if (text.rest.empty()) return std::nullopt;
  if (text.skip("z") && text.rest.empty()) return 0;
  if (text.rest.starts_with("utc") || text.rest.starts_with("gmt")) text.rest.remove_prefix(3);
  if (text.rest.empty()) return 0;
  const int sign = text.rest.starts_with('-') ? -1 : 1;
  if (!text.skip("+-")) refuse_time();
  const int hours = text.digits(1, 2);
  const int minutes = text.skip(":") || !text.rest.empty() ? text.digits(2, 2) : 0;
  if (hours > 14 || minutes > 59) throw InputError("give an offset from UTC between -14:00 and +14:00");
  return sign * (3600 * hours + 60 * minutes);
}

}  // namespace

CivilTime parse_time(std::string_view text) {
  const std::string plain = replaced(lower_case(trimmed(text)), "−", "-");
  Cursor cursor{plain};
  const int year = cursor.digits(4, 4);
  if (!cursor.skip("-:/")) refuse_time();
  const int month = cursor.digits(1, 2);
  if (!cursor.skip("-:/")) refuse_time();
  CivilTime time{chrono::year(year) / month / cursor.digits(1, 2)};
  if (!time.date.ok()) throw InputError("there is no such date; write YEAR-MONTH-DAY");
  if (year < 1800 || year > 2200) throw InputError("give a year from 1800 to 2200");
  if (cursor.skip("t ")) {
    time.clock_s = read_clock_s(cursor);
    time.zone_s = read_zone_s(cursor);
  }
  if (!cursor.rest.empty()) refuse_time();
  return time;
}

std::optional<CivilTime> time_in(const std::string& text) {
  try {
    return parse_time(text);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

std::string format_time(const CivilTime& time) {
  std::string text = fmt::format("{}-{:02}-{:02}", int{time.date.year()}, unsigned{time.date.month()},
                                 unsigned{time.date.day()});
  if (!time.clock_s) return text;
  const auto clock_s = static_cast<int>(*time.clock_s);
  text += fmt::format("T{:02}:{:02}:{:02}", clock_s / 3600, clock_s / 60 % 60, clock_s % 60);
  if (!time.zone_s) return text;
  const int minutes = std::abs(*time.zone_s) / 60;
  return text + fmt::format("{}{:02}:{:02}", *time.zone_s < 0 ? '-' : '+', minutes / 60, minutes % 60);
}

Instant midnight_utc(chrono::year_month_day date) {
  return {static_cast<double>(chrono::sys_days(date).time_since_epoch().count()) * day_s};
}

CivilTime in_zone(Instant instant, int zone_s) {
  const double local_s = std::round(instant.unix_s) + zone_s;
  const double days = std::floor(local_s / day_s);
  return {chrono::sys_days(chrono::days(static_cast<int>(days))), local_s - days * day_s, zone_s};
}

int nautical_zone_s(double lon_deg) { return 3600 * static_cast<int>(std::lround(lon_deg / 15)); }

}  // namespace firn
