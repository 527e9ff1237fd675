#pragma once

#include "cuda/terrain/cover.hpp"
#include "host/geo/map_file.hpp"

namespace firn {

/// Puts the forest where a raster of the vegetation's height in metres has it, in shares as `complete_cover`
/// takes them. Ground counts as forest as its vegetation grows from 2 to 15 m.
void map_forest(const MapFile& heights, const Frame& frame, const Grid& grid, int threads,
                std::span<CoverShares> shares);

}  // namespace firn
