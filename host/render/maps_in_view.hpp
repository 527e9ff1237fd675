// A user's maps, drawn on a finished picture.
#pragma once

#include "host/view/shading.hpp"

namespace firn {

/// The options' drape, then their overlays, then the drape's legend.
Image with_maps(Image image, const Landscape& land, const CastView& cast, const Lighting& lighting,
                const PictureOptions& picture, const Backend& backend, Report& report);

}  // namespace firn
