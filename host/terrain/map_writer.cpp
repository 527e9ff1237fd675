#include "host/terrain/map_writer.hpp"

#include <gdalwarper.h>

#include "host/io/gdal.hpp"

namespace firn {
namespace {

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
