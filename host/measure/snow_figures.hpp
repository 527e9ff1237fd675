// Areas, shares and snowlines of the ground that a photo shows.
#pragma once

#include "cuda/measure/photo_classes.hpp"
#include "firn/results.hpp"
#include "host/snow/snow_grids.hpp"

namespace firn {

/// One cell of the ground in view.
struct SeenPlace {
  SeenCell cell;
  Vec2 position_m;
  float height_m;
  float area_km2;
  float aspect_deg;  ///< from true north; unknown on level ground
  bool on_glacier;
  int node = 0;            ///< in the snow's grids
  bool has_trees = false;  ///< by the site's land cover
};

/// `cells` is a field over the grids.
std::vector<SeenPlace> seen_places(const SnowGrids& grids, const Buffer<SeenCell>& cells);

/// Each figure is found for every variant of the reading, and their spread is its uncertainty.
SnowFigures snow_figures(std::span<const SeenPlace> places);

/// The height that best parts forest below from open ground above.
Figure observed_treeline_m(std::span<const SeenPlace> places);

}  // namespace firn
