// Where water goes on a grid, by a priority flood from its edges (Barnes, Lehman and Mulla 2014).
#pragma once

#include "cuda/terrain/terrain.hpp"

namespace firn {

struct Drainage {
  std::vector<int> order;       ///< the known nodes, each after its receiver
  std::vector<int> receiver;    ///< the steepest way down, or the lowest way out of a pit; −1 at an edge
  std::vector<float> filled_m;  ///< the level at which water there would spill off the grid
  std::vector<float> area_m2;   ///< that drains through each node
};

/// Unknown ground is an edge too.
Drainage drain(const Raster& height_m);

}  // namespace firn
