#pragma once

#include "cuda/terrain/resample.hpp"
#include "host/geo/map_file.hpp"

namespace firn {

Raster unknown_raster(Grid grid, int threads = 1);

/// `resample` on the CPU, where the files are read.
void resample_into(Raster& raster, const Patch& patch, const Placement& placement, Interpolation method,
                   int threads);

/// A file's nearest values at up to 8 × 8 points in each of a grid's cells, on the finer grid of those
/// points.
Raster sample_within_cells(const MapFile& file, const Frame& frame, const Grid& grid, int threads);

}  // namespace firn
