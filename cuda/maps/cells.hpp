// The cells of a map, and their places in the terrain's frame.
#pragma once

#include "cuda/terrain/terrain.hpp"

namespace firn {

/// A smooth function from one plane to another, such as a change of projection. It is exact on the nodes of
/// `grid`, and bilinear between and beyond them.
struct Mapping {
  Grid grid;
  Buffer<Vec2> values;
};

/// A rectangle of a map, top row first.
struct MapCells {
  int columns = 0;
  int rows = 0;
  float cell_m = 0;
  Mapping position_m;  ///< of the middle of each column and row

  [[nodiscard]] int size() const { return columns * rows; }
};

}  // namespace firn
