// The mountains in the water.
#pragma once

#include "cuda/light/shade.hpp"

namespace firn {

/// A small picture from the same eye, which also shows what lies above the frame.
struct Reflected {
  CameraModel camera;
  Buffer<float> distance_m;
  Buffer<Rgb> radiance;
};

/// Where a ray from level water meets what `reflected` shows, that takes the place of the clear sky that
/// `shade_physical` mirrors.
FIRN_STAGE(mirror_in_water, void(const Backend&, const GBuffer&, const Daylight&, const Materials&,
                                 const Reflected&, Buffer<Rgb>& radiance));

}  // namespace firn
