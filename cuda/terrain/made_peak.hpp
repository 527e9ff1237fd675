#pragma once

#include "cuda/terrain/terrain.hpp"

namespace firn {

/// An invented glaciated horn at the frame's origin, in a range that fades into lowland. It is sample data,
/// made on the CPU whatever the backend, and the same on any number of threads.
struct MadePeak {
  Raster near_m;  ///< 20 km across, at 16 m
  Raster ice;     ///< 1 on glaciers, on the same grid
  Raster far_m;   ///< 196 km across, at 256 m
};

MadePeak make_peak(int threads);

}  // namespace firn
