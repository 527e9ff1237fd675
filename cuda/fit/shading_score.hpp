// Verifies cameras by rendering them: does the ground below the skyline look as its shape says it should?
#pragma once

#include <array>

#include "cuda/cast/cast.hpp"

namespace firn {

/// A small copy of the photo, row by row. Each shot's camera has its size.
struct Thumbnail {
  std::vector<float> lightness;  ///< CIELAB's L*
  std::vector<float> usable;     ///< 1, or 0 where the photo is masked
};

/// What the photo's lightness is regressed on: the logarithm of distance, the normal's x, y and z, and
/// height.
inline constexpr int cue_count = 5;

/// A cue's contrast is rounding error under about this much, as it is on a lake. Its square is added to the
/// cue's variance, so that the regression cannot explain the photo by that noise.
inline constexpr std::array<double, cue_count> least_cue_contrast{1e-4, 1e-4, 1e-4, 1e-4, 0.05};

/// Contrast is a pixel less the Gaussian mean around it. Neighbouring pixels are alike over about the square
/// of that radius, so wider contrast has fewer independent observations.
struct ContrastScale {
  float sigma_px;
  float pixels_per_observation;
};
inline constexpr std::array<ContrastScale, 2> contrast_scales{{{1.5F, 5}, {4, 40}}};

/// How far the photo is slid aside to learn what the regression gets by chance.
inline constexpr std::array chance_shifts_down_px{-3, 0, 3};
inline constexpr std::array chance_shifts_across_px{-60, -25, 25, 60};

/// The sun and the season are not known, so the photo's local contrast is regressed on that of the cues. A
/// shot's score is the logarithm of that regression's likelihood ratio, −(n / 2) ln(1 − R²), less twice its
/// mean with the photo slid aside. Ground near the sky is left out, or the skyline would count twice.
/// `distance_m` is the shots' cast.
FIRN_STAGE(score_shading, std::vector<float>(const Backend&, const std::vector<Shot>&,
                                             const Buffer<float>& distance_m, const Thumbnail&));

}  // namespace firn
