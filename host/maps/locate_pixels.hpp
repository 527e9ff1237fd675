#pragma once

#include "host/maps/located.hpp"
#include "host/maps/pixel_errors.hpp"

namespace firn {

/// The place on the ground of each row of a table of pixels.
std::vector<LocatedRow> locate_pixels(const PhotoGround& ground, const FeatureTable& pixels,
                                      const LocatingErrors& errors);

}  // namespace firn
