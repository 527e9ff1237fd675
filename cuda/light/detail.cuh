// Relief and texture finer than the grids. Every octave fades as its wavelength nears the pixel's footprint.
#pragma once

#include "cuda/core/lane_kernel.cuh"
#include "cuda/core/random.hpp"

namespace firn::FIRN_TARGET {

struct DetailScales {
  float longest_m;
  float cell_m;
  /// Of the dents of all their octaves.
  float mottle_variance = 0;
  float rib_variance = 0;
};

#include "cuda/light/detail.inl"

inline DetailScales detail_scales(float longest_m, float cell_m) {
  DetailScales scales{longest_m, cell_m};
  for (int octave = 2; octave < mottle_octaves; ++octave) {
    const auto steps = static_cast<float>(octave);
    scales.mottle_variance +=
        octave_variance * square(dent_depth(first_dent * std::pow(dent_decay, steps - 2),
                                            4 * longest_m / std::pow(mottle_lacunarity, steps), cell_m));
  }
  for (int octave = 0; octave < 4; ++octave)
    scales.rib_variance +=
        octave_variance *
        square(rib_dent(octave, 1.3F * longest_m / std::pow(2.4F, static_cast<float>(octave)), cell_m));
  return scales;
}

}  // namespace firn::FIRN_TARGET
