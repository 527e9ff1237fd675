#include "host/maps/depth_probes.hpp"

#include <fmt/format.h>

#include <regex>

#include "firn/errors.hpp"
#include "host/io/table_text.hpp"
#include "host/io/text.hpp"
#include "host/maps/feature_files.hpp"

namespace firn {
namespace {

/// The column's place, and the metres in its unit.
std::pair<std::size_t, double> depth_column(const FeatureTable& table, const Path& path) {
  const std::regex heading(R"((?:(?:snow[ _]?)?depth|hs|sd)[ _]*[(\[]?(m|cm|mm)?[)\]]?)");
  std::vector<std::pair<std::size_t, double>> found;
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    const std::string name = lower_case(table.columns[column]);
    if (std::smatch unit; std::regex_match(name, unit, heading))
      found.emplace_back(column, unit[1] == "cm" ? 0.01 : unit[1] == "mm" ? 0.001 : 1);
  }
  if (found.size() != 1)
    throw InputError(fmt::format("{} has {} columns of depth; name one, and only one, depth_m or depth_cm",
                                 path.string(), found.size()));
  return found.front();
}

/// None if the field is empty.
std::optional<double> depth_in(const MapFeature& feature, std::size_t column, const Path& path) {
  const FieldValue field = column < feature.fields.size() ? feature.fields[column] : FieldValue();
  if (const auto* number = std::get_if<double>(&field)) return *number;
  if (const auto* whole = std::get_if<std::int64_t>(&field)) return static_cast<double>(*whole);
  const auto* text = std::get_if<std::string>(&field);
  if (text == nullptr || text->empty() || is_missing_value(*text)) return std::nullopt;
  if (const std::optional<double> number = number_in(replaced(*text, ",", "."))) return number;
  throw InputError(fmt::format("{} of {} has the depth '{}'; give a plain number, or leave it empty",
                               feature.row, path.string(), *text));
}

}  // namespace

bool names_probes(const Path& path) {
  return std::ranges::count(std::array{".csv", ".tsv", ".txt", ".geojson", ".json", ".gpkg", ".shp"},
                            lower_case(path.extension().string())) > 0;
}

std::vector<DepthProbe> read_probes(const Path& path, const std::string& crs, const Landscape& land,
                                    Report& report) {
  const FeatureTable table = read_places(path, crs, land, report);
  const auto [column, unit_m] = depth_column(table, path);
  const Transform to_earth = make_transform(*table.crs, wgs84());
  std::vector<DepthProbe> probes;
  for (const MapFeature& feature : table.features) {
    const std::optional<double> depth = depth_in(feature, column, path);
    if (!depth || std::isnan(*depth)) continue;
    if (!feature.shape || wkbFlatten(feature.shape->getGeometryType()) != wkbPoint)
      throw InputError(fmt::format("{} of {} is no point{}; mend or remove it", feature.row, path.string(),
                                   feature.fault.empty() ? "" : ": " + feature.fault));
    if (*depth < 0)
      throw InputError(fmt::format("{} of {} has the depth {}; leave a missing one empty", feature.row,
                                   path.string(), *depth));
    LatLon place{feature.shape->toPoint()->getY(), feature.shape->toPoint()->getX()};
    const bool is_on_earth = to_earth->Transform(1, &place.lon_deg, &place.lat_deg) != 0;
    probes.push_back({is_on_earth ? land.frame().to_frame(place) : Vec2{infinity, infinity},
                      static_cast<float>(*depth * unit_m)});
  }
  if (probes.empty())
    throw InputError(
        fmt::format("{} has no depths; fill in its column {}", path.string(), table.columns[column]));
  if (probes.size() < table.features.size())
    report.note(fmt::format("{} rows of {} have no depth, and are left out",
                            table.features.size() - probes.size(), path.string()));
  return probes;
}

}  // namespace firn
