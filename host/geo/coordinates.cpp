#include "host/geo/coordinates.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "firn/errors.hpp"
#include "host/geo/crs.hpp"
#include "host/io/text.hpp"

namespace firn {
namespace {

using Words = std::vector<std::string>;

[[noreturn]] void refuse() {
  throw InputError("write it as LAT,LON or LAT,LON,ALT, such as 46.85,-121.76 or 46°51'N 121°46'W");
}

bool is_hemisphere(const std::string& word) {
  return word == "n" || word == "s" || word == "e" || word == "w";
}

/// Numbers and hemisphere letters. A number that had a degree sign is followed by "°".
Words words_in(std::string text) {
  for (const char* mark : {"′", "″", "’", "”", "'", "\"", ":", "\t", "\u00A0"})
    text = replaced(text, mark, " ");
  for (const char* mark : {"º", "°"}) text = replaced(text, mark, " ° ");
  for (const std::string letter : {"n", "s", "e", "w"}) text = replaced(text, letter, " " + letter + " ");
  Words words = split(text, " ");
  std::erase(words, "");
  return words;
}

/// Without commas, the parts are told apart by their hemisphere letters, else by degree signs, else by
/// spaces.
std::vector<Words> group_without_commas(const Words& words) {
  const bool lettered = std::ranges::any_of(words, is_hemisphere);
  const bool marked = std::ranges::count(words, "°") > 0;
  std::vector<Words> groups;
  for (std::size_t index = 0; index < words.size(); ++index) {
    bool starts = !marked || (index + 1 < words.size() && words[index + 1] == "°");
    if (lettered) starts = index > 0 && is_hemisphere(words[is_hemisphere(words[0]) ? index : index - 1]);
    if (starts || groups.empty()) groups.emplace_back();
    groups.back().push_back(words[index]);
  }
  return groups;
}

struct Angle {
  double value_deg = 0;
  char hemisphere = ' ';
};

Angle angle_in(Words words) {
  Angle angle;
  std::erase(words, "°");
  if (words.empty()) refuse();
  if (const auto letter = is_hemisphere(words.front()) ? words.begin() : words.end() - 1;
      is_hemisphere(*letter)) {
    angle.hemisphere = letter->front();
    words.erase(letter);
  }
  if (words.empty() || words.size() > 3) refuse();
  bool negative = false;
  for (std::size_t part = 0; part < words.size(); ++part) {
    const std::optional<double> number = number_in(words[part]);
    if (!number || (part > 0 && (std::signbit(*number) || *number >= 60))) refuse();
    if (part + 1 < words.size() && *number != std::floor(*number)) refuse();
    negative = negative || std::signbit(*number);
    angle.value_deg += std::abs(*number) / std::pow(60, part);
  }
  if (negative && angle.hemisphere != ' ')
    throw InputError("give a minus sign or a hemisphere letter, not both");
  if (negative || angle.hemisphere == 's' || angle.hemisphere == 'w') angle.value_deg = -angle.value_deg;
  return angle;
}

std::vector<Words> parts_of(std::string text) {
  if (text.starts_with('(') && text.ends_with(')')) text = text.substr(1, text.size() - 2);
  if (text.ends_with('m')) text.pop_back();
  // Between semicolons, a comma is a decimal one.
  if (text.find(';') != std::string::npos) text = replaced(replaced(text, ",", "."), ";", ",");
  std::vector<Words> parts;
  for (const std::string& part : split(text, ",")) parts.push_back(words_in(part));
  if (parts.size() == 1 || std::ranges::count_if(parts.front(), is_hemisphere) == 2) {
    const std::vector<Words> groups = group_without_commas(parts.front());
    parts.insert(parts.erase(parts.begin()), groups.begin(), groups.end());
  }
  return parts;
}

}  // namespace

Position parse_coordinates(std::string_view text) {
  const std::vector<Words> parts = parts_of(lower_case(trimmed(text)));
  if (parts.size() != 2 && parts.size() != 3) refuse();
  Angle lat = angle_in(parts[0]);
  Angle lon = angle_in(parts[1]);
  const auto is_longitude = [](const Angle& angle) {
    return angle.hemisphere == 'e' || angle.hemisphere == 'w';
  };
  if (is_longitude(lat)) std::swap(lat, lon);
  if (is_longitude(lat) || lon.hemisphere == 'n' || lon.hemisphere == 's') refuse();
  if (std::abs(lat.value_deg) > 90) throw InputError("the latitude comes first, and lies from -90 to 90");
  if (lon.value_deg < -180 || lon.value_deg > 360) throw InputError("give a longitude from -180 to 180");
  Position position{{lat.value_deg, std::remainder(lon.value_deg, 360)}};
  if (parts.size() == 3) {
    position.altitude_m = number_in(joined(parts[2], " "));
    if (!position.altitude_m || *position.altitude_m < -500 || *position.altitude_m > 50'000) {
      throw InputError("give an altitude in metres, from -500 to 50000");
    }
  }
  return position;
}

std::optional<Position> parse_map_coordinates(std::string_view text, const std::string& crs) {
  std::vector<double> numbers;
  for (const Words& part : parts_of(lower_case(trimmed(text)))) {
    const std::optional<double> number = number_in(joined(part, " "));
    if (!number) return std::nullopt;
    numbers.push_back(*number);
  }
  if (numbers.size() < 2 || numbers.size() > 3 || !are_map_coordinates(numbers[0], numbers[1]))
    return std::nullopt;
  if (crs.empty())
    throw InputError("those are not degrees; give LAT,LON, or name the system of X,Y with `crs` EPSG:N");
  const OGRSpatialReference map = parse_crs(crs);
  Position position{{numbers[1], numbers[0]}};
  if (map.IsGeographic() != 0 ||
      make_transform(map, wgs84())->Transform(1, &position.place.lon_deg, &position.place.lat_deg) == 0)
    throw InputError(
        fmt::format("that is no place in {}; give X east and then Y north, and check `crs`", crs_name(map)));
  if (numbers.size() == 3) position.altitude_m = parse_number(fmt::format("{}", numbers[2]), -500, 50'000);
  return position;
}

std::string format_position(const Position& position) {
  const std::string place = fmt::format("{:.7f},{:.7f}", position.place.lat_deg, position.place.lon_deg);
  return position.altitude_m ? fmt::format("{},{:.2f}", place, *position.altitude_m) : place;
}

}  // namespace firn
