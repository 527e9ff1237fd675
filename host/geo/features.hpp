// Points, lines and polygons with a user's own columns, as a table or a vector file holds them.
#pragma once

#include <ogr_geometry.h>

#include <functional>
#include <optional>
#include <variant>
#include <vector>

#include "host/geo/crs.hpp"

namespace firn {

using Shape = std::shared_ptr<OGRGeometry>;
using FieldValue = std::variant<std::monostate, bool, std::int64_t, double, std::string>;

struct MapFeature {
  std::string row;                 ///< that names it in a message, such as "row 2 (line 3)"
  std::string title;               ///< that labels it in a picture; or empty
  std::vector<FieldValue> fields;  ///< of the table's first columns
  Shape shape{};
  std::string fault{};  ///< why it has no shape
};

struct FeatureTable {
  std::vector<std::string> columns;
  std::vector<MapFeature> features;
  std::optional<OGRSpatialReference> crs{};  ///< none for pixels
  bool crs_is_assumed = false;
};

/// Its points, lines and polygons, however they are nested.
std::vector<const OGRGeometry*> simple_parts(const OGRGeometry& shape);
/// Those of a line or of a polygon.
std::vector<const OGRSimpleCurve*> curves_of(const OGRGeometry& part);
/// Lets `change` move each vertex.
void for_each_vertex(OGRGeometry& shape, const std::function<void(OGRPoint&)>& change);
/// The one part itself, or a collection of the narrowest kind; null if there is none.
Shape gathered(const std::vector<Shape>& parts);

}  // namespace firn
