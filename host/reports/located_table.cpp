#include "host/reports/located_table.hpp"

#include <fmt/format.h>

#include <set>

#include "host/io/text.hpp"

namespace firn {
namespace {

using LocatedColumns = std::vector<std::pair<const char*, Json>>;

Json figure_or_null(double value, int decimals) {
  return std::isfinite(value) ? Json(rounded(value, decimals)) : Json();
}

Json json_of(const FieldValue& field) {
  return std::visit(
      []<class Value>(const Value& value) {
        if constexpr (std::is_same_v<Value, std::monostate>) {
          return Json();
        } else {
          return Json(value);
        }
      },
      field);
}

std::string wkt_of(const OGRGeometry& shape, int decimals) {
  OGRWktOptions options;
  options.variant = wkbVariantIso;
  options.format = OGRWktFormat::F;
#if GDAL_VERSION_NUM >= GDAL_COMPUTE_VERSION(3, 9, 0)
  options.xyPrecision = options.zPrecision = decimals;
#else
  options.precision = decimals;
#endif
  return shape.exportToWkt(options);
}

int map_decimals(const MapProjection& map) { return map.crs().IsGeographic() != 0 ? 8 : 3; }

Shape shape_on_map(const LocatedRow& row, const MapProjection& map) {
  if (!row.on_ground) return nullptr;
  Shape shape(row.on_ground->clone());
  bool has_heights = false;
  for_each_vertex(*shape, [&](OGRPoint& vertex) {
    const MapPoint point =
        map.to_map(Vec2{static_cast<float>(vertex.getX()), static_cast<float>(vertex.getY())});
    has_heights = has_heights || vertex.getZ() != 0;
    vertex = OGRPoint(rounded(point.x, map_decimals(map)), rounded(point.y, map_decimals(map)),
                      rounded(vertex.getZ(), 3));
  });
  shape->set3D(has_heights ? TRUE : FALSE);
  return shape;
}

/// Lengths and areas are in the frame, whose scale is true.
void add_extent(const LocatedRow& row, LocatedColumns& columns) {
  double length_m = 0;
  double area_m2 = 0;
  for (const OGRGeometry* part :
       row.on_ground ? simple_parts(*row.on_ground) : std::vector<const OGRGeometry*>()) {
    if (part->getDimension() == 1) length_m += part->toCurve()->get_Length();
    if (part->getDimension() == 2) area_m2 += part->toPolygon()->get_Area();
  }
  columns.emplace_back("length_m", figure_or_null(length_m > 0 ? length_m : NAN, 2));
  columns.emplace_back("area_m2", figure_or_null(area_m2 > 0 ? area_m2 : NAN, 1));
}

void add_pixel_columns(const LocatedRow& row, const Frame& frame, const MapProjection& map,
                       LocatedColumns& columns) {
  const bool is_placed = is_known(row.position_m.x);
  const LatLon place = is_placed ? frame.to_earth(horizontal(row.position_m)) : LatLon{NAN, NAN};
  const MapPoint point = is_placed ? map.to_map(horizontal(row.position_m)) : MapPoint{NAN, NAN};
  columns.emplace_back("lat", figure_or_null(place.lat_deg, 9));
  columns.emplace_back("lon", figure_or_null(place.lon_deg, 9));
  columns.emplace_back("x", figure_or_null(point.x, map_decimals(map)));
  columns.emplace_back("y", figure_or_null(point.y, map_decimals(map)));
  columns.emplace_back("z", figure_or_null(row.position_m.z, 3));
  columns.emplace_back("distance_m", figure_or_null(row.distance_m, 2));
  columns.emplace_back("uncertainty_m", figure_or_null(row.uncertainty_m, 2));
  columns.emplace_back("near_silhouette", row.near_silhouette ? Json(*row.near_silhouette) : Json());
}

void add_place_columns(const LocatedRow& row, bool has_shapes, LocatedColumns& columns) {
  columns.emplace_back("col", figure_or_null(row.at_px.x, 3));
  columns.emplace_back("row", figure_or_null(row.at_px.y, 3));
  columns.emplace_back("visible", row.visible_share > 0);
  columns.emplace_back("distance_m", figure_or_null(row.distance_m, 2));
  if (!has_shapes) return;
  columns.emplace_back("visible_share", figure_or_null(row.visible_share, 4));
  columns.emplace_back("pixels_wkt", row.in_photo ? Json(wkt_of(*row.in_photo, 2)) : Json());
}

/// Formats differ on whether case counts.
std::vector<std::string> own_column_names(const FeatureTable& given, const LocatedColumns& added,
                                          bool has_shapes, Report& report) {
  std::set<std::string> taken;
  if (has_shapes) taken.insert("wkt");
  for (const auto& column : added) taken.insert(column.first);
  std::vector<std::string> names;
  std::vector<std::string> renamed;
  for (const std::string& heading : given.columns) {
    std::string name = heading.empty() ? fmt::format("column_{}", names.size() + 1) : heading;
    while (!taken.insert(lower_case(name)).second) name.insert(0, "input_");
    if (!heading.empty() && name != heading) renamed.push_back(name);
    names.push_back(name);
  }
  if (!renamed.empty())
    report.note("some columns have the names of others, and are kept as " + joined(renamed, ", "));
  return names;
}

void note_rows(Locating kind, const FeatureTable& given, const std::vector<LocatedRow>& located,
               Report& report) {
  constexpr int most_of_a_kind = 10;
  std::map<RowStatus, int> counts;
  for (std::size_t index = 0; index < located.size(); ++index) {
    const LocatedRow& row = located[index];
    // Most maps reach beyond a photo.
    if (row.message.empty() || (kind == Locating::places && row.status == RowStatus::outside_photo)) continue;
    const MapFeature& feature = given.features[index];
    if (++counts[row.status] <= most_of_a_kind)
      report.note(fmt::format("{}{}: {}", feature.row, feature.title.empty() ? "" : ", " + feature.title,
                              row.message));
  }
  for (const auto& [status, count] : counts) {
    if (count > most_of_a_kind) {
      report.note(fmt::format("{} more rows are {}; the column message has each one's cause",
                              count - most_of_a_kind, row_status_names.at(static_cast<std::size_t>(status))));
    }
  }
}

}  // namespace

LocatedTable tabulate_located(Locating kind, const FeatureTable& given,
                              const std::vector<LocatedRow>& located, const Frame& frame,
                              const MapProjection& map, Report& report) {
  const bool has_shapes = std::ranges::any_of(given.features, [](const MapFeature& feature) {
    return feature.shape && wkbFlatten(feature.shape->getGeometryType()) != wkbPoint;
  });
  note_rows(kind, given, located, report);
  LocatedTable table{Json::array(), {}, map.crs()};
  std::vector<std::string> names;
  LocatedColumns added;
  for (auto feature = given.features.begin(); const LocatedRow& row : located) {
    added.clear();
    kind == Locating::pixels ? add_pixel_columns(row, frame, map, added)
                             : add_place_columns(row, has_shapes, added);
    if (kind == Locating::pixels && has_shapes) add_extent(row, added);
    added.emplace_back("status", row_status_names.at(static_cast<std::size_t>(row.status)));
    added.emplace_back("message", row.message.empty() ? Json() : Json(report.worded(row.message)));
    if (table.rows.empty()) names = own_column_names(given, added, has_shapes, report);
    Json::object_t all;
    all.reserve(names.size() + added.size() + 1);
    for (std::size_t column = 0; column < names.size(); ++column)
      all.emplace_back(names[column],
                       column < feature->fields.size() ? json_of(feature->fields[column]) : Json());
    for (auto& [name, value] : added) all.emplace_back(name, std::move(value));
    table.shapes.push_back(shape_on_map(row, map));
    if (has_shapes)
      all["wkt"] = table.shapes.back() ? Json(wkt_of(*table.shapes.back(), map_decimals(map))) : Json();
    table.rows.push_back(std::move(all));
    ++feature;
  }
  return table;
}

}  // namespace firn
