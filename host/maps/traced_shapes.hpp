// Lines and polygons that were drawn on a photo, as they lie on the ground.
#pragma once

#include "host/geo/features.hpp"
#include "host/maps/photo_ground.hpp"

namespace firn {

struct TracedShape {
  std::vector<Shape> pieces;  ///< in the frame, with heights
  bool is_whole = true;
  bool leaves_photo = false;
};

/// A line breaks wherever it leaps over hidden ground. A polygon becomes the ground that is seen inside it.
std::vector<TracedShape> trace_shapes(const PhotoGround& ground,
                                      const std::vector<const OGRGeometry*>& parts_px);

}  // namespace firn
