// The last steps of every picture.
#pragma once

#include "cuda/core/lane_kernel.cuh"
#include "cuda/light/shade.hpp"

namespace firn::FIRN_TARGET {

struct DepthShader {
  View<const float> distance_m;
  float nearest_m;
  float per_log_distance;
  View<Rgb> picture;
};
FIRN_VECTORISED(DepthShader);

struct Developer {
  View<const Rgb> picture;
  Film film;
  bool straight;
  View<Pixel> pixels;
  int dithered_width = 0;  ///< 0 for no dither
  int first_row = 0;
};
FIRN_VECTORISED(Developer);

/// Items are the looks.
struct ColourModeller {
  View<const Appearance> looks;
  Materials materials;
  Film film;
  float exposure;
  View<Lab> colours;
};
FIRN_VECTORISED(ColourModeller);

#include "cuda/light/picture.inl"

}  // namespace firn::FIRN_TARGET
