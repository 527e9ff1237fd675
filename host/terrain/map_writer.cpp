#include "host/terrain/map_writer.hpp"

#include <gdalwarper.h>

#include <algorithm>
#include <cmath>

#include "host/io/gdal.hpp"

namespace firn {
namespace {

/// It works in the bands' own values.
Dataset dataset_on_layout(const std::vector<NamedBand>& bands, const MapLayout& layout, float no_data) {
  Dataset map = memory_dataset(layout.columns, layout.rows, 0, GDT_Float32);
  for (const NamedBand& band : bands) {
    add_float_band(*map, band.name, band.values);
    require_gdal(map->GetRasterBand(map->GetRasterCount())->SetNoDataValue(no_data));
  }
  const OGRSpatialReference crs = parse_crs(layout.crs);
  map->SetSpatialRef(&crs);
  map->SetGeoTransform(std::array(layout.geotransform).data());
  return map;
}

void save_map(GDALDataset& map, const Path& path, const Tags& tags) {
  save_dataset(map, path, "GTiff",
               {"COMPRESS=DEFLATE", "ZLEVEL=1", "TILED=YES", "INTERLEAVE=BAND", "BIGTIFF=IF_SAFER"}, tags);
}

}  // namespace

std::vector<NamedBand> bands_on_layout(const Frame& frame, const Grid& grid,
                                       const std::vector<NamedBand>& bands, const MapLayout& layout) {
  const Dataset source = memory_dataset(grid.columns, grid.rows, 0, GDT_Float32);
  source->SetSpatialRef(&frame.plane());
  source->SetGeoTransform(frame.geotransform(grid).data());
  std::vector<NamedBand> mapped;
  for (const NamedBand& band : bands) {
    add_float_band(*source, band.name, band.values);
    mapped.push_back(
        {band.name, std::vector(static_cast<std::size_t>(layout.columns) * layout.rows, unknown)});
  }
  constexpr double error_px = 0.01;
  require_gdal(GDALReprojectImage(source.get(), nullptr, dataset_on_layout(mapped, layout, unknown).get(),
                                  nullptr, GRA_NearestNeighbour, 0, error_px, nullptr, nullptr, nullptr));
  return mapped;
}

void write_map(const Path& path, const Frame& frame, const Grid& grid, const std::vector<NamedBand>& bands,
               const MapLayout& layout, const Tags& tags, float no_data) {
  // The no-data value goes in last, since newer GDAL's warp nudges any value that equals it.
  std::vector<NamedBand> mapped = bands_on_layout(frame, grid, bands, layout);
  for (NamedBand& band : mapped)
    std::ranges::replace_if(band.values, [](float value) { return std::isnan(value); }, no_data);
  save_map(*dataset_on_layout(mapped, layout, no_data), path, tags);
}

void write_map(const Path& path, const std::vector<NamedBand>& bands, const MapLayout& layout,
               const Tags& tags) {
  save_map(*dataset_on_layout(bands, layout, unknown), path, tags);
}

std::vector<int> nodes_on_map(const Frame& frame, const Terrain& terrain, const MapLayout& layout) {
  std::vector nodes(static_cast<std::size_t>(layout.columns) * layout.rows, -1);
  for (const Grid& grid : terrain.grids) {
    if (std::ranges::find(nodes, -1) == nodes.end()) break;
    // A float holds the number of any node of a grid of up to 2²⁴ exactly.
    std::vector<NamedBand> numbers{{"", terrain.height_m.read(grid.first, grid.size())}};
    for (int node = 0; float& value : numbers.front().values) {
      if (is_known(value)) value = static_cast<float>(node);
      ++node;
    }
    numbers = bands_on_layout(frame, grid, numbers, layout);
    for (auto node = nodes.begin(); const float number : numbers.front().values) {
      if (*node < 0 && is_known(number)) *node = grid.first + static_cast<int>(number);
      ++node;
    }
  }
  return nodes;
}

}  // namespace firn
