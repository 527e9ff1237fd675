#pragma once

#include "cuda/core/lane_kernel.cuh"
#include "cuda/measure/ground_reading.hpp"

namespace firn::FIRN_TARGET {

template <class Number>
struct WeightsOf {
  Number of[guesses]{};          ///< likelihood times prior
  Number if_snow_is_dimmer = 1;  ///< factors on snow's
  Number if_snow_is_brighter = 1;
  Number airlight = 0;  ///< in green, as is the next
  Number lit_snow = 0;  ///< without the airlight
};
using Weights = WeightsOf<float>;

struct ClassWeigher {
  int width;
  PhotoLight light;
  Rgb albedos[guesses];
  float mapped_trust;
  View<const Surveyed> surveyed;
  View<const Haze> haze;
  View<Weights> weights;
};
FIRN_VECTORISED(ClassWeigher);

#include "cuda/measure/class_weigher.inl"

}  // namespace firn::FIRN_TARGET
