// Reading mappings, and reading fields right up to the edge of the known ground.
#pragma once

#include "cuda/maps/cells.hpp"
#include "cuda/terrain/sampling.cuh"

namespace firn::FIRN_TARGET {

struct MappedPoint {
  Vec2 value;
  Vec2 per_x;
  Vec2 per_y;
};

struct MappingView {
  Grid grid;
  float per_spacing;
  View<const Vec2> values;

  MappingView(const Mapping& mapping)
      : grid(mapping.grid), per_spacing(1 / mapping.grid.cell_m), values(mapping.values) {}

  [[nodiscard]] FIRN_KERNEL MappedPoint at(Vec2 place) const {
    const Vec2 cells = (place - grid.origin_m) * per_spacing;
    const int column = static_cast<int>(clamped(cells.x, 0.0F, static_cast<float>(grid.columns - 2)));
    const int row = static_cast<int>(clamped(cells.y, 0.0F, static_cast<float>(grid.rows - 2)));
    const Vec2 share = cells - Vec2{static_cast<float>(column), static_cast<float>(row)};
    const int first = row * grid.columns + column;
    const Vec2 corner = values[first];
    const Vec2 along_x = values[first + 1] - corner;
    const Vec2 along_y = values[first + grid.columns] - corner;
    const Vec2 twist = values[first + grid.columns + 1] - values[first + 1] - along_y;
    const Vec2 slope_x = along_x + twist * share.y;
    return {corner + (slope_x * share.x + along_y * share.y), slope_x * per_spacing,
            (along_y + twist * share.x) * per_spacing};
  }

  [[nodiscard]] FIRN_KERNEL MappedPoint of_cell(int item, int columns) const {
    const int row = item / columns;
    return at({static_cast<float>(item - row * columns), static_cast<float>(row)});
  }
};

/// Bilinear over those of a spot's four nodes that have a height. It is `missing` if they carry under a
/// quarter of the weight.
template <class T>
FIRN_KERNEL T read_on_known(const Spot& spot, View<const float> height_m, View<const T> field, T missing) {
  if (spot.index < 0) return missing;
  if (is_known(spot.read(height_m))) return spot.read(field);
  T sum{};
  float weights = 0;
  FIRN_UNROLL
  for (int corner = 0; corner < 4; ++corner) {
    const int node = spot.index + corner % 2 + corner / 2 * spot.row_length;
    if (!is_known(height_m[node])) continue;
    const float weight =
        (corner % 2 == 0 ? 1 - spot.share.x : spot.share.x) * (corner < 2 ? 1 - spot.share.y : spot.share.y);
    sum = sum + field[node] * weight;
    weights += weight;
  }
  return weights < 0.25F ? missing : sum * (1 / weights);
}

}  // namespace firn::FIRN_TARGET
