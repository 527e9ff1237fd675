// A picture beside its photo.
#pragma once

#include "host/paint/render.hpp"
#include "host/photo/colour.hpp"

namespace firn {

/// The scene with the photo's shape. Refuses a size of another shape.
Scene shaped_like(Scene scene, const Photo& photo);

struct Pair {
  Image image;        ///< the photo on the left, box-filtered to the picture's size
  Likeness likeness;  ///< over the ground in the region
};

Pair pair_with(const Photo& photo, const Rendering& rendering, const Region& region, const Backend& backend);

}  // namespace firn
