// The forms that a recipe asks for, before anything has worked on them. Heights are above the tile's base.
#pragma once

#include "host/landform/shapes.hpp"

namespace firn {

Raster intended_heights_m(const Recipe& recipe, const Grid& grid, int threads);

/// The same forms, running out into invented hills.
Raster surrounding_heights_m(const Recipe& recipe, int threads);

/// Turns steep ground into ledges and cliffs.
Raster with_strata(const Raster& height_m, const StrataModel& strata, int seed, int threads);

}  // namespace firn
