#include "host/terrain/map_writer.hpp"

#include <gdal_alg.h>

#include <algorithm>
#include <numeric>

#include "host/io/gdal.hpp"
#include "host/io/large_vector.hpp"

namespace firn {
namespace {

/// It has no bands yet.
Dataset dataset_on_layout(const MapLayout& layout) {
  Dataset map = memory_dataset(layout.columns, layout.rows, 0, GDT_Float32);
  const OGRSpatialReference crs = parse_crs(layout.crs);
  map->SetSpatialRef(&crs);
  map->SetGeoTransform(std::array(layout.geotransform).data());
  return map;
}

/// For each pixel, the nearest node of a grid; or −1.
std::vector<int> nearest_nodes(const Frame& frame, const Grid& grid, const MapLayout& layout) {
  constexpr double error_px = 0.01;
  using Transformer = std::unique_ptr<void, decltype(&GDALDestroyTransformer)>;
  const Dataset source = memory_dataset(grid.columns, grid.rows, 0, GDT_Float32);
  source->SetSpatialRef(&frame.plane());
  source->SetGeoTransform(frame.geotransform(grid).data());
  const Transformer exact(
      GDALCreateGenImgProjTransformer2(source.get(), dataset_on_layout(layout).get(), nullptr),
      GDALDestroyTransformer);
  require_gdal(exact ? CE_None : CE_Failure);
  const Transformer by_lines(GDALCreateApproxTransformer(GDALGenImgProjTransform, exact.get(), error_px),
                             GDALDestroyTransformer);
  std::vector<int> nodes = large_vector(static_cast<std::size_t>(layout.columns) * layout.rows, -1);
  std::vector<int> is_placed(layout.columns);
  for (int row = 0; row < layout.rows; ++row) {
    std::vector<double> x(layout.columns), y(layout.columns, row + 0.5), z(layout.columns);
    std::iota(x.begin(), x.end(), 0.5);
    GDALApproxTransform(by_lines.get(), TRUE, layout.columns, x.data(), y.data(), z.data(), is_placed.data());
    for (int column = 0; column < layout.columns; ++column) {
      if (is_placed[column] != 0 && x[column] >= 0 && y[column] >= 0 && x[column] < grid.columns &&
          y[column] < grid.rows)
        nodes[static_cast<std::size_t>(row) * layout.columns + column] =
            static_cast<int>(y[column]) * grid.columns + static_cast<int>(x[column]);
    }
  }
  return nodes;
}

}  // namespace

std::vector<NamedBand> bands_on_layout(const Frame& frame, const Grid& grid,
                                       const std::vector<NamedBand>& bands, const MapLayout& layout,
                                       float no_data, int threads) {
  const std::vector<int> nodes = nearest_nodes(frame, grid, layout);
  std::vector<NamedBand> mapped;
  for (const NamedBand& band : bands)
    mapped.push_back({band.name, large_vector(nodes.size(), 0.0F, threads)});
  for_ranges(cpu_backend(threads), static_cast<int>(bands.size()), [&](int begin, int end) {
    for (int band = begin; band < end; ++band) {
      const std::vector<float>& values = bands[band].values;
      std::ranges::transform(nodes, mapped[band].values.begin(), [&](int node) {
        return node >= 0 && is_known(values[node]) ? values[node] : no_data;
      });
    }
  });
  return mapped;
}

void write_map(const Path& path, const std::vector<NamedBand>& bands, const MapLayout& layout,
               const Tags& tags, float no_data, int threads) {
  const Dataset map = dataset_on_layout(layout);
  for (const NamedBand& band : bands) {
    add_float_band(*map, band.name, band.values);
    require_gdal(map->GetRasterBand(map->GetRasterCount())->SetNoDataValue(no_data));
  }
  save_dataset(*map, path, "GTiff",
               {"COMPRESS=DEFLATE", "ZLEVEL=1", "TILED=YES", "INTERLEAVE=BAND", "BIGTIFF=IF_SAFER",
                "NUM_THREADS=" + std::to_string(threads)},
               tags);
}

std::vector<int> nodes_on_map(const Frame& frame, const Terrain& terrain, const MapLayout& layout) {
  std::vector nodes(static_cast<std::size_t>(layout.columns) * layout.rows, -1);
  for (const Grid& grid : terrain.grids) {
    if (std::ranges::find(nodes, -1) == nodes.end()) break;
    const std::vector<float> heights_m = terrain.height_m.read(grid.first, grid.size());
    for (auto node = nodes.begin(); const int nearest : nearest_nodes(frame, grid, layout)) {
      if (*node < 0 && nearest >= 0 && is_known(heights_m[nearest])) *node = grid.first + nearest;
      ++node;
    }
  }
  return nodes;
}

}  // namespace firn
