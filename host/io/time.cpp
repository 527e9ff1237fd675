#include "host/io/time.hpp"

#include <date/tz.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <sstream>

#include "firn/errors.hpp"
#include "host/io/text.hpp"

namespace firn {
namespace {

namespace chrono = std::chrono;
constexpr int day_s = 86'400;

[[noreturn]] void refuse_time() {
  throw InputError(
      "write it as 2020-07-01T12:00-07:00: a date that exists, year first, the 24-hour time, and the offset "
      "from UTC");
}

/// Takes the first of the formats that the start of `text` has, and returns its fields.
std::optional<date::fields<chrono::microseconds>> take_fields(std::string& text,
                                                              std::initializer_list<const char*> formats,
                                                              chrono::minutes* offset = nullptr) {
  for (const char* format : formats) {
    std::istringstream stream(text);
    date::fields<chrono::microseconds> fields;
    if (!date::from_stream(stream, format, fields, static_cast<std::string*>(nullptr), offset)) continue;
    text = {std::istreambuf_iterator<char>(stream), {}};
    return fields;
  }
  return std::nullopt;
}

chrono::year_month_day take_date(std::string& text) {
  const auto fields = take_fields(text, {"%Y-%m-%d", "%Y:%m:%d", "%Y/%m/%d"});
  if (!fields || !fields->ymd.ok()) refuse_time();
  return chrono::year(int{fields->ymd.year()}) / unsigned{fields->ymd.month()} / unsigned{fields->ymd.day()};
}

double take_clock_s(std::string& text) {
  const auto fields = take_fields(text, {"%H:%M:%S", "%H:%M"});
  if (!fields) refuse_time();
  if (!fields->tod.in_conventional_range())
    throw InputError("there is no such time of day; use the 24-hour clock");
  // Digits finer than a microsecond mean nothing here.
  if (fields->tod.subseconds().count() > 0 || text.starts_with('0'))
    text.erase(0, text.find_first_not_of("0123456789"));
  return chrono::duration<double>(fields->tod.to_duration()).count();
}

/// Nothing, if the text is not an offset from UTC.
std::optional<int> parse_offset_s(std::string text) {
  if (text == "z" || text == "utc" || text == "gmt") return 0;
  if (text.starts_with("utc") || text.starts_with("gmt")) text.erase(0, 3);
  chrono::minutes offset{};
  const char* format = text.size() == std::strlen("+hhmm") && text[2] != ':' ? "%z" : "%Ez";
  if (text.find_first_of("+-") != 0 || !take_fields(text, {format}, &offset) || !text.empty())
    return std::nullopt;
  if (chrono::abs(offset) > chrono::hours(14))
    throw InputError("give an offset from UTC between -14:00 and +14:00");
  return static_cast<int>(chrono::seconds(offset).count());
}

}  // namespace

CivilTime parse_time(std::string_view text) {
  std::string rest = replaced(replaced(lower_case(trimmed(text)), "−", "-"), ",", ".");
  CivilTime time{take_date(rest)};
  if (time.date.year() < chrono::year(1800) || time.date.year() > chrono::year(2200))
    throw InputError("give a year from 1800 to 2200, and write it first");
  if (rest.empty()) return time;
  if (rest.find_first_of("t ") != 0) refuse_time();
  time.clock_s = take_clock_s(rest.erase(0, 1));
  time.zone_s = parse_offset_s(trimmed(rest));
  if (!time.zone_s && !trimmed(rest).empty()) refuse_time();
  return time;
}

std::optional<CivilTime> time_in(const std::string& text) {
  try {
    return parse_time(text);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

std::optional<CivilTime> time_at_start(const std::string& text, const std::string& format) {
  if (const std::size_t mark = format.find("%s"); mark != std::string::npos) {
    constexpr std::size_t digits = 10;
    if (!text.starts_with(format.substr(0, mark)) || text.size() < mark + digits ||
        text.find_first_not_of("0123456789", mark) < mark + digits)
      return std::nullopt;
    return time_in(format_time(in_zone({std::stod(text.substr(mark, digits))}, 0)));
  }
  chrono::minutes offset = chrono::minutes::max();
  // Whole seconds, so that a full stop after them is not read as a fraction.
  std::istringstream stream(text);
  date::fields<chrono::seconds> fields;
  if (!date::from_stream(stream, format.c_str(), fields, static_cast<std::string*>(nullptr), &offset) ||
      !fields.ymd.ok() || !fields.tod.in_conventional_range())
    return std::nullopt;
  CivilTime time{chrono::sys_days(date::sys_days(fields.ymd).time_since_epoch())};
  if (fields.has_tod) time.clock_s = fields.tod.to_duration().count();
  if (offset != chrono::minutes::max()) time.zone_s = chrono::seconds(offset).count();
  return time_in(format_time(time));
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

int offset_in_zone_s(const std::string& zone, const CivilTime& time) {
  if (const auto fixed_s = parse_offset_s(replaced(replaced(lower_case(zone), "−", "-"), " ", "")))
    return *fixed_s;
  const auto& zones = date::get_tzdb().zones;
  const auto found = std::ranges::find(zones, lower_case(replaced(zone, " ", "_")),
                                       [](const date::time_zone& one) { return lower_case(one.name()); });
  if (found == zones.end())
    throw InputError(
        fmt::format("there is no time zone {}; give an IANA name, such as Europe/Vienna or UTC, or an offset "
                    "such as +01:00",
                    zone));
  const date::local_seconds clock(
      chrono::seconds(std::llround(midnight_utc(time.date).unix_s + time.clock_s.value_or(0))));
  return static_cast<int>(found->get_info(clock).first.offset.count());
}

int nautical_zone_s(double lon_deg) { return 3600 * static_cast<int>(std::lround(lon_deg / 15)); }

}  // namespace firn
