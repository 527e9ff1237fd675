// The summits and viewpoints that configs/peaks/ names.
#pragma once

#include <string>
#include <vector>

#include "host/scene/coordinates.hpp"

namespace firn {

struct Place {
  enum class Kind : std::uint8_t { typed, summit, viewpoint };

  Position position;
  Kind kind = Kind::typed;
  std::string name;   ///< as it is typed
  std::string title;  ///< as it is printed
  std::string peak;   ///< the name of the file that lists it
};

std::vector<Place> known_places();

/// Coordinates, or a known place's name or title in any letter case, which ",ALT" may follow.
Place parse_place(std::string_view text);

}  // namespace firn
