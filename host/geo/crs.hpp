// Coordinate systems, always with x east and y north.
#pragma once

#include <ogr_spatialref.h>

#include <memory>
#include <string>

namespace firn {

using Transform = std::shared_ptr<OGRCoordinateTransformation>;

OGRSpatialReference wgs84();
OGRSpatialReference parse_crs(const std::string& text);

/// As WKT.
std::string crs_text(const OGRSpatialReference& crs);
/// As people know it: its code, or else its title.
std::string crs_name(const OGRSpatialReference& crs);

/// A file's own horizontal CRS, or `fallback` (the user's `fallback_crs`) if it has none. `name` is for
/// errors.
OGRSpatialReference crs_or_fallback(const OGRSpatialReference* own, const std::string& fallback,
                                    const std::string& name);

Transform make_transform(const OGRSpatialReference& from, const OGRSpatialReference& to);

}  // namespace firn
