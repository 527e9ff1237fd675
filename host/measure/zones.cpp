#include "host/measure/zones.hpp"

#include <fmt/format.h>
#include <ogrsf_frmts.h>

#include "firn/errors.hpp"
#include "host/geo/crs.hpp"
#include "host/io/gdal.hpp"

namespace firn {
namespace {

std::string zone_name(const OGRFeature& feature, std::size_t number) {
  int field = feature.GetFieldIndex("name");
  for (int other = 0; field < 0 && other < feature.GetFieldCount(); ++other) {
    if (feature.GetFieldDefnRef(other)->GetType() == OFTString) field = other;
  }
  const std::string name = field < 0 ? "" : feature.GetFieldAsString(field);
  return name.empty() || CPLIsUTF8(name.c_str(), -1) == 0 ? fmt::format("zone {}", number) : name;
}

}  // namespace

std::vector<Zone> read_zones(const std::string& path, const Landscape& land) {
  const std::string name = "the file of zones " + path;
  const Dataset file = open_dataset(path, "the file of zones", GDAL_OF_VECTOR);
  std::vector<Zone> zones;
  for (OGRLayer* layer : file->GetLayers()) {
    const Transform to_plane = make_transform(
        crs_or_fallback(layer->GetSpatialRef(), land.sources().fallback_crs, name), land.frame().plane());
    for (const OGRFeatureUniquePtr& feature : *layer) {
      Zone zone{zone_name(*feature, zones.size() + 1), OGRGeometryUniquePtr(feature->StealGeometry())};
      if (!zone.shape || zone.shape->getDimension() != 2)
        throw InputError(fmt::format("'{}' in {} is not a polygon; give only polygons", zone.name, name));
      if (zone.shape->transform(to_plane.get()) != OGRERR_NONE)
        throw InputError(
            fmt::format("'{}' in {} has no place on the earth; check that file's CRS", zone.name, name));
      zones.push_back(std::move(zone));
    }
  }
  if (zones.empty()) throw InputError(name + " holds no polygon; draw at least one");
  return zones;
}

std::vector<int> places_in(const Zone& zone, const Frame& frame, std::span<const SeenPlace> places) {
  OGREnvelope box;
  zone.shape->getEnvelope(&box);
  const OGRPreparedGeometryUniquePtr shape(
      OGRCreatePreparedGeometry(OGRGeometry::ToHandle(zone.shape.get())));
  std::vector<int> inside;
  for (int index = 0; index < std::ssize(places); ++index) {
    const auto [x_m, y_m] = frame.to_plane(places[index].position_m.x, places[index].position_m.y);
    if (x_m < box.MinX || x_m > box.MaxX || y_m < box.MinY || y_m > box.MaxY) continue;
    OGRPoint point(x_m, y_m);
    if (OGRPreparedGeometryIntersects(shape.get(), OGRGeometry::ToHandle(&point)) != 0)
      inside.push_back(index);
  }
  return inside;
}

SnowFigures zone_figures(const Zone& zone, const Frame& frame, std::span<const SeenPlace> places) {
  std::vector<SeenPlace> inside;
  for (const int index : places_in(zone, frame, places)) inside.push_back(places[index]);
  SnowFigures figures = snow_figures(inside);
  figures.name = zone.name;
  figures.zone_km2 = OGR_G_Area(OGRGeometry::ToHandle(zone.shape.get())) / 1e6;
  return figures;
}

}  // namespace firn
