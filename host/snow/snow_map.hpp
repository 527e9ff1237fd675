// A season's snow as a map.
#pragma once

#include "host/snow/snowline_fit.hpp"

namespace firn {

struct ObservedScores {
  Confusion model;  ///< at the map's snowline
  ScoreCurve by_snowline;
  ScoreCurve height_alone;
};

struct SnowMap {
  Grid grid;
  MapLayout layout;
  std::vector<NamedBand> bands;  ///< depth_m and cover first; unknown where the ground is
  SnowBudget budget;             ///< of the winter, on `grid`
  double snowline_m = 0;
  float summer = 0;
  std::optional<ObservedScores> observed;
};

/// Over the scene's box, or else the finest DEM. With observed snow and no snowline, that is fitted.
SnowMap map_snow(const Scene& scene, const Landscape& land, const Context& context);

/// The map's grid, then the coarser ones that shade it. Refuses a map that is too large.
std::vector<Grid> map_grids(const Scene& scene, const Landscape& land);

}  // namespace firn
