#include "host/terrain/blend.hpp"

#include <algorithm>

#include "host/geo/resample.hpp"
#include "host/io/large_vector.hpp"

namespace firn {
namespace {

/// The city-block distance from each node to the nearest unknown one, in cells.
std::vector<float> cells_from_unknown(const Raster& layer) {
  const Grid& grid = layer.grid;
  std::vector<float> cells = large_vector<float>(layer.values.size());
  // Up and down the columns first, which vectorises, and then along each row.
  for (int index = 0; index < grid.size(); ++index) {
    const float below = index < grid.columns ? infinity : cells[index - grid.columns];
    cells[index] = is_known(layer.values[index]) ? below + 1 : 0;
  }
  for (int index = grid.size() - grid.columns - 1; index >= 0; --index)
    cells[index] = smaller(cells[index], cells[index + grid.columns] + 1);
  for (int row = 0; row < grid.rows; ++row) {
    const std::span line = std::span(cells).subspan(std::size_t{1} * row * grid.columns, grid.columns);
    for (int column = 1, back = grid.columns - 2; back >= 0; ++column, --back) {
      line[column] = std::min(line[column], line[column - 1] + 1);
      line[back] = std::min(line[back], line[back + 1] + 1);
    }
  }
  return cells;
}

}  // namespace

Blend::Blend(const Grid& grid, int threads)
    : heights_m_(unknown_raster(grid)),
      weight_(large_vector<float>(grid.size())),
      open_nodes_(grid.size()),
      threads_(threads) {}

std::optional<Grid> Blend::part_for(const Box& bounds_m, float feather_m) const {
  const Grid& grid = heights_m_.grid;
  const Box open_m = box_of_nodes(grid, [this](int node) { return weight_[node] < 1; });
  if (open_m.within(bounds_m).empty()) return std::nullopt;
  const Box wanted_m = open_m.grown(feather_m).within(bounds_m.grown(grid.cell_m));
  Grid part = grid_over({wanted_m.low - grid.origin_m, wanted_m.high - grid.origin_m}, grid.cell_m);
  part.origin_m = part.origin_m + grid.origin_m;
  return part;
}

void Blend::add_beneath(const Raster& layer, float feather_m) {
  const Grid& grid = heights_m_.grid;
  const Vec2 offset = grid.to_cells(layer.grid.origin_m);
  const int first_column = floor_to_int(offset.x + 0.5F);
  const int first_row = floor_to_int(offset.y + 0.5F);
  const bool has_edge = feather_m > 0 && !std::ranges::all_of(layer.values, is_known);
  const std::vector<float> inset = has_edge ? cells_from_unknown(layer) : std::vector<float>();
  const int bottom = std::max(0, first_row);
  const int left = std::max(0, first_column);
  const int right = std::min(grid.columns, first_column + layer.grid.columns);
  std::vector<int> settled(std::max(0, std::min(grid.rows, first_row + layer.grid.rows) - bottom));
  const auto copy_row = [&](int row) {
    const std::span heights_m =
        std::span(layer.values).subspan(layer.grid.index(left - first_column, row - first_row), right - left);
    std::ranges::copy(heights_m, &heights_m_.at(left, row));
    std::ranges::transform(heights_m, &weight_[grid.index(left, row)],
                           [](float height_m) { return is_known(height_m) ? 1.0F : 0.0F; });
    return static_cast<int>(
        std::ranges::count_if(heights_m, [](float height_m) { return is_known(height_m); }));
  };
  const auto add_row = [&](int row) {
    const auto weights = weight_.begin() + std::ptrdiff_t{row} * grid.columns;
    if (!has_edge && left < right && std::count(weights + left, weights + right, 0.0F) == right - left)
      return copy_row(row);
    int added = 0;
    for (int column = left; column < right; ++column) {
      const int source = layer.grid.index(column - first_column, row - first_row);
      const float layer_m = layer.values[source];
      float& weight = weight_[grid.index(column, row)];
      if (weight == 1 || !is_known(layer_m)) continue;
      const float inset_m = has_edge ? inset[source] * grid.cell_m : infinity;
      const float share = inset_m >= feather_m ? 1 : smoothstep(0, feather_m, inset_m);
      const float total = share == 1 ? 1 : weight + (1 - weight) * share;
      float& height_m = heights_m_.at(column, row);
      height_m = weight == 0 ? layer_m : mix(layer_m, height_m, weight / total);
      weight = total;
      added += total == 1 ? 1 : 0;
    }
    return added;
  };
  for_ranges(cpu_backend(threads_), static_cast<int>(settled.size()), [&](int begin, int end) {
    for (int row = begin; row < end; ++row) settled[row] = add_row(bottom + row);
  });
  for (const int nodes : settled) open_nodes_ -= nodes;
}

}  // namespace firn
