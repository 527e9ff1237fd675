#include "cuda/terrain/terrain.hpp"

#include <algorithm>

namespace firn {

float Raster::sample(Vec2 position_m) const {
  const Vec2 cells = grid.to_cells(position_m);
  if (!(grid.inset(cells) >= 0)) return unknown;
  const int column = std::min(static_cast<int>(cells.x), grid.columns - 2);
  const int row = std::min(static_cast<int>(cells.y), grid.rows - 2);
  const float across = cells.x - static_cast<float>(column);
  return mix(mix(at(column, row), at(column + 1, row), across),
             mix(at(column, row + 1), at(column + 1, row + 1), across), cells.y - static_cast<float>(row));
}

Raster Terrain::read(const Buffer<float>& field, std::size_t level) const {
  Grid grid = grids.at(level);
  const int first = std::exchange(grid.first, 0);
  return {grid, field.read(first, grid.size())};
}

Terrain lay_out_terrain(const Backend& backend, std::vector<Grid> grids) {
  std::size_t size = 0;
  for (Grid& grid : grids) {
    if (grid.columns < 2 || grid.rows < 2) throw std::invalid_argument("a grid needs two nodes each way");
    grid.first = static_cast<int>(size);
    size += grid.size();
  }
  Buffer<Grid> table(backend, grids);
  return {std::move(grids), std::move(table), Buffer<float>(backend, size)};
}

Terrain make_terrain(const Backend& backend, const std::vector<Raster>& heights_m) {
  std::vector<Grid> grids;
  grids.reserve(heights_m.size());
  for (const Raster& raster : heights_m) grids.push_back(raster.grid);
  Terrain terrain = lay_out_terrain(backend, grids);
  for (std::size_t level = 0; level < grids.size(); ++level) {
    terrain.height_m.write(terrain.grids[level].first, heights_m[level].values);
  }
  return terrain;
}

}  // namespace firn
