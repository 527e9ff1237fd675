// Air whose density falls as e^(−h/H): how much of it lies along a line of sight.
#pragma once

#include "cuda/core/maths.hpp"

namespace firn {

/// The length of sea-level air that holds as much as the line of sight between two heights, `length_m` apart.
/// On a curved earth that line sags by drop × s (length − s). Each piece of it is the closed form for a
/// straight line, d (e^(−h₀/H) − e^(−h₁/H)) H / (h₁ − h₀), times the effect of the piece's own mean sag.
FIRN_SHARED float weighted_path_m(float from_m, float to_m, float length_m, float scale_height_m,
                                  float drop) {
  constexpr float longest_piece_m = 15'000;
  const int pieces = 1 + static_cast<int>(length_m / longest_piece_m);
  const float share = 1 / static_cast<float>(pieces);
  const float bend = drop * larger(0.0F, square(length_m) - square(to_m - from_m)) / scale_height_m;
  float start = from_m / scale_height_m;
  float sum = 0;
  for (int piece = 1; piece <= pieces; ++piece) {
    const float done = static_cast<float>(piece) * share;
    const float end = mix(from_m, to_m, done) / scale_height_m - bend * done * (1 - done);
    const float climb = larger(1e-6F, fabsf(end - start));
    sum -= expf(-smaller(start, end)) * expm1f(-climb) / climb;
    start = end;
  }
  return sum * share * length_m * (1 + bend * square(share) / 6);
}

}  // namespace firn
