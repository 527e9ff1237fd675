// Located rows, with the user's own columns, as a table and as a file.
#pragma once

#include "host/geo/map_projection.hpp"
#include "host/io/json.hpp"
#include "host/io/report.hpp"
#include "host/maps/located.hpp"

namespace firn {

enum class Locating : std::uint8_t { pixels, places };

struct LocatedTable {
  Json rows;                  ///< objects with the same keys
  std::vector<Shape> shapes;  ///< in `crs`; null for a row with no place
  OGRSpatialReference crs;
};

/// A user's column that has the name of one of firn's gets input_ before it. Rows with a fault are noted.
LocatedTable tabulate_located(Locating kind, const FeatureTable& given,
                              const std::vector<LocatedRow>& located, const Frame& frame,
                              const MapProjection& map, Report& report);

}  // namespace firn
