#include "host/maps/feature_table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/geo/coordinates.hpp"
#include "host/io/point_columns.hpp"
#include "host/io/table_text.hpp"
#include "host/io/text.hpp"

namespace firn {
namespace {

/// The rows under a header, and which of their columns hold the shape.
struct ShapeRows {
  std::vector<std::string> header;
  PointColumns columns;
  std::vector<Record> rows{};
  std::string east{};  ///< as `PointColumns` names it; empty if only WKT gives shapes
  std::string north{};
  NumberStyle style{};

  [[nodiscard]] std::string field(const Record& row, const std::string& meaning) const {
    const auto column = columns.index.find(meaning);
    return column == columns.index.end() || column->second >= row.fields.size() ? ""
                                                                                : row.fields[column->second];
  }

  [[nodiscard]] double number(const Record& row, const std::string& meaning) const {
    const std::string text = field(row, meaning);
    const std::string& heading = header[columns.index.at(meaning)];
    if (is_missing_value(text)) throw InputError(fmt::format("its {} is missing", heading));
    if (const std::optional<double> value = number_in(style.plain(text))) return *value;
    throw InputError(fmt::format("its {} is '{}', which is not a number", heading, text));
  }

  [[nodiscard]] Shape shape_in(const Record& row, bool on_map) const {
    if (row.fields.size() > header.size())
      throw InputError("it has more fields than the header; part them by semicolons if numbers have commas");
    if (const std::string wkt = field(row, "wkt");
        east.empty() || (!wkt.empty() && field(row, east).empty())) {
      OGRGeometry* read = nullptr;
      OGRGeometryFactory::createFromWkt(wkt.c_str(), nullptr, &read);
      const Shape shape(read);
      if (!shape || shape->IsEmpty() != 0) throw InputError("its wkt is no point, line or polygon");
      return Shape(shape->getLinearGeometry());
    }
    const auto point = std::make_shared<OGRPoint>(0, 0);
    const std::string angles = field(row, north) + ";" + field(row, east);
    if (east == "lon" && angles.find_first_of("°:NS") != std::string::npos &&
        !is_missing_value(field(row, north))) {
      const LatLon place = parse_coordinates(angles).place;
      *point = OGRPoint(place.lon_deg, place.lat_deg);
    } else {
      *point = OGRPoint(number(row, east), number(row, north));
    }
    if (on_map && !is_missing_value(field(row, "z"))) point->setZ(columns.metres_per_z * number(row, "z"));
    return point;
  }
};

std::optional<ShapeRows> shape_columns(const std::vector<std::string>& header, bool on_map) {
  using Axes = std::vector<std::pair<const char*, const char*>>;
  ShapeRows found{header, columns_named(header)};
  auto& index = found.columns.index;
  for (std::size_t column = 0; column < header.size(); ++column) {
    if (lower_case(header[column]) == "wkt") index["wkt"] = column;
  }
  for (const auto& [east, north] :
       on_map ? Axes{{"lon", "lat"}, {"east", "north"}, {"x", "y"}} : Axes{{"col", "row"}}) {
    if (!index.contains(east) || !index.contains(north)) continue;
    std::tie(found.east, found.north) = std::pair(east, north);
    return found;
  }
  return index.contains("wkt") ? std::optional(found) : std::nullopt;
}

/// Lines before the header are skipped, and so are comments of one field.
std::optional<ShapeRows> shape_rows(const std::string& text, char separator, bool on_map) {
  const std::vector<Record> records = split_records(text, separator);
  for (auto record = records.begin(); record != records.end(); ++record) {
    std::optional<ShapeRows> found = shape_columns(record->fields, on_map);
    const auto next = record + 1;
    if (!found || (next != records.end() && record->fields.front().starts_with('#') &&
                   shape_columns(next->fields, on_map)))
      continue;
    std::copy_if(next, records.end(), std::back_inserter(found->rows), [](const Record& row) {
      return row.fields.size() > 1 || !row.fields.front().starts_with('#') ||
             is_missing_value(row.fields.front());
    });
    return found;
  }
  return std::nullopt;
}

ShapeRows find_shape_rows(const std::string& text, bool on_map) {
  if (text.find('\0') != std::string::npos)
    throw InputError("it is not UTF-8 text, but perhaps UTF-16 or a workbook; save it as CSV UTF-8");
  std::string fault = on_map ? "it needs a header with the columns lat and lon, or x and y"
                             : "it needs a header with the columns col and row";
  for (const char separator : {',', ';', '\t', '|', ' '}) {
    try {
      if (auto found = shape_rows(text, separator, on_map)) return *found;
    } catch (const InputError& error) {
      fault = error.what();  // with another separator, the quote may not open a field
    }
  }
  throw InputError(fault);
}

}  // namespace

FeatureTable parse_feature_table(const std::string& text, bool on_map) {
  ShapeRows found = find_shape_rows(text, on_map);
  FeatureTable table{found.header, {}};
  if (found.east == "lon") table.crs = wgs84();
  for (const Record& row : found.rows) {
    for (const std::string& meaning : {found.east, found.north, std::string("z")}) {
      if (!meaning.empty()) found.style.learn_from(found.field(row, meaning));
    }
  }
  for (const Record& row : found.rows) {
    MapFeature& feature = table.features.emplace_back(
        MapFeature{fmt::format("row {} (line {})", table.features.size() + 1, row.line),
                   found.field(row, found.columns.index.contains("name") ? "name" : "label"),
                   {}});
    for (const std::string& field : row.fields)
      feature.fields.push_back(field.empty() ? FieldValue() : field);
    if (table.columns.size() < row.fields.size()) table.columns.resize(row.fields.size());
    try {
      feature.shape = found.shape_in(row, on_map);
    } catch (const InputError& error) {
      feature.fault = error.what();
    }
  }
  return table;
}

}  // namespace firn
