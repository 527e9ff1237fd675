#include "host/terrain/map_writer.hpp"

#include <fmt/format.h>
#include <gdalwarper.h>

#include "host/terrain/dem.hpp"

namespace firn {
namespace {

std::string text_of(const OGRSpatialReference& crs) {
  char* written = nullptr;
  const std::array<const char*, 2> options{"FORMAT=WKT2", nullptr};
  crs.exportToWkt(&written, options.data());
  const std::unique_ptr<char, decltype(&VSIFree)> owned(written, VSIFree);
  return owned.get();
}

OGRSpatialReference metric_crs(const Landscape& land) {
  const Tier& finest = land.tiers().front();
  OGRSpatialReference own = finest.service ? wgs84() : finest.dems.front()->file().crs();
  const LatLon origin = land.frame().origin();
  // Mercator's metres are not true ones away from the equator.
  const char* projection = own.GetAttrValue("PROJECTION");
  if (own.IsProjected() != 0 && own.GetLinearUnits() == 1 &&
      (projection == nullptr || !STARTS_WITH(projection, "Mercator")))
    return own;
  const int zone = static_cast<int>(std::floor((origin.lon_deg + 180) / 6)) % 60 + 1;
  return parse_crs(fmt::format("EPSG:{}", (origin.lat_deg < 0 ? 32700 : 32600) + zone));
}

void fill_and_save(GDALDataset& map, const Path& path, const Frame& frame, const Grid& grid,
                   const std::vector<NamedBand>& bands, const MapLayout& layout, const Tags& tags) {
  const Dataset source = memory_dataset(grid.columns, grid.rows, 0, GDT_Float32);
  source->SetSpatialRef(&frame.plane());
  source->SetGeoTransform(frame.geotransform(grid).data());
  for (const NamedBand& band : bands) add_float_band(*source, band.name, band.values);
  const OGRSpatialReference crs = parse_crs(layout.crs);
  map.SetSpatialRef(&crs);
  map.SetGeoTransform(std::array(layout.geotransform).data());
  constexpr double error_px = 0.01;
  require_gdal(GDALReprojectImage(source.get(), nullptr, &map, nullptr, GRA_NearestNeighbour, 0, error_px,
                                  nullptr, nullptr, nullptr));
  save_dataset(map, path, "GTiff",
               {"COMPRESS=DEFLATE", "ZLEVEL=1", "TILED=YES", "INTERLEAVE=BAND", "BIGTIFF=IF_SAFER"}, tags);
}

}  // namespace

MapLayout layout_of_finest(const Landscape& land) {
  const Tier& finest = land.tiers().front();
  if (finest.dems.size() != 1 || finest.dems.front()->mosaic() != nullptr)
    return layout_over(land, finest.core_m(), finest.cell_m);
  const MapFile& file = finest.dems.front()->file();
  return {text_of(file.crs()), file.geotransform(), file.whole().columns, file.whole().rows};
}

MapLayout layout_of_finest(const Landscape& land, const Box& box_m) {
  MapLayout layout = layout_of_finest(land);
  const Transform to_map = make_transform(land.frame().plane(), parse_crs(layout.crs));
  std::array<double, 6>& place = layout.geotransform;
  std::array<double, 6> to_pixels{};
  if (GDALInvGeoTransform(place.data(), to_pixels.data()) == 0) return layout;
  OGREnvelope extent_px;
  for (const float x_m : {box_m.low.x, box_m.high.x}) {
    for (const float y_m : {box_m.low.y, box_m.high.y}) {
      auto [x, y] = land.frame().to_plane(x_m, y_m);
      to_map->Transform(1, &x, &y);
      extent_px.Merge(to_pixels[0] + to_pixels[1] * x + to_pixels[2] * y,
                      to_pixels[3] + to_pixels[4] * x + to_pixels[5] * y);
    }
  }
  const int left = std::clamp(static_cast<int>(extent_px.MinX), 0, layout.columns - 1);
  const int top = std::clamp(static_cast<int>(extent_px.MinY), 0, layout.rows - 1);
  layout.columns = std::clamp(static_cast<int>(std::ceil(extent_px.MaxX)), left + 1, layout.columns) - left;
  layout.rows = std::clamp(static_cast<int>(std::ceil(extent_px.MaxY)), top + 1, layout.rows) - top;
  place[0] += place[1] * left + place[2] * top;
  place[3] += place[4] * left + place[5] * top;
  return layout;
}

MapLayout layout_over(const Landscape& land, const Box& box_m, double cell_m) {
  const OGRSpatialReference crs = metric_crs(land);
  const Transform to_map = make_transform(land.frame().plane(), crs);
  OGREnvelope extent;
  for (const float x_m : {box_m.low.x, box_m.high.x}) {
    for (const float y_m : {box_m.low.y, box_m.high.y}) {
      auto [x, y] = land.frame().to_plane(x_m, y_m);
      to_map->Transform(1, &x, &y);
      extent.Merge(x, y);
    }
  }
  const auto cells = [&](double span_m) {
    return std::max(1, static_cast<int>(std::lround(span_m / cell_m)));
  };
  return {text_of(crs),
          {extent.MinX, cell_m, 0, extent.MaxY, 0, -cell_m},
          cells(extent.MaxX - extent.MinX),
          cells(extent.MaxY - extent.MinY)};
}

void write_map(const Path& path, const Frame& frame, const Grid& grid, const std::vector<NamedBand>& bands,
               const MapLayout& layout, const Tags& tags, float no_data) {
  const Dataset map = memory_dataset(layout.columns, layout.rows, 0, GDT_Float32);
  std::vector<std::vector<float>> pixels;
  for (const NamedBand& band : bands) {
    add_float_band(*map, band.name,
                   pixels.emplace_back(static_cast<std::size_t>(layout.columns) * layout.rows, no_data));
    require_gdal(map->GetRasterBand(map->GetRasterCount())->SetNoDataValue(no_data));
  }
  fill_and_save(*map, path, frame, grid, bands, layout, tags);
}

}  // namespace firn
