#include "host/series/name_times.hpp"

#include <fmt/format.h>

#include <regex>

namespace firn {
namespace {

bool starts_number(const std::string& text, std::size_t place) {
  const auto is_digit = [&](std::size_t index) {
    return std::isdigit(static_cast<unsigned char>(text[index])) != 0;
  };
  return place == 0 || !is_digit(place) || !is_digit(place - 1);
}

std::vector<CivilTime> usual_times(const std::string& text) {
  static const std::regex spelling(
      R"(((?:19|20)\d\d)([-_./]?)(\d\d)\2(\d\d))"
      R"((?:(?:[-_./ Tt]{0,2}| at )(\d\d)[-_.:hH]?(\d\d)(?:[-_.:mM]?(\d\d)(?:\.?\d{3})?)?(?: ?([AP]M)\b|[-_ ]?(Z|UTC)(?![A-Za-z])|(\+\d\d:?\d\d))?)?(?!\d))");
  std::vector<CivilTime> times;
  for (std::sregex_iterator found(text.begin(), text.end(), spelling), end; found != end; ++found) {
    const std::smatch& part = *found;
    std::string written = fmt::format("{}-{}-{}", part.str(1), part.str(3), part.str(4));
    if (part[5].matched) {
      const int hour = std::stoi(part[5]);
      written += fmt::format("T{:02}:{}:{}{}",
                             part[8].matched ? hour % 12 + (part[8] == "PM" ? 12 : 0) : hour, part.str(6),
                             part[7].matched ? part.str(7) : "00", part[9].matched ? "Z" : part.str(10));
    }
    if (const std::optional<CivilTime> time = time_in(written); time && starts_number(text, part.position()))
      times.push_back(*time);
  }
  return times;
}

/// The last of the times wins if it only adds a clock to the date of the others.
std::optional<CivilTime> agreed_time(const std::vector<CivilTime>& times) {
  const bool agree = std::ranges::all_of(times, [&](const CivilTime& time) {
    return time.date == times.back().date && (!time.clock_s || time.clock_s == times.back().clock_s);
  });
  return agree && !times.empty() ? std::optional(times.back()) : std::nullopt;
}

std::optional<CivilTime> formatted_time(const std::string& text, const std::string& format) {
  for (std::size_t place = 0; place < text.size(); ++place) {
    if (!starts_number(text, place)) continue;
    if (const std::optional<CivilTime> time = time_at_start(text.substr(place), format)) return time;
  }
  return std::nullopt;
}

std::string last_parts(const Path& path, std::ptrdiff_t count) {
  const std::vector<Path> parts(path.begin(), path.end());
  Path tail;
  for (const Path& part : std::span(parts).last(std::min(count, std::ssize(parts)))) tail /= part;
  return tail.string();
}

}  // namespace

std::optional<CivilTime> time_in_name(const Path& path, const std::string& format) {
  if (!format.empty()) return formatted_time(last_parts(path, 1 + std::ranges::count(format, '/')), format);
  if (const std::vector<CivilTime> own = usual_times(path.filename()); !own.empty()) return agreed_time(own);
  // A folder's date may be that of a download, so it counts only if the file's name goes on with the clock.
  const std::vector<CivilTime> of_folders = usual_times(last_parts(path.parent_path(), 3));
  const std::optional<CivilTime> time = agreed_time(usual_times(last_parts(path, 4)));
  return time && time->clock_s && !of_folders.empty() && !of_folders.back().clock_s ? time : std::nullopt;
}

}  // namespace firn
