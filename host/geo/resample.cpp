#include "host/geo/resample.hpp"

#include "host/io/large_vector.hpp"

namespace firn {
namespace {

/// Each pixel becomes four.
Patch doubled(const Patch& patch) {
  Patch twice{patch.window, 2 * patch.columns, 2 * patch.rows};
  for (int cell = 0; cell < twice.columns * twice.rows; ++cell)
    twice.values.push_back(patch.at(cell % twice.columns / 2, cell / twice.columns / 2));
  return twice;
}

}  // namespace

Raster unknown_raster(Grid grid, int threads) {
  grid.first = 0;  // a raster holds only its own values, even if its grid is one of a nest
  return {grid, large_vector(grid.size(), unknown, threads)};
}

void resample_into(Raster& raster, const Patch& patch, const Placement& placement, Interpolation method,
                   int threads) {
  if (patch.values.empty()) return;
  if (patch.columns < 2 || patch.rows < 2) {
    resample_into(raster, doubled(patch), placement, Interpolation::nearest, threads);
    return;
  }
  const Window& window = patch.window;
  std::vector<Vec2> at_px;
  for (std::size_t point = 0; point < placement.x_px.size(); ++point) {
    at_px.push_back(
        {static_cast<float>((placement.x_px[point] - window.left) * patch.columns / window.columns),
         static_cast<float>((placement.y_px[point] - window.top) * patch.rows / window.rows)});
  }
  const Backend cpu = cpu_backend(threads);
  const auto pixels =
      Buffer<float>::over(cpu, {const_cast<float*>(patch.values.data()), patch.values.size()});
  auto nodes = Buffer<float>::over(cpu, raster.values);
  resample(cpu, {patch.columns, patch.rows, pixels},
           {placement.stride, placement.lattice_columns, {cpu, at_px}}, method, raster.grid.columns, nodes);
}

Raster sample_within_cells(const MapFile& file, const Frame& frame, const Grid& grid, int threads) {
  constexpr double most_points = 64e6;
  const int side = std::max(1, std::min({8, static_cast<int>(std::lround(2 * grid.cell_m / file.cell_m())),
                                         static_cast<int>(std::sqrt(most_points / grid.size()))}));
  const float first = 0.5F / static_cast<float>(side) - 0.5F;
  Raster values = unknown_raster({side * grid.columns, side * grid.rows, grid.to_metres({first, first}),
                                  grid.cell_m / static_cast<float>(side)});
  for (const Placement& placement : file.place(frame, values.grid))
    resample_into(values, file.read(placement.window, GRIORA_NearestNeighbour), placement,
                  Interpolation::nearest, threads);
  return values;
}

}  // namespace firn
