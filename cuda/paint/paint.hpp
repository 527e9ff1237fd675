// Pictures in a few flat colours. Each pixel gets indices, and each combination of them one colour.
#pragma once

#include "cuda/light/shade.hpp"

namespace firn {

/// The samples of a pixel that lie on the surface at its middle, summed.
struct Sketch {
  float samples = 0;
  Appearance look;
  float relief = 0;      ///< positive on ribs, at the scale of the pixel
  float side_light = 0;  ///< from a lamp swung to the sun's side of the view (Imhof)
  Vec2 fall;
};

/// Adds one pass. An empty sketch starts from nothing.
FIRN_STAGE(add_to_sketch, void(const Backend&, const GBuffer& pass, const Buffer<float>& centre_distance_m,
                               const Daylight&, const Materials&, Buffer<Sketch>& sketch));

enum class Pigment : std::uint8_t { ice, rock, scree, meadow, forest, water, snow, firn, sky };

inline constexpr int value_steps = 6;
inline constexpr int most_haze_bands = 16;

/// For the sky, `step` and `band` count steps of lightness and of blueness.
struct Stroke {
  Pigment pigment;
  std::uint8_t lit;
  std::uint8_t step;  ///< the first and the last are skeleton lines
  std::uint8_t band;
};

inline constexpr int sky_lightness_steps = 72;
inline constexpr int sky_blueness_steps = 24;
inline constexpr int ground_entries = static_cast<int>(Pigment::sky) * 2 * value_steps * most_haze_bands;
inline constexpr int palette_entries = ground_entries + sky_lightness_steps * sky_blueness_steps;

FIRN_SHARED int entry_of(Stroke stroke) {
  if (stroke.pigment == Pigment::sky) return ground_entries + stroke.step * sky_blueness_steps + stroke.band;
  return ((static_cast<int>(stroke.pigment) * 2 + stroke.lit) * value_steps + stroke.step) * most_haze_bands +
         stroke.band;
}

struct PaintInputs {
  int width;
  int height;
  Buffer<Sketch> sketch;
  Buffer<float> distance_m;
  Materials materials;
  Film film;
  PaintModel model;
};

/// 1 where snow is painted. Cover is averaged down the fall line and thresholded; then only what fills a
/// block of 2 × 3 pixels stays, and ledges that are 7 long.
FIRN_STAGE(mask_snow, Buffer<float>(const Backend&, const PaintInputs&));

/// The root of the haze's opacity, plus a share of the distance's logarithm, so that near ridges part even in
/// clear air. It is levelled within each ridge layer. Unknown off the ground.
FIRN_STAGE(level_haze, Buffer<float>(const Backend&, const PaintInputs&));

FIRN_STAGE(choose_strokes, Buffer<Stroke>(const Backend&, const PaintInputs&, const Buffer<float>& snow,
                                          const Buffer<float>& haze));

struct PaletteEntry {
  Rgb radiance;  ///< its pigment's albedo under the mean sun, sky and haze of its pixels
  float pixels = 0;
};
FIRN_STAGE(mix_palette, std::vector<PaletteEntry>(const Backend&, const PaintInputs&, const Buffer<Stroke>&));

/// Ridge behind ridge, from dark green through blue into a pale sky, by the logarithm of distance.
FIRN_STAGE(shade_ridges, Buffer<Rgb>(const Backend&, const CameraModel&, const Buffer<float>& distance_m,
                                     float nearest_m, float farthest_m));

}  // namespace firn
