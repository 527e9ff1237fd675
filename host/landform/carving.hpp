// What is cut into eroded ground, or laid on it, on purpose.
#pragma once

#include "host/landform/shapes.hpp"

namespace firn {

/// Heights, and the shares of each node that are something other than open ground.
struct Carved {
  Raster height_m;
  Raster water{height_m.grid, std::vector<float>(height_m.values.size())};
  Raster ice = water;
  Raster debris = water;
  Raster soil = water;
  Raster trees = water;
};

/// Cuts a swale wherever enough ground drains, with a bed that never rises, which also opens the pits on its
/// way.
void cut_swales(Carved& ground, const SwaleModel& swales);

/// Glaciers, trails, channels, pools and woods, in that order.
void carve_features(Carved& ground, const Recipe& recipe, const Raster& intent_m, int threads);

/// Brings the ground round each landmark back to what was intended.
void pin_landmarks(Raster& height_m, const Recipe& recipe, const Raster& intent_m);

}  // namespace firn
