#pragma once

#include <optional>
#include <string_view>

#include "host/geo/frame.hpp"

namespace firn {

/// LAT,LON[,ALT]. Angles may be signed or have hemisphere letters, in degrees, minutes and seconds; with
/// letters, the longitude may come first. Throws InputError with the remedy.
Position parse_coordinates(std::string_view text);
/// X,Y[,Z] in a projected `crs`. There is none if the text is anything else, or if its numbers could be
/// degrees.
std::optional<Position> parse_map_coordinates(std::string_view text, const std::string& crs);
/// Whether either is too large for an angle.
inline bool are_map_coordinates(double first, double second) {
  return std::abs(first) > 360 || std::abs(second) > 360;
}
/// To a centimetre.
std::string format_position(const Position& position);

}  // namespace firn
