#pragma once

#include "host/io/files.hpp"
#include "host/reports/located_table.hpp"

namespace firn {

/// Refuses a name whose extension is not that of a table or of a vector file.
void require_table_path(const Path& path);

/// CSV, JSON, GeoJSON, GeoPackage, KML or a shapefile, by its extension. GeoJSON and KML are in degrees.
void write_located(const Path& path, const LocatedTable& table);

}  // namespace firn
