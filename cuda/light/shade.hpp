// From a G-buffer to a picture.
#pragma once

#include <cstdint>

#include "cuda/cast/gbuffer.hpp"
#include "cuda/light/daylight.hpp"

namespace firn {

/// Visible albedos.
struct Materials {
  Rgb snow{0.90F, 0.90F, 0.91F};
  Rgb ice{0.36F, 0.42F, 0.47F};
  Rgb rock{0.135F, 0.120F, 0.108F};
  Rgb scree{0.20F, 0.18F, 0.155F};
  Rgb meadow{0.070F, 0.095F, 0.036F};
  Rgb forest{0.014F, 0.028F, 0.015F};
  Rgb water{0.008F, 0.018F, 0.026F};
  int seed = 0;  ///< of the detail that is finer than the grids
};

struct Pixel {
  std::uint8_t red;
  std::uint8_t green;
  std::uint8_t blue;
};

/// Radiance for each pixel, exposed so that about 1 is white: sun, sky light and haze on the materials.
FIRN_STAGE(shade_physical, Buffer<Rgb>(const Backend&, const GBuffer&, const Daylight&, const Materials&));

/// Grey relief, lit from the upper left of the view, with ice tinted blue.
FIRN_STAGE(shade_relief, Buffer<Rgb>(const Backend&, const GBuffer&));

/// Distance as lightness on a logarithmic scale: the nearest ground is white, and the sky black.
FIRN_STAGE(shade_depth,
           Buffer<Rgb>(const Backend&, const Buffer<float>& distance_m, float nearest_m, float farthest_m));

/// Adds `share` of a pass to a picture. An empty picture starts from black.
FIRN_STAGE(add_pass, void(const Backend&, const Buffer<Rgb>& pass, float share, Buffer<Rgb>& picture));

/// sRGB bytes. Values over 0.6 are rolled off towards white, so that snow keeps its modelling.
FIRN_STAGE(develop, Buffer<Pixel>(const Backend&, const Buffer<Rgb>& picture));

}  // namespace firn
