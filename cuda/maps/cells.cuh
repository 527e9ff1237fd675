// Reading mappings, and reading fields right up to the edge of the known ground.
#pragma once

#include "cuda/maps/cells.hpp"
#include "cuda/terrain/sampling.cuh"

namespace firn::FIRN_TARGET {

struct MappingView {
  Grid grid;
  float per_spacing;
  View<const Vec2> values;

  MappingView(const Mapping& mapping)
      : grid(mapping.grid), per_spacing(1 / mapping.grid.cell_m), values(mapping.values) {}
};

#include "cuda/maps/cells.inl"

}  // namespace firn::FIRN_TARGET
