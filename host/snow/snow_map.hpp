// A season's snow as a map.
#pragma once

#include "host/snow/winter.hpp"

namespace firn {

struct SnowMap {
  Grid grid;
  MapLayout layout;
  std::vector<NamedBand> bands;  ///< depth_m and cover first; unknown where the ground is
  SnowBudget budget;             ///< of the winter, on `grid`
  double snowline_m = 0;
};

/// Over the scene's box, or else the finest DEM.
SnowMap map_snow(const Scene& scene, const Landscape& land, const Context& context);

/// The map's grid, then the coarser ones that shade it. Refuses a map that is too large.
std::vector<Grid> map_grids(const Scene& scene, const Landscape& land);

}  // namespace firn
