// A raster file as colours to lay on the ground.
#pragma once

#include "cuda/maps/drape.hpp"
#include "host/maps/legend.hpp"
#include "host/terrain/landscape.hpp"

namespace firn {

struct Drape {
  Texture<Rgba> colours;
  Mapping map_px;  ///< from the frame to the texture
  bool has_classes = false;
  std::optional<Legend> legend{};  ///< none for a picture
};

/// Only what lies in a box of the frame is read, and thinned if that is very large.
Drape read_drape(const DrapeOptions& options, const Landscape& land, const Box& box_m, const Backend& backend,
                 Report& report);

}  // namespace firn
