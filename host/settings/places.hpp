// The summits and viewpoints that configs/peaks/ names.
#pragma once

#include <string>
#include <vector>

#include "host/geo/coordinates.hpp"

namespace firn {

std::vector<Place> known_places();

/// As `parse_place`, and also X,Y[,Z] in `crs`.
Place parse_place(std::string_view text, const std::string& crs);

/// The known viewpoints of a summit; none for a place that is only coordinates.
std::vector<Place> viewpoints_of(const std::optional<Place>& summit);

}  // namespace firn
