// Modelled depths beside surveyed ones.
#pragma once

#include "host/io/json.hpp"
#include "host/snow/snow_map.hpp"

namespace firn {

/// Both need a map with `depths`.
Json describe_depths(const SnowMap& map);
std::string depths_html(const SnowMap& map, double north_deg, const std::vector<std::string>& credits);

}  // namespace firn
